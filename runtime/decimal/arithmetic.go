package decimal

import "math/bits"

// Rounding is how the digits that a result cannot keep change those that it does.
type Rounding int32

// The ways to round.
const (
	HalfUp   Rounding = iota // to the nearest; a tie goes away from zero
	HalfEven                 // to the nearest; a tie goes to the even digit
	Down                     // towards zero
	Floor                    // towards negative infinity
	Ceiling                  // towards positive infinity
)

// The methods here compute the exact result and round it once, to the scale asked for.
// They report false if it then has more than 38 digits. The scales of two operands differ by at most 38.

// Round returns d with that many digits after the point. A negative scale rounds to tens, hundreds and so on.
func (d Decimal) Round(scale int, mode Rounding) (Decimal, bool) {
	scale = max(scale, -farthest)
	if more := scale - d.scale; more >= 0 && more <= wordDigits && d.unscaled.IsInt64() {
		return Decimal{d.unscaled.Mul(powersOfTen[more]), scale}, true
	}
	if fewer := d.scale - scale; fewer > 0 && fewer < wordDigits && d.unscaled.IsInt64() {
		return Decimal{Wide(DropDigits(d.unscaled.Int64(), fewer, mode)), scale}, true
	}
	if fewer := d.scale - scale; fewer > 0 && fewer <= wordDigits {
		return Decimal{d.unscaled.size().dropDigits(d.negative(), fewer, mode), scale}, true
	}
	if digits, ok := d.unscaled.withZeros(scale - d.scale); ok {
		return Decimal{digits, scale}, true
	}
	m := magnitudeOf(d.unscaled)
	return m.rescaled(d.negative(), d.scale, scale, mode)
}

// withZeros returns a with n zeros after it, unless n is negative or that makes more than 38 digits.
func (a Int128) withZeros(n int) (Int128, bool) {
	if n < 0 || n > MaxDigits {
		return a, false
	}
	return a.Mul(powersOfTen[n]), a.Fits(MaxDigits - n)
}

// alignedDigits returns the digits of d and e at the greater of their scales, if 38 are enough.
func alignedDigits(d, e Decimal) (a, b Int128, ok bool) {
	a = d.unscaled
	b = e.unscaled
	ok = true
	if d.scale < e.scale {
		a, ok = a.withZeros(e.scale - d.scale)
	} else if e.scale < d.scale {
		b, ok = b.withZeros(d.scale - e.scale)
	}
	return a, b, ok
}

// Add returns d + e, rounded half up.
func (d Decimal) Add(e Decimal, scale int) (Decimal, bool) {
	if sum, ok := SumOfWords(d.unscaled, e.unscaled, d.scale-scale); ok && d.scale == e.scale {
		return New(sum, scale), true
	}
	a, b, ok := alignedDigits(d, e)
	sum := Decimal{a.Add(b), max(d.scale, e.scale)}
	switch {
	case !ok || !sum.unscaled.Fits(MaxDigits): // nor does a sum that has wrapped around
		return d.addMagnitudes(e, scale)
	case sum.scale == scale:
		return sum, true
	default:
		return sum.Round(scale, HalfUp)
	}
}

func (d Decimal) addMagnitudes(e Decimal, scale int) (Decimal, bool) {
	m, n := aligned(d, e)
	negative := d.negative()
	switch {
	case negative == e.negative():
		m.add(&n)
	case m.cmp(&n) >= 0:
		m.sub(&n)
	default:
		n.sub(&m)
		m = n
		negative = !negative
	}
	return m.rescaled(negative, max(d.scale, e.scale), scale, HalfUp)
}

// Sub returns d - e, rounded half up.
func (d Decimal) Sub(e Decimal, scale int) (Decimal, bool) { return d.Add(e.Neg(), scale) }

// Mul returns d * e, rounded half up.
func (d Decimal) Mul(e Decimal, scale int) (Decimal, bool) {
	negative := d.negative() != e.negative()
	fewer := d.scale + e.scale - scale
	if fewer > 0 && fewer <= wordDigits && d.unscaled.IsInt64() && e.unscaled.IsInt64() {
		return Decimal{multiplyWords(d.unscaled.Int64(), e.unscaled.Int64(), fewer), scale}, true
	}
	if fewer < 0 {
		m := product(d.unscaled, e.unscaled)
		return m.rescaled(negative, d.scale+e.scale, scale, HalfUp)
	}
	high, low := d.unscaled.size().times(e.unscaled.size())
	// Only the first of the lost digits decides, so the others are simply cut off.
	var roundsUp uint64
	for ; fewer > 0; fewer -= wordDigits {
		n := min(fewer, wordDigits)
		var rest uint64
		high, low, rest = reciprocals[n].divideLong(high, low)
		_, roundsUp = bits.Sub64(powersOfTen[n].Lo/2-1, rest, 0)
	}
	digits := low.plus(roundsUp).signed(negative)
	return Decimal{digits, scale}, high == unsigned{} && low.hi < 1<<63 && digits.Fits(MaxDigits)
}

// Div returns d / e. It reports false if e is zero.
func (d Decimal) Div(e Decimal, scale int, mode Rounding) (Decimal, bool) {
	if e.Sign() == 0 {
		return Decimal{}, false
	}
	if zeros := scale - d.scale + e.scale; mode == HalfUp && zeros >= 0 && zeros <= wordDigits && d.unscaled.IsInt64() && e.unscaled.IsInt64() {
		return Decimal{divideWords(d.unscaled.Int64(), zeros, e.unscaled.Int64()), scale}, true
	}
	dividend, ok := d.unscaled.withZeros(scale - d.scale + e.scale)
	if !ok {
		return d.divideMagnitudes(e, scale, mode)
	}
	divisor := e.unscaled.size()
	quotient, rest := dividend.size().divide(divisor)
	return Decimal{quotient.rounded(d.negative() != e.negative(), rest, divisor, mode), scale}, true
}

func (d Decimal) divideMagnitudes(e Decimal, scale int, mode Rounding) (Decimal, bool) {
	m, divisor := magnitudeOf(d.unscaled), magnitudeOf(e.unscaled)
	shift := scale - d.scale + e.scale
	// A dividend beyond 256 bits would leave more than 38 digits whatever the divisor.
	if !m.appendZeros(shift) {
		return Decimal{}, false
	}
	return m.quotient(d.negative() != e.negative(), divisor, -shift, scale, mode)
}

// Rem returns what is left of d after whole multiples of e, with the sign of d. It reports false if e is zero.
func (d Decimal) Rem(e Decimal, scale int) (Decimal, bool) {
	if e.Sign() == 0 {
		return Decimal{}, false
	}
	if a, b, ok := alignedDigits(d, e); ok {
		if a.IsInt64() && b.IsInt64() && scale == max(d.scale, e.scale) {
			return New(a.Int64()%b.Int64(), scale), true
		}
		_, rest := a.size().divide(b.size())
		return Decimal{rest.signed(d.negative()), max(d.scale, e.scale)}.Round(scale, HalfUp)
	}
	m, n := aligned(d, e)
	rest := m.divide(&n)
	return rest.rescaled(d.negative(), max(d.scale, e.scale), scale, HalfUp)
}

func aligned(d, e Decimal) (m, n magnitude) {
	m, n = magnitudeOf(d.unscaled), magnitudeOf(e.unscaled)
	m.appendZeros(e.scale - d.scale)
	n.appendZeros(d.scale - e.scale)
	return m, n
}

// rescaled moves m from one scale to another.
func (m *magnitude) rescaled(negative bool, from, to int, mode Rounding) (Decimal, bool) {
	if to < from {
		return m.quotient(negative, magnitude{1}, from-to, to, mode)
	}
	fits := m.appendZeros(to - from)
	unscaled, ok := m.signed(negative)
	return Decimal{unscaled, to}, fits && ok
}

// quotient returns the decimal whose digits are m / divisor, with that many zeros after the divisor.
func (m *magnitude) quotient(negative bool, divisor magnitude, zeros, scale int, mode Rounding) (Decimal, bool) {
	if !divisor.appendZeros(zeros) {
		divisor = magnitude{3: 1<<64 - 1} // also more than twice any dividend
	}
	if rest := m.divide(&divisor); rest.words() > 0 {
		divisor.sub(&rest)
		if mode.goesAway(negative, rest.cmp(&divisor), m[0]&1 == 1) {
			m.add(&magnitude{1})
		}
	}
	unscaled, ok := m.signed(negative)
	return Decimal{unscaled, scale}, ok
}

// goesAway reports whether an inexact result moves away from zero, given how the lost digits compare with a half.
func (mode Rounding) goesAway(negative bool, half int, odd bool) bool {
	switch mode {
	case HalfUp:
		return half >= 0
	case HalfEven:
		return half > 0 || half == 0 && odd
	case Floor:
		return negative
	case Ceiling:
		return !negative
	default:
		return false
	}
}
