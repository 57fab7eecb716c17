package text

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

func randomText(random *rand.Rand, maxParts int, parts ...string) string {
	var b strings.Builder
	for range random.IntN(maxParts + 1) {
		b.WriteString(parts[random.IntN(len(parts))])
	}
	return b.String()
}

func TestIndexAgreesWithStrings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		s, needle := randomText(random, 200, "a", "b", "`", "\x80"), randomText(random, 5, "a", "b", "`", "\x80")
		if got, want := Index(s, needle), strings.Index(s, needle); got != want {
			t.Fatalf("Index(%q, %q) = %d, want %d", s, needle, got, want)
		}
	}
}

func TestLikeAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	toRegexp := strings.NewReplacer("!%", "%", "!!", "!", "%", ".*", "_", ".")
	var cx fn.Context
	for range 2000 {
		pattern := randomText(random, 6, "a", "é", "%", "%", "_", "!%", "!!")
		reference := regexp.MustCompile("(?s)^" + toRegexp.Replace(pattern) + "$")
		for range 20 {
			s := randomText(random, 12, "a", "a", "é", "%", "!", "\n")
			if got, err := Like(&cx, s, pattern, "!"); err != nil || got != reference.MatchString(s) {
				t.Fatalf("%q LIKE %q = %v, %v", s, pattern, got, err)
			}
		}
	}
}

func TestHotFunctionsDoNotAllocate(t *testing.T) {
	var cx fn.Context
	const s = "carefully special deposits wake slyly above the requests"
	allocations := testing.AllocsPerRun(100, func() {
		cx.Reset()
		matched, _ := Like(&cx, s, "%special%requests%", `\`)
		joined, _ := Concat(&cx, Substring(s, 11, 7), "-", Right(s, 3))
		if !matched || joined != "special-sts" {
			t.Fatal(matched, joined)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations a row", allocations)
	}
}
