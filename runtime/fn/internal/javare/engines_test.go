package javare

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

var (
	randomAtoms = strings.Fields(`a a b b c ab abc ba A é 😀 , \x20 \n \uFFFD \uD800 . . (?s:.) \d \w \W \s \S [ab] [^a] [^ab] [a-cé]
		[^é] [aA] (?i:ab) (?iu:é) \p{L} [a&&b] \R`)
	randomAssertions = strings.Fields(`^ $ $ \b \b \B \z \A (?m:$) (?U:\b)`)
	randomCounts     = strings.Fields(`* * + + ? *? +? ?? {2} {0} {1,3} {0,2}? {2,} {2,}?`)
	randomPieces     = []string{
		"a", "a", "a", "b", "b", "c", "ab", "abc", "A", "1", "_", " ", ",", "é", "É", "😀", "\n", "\r\n", "\u2028", "\u0301",
		"\uFFFD", "\xff", "\xc3", "\xa9", "\xf0\x9f",
	}
)

func pick(r *rand.Rand, from []string) string { return from[r.IntN(len(from))] }

func randomPattern(r *rand.Rand, depth int) string {
	var pattern strings.Builder
	for range 1 + r.IntN(3) {
		switch kind := r.IntN(10); {
		case kind == 0:
			pattern.WriteString(pick(r, randomAssertions))
			continue
		case kind <= 2 && depth > 0:
			pattern.WriteString("(" + randomPattern(r, depth-1) + ")")
		case kind == 3 && depth > 0:
			pattern.WriteString(pick(r, []string{"(", "(?:"}) + randomPattern(r, depth-1) + "|" + randomPattern(r, depth-1) + ")")
		default:
			pattern.WriteString(pick(r, randomAtoms))
		}
		if r.IntN(5) < 2 {
			pattern.WriteString(pick(r, randomCounts))
		}
	}
	return pattern.String()
}

func randomText(r *rand.Rand) string {
	pieces := randomPieces[:1+r.IntN(len(randomPieces))]
	var text strings.Builder
	for range r.IntN(2 << r.IntN(5)) {
		text.WriteString(pick(r, pieces))
	}
	return text.String()
}

func allMatches(p *Pattern, s string) (matches []Match, err error) {
	err = p.Each(new(value.Arena), s, func(m Match) bool {
		matches = append(matches, slices.Clone(m))
		return true
	})
	return matches, err
}

// withoutAutomaton returns p for the other engines. They backtrack wherever an assertion could mean something else.
func withoutAutomaton(p *Pattern) *Pattern {
	general := *p
	general.fast = nil
	if general.needs&onFinalLineEnd != 0 {
		general.needs |= onLineEnds
	}
	return &general
}

func compareEngines(t *testing.T, pattern string, p, general *Pattern, s string) {
	t.Helper()
	want, err := allMatches(general, s)
	if err != nil {
		return // it backtracked for too long to be an oracle
	}
	if got, err := allMatches(p, s); err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Fatalf("%s in %q: got %v, %v; want %v", pattern, s, got, err, want)
	}
	if found, err := p.Matches(new(value.Arena), s); err != nil || found != (want != nil) {
		t.Fatalf("%s in %q: Matches gave %v, %v; want %v", pattern, s, found, err, want)
	}
	if class := p.Class(); class != nil {
		for _, replacement := range []string{"", "-", "<>"} {
			replaced := s
			for _, m := range slices.Backward(want) {
				replaced = replaced[:m[0]] + replacement + replaced[m[1]:]
			}
			if got := string(class.AppendReplaced([]byte("x"), s, replacement)); got != "x"+replaced {
				t.Fatalf("%s in %q replaced by %q: got %q, want %q", pattern, s, replacement, got[1:], replaced)
			}
		}
	}
}

func TestAutomatonAgreesWithOtherEngines(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	const patterns = 2000
	compared := 0
	for range patterns {
		pattern := randomPattern(r, r.IntN(3))
		p, err := Compile(pattern)
		if err != nil {
			t.Fatalf("%s: %v", pattern, err)
		}
		if p.fast == nil {
			continue
		}
		compared++
		general := withoutAutomaton(p)
		for range 25 {
			compareEngines(t, pattern, p, general, randomText(r))
		}
	}
	if compared < patterns/2 {
		t.Errorf("only %d of %d patterns had an automaton", compared, patterns)
	}
}

// Each of these exhausts the DFA's states, the backtracker's budget or its stack, after a first match that does not.
func TestAutomatonHandsOverWhenItGivesUp(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var noise strings.Builder
	for range 10000 {
		noise.WriteByte("ab"[r.IntN(2)])
	}
	for pattern, s := range map[string]string{
		`x|(?:a|b|cc)*a[ab]{14}c`: "x" + noise.String() + "abbbbbbbbbbbbbbcx",
		`x|(a|aa)+c|(a+)b`:        "x" + strings.Repeat("a", 60) + "bx",
		`x|\b(a|ab|b)+\b`:         "x é " + noise.String() + " x",
	} {
		p, _ := Compile(pattern)
		p.fast.Find(s, 0)
		if _, ok := p.fast.Find(s, 1); ok {
			t.Errorf("%s: the automaton did not give up", pattern)
		}
		compareEngines(t, pattern, p, withoutAutomaton(p), s)
	}
}

func TestEverydayPatternsAllocateNothing(t *testing.T) {
	const s = "Café 12: https://example.com/a/photo-7.png?by=ann@example.org"
	for _, pattern := range []string{`://`, `\s+`, `^(\S+) (\d+)`, `\bphoto\b`, `(\w+)@(\w+)\.org$`, `(?i)\.(png|jpe?g)`, `/(.*?)\?`} {
		p, _ := Compile(pattern)
		arena, matches := new(value.Arena), 0
		allocations := testing.AllocsPerRun(10, func() {
			if found, _ := p.Matches(arena, s); found {
				_ = p.Each(arena, s, func(Match) bool { matches++; return true })
			}
		})
		if allocations > 0 || matches == 0 {
			t.Errorf("%s: %v allocations, %d matches", pattern, allocations, matches)
		}
	}
}

func FuzzEnginesAgree(f *testing.F) {
	for _, c := range matchCases {
		f.Add(c.pattern, c.input)
	}
	f.Fuzz(func(t *testing.T, pattern, s string) {
		p, err := Compile(pattern)
		if err != nil || p.fast == nil {
			return
		}
		p.timeLimit = moment
		if _, err := allMatches(p, s); err == nil {
			p.timeLimit = TimeLimit
			compareEngines(t, fmt.Sprintf("%q", pattern), p, withoutAutomaton(p), s)
		}
	})
}
