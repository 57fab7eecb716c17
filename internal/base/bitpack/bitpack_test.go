package bitpack

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// sample returns values from base on, and their packed form followed by set bits.
func sample(r *rand.Rand, width int, base int64) (values []int64, data []byte) {
	for range 8 * (1 + r.IntN(9)) {
		values = append(values, base+r.Int64N(1<<width))
	}
	return values, append(Append(nil, values, width, base), slices.Repeat([]byte{0xff}, Overread)...)
}

func same[T uint32 | int32 | int64](got []T, want []int64) bool {
	return slices.EqualFunc(got, want, func(a T, b int64) bool { return a == T(b) })
}

func TestAppendPutsTheLowestBitFirst(t *testing.T) {
	// The example in Parquet's description of its encodings.
	if got := Append(nil, []int64{0, 1, 2, 3, 4, 5, 6, 7}, 3, 0); !slices.Equal(got, []byte{0x88, 0xc6, 0xfa}) {
		t.Errorf("got %x", got)
	}
}

func TestUnpackKernelsAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for width := 1; width <= 32; width++ {
		for range 20 {
			want, data := sample(r, width, 0)
			for _, kernel := range []func([]uint32, []byte, int) uint32{unpackGroups, unpackGroupsGo} {
				got := make([]uint32, len(want))
				if greatest := kernel(got, data, width); !same(got, want) || int64(greatest) != slices.Max(want) {
					t.Fatalf("width %d: got %v with greatest %d, want %v", width, got, greatest, want)
				}
			}
		}
	}
}

func TestAddKernelsAgree(t *testing.T) {
	t.Run("int32", func(t *testing.T) { testAdd[int32](t, 32) })
	t.Run("int64", func(t *testing.T) { testAdd[int64](t, MaxWidth) })
}

func testAdd[T int32 | int64](t *testing.T, widest int) {
	r := rand.New(rand.NewPCG(2, 2))
	oneByOne := func(dst []T, data []byte, width int, base T) {
		for i := range dst {
			AddSome(dst, []uint16{uint16(i)}, data, width, base)
		}
	}
	for width := range widest + 1 {
		for _, base := range []int64{0, -5, math.MinInt32, math.MinInt64, math.MaxInt64 - 3} {
			want, data := sample(r, width, base)
			for _, kernel := range []func([]T, []byte, int, T){AddAll[T], addGroupsGo[T], oneByOne} {
				got := make([]T, len(want))
				kernel(got, data, width, T(base))
				if !same(got, want) {
					t.Fatalf("width %d: got %v, want %v", width, got, want)
				}
			}
		}
	}
}
