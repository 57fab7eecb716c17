package json

import (
	"context"
	standardjson "encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	jsonfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	. "github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func inferred(text string, options ...string) source.Table {
	return TableFS(Files("t.json", text), "t.json", Options(options...)...)
}

func withSplitSize(size int64, do func()) {
	defer func(usual int64) { textfile.SplitSize = usual }(textfile.SplitSize)
	textfile.SplitSize = size
	do()
}

func TestLayouts(t *testing.T) {
	const a, b = `{"n":1,"s":"}{\""}`, `{ "s" : "\u00e9", "\u006e" : 2 }`
	for name, text := range map[string]string{
		"lines":           a + "\n" + b + "\n",
		"mark and CRLF":   "\uFEFF\r\n" + a + "\r\n\r\n" + b,
		"one line":        a + b,
		"array":           "[" + a + "," + b + "]",
		"array on lines":  "[\n" + a + ",\n" + b + "\n]\n",
		"array each line": "[" + a + "]\n[]\n" + b + "\n",
		"indented":        strings.ReplaceAll(a+b, ",", ",\n  "),
		"single quotes":   a + "\n{'n':2,'s':'é'}",
	} {
		for _, size := range []int64{1, 5, 1000} {
			t.Run(fmt.Sprint(name, size), func(t *testing.T) {
				withSplitSize(size, func() { Expect(t, Dump(inferred(text)), "n BIGINT, s STRING\n1|}{\"\n2|é") })
			})
		}
	}
}

func TestInference(t *testing.T) {
	const damaged = "{\"a\":1\n{\"a\":2}\n7\n"
	for _, c := range []struct {
		name, text, want string
		options          []string
	}{
		{"widening", `{"a":1,"b":1.10,"c":null,"d":1}{"a":2.5,"b":"x","d":""}`,
			"a DOUBLE, b STRING, c STRING, d STRING\n1.0|1.10|NULL|1\n2.5|x|NULL|", nil},
		{"nesting", `{"s":{"y":[1]},"e":{},"m":[1]}{"s":{"x":true,"y":[2.5,null]},"m":{"k":1}}`,
			"m STRING, s STRUCT<x: BOOLEAN, y: ARRAY<DOUBLE>>\n[1]|{\"x\":null,\"y\":[1.0]}\n{\"k\":1}|{\"x\":true,\"y\":[2.5,null]}", nil},
		{"digits", `{"a":123456789012345678901234567890,"b":[0.12345678901234567891],"c":1e400,"d":1` + strings.Repeat("0", 40) + "}",
			"a DECIMAL(30,0), b ARRAY<DECIMAL(21,20)>, c STRING, d STRING\n" +
				"123456789012345678901234567890|[0.12345678901234567891]|1e400|1" + strings.Repeat("0", 40), nil},
		{"repeated name", `{"a":1,"a":2}`, "!the name a is there twice", nil},
		{"not a number", `{"a":NaN}{"a":1}`, "a DOUBLE\nNaN\n1.0", nil},
		{"options", "[/* { */\n{a:1.50,t:'2024-01-02 03:04:05',z:null} // \"\n]", "a DECIMAL(3,2), t TIMESTAMP\n1.50|2024-01-02 03:04:05",
			[]string{"allowComments", "true", "allowUnquotedFieldNames", "true",
				"prefersDecimal", "true", "inferTimestamp", "true", "dropFieldIfAllNull", "true"}},
		{"two cases", `{"a":1}{"A":2}`, "A BIGINT\n1\n2", nil},
		{"two cases kept apart", `{"a":1}{"A":2}`, "!both A and a", []string{"ignoreCase", "false"}},
		{"syntax", "{\"a\":1}\n{\"é\":01}\n", "!t.json:2:6: expected a number with no leading zero", nil},
		{"cut line", damaged, "!t.json:1:7: expected a comma or }, not the end of the line", nil},
		{"cut array", "[\n{\"a\":1},\n{\"a\":2}\n", "!t.json:4:1: expected a comma or ], not the end of the file", nil},
		{"no objects", "[1, 2]", "!t.json:1:2: expected an object or ]", nil},
		{"drop", damaged, "a BIGINT\n2", []string{"mode", "DROPMALFORMED"}},
		{"permit", damaged, "_corrupt_record STRING, a BIGINT\n{\"a\":1|NULL\nNULL|2\n7|NULL", []string{"mode", "PERMISSIVE"}},
	} {
		t.Run(c.name, func(t *testing.T) { Expect(t, Dump(inferred(c.text, c.options...)), c.want) })
	}
}

func TestLongFirstRecord(t *testing.T) {
	text := "{\"n\":1,\"rows\":[\n" + strings.Repeat("{},\n", 100_000) + "{}]}"
	Expect(t, Dump(inferred(text)), "n BIGINT\n1")
}

func TestLateType(t *testing.T) {
	table := inferred(strings.Repeat("{\"zip\":12345,\"note\":\"fills splits\"}\n", 60_000) + `{"zip":"00501","extra":true}`)
	lines := strings.Split(Dump(table), "\n")
	got := []string{lines[0], lines[1], lines[len(lines)-1], fmt.Sprint(len(lines) - 1)}
	want := []string{"extra BOOLEAN, note STRING, zip STRING", "NULL|fills splits|12345", "true|NULL|00501", "60001"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDeclaredTypes(t *testing.T) {
	d := source.Definition{Path: filepath.Join(t.TempDir(), "t.json")}
	d.Schema = []types.Field{Column("d", types.Date), Column("n", types.Int)}
	if err := os.WriteFile(d.Path, []byte("{\"d\":\"2024-02-29\",\"N\":1}\n{\"d\":\"1999-12-31\",\"n\":1.5}\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	Expect(t, Dump(Provider.Open(d)), "!t.json:2:23: in column n, cannot read '1.5' as INT")
	d.Options = Options("mode", "PERMISSIVE")
	Expect(t, Dump(Provider.Open(d)), "d DATE, n INT\n2024-02-29|NULL\n1999-12-31|NULL")
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	sample := AllTypes()
	for _, options := range []source.Options{
		nil, Options("compression", "gzip", "ignoreNullFields", "false"), Options("pretty", "true"),
	} {
		table := Provider.Open(source.Definition{Path: filepath.Join(t.TempDir(), "t"), Schema: sample.Schema, Options: options})
		if err := sample.Save(table, 1); err != nil {
			t.Fatal(err)
		}
		Expect(t, Dump(table), sample.Dump())
	}
}

// FuzzRead checks that splits make no difference, that inferred types fit every value, and that the skipper takes only JSON.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"{\"a\":[1,{\"b\":-1.5e3}]}\n{\"a\":\"\\ud83d\\n\"}", "[\n{\"a\":\n1},{'a':NaN}]", `{"a":tru}`,
		`{"":{"":[[],{}]}}`, "{\"a\":1e-40}\r{\"a\":1}",
	} {
		f.Add(seed, uint8(3), false)
		f.Add(seed, uint8(0), true)
	}
	f.Fuzz(func(t *testing.T, text string, size uint8, decimals bool) {
		if end := (&jsonfmt.Skipper{Text: text}).Value(0, 0); end >= 0 && !standardjson.Valid([]byte(text[:end])) {
			t.Errorf("skipped %q", text[:end])
		}
		options := []string{"prefersDecimal", fmt.Sprint(decimals)}
		whole, split := Dump(inferred(text, options...)), ""
		withSplitSize(int64(size)+1, func() { split = Dump(inferred(text, options...)) })
		_, err := inferred(text, options...).Schema(context.Background())
		failed := strings.HasPrefix(whole, "error: ")
		if failed != (err != nil) || failed != strings.HasPrefix(split, "error: ") || !failed && whole != split {
			t.Errorf("whole:\n%s\nin splits:\n%s", whole, split)
		}
		Dump(inferred(text, "mode", "PERMISSIVE"))
	})
}
