package numeric

import (
	"math"
	"math/rand/v2"
	"testing"
)

// randomPositive is of any size, of an everyday size, near 1, or short.
func randomPositive(r *rand.Rand) float64 {
	switch r.IntN(4) {
	case 0:
		return math.Ldexp(1+r.Float64(), r.IntN(2046)-1022)
	case 1:
		return 100 * (1 - r.Float64())
	case 2:
		return 1 + math.Ldexp(r.Float64()-0.5, -r.IntN(50))
	default:
		return float64(1+r.IntN(1000)) / math.Pow10(r.IntN(4))
	}
}

func distance(p, q pair) float64 { return math.Abs(p.add(pair{-q.hi, -q.lo}).hi) }

func TestEstimatesAreWellWithinTheirErrors(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300_000 {
		x := randomPositive(r)
		if off := distance(estimateLog(x), logPair(x)); off > logError/2 {
			t.Fatalf("the logarithm of %v is off by %x", x, off)
		}
		p := pair{hi: math.Ldexp(1400*r.Float64()-700, -r.IntN(12))}
		twos := math.Round(p.hi * math.Log2E)
		want := p.add(ln2.mul(pair{hi: -twos})).expSeries()
		fraction, scale := estimateExp(p)
		scale = math.Ldexp(scale, -int(twos))
		if off := distance(pair{fraction.hi * scale, fraction.lo * scale}, want) / want.hi; off > 0.75*expError {
			t.Fatalf("e to the power of %v is off by %x", p.hi, off)
		}
	}
}

func TestTablesChangeNoResult(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 300_000 {
		x, y := randomPositive(r), math.Ldexp(r.NormFloat64(), r.IntN(16)-5)
		if r.IntN(4) == 0 {
			y = math.Round(2*y) / 2
		}
		if got, want := Exp(y), (pair{hi: y}).exp(); got != want {
			t.Fatalf("exp(%v) = %v, want %v", y, got, want)
		}
		if got, _ := Log10(x); got != logPair(x).mul(log10E).hi {
			t.Fatalf("log10(%v) = %v", x, got)
		}
		if got, _ := Log2(x); got != log(x)/log(2) {
			t.Fatalf("log2(%v) = %v", x, got)
		}
		if got, want := Pow(x, y), logPair(x).mul(pair{hi: y}).exp(); got != want && y != 2 {
			t.Fatalf("pow(%v, %v) = %v, want %v", x, y, got, want)
		}
	}
}

func TestEverydayEstimatesAreMostlyCertain(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	const tries = 10_000
	uncertain := 0
	for range tries {
		x := 100 * (1 - r.Float64())
		_, powCertain := quickPow(x, 1.5)
		_, logCertain := quickLog10(x)
		if !powCertain || !logCertain {
			uncertain++
		}
	}
	if uncertain > tries/10 {
		t.Errorf("%d of %d need the series", uncertain, tries)
	}
}
