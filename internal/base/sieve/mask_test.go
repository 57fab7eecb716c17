package sieve

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
)

func TestMasksKeepWhatPasses(t *testing.T) {
	var mask Mask
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 2))
		width := random.IntN(bitpack.MaxWidth + 1)
		most := int64(1)<<width - 1
		base := []int64{0, -100, math.MinInt64, math.MaxInt64 - most, 1 << 32, -1 << 30}[random.IntN(6)]
		values := make([]int64, 1+random.IntN(700))
		for i := range values {
			values[i] = base + []int64{random.Int64N(most + 1), random.Int64N(min(most, 3000) + 1), most}[random.IntN(3)]
		}
		if random.IntN(2) == 0 {
			slices.Sort(values)
		}
		data := append(bitpack.Append(nil, values, width, base), make([]byte, bitpack.Overread+bitpack.MaxWidth)...)
		packed := Packed{data, width, base}
		bound := func() int64 {
			some := values[random.IntN(len(values))]
			return []int64{some, some + 1, some - 500, some + 1<<32, some - 1<<32, math.MinInt64, math.MaxInt64}[random.IntN(7)]
		}
		least, greatest, first := bound(), bound(), min(bound(), math.MaxInt64-4096)
		span := random.Uint64N(4000)
		words := NewBitmap(span)
		for bit := range span + 1 {
			words[bit/64] |= random.Uint64N(2) << (bit % 64)
		}

		mask.Fill(len(values))
		tests := random.IntN(4)
		if tests&1 != 0 {
			mask.KeepRange(packed, least, greatest)
		}
		if tests&2 != 0 {
			mask.KeepBitmap(packed, first, words)
		}
		var want []uint16
		for i, v := range values {
			bit := uint64(v - first)
			inRange, inBitmap := least <= v && v <= greatest, v >= first && bit <= span && words[bit/64]>>(bit%64)&1 != 0
			if (inRange || tests&1 == 0) && (inBitmap || tests&2 == 0) {
				want = append(want, uint16(i))
			}
		}
		if got := mask.Positions(mask.Count()); !slices.Equal(got, want) {
			t.Fatalf("seed %d keeps %v, not %v", seed, got, want)
		}
	}
}
