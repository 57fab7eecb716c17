package numeric

import "math"

// pair is the unrounded sum of two doubles, which carries about twice their digits (Dekker, "A floating-point technique
// for extending the available precision", 1971). Go's Pow and Log10 lose several digits, so that log10(1000) would be
// below 3; computed in pairs, a result that a double can hold is exact, as it is in Spark.
type pair struct{ hi, lo float64 }

// Each is the double nearest to the constant, and what that misses.
var (
	ln2    = pair{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}
	log10E = pair{math.Log10E, math.Log10E - 0x1.bcb7b1526e50ep-2}
	third  = pair{1.0 / 3, 1.0/3 - 0x1.5555555555555p-2}
)

func exactSum(a, b float64) pair {
	sum := a + b
	fromB := sum - a
	return pair{sum, (a - (sum - fromB)) + (b - fromB)}
}

func (p pair) add(q pair) pair {
	sum := exactSum(p.hi, q.hi)
	return exactSum(sum.hi, sum.lo+p.lo+q.lo)
}

func (p pair) mul(q pair) pair {
	product := float64(p.hi * q.hi)
	return exactSum(product, math.FMA(p.hi, q.hi, -product)+math.FMA(p.hi, q.lo, p.lo*q.hi))
}

// logPair returns the logarithm of a positive, finite x, from ln((1+s)/(1-s)) = 2s(1 + s²/3 + s⁴/5 + ...).
func logPair(x float64) pair {
	m, exponent := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, exponent = 2*m, exponent-1
	}
	above := exactSum(m, 1)
	s := pair{hi: (m - 1) / above.hi}
	s.lo = math.FMA(-s.hi, above.lo, math.FMA(-s.hi, above.hi, m-1)) / above.hi
	square, tail := s.mul(s), 0.0
	for n := 27.0; n >= 5; n -= 2 {
		tail = math.FMA(tail, square.hi, 1/n)
	}
	series := square.mul(square.mul(pair{hi: tail}).add(third)).add(pair{hi: 1})
	return ln2.mul(pair{hi: float64(exponent)}).add(series.mul(pair{2 * s.hi, 2 * s.lo}))
}

// exp returns e to the power of p, from the Taylor series of what is left once whole powers of 2 are taken out.
func (p pair) exp() float64 {
	if !(math.Abs(p.hi) < 1000) {
		return math.Exp(p.hi)
	}
	twos := math.Round(p.hi * math.Log2E)
	return math.Ldexp(p.add(ln2.mul(pair{hi: -twos})).expSeries().hi, int(twos))
}

// expSeries returns e to the power of p, which is at most half of ln 2 in size.
func (p pair) expSeries() pair {
	tail := 1.0
	for n := 16.0; n >= 4; n-- {
		tail = math.FMA(tail, p.hi/n, 1)
	}
	return p.mul(pair{hi: tail / 6}).add(pair{hi: 0.5}).mul(p).add(pair{hi: 1}).mul(p).add(pair{hi: 1})
}
