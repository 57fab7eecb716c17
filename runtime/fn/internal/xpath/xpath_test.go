package xpath

import (
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

func TestPaths(t *testing.T) {
	const text = `<a z="9" k="1"><b k="2">1</b><n:b xmlns:n="u">2<c>5</c></n:b><div>4<b>x</b></div><!--note--><?p v?>t</a>`
	cx, doc := new(fn.Context), new(Document)
	if err := doc.ParseDocument(cx, text); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"/":                               "1254xt",
		"a/b":                             "1 25",
		"a/n:b":                           "",
		"//*[name() = 'n:b']/c":           "5",
		"//@*":                            "1 9 2",
		"//b[last()]":                     "25 x",
		"(//b)[last()]":                   "x",
		"(//*/text())[2]":                 "2",
		"string(//*[@k]/text())":          "1",
		"//c/ancestor::*[1]/text()":       "2",
		"//c/preceding::*":                "1",
		"//c/following::text()":           "4 x t",
		"//div/preceding-sibling::*[1]":   "25",
		"a/b[1]/following-sibling::*[2]":  "4x",
		"//c/.. | a/b":                    "1 25",
		"//comment()":                     "note",
		"//processing-instruction('p')":   "v",
		"a/*[position() > 1][1]":          "25",
		"a/b[. > 2 and not(@k)]":          "25",
		"a/b = a/@k":                      "true",
		"a/none != 1":                     "false",
		"true() > a/none":                 "true",
		"a/div/text() div 2 - -5 mod 2":   "3",
		"a/* * 2":                         "2",
		"sum(a/b) div count(//b)":         "8.666666666666666",
		"concat(1 div 0, number('1e3'))":  "InfinityNaN",
		"concat(round(-2.5), floor(-.5))": "-2-1",
		"substring('12345', 1.5, 2.6)":    "234",
		"substring('12345', 0 div 0)":     "",
		"string-length('h😀')":             "3",
		"translate('--ab', 'a-', 'A')":    "Ab",
		"normalize-space(' a \t b ')":     "a b",
		"substring-after('a/b/c', '/')":   "b/c",
	} {
		compiled, err := Compile(path)
		if err != nil {
			t.Errorf("%s: %v", path, err)
			continue
		}
		if got := strings.Join(compiled.strings(doc.Root(cx)), " "); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestBadPathsAreRefused(t *testing.T) {
	for path, want := range map[string]string{
		"a b":                            "expected its end, but found 'b'",
		"a[1":                            "expected ]",
		"a/":                             "expected a name",
		"$x":                             "found '$'",
		"'open":                          "expected a step or a value",
		"count(1)":                       "count() needs nodes",
		"a | 1":                          "| needs nodes",
		"not()":                          "wrong number",
		"upper-case(a)":                  "'upper-case' is not supported",
		"namespace::*":                   "axis 'namespace'",
		strings.Repeat("(", maxTokens+1): "more than",
	} {
		if _, err := Compile(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want %q", path, err, want)
		}
	}
}
