package numeric

import (
	"math"
	"math/big"
	"strconv"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

func TestLog10OfPowersOfTenIsExact(t *testing.T) {
	for n := -300; n <= 300; n++ {
		x, _ := strconv.ParseFloat("1e"+strconv.Itoa(n), 64)
		if got, _ := Log10(x); got != float64(n) {
			t.Errorf("log10(%g) = %v", x, got)
		}
	}
}

func TestPowIsWithinOneStep(t *testing.T) {
	for _, x := range []float64{-7, 0.3, 1.05, 1.4142, 2, 3, 10, 1234.5678} {
		exact := new(big.Rat).SetInt64(1)
		for n := range 90 {
			want, representable := exact.Float64()
			if got := Pow(x, float64(n)); got != want && (representable || math.Nextafter(got, want) != want) {
				t.Errorf("pow(%v, %d) = %v, want %v", x, n, got, want)
			}
			exact.Mul(exact, new(big.Rat).SetFloat64(x))
		}
	}
	if Pow(8, 1.0/3) != 2 || Pow(2, -1074) != 0x1p-1074 || !math.IsInf(Pow(10, 309), 1) || !math.IsNaN(Pow(1, math.Inf(1))) {
		t.Error("pow is wrong for a root or at a limit")
	}
}

// The numbers are those that Spark 4.1.2 draws in its first partition.
func TestSeededSequences(t *testing.T) {
	cx := new(fn.Context)
	for _, want := range [][2]float64{
		{0.6363787615254752, 1.6845611254444919}, {0.5993846534021868, 1.2276070094376463}, {0.134842710012538, 0.7360632906893385},
	} {
		if got := [2]float64{SeededRand(cx, 1, "a"), SeededRandNormal(cx, 1, "b")}; got != want {
			t.Errorf("drew %v, want %v", got, want)
		}
	}
}

func TestSeededSequenceOutlastsOtherCachedTexts(t *testing.T) {
	cx, patterns := new(fn.Context), fn.Cache[int]{Prepare: strconv.Atoi}
	drawn := map[float64]bool{}
	for i := range 5000 {
		if _, err := patterns.Get(cx, strconv.Itoa(i)); err != nil {
			t.Fatal(err)
		}
		if i%2000 == 100 {
			drawn[SeededRand(cx, 1, "a")] = true
		}
	}
	if len(drawn) != 3 {
		t.Errorf("the sequence started again: %v", drawn)
	}
}
