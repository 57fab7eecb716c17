package sieve

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// FuzzSieves checks the assembly, and the Go, against the plain meaning of each test.
func FuzzSieves(f *testing.F) {
	for seed := range uint64(300) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 1))
		check[int32](t, random, math.MinInt32, math.MaxInt32)
		check[int64](t, random, math.MinInt64, math.MaxInt64)
	})
}

func check[T int32 | int64](t *testing.T, random *rand.Rand, lowest, highest T) {
	least := []T{lowest, highest - 300, -150, T(random.Int64())/2 - 300}[random.IntN(4)]
	var values [vector.Size]T
	for i := range values {
		near := least + T(random.IntN(400)-50)
		values[i] = []T{near, near, near + T(int64(random.IntN(3))<<32), T(random.Uint64()), lowest, highest}[random.IntN(6)]
	}
	greatest := []T{least, least + T(random.IntN(300)), highest, highest - 1}[random.IntN(4)]
	words := []uint64{random.Uint64(), random.Uint64(), random.Uint64(), 0}
	words = append(words, make([]uint64, random.IntN(2)*20)...) // beyond what one load holds
	if random.IntN(3) == 0 {
		slices.Sort(values[:])
	}
	rows := slices.Clone(vector.First(random.IntN(vector.Size + 1)))
	if random.IntN(4) == 0 {
		rows = slices.DeleteFunc(rows, func(vector.Row) bool { return random.IntN(2) == 0 })
	}
	expect := func(name string, passes func(v T) bool, sift func(kept *Kept, rows []vector.Row) []vector.Row) {
		var kept Kept
		want := slices.DeleteFunc(slices.Clone(rows), func(i vector.Row) bool { return !passes(values[i]) })
		if got := sift(&kept, kept[:copy(kept[:], rows)]); !slices.Equal(got, want) {
			t.Errorf("%s of %T from %d keeps %v, not %v", name, least, least, got, want)
		}
	}
	expect("the range", func(v T) bool { return v >= least && v <= greatest }, func(kept *Kept, rows []vector.Row) []vector.Row {
		return InRange(kept, &values, rows, int64(least), int64(greatest))
	})
	inBitmap := func(v T) bool { return v >= least && v < least+192 && words[(v-least)/64]>>((v-least)%64)&1 == 1 }
	expect("the bitmap", inBitmap, func(kept *Kept, rows []vector.Row) []vector.Row {
		return InBitmap(kept, &values, rows, int64(least), words)
	})
}

func TestMayContainKeepsEveryMatchAndFewOthers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	text := func(length int) string {
		bytes := make([]byte, length)
		for i := range bytes {
			bytes[i] = "abcdefg\x00\xff"[random.IntN(9)]
		}
		return string(bytes)
	}
	lacking, keptAnyway := 0, 0
	for range 200 {
		needle := text(1 + random.IntN(1<<random.IntN(8)))
		var texts [vector.Size]string
		for i := range texts {
			before, after := text(random.IntN(1<<random.IntN(9))), text(random.IntN(2)*random.IntN(70))
			// The bytes that follow a text may complete a match.
			texts[i] = (before + needle + after)[:len(before)+random.IntN(2)*(len(needle)+len(after)-random.IntN(2))]
		}
		var kept Kept
		got := MayContain(&kept, &texts, kept[:copy(kept[:], vector.First(vector.Size))], needle)
		for i, text := range texts {
			_, isKept := slices.BinarySearch(got, vector.Row(i))
			if strings.Contains(text, needle) && !isKept {
				t.Fatalf("%q contains %q", text, needle)
			}
			lacking += vector.Count(!strings.Contains(text, needle))
			keptAnyway += vector.Count(!strings.Contains(text, needle) && isKept)
		}
	}
	if keptAnyway > lacking/5 {
		t.Errorf("%d of %d texts that lack the needle were kept", keptAnyway, lacking)
	}
}
