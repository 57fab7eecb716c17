package javare

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The expected matches are those of java.util.regex in Java 17.
var matchCases = []struct{ pattern, input, want string }{
	{`a*`, "baac", `[""]["aa"][""][""]`},
	{`\d+`, "12 ٣", `["12"]`},
	{`(?U)\d+`, "12 ٣", `["12"]["٣"]`},
	{`\w+`, "né_1", `["n"]["_1"]`},
	{`\s`, "\v\u00A0", `["\v"]`},
	{`\h`, "\v\u00A0", `["\u00a0"]`},
	{`.`, "a\r\u2028😀", `["a"]["😀"]`},
	{`\p{Alpha}+`, "aéb", `["a"]["b"]`},
	{`\p{IsAlphabetic}+`, "aéb", `["aéb"]`},
	{`\p{IsGreek}`, "aβ", `["β"]`},
	{`\p{InBasic_Latin}+`, "aβ", `["a"]`},
	{`[a-f&&[^bd]]+`, "abcef", `["a"]["cef"]`},
	{`[^a[b]]`, "abc", `["c"]`},
	{`[]a-]+`, "]-ab", `["]-a"]`},
	{`(?i)[ké]`, "KÉé\u212A", `["K"]["é"]`},
	{`(?iu)é`, "É", `["É"]`},
	{`(a(?i)b)c`, "aBc aBC", `["aBc" "aB"]`},
	{`.$`, "ab", `["b"]`},
	{`.$`, "a\nb\r\n", `["b"]`},
	{`(?m)^.|.$`, "abc\rde", `["a"]["c"]["d"]["e"]`},
	{`^a`, "aaa", `["a"]`},
	{`\b.`, "ab cd", `["a"][" "]["c"]`},
	{`\b.`, "éb cd", `["é"][" "]["c"]`},
	{`(?<x>a)(b)\k<x>\2`, "abab", `["abab" "a" "b"]`},
	{`(a)\10`, "aa0", `["aa0" "a"]`},
	{`\2|b`, "ab", `["b"]`},
	{`(?<=\$)\d+(?!\d|%)`, "$12% $34", `["34"]`},
	{`a++a`, "aaa", ``},
	{`\Ga`, "aaba", `["a"]["a"]`},
	{`\Q.*\E+`, "a.**", `[".**"]`},
	{`(?x) a b # c`, "ab", `["ab"]`},
	{`\0101\x42\u0043\uD83D\uDE00\cI`, "ABC😀\t", `["ABC😀\t"]`},
	{`\uD800{2,}?`, "\uFFFD\uFFFD", ``},
	{`\R`, "\r\n\n", `["\r\n"]["\n"]`},
	{`a{1001}|b`, "ab", `["b"]`},
	{`, `, "a, b, c", `[", "][", "]`},
}

func TestMatches(t *testing.T) {
	for _, c := range matchCases {
		p, err := Compile(c.pattern)
		if err != nil {
			t.Errorf("%s: %v", c.pattern, err)
			continue
		}
		// Backtracking must agree with whichever engine was picked.
		for _, needs := range []needs{p.needs, always} {
			p.needs = needs
			got := ""
			err := p.Each(new(value.Arena), c.input, func(m Match) bool {
				groups := make([]string, p.Groups()+1)
				for i := range groups {
					groups[i] = m.Group(c.input, i)
				}
				got += fmt.Sprintf("%q", groups)
				return true
			})
			if found, _ := p.Matches(new(value.Arena), c.input); err != nil || got != c.want || found != (got != "") {
				t.Errorf("%s in %q, needs %d: got %s, %v, %v; want %s", c.pattern, c.input, needs, got, found, err, c.want)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	invalid := strings.Fields(`( ) [a *a a** a{2,1} a{ \ \y [\b] [b-a]
		(?z) (?<1>a) (?<n>a)(?<n>b) \k<n> \p{Nope} \x{110000} \u12 (?P<n>a)`)
	for _, pattern := range invalid {
		if _, err := Compile(pattern); err == nil || errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: got %v, want a syntax error", pattern, err)
		}
	}
	for _, pattern := range []string{`\X`, `\p{InOgham}`, `\N{DIGIT ONE}`, strings.Repeat("(", 100000), strings.Repeat(`\pL`, 10000)} {
		if _, err := Compile(pattern); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%.20s: got %v, want it unsupported", pattern, err)
		}
	}
}

func TestBacktrackingIsLimited(t *testing.T) {
	input := strings.Repeat("a", 100) + "!"
	linear, _ := Compile(`^(a|aa)+$`)
	if found, err := linear.Matches(new(value.Arena), input); found || err != nil {
		t.Errorf("a pattern that needs no backtracking gave %v, %v", found, err)
	}
	p, _ := Compile(`^(a|aa)+\1$`)
	p.timeLimit = time.Millisecond
	if _, err := p.Matches(new(value.Arena), input); err == nil {
		t.Error("exponential backtracking went unreported")
	}
}
