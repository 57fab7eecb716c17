package json

import (
	stdjson "encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func TestEachLeniencyNeedsItsOption(t *testing.T) {
	for _, test := range []struct {
		syntax     Syntax
		text, want string
	}{
		{Syntax{Comments: true}, "/* a */ [1, // b\n 2]", `[1,2]`},
		{Syntax{UnquotedNames: true}, `{né_1: 1}`, `{"né_1":1}`},
		{Syntax{SingleQuotes: true}, `{'a': 'it\'s "so"'}`, `{"a":"it's \"so\""}`},
		{Syntax{LeadingZeros: true}, `[007, -01, 00]`, `[7,-1,0]`},
		{Syntax{NonNumbers: true}, `[NaN, -INF]`, `["NaN","-Infinity"]`},
		{Syntax{AnyEscape: true}, `["\q\é"]`, `["qé"]`},
		{Syntax{ControlChars: true}, "[\"a\tb\x01\"]", `["a\tb\u0001"]`},
	} {
		if _, err := new(Parser).Parse(test.text); err == nil {
			t.Errorf("%s: parsed without its option", test.text)
		}
		root, err := (&Parser{Syntax: test.syntax}).Parse(test.text)
		if err != nil {
			t.Errorf("%s: %v", test.text, err)
		} else if got := root.AsString(new(value.Arena)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}

// With no leniency, a document with one byte dropped, changed or cut off is JSON exactly if the standard library says so.
func TestStrictParserAgreesWithStandardLibrary(t *testing.T) {
	const document = `{"a": [0, -1.5e+3, true, null, {}], "b\u00e9\n": {"c": [[], "\ud83d\ude00\/"]}}`
	var p Parser
	for i := 1; i < len(document); i++ {
		texts := []string{document[:i], document[:i] + document[i+1:]}
		for _, c := range "\x00 ,:\"\\0.-eu[]{}" {
			texts = append(texts, document[:i]+string(c)+document[i+1:])
		}
		for _, text := range texts {
			_, got := p.Parse(text)
			if want := stdjson.NewDecoder(strings.NewReader(text)).Decode(new(stdjson.RawMessage)); (got == nil) != (want == nil) {
				t.Errorf("%q: got %v, want %v", text, got, want)
			}
		}
	}
}

func TestSurrogates(t *testing.T) {
	for text, want := range map[string]string{`"\ud83d\ude00"`: "😀", `"\ud83dx"`: "?x", `"\ude00\u0041"`: "?A"} {
		if root, err := new(Parser).Parse(text); err != nil || root.Text() != want {
			t.Errorf("%s: got %v, %v, want %s", text, root, err, want)
		}
	}
}

func TestNestingIsBounded(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	if _, err := new(Parser).Parse(nested(maxDepth)); err != nil {
		t.Error(err)
	}
	var fault *SyntaxError
	if _, err := new(Parser).Parse(nested(1_000_000)); !errors.As(err, &fault) || fault.Offset != maxDepth {
		t.Errorf("got %v, want an error at the bracket that is too deep", err)
	}
}
