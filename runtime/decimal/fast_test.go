package decimal

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestShortPathsAgreeWithMagnitudes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 100_000 {
		d, e, scale, mode := randomDecimal(r), randomDecimal(r), r.IntN(MaxDigits+6)-5, Rounding(r.IntN(5))
		if r.IntN(2) == 0 {
			e.scale, scale = d.scale, r.IntN(4)*d.scale/3
		}
		agree := func(op string, got Decimal, ok bool) func(Decimal, bool) {
			return func(want Decimal, fits bool) {
				if ok != fits || ok && got != want {
					t.Fatalf("%v %s %v at scale %d in mode %d = %v, %v; want %v, %v", d, op, e, scale, mode, got, ok, want, fits)
				}
			}
		}
		got, ok := d.Round(scale, mode)
		agree("round", got, ok)(d.divideMagnitudes(New(1, 0), scale, mode))
		got, ok = d.Add(e, scale)
		agree("+", got, ok)(d.addMagnitudes(e, scale))
		if exact, fewer := product(d.unscaled, e.unscaled), d.scale+e.scale-scale; fewer >= 0 {
			got, ok = d.Mul(e, scale)
			agree("*", got, ok)(exact.quotient(d.negative() != e.negative(), magnitude{1}, fewer, scale, HalfUp))
		}
		if e.Sign() != 0 {
			got, ok = d.Div(e, scale, mode)
			agree("/", got, ok)(d.divideMagnitudes(e, scale, mode))
		}
	}
}

func TestFloatsAgreeWithParsedText(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for i := range 50_000 {
		d := randomDecimal(r)
		d.scale -= r.IntN(2) * r.IntN(30)
		if i%2 == 0 { // at or beside a tie between two floats of either size
			mantissaBits := []int{24, 53}[r.IntN(2)]
			tie := Wide(1<<mantissaBits | r.Int64N(1<<mantissaBits) | 1).Mul(Wide(1 << r.IntN(8)))
			d.scale = r.IntN(19)
			d.unscaled = tie.Mul(Pow10(d.scale)).Add(Wide(r.Int64N(3) - 1))
		}
		if d.Float64() != d.nearestFloat(64) || d.Float32() != float32(d.nearestFloat(32)) {
			t.Fatalf("%v becomes %v and %v", d, d.Float64(), d.Float32())
		}
	}
}

func TestRoundFloatAgreesWithPrintedDigits(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	const tries = 200_000
	answered := 0
	for range tries {
		scale, mode := r.IntN(32)-8, Rounding(r.IntN(3))
		f := New(5*(r.Int64()>>(8+r.IntN(55)))*(1-2*r.Int64N(2)), scale+r.IntN(3)).Float64()
		f = math.Nextafter(f, f*float64(r.IntN(3)))
		got, ok := RoundFloat(f, scale, mode)
		if !ok {
			continue
		}
		answered++
		printed, _ := FromFloat(f)
		if want, _ := printed.Round(scale, mode); got != want {
			t.Fatalf("%v at scale %d in mode %d = %v, want %v", f, scale, mode, got, want)
		}
	}
	if answered < tries/3 {
		t.Errorf("only %d of %d were rounded", answered, tries)
	}
}

func TestParsePlainAgreesWithParse(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 50_000 {
		text := []byte(strconv.FormatUint(r.Uint64()>>r.IntN(64), 10))
		for range r.IntN(3) {
			text[r.IntN(2)*r.IntN(len(text))] = "..-+0e/: "[r.IntN(9)]
		}
		got, ok := ParsePlain(string(text))
		if want, err := Parse(string(text)); ok && (err != nil || got != want) {
			t.Fatalf("%q is read as %v; want %v, %v", text, got, want, err)
		}
	}
	if _, ok := ParsePlain("-12.50"); !ok {
		t.Error("a price is not plain")
	}
}
