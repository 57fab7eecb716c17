package search

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// randomText has any bytes, among which b is anything from absent to all that there is.
func randomText(random *rand.Rand, size int, b byte) string {
	text := make([]byte, size)
	share := []int{0, 1, 10, 50, 100}[random.IntN(5)]
	for i := range text {
		text[i] = byte(random.IntN(256))
		if random.IntN(100) < share {
			text[i] = b
		}
	}
	return string(text)
}

func TestOffsetsAreThoseOfAPlainLoop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		b := byte(random.IntN(256))
		text := randomText(random, random.IntN([]int{100, 400, 3 * stretch}[random.IntN(3)]), b)
		to := random.IntN(len(text) + 1)
		from := random.IntN(to + 1)
		want := []int32{-1}
		for i := from; i < to; i++ {
			if text[i] == b {
				want = append(want, int32(i))
			}
		}
		if got := AppendOffsets([]int32{-1}, text, from, to, b); !slices.Equal(got, want) {
			t.Fatalf("%q is at %v of %q[%d:%d], not at %v", b, want, text, from, to, got)
		}
		twin := make([]int32, to-from+block)
		if got := twin[:putOffsetsGo(twin, text+strings.Repeat(string([]byte{b}), block), from, to, b)]; !slices.Equal(got, want[1:]) {
			t.Fatalf("in Go, %q is at %v of %q[%d:%d], not at %v", b, want[1:], text, from, to, got)
		}
	}
}

func TestASetOccursWhereAPlainLoopFindsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	found := 0
	const rounds = 20_000
	for range rounds {
		characters := make([]byte, 1+random.IntN(6))
		for i := range characters {
			characters[i] = byte(random.IntN(128))
		}
		set := NewSet(string(characters))
		text := randomText(random, 1+random.IntN(100), byte(random.IntN(256)))[1:]
		want := slices.ContainsFunc([]byte(text), func(b byte) bool { return slices.Contains(characters, b) })
		if set.OccursIn(text) != want || occursGo(set, text) != want {
			t.Fatalf("that one of %q is in %q is %t", characters, text, want)
		}
		if want {
			found++
		}
	}
	if found < rounds/5 || found > rounds*4/5 {
		t.Errorf("%d of %d texts had one", found, rounds)
	}
}
