package decimal

import (
	"encoding/json"
	"errors"
	"math/big"
	"math/rand/v2"
	"testing"
)

// randomDecimal favours the digits at which carries and quotient guesses go wrong.
func randomDecimal(r *rand.Rand) Decimal {
	words := []uint64{0, 1, 5, 1 << 63, 1<<64 - 1, 1<<62 - 1, r.Uint64(), r.Uint64() >> r.IntN(64), r.Uint64() >> r.IntN(64)}
	digits := Int128{words[r.IntN(len(words))], int64(words[r.IntN(len(words))] >> 2)}
	switch r.IntN(4) {
	case 0:
		digits = Pow10(r.IntN(MaxDigits + 1)).Sub(Wide(1))
	case 1:
		digits = Pow10(r.IntN(MaxDigits - 1)).Mul(Wide(5 * r.Int64N(20)))
	}
	if r.IntN(2) == 0 {
		digits = digits.Neg()
	}
	return digits.Scaled(r.IntN(MaxDigits + 1))
}

func exact(d Decimal) *big.Rat {
	return new(big.Rat).SetFrac(d.unscaled.Big(), Pow10(d.scale).Big())
}

func TestArithmeticAgreesWithBigRat(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 10000 {
		d, e, scale := randomDecimal(r), randomDecimal(r), r.IntN(MaxDigits+1)
		x, y := exact(d), exact(e)
		check := func(op string, want *big.Rat) func(Decimal, bool) {
			return func(got Decimal, ok bool) {
				wanted, err := Parse(want.FloatString(scale)) // FloatString rounds half up
				if ok != (err == nil) || ok && got != wanted {
					t.Fatalf("%v %s %v at scale %d = %v, %v; want %s", d, op, e, scale, got, ok, want.FloatString(scale))
				}
			}
		}
		check("round", x)(d.Round(scale, HalfUp))
		check("+", new(big.Rat).Add(x, y))(d.Add(e, scale))
		check("-", new(big.Rat).Sub(x, y))(d.Sub(e, scale))
		check("*", new(big.Rat).Mul(x, y))(d.Mul(e, scale))
		if e.Sign() != 0 {
			ratio := new(big.Rat).Quo(x, y)
			check("/", ratio)(d.Div(e, scale, HalfUp))
			whole := new(big.Rat).SetInt(new(big.Int).Quo(ratio.Num(), ratio.Denom()))
			check("%", whole.Sub(x, whole.Mul(whole, y)))(d.Rem(e, scale))
		}
		parsed, err := ParseRounded(d.String(), scale)
		check("parse", x)(parsed, err == nil)
		if f, _ := x.Float64(); d.Cmp(e) != x.Cmp(y) || d.Float64() != f || d.String() != x.FloatString(d.scale) {
			t.Fatalf("%v against %v: Cmp %d, Float64 %v", d, e, d.Cmp(e), d.Float64())
		}
	}
}

func TestRoundingModes(t *testing.T) {
	for _, c := range []struct {
		text  string
		scale int
		want  [5]string // half up, half even, down, floor, ceiling
	}{
		{"2.5", 0, [5]string{"3", "2", "2", "2", "3"}},
		{"-3.5", 0, [5]string{"-4", "-4", "-3", "-4", "-3"}},
		{"-0.01", 1, [5]string{"0.0", "0.0", "0.0", "-0.1", "0.0"}},
		{"1250", -2, [5]string{"1300", "1200", "1200", "1200", "1300"}},
	} {
		for mode, want := range c.want {
			if got, ok := MustParse(c.text).Round(c.scale, Rounding(mode)); !ok || got.String() != want {
				t.Errorf("%s at scale %d in mode %d = %v, want %s", c.text, c.scale, mode, got, want)
			}
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"+.50": "0.50", "15e-1": "1.5", "1.5E3": "1500", "-0": "0", "7.": "7", "0e999999999": "0",
	} {
		if got, err := Parse(text); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
	for text, want := range map[string]error{
		"": ErrSyntax, ".": ErrSyntax, "1e": ErrSyntax, " 1": ErrSyntax, "1_0": ErrSyntax, "NaN": ErrSyntax, "--1": ErrSyntax,
		"1e38": ErrRange, "1e-39": ErrRange, "1e999999999": ErrRange,
	} {
		if _, err := Parse(text); !errors.Is(err, want) {
			t.Errorf("Parse(%q) fails with %v, want %v", text, err, want)
		}
	}
}

func TestJSONAndDatabase(t *testing.T) {
	var prices []*Decimal
	if err := json.Unmarshal([]byte(`[12345678901234567890.10, "-0.5", null]`), &prices); err != nil {
		t.Fatal(err)
	}
	if text, _ := json.Marshal(prices); string(text) != `[12345678901234567890.10,-0.5,null]` {
		t.Errorf("JSON came back as %s", text)
	}
	for _, src := range []any{"25.00", []byte("25"), int64(25), 25.0} {
		var d Decimal
		if err := d.Scan(src); err != nil || !d.Equal(New(25, 0)) {
			t.Errorf("Scan(%#v) gives %v, %v", src, d, err)
		}
	}
	if new(Decimal).Scan(nil) == nil {
		t.Error("a NULL was scanned into a Decimal")
	}
	if v, _ := New(-5, 2).Value(); v != "-0.05" {
		t.Errorf("Value gives %#v", v)
	}
}

func TestCommonPathsDoNotAllocate(t *testing.T) {
	d, e, buf := MustParse("123456789012345678901234.567"), MustParse("98765432109876543210.1"), make([]byte, 0, 64)
	if n := testing.AllocsPerRun(10, func() {
		q, _ := d.Div(e, 20, HalfUp)
		p, _ := q.Mul(e, 6)
		r, _ := ParseRounded("1.23456", 2)
		buf = r.Append(p.Append(buf[:0]))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
