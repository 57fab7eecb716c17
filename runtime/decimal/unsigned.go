package decimal

import "math/bits"

// unsigned is an unsigned 128-bit integer. Unlike a [magnitude] it stays in registers, so arithmetic tries it first.
type unsigned struct{ lo, hi uint64 }

// size returns a without its sign.
func (a Int128) size() unsigned {
	sign := uint64(a.Hi >> 63)
	lo, borrow := bits.Sub64(a.Lo^sign, sign, 0)
	return unsigned{lo, uint64(a.Hi) ^ sign - sign - borrow}
}

// signed returns u, which is below 2^127, with a sign.
func (u unsigned) signed(negative bool) Int128 {
	var sign uint64
	if negative {
		sign = 1<<64 - 1
	}
	lo, borrow := bits.Sub64(u.lo^sign, sign, 0)
	return Int128{lo, int64(u.hi ^ sign - sign - borrow)}
}

func (u unsigned) less(v unsigned) bool {
	_, borrow := bits.Sub64(u.lo, v.lo, 0)
	_, borrow = bits.Sub64(u.hi, v.hi, borrow)
	return borrow != 0
}

func (u unsigned) sub(v unsigned) unsigned {
	lo, borrow := bits.Sub64(u.lo, v.lo, 0)
	return unsigned{lo, u.hi - v.hi - borrow}
}

func (u unsigned) plus(word uint64) unsigned {
	lo, carry := bits.Add64(u.lo, word, 0)
	return unsigned{lo, u.hi + carry}
}

// times returns the halves of the product.
func (u unsigned) times(v unsigned) (high, low unsigned) {
	low.hi, low.lo = bits.Mul64(u.lo, v.lo)
	if u.hi|v.hi == 0 {
		return high, low
	}
	var left, right unsigned
	left.hi, left.lo = bits.Mul64(u.hi, v.lo)
	right.hi, right.lo = bits.Mul64(u.lo, v.hi)
	high.hi, high.lo = bits.Mul64(u.hi, v.hi)
	left = left.plus(low.hi)
	right = right.plus(left.lo)
	return high.plus(left.hi).plus(right.hi), unsigned{low.lo, right.lo}
}

// divide returns the quotient and the remainder. The divisor is not zero.
// That of two words follows Warren's Hacker's Delight, section 9-5.
func (u unsigned) divide(v unsigned) (quotient, rest unsigned) {
	if v.hi == 0 {
		if u.hi >= v.lo {
			quotient.hi, u.hi = u.hi/v.lo, u.hi%v.lo
		}
		quotient.lo, rest.lo = bits.Div64(u.hi, u.lo, v.lo)
		return quotient, rest
	}
	shift := uint(bits.LeadingZeros64(v.hi))
	guess, _ := bits.Div64(u.hi>>1, u.hi<<63|u.lo>>1, v.hi<<shift|v.lo>>(64-shift))
	guess = max(guess>>(63-shift), 1) - 1 // right, or too small by one
	hi, lo := bits.Mul64(guess, v.lo)
	rest = u.sub(unsigned{lo, hi + guess*v.hi})
	if rest.less(v) {
		return unsigned{lo: guess}, rest
	}
	return unsigned{lo: guess + 1}, rest.sub(v)
}

// rounded returns the quotient u with a sign, given the remainder that the divisor left.
func (u unsigned) rounded(negative bool, rest, divisor unsigned, mode Rounding) Int128 {
	lacking := divisor.sub(rest)
	var step uint64
	if mode == HalfUp {
		// The usual mode takes no branch on the digits, which would go wrong half of the time.
		_, borrow := bits.Sub64(rest.lo, lacking.lo, 0)
		_, borrow = bits.Sub64(rest.hi, lacking.hi, borrow)
		step = 1 - borrow
	} else if rest != (unsigned{}) && mode.goesAway(negative, rest.cmp(lacking), u.lo&1 == 1) {
		step = 1
	}
	return u.plus(step).signed(negative)
}

func (u unsigned) cmp(v unsigned) int {
	switch {
	case u == v:
		return 0
	case u.less(v):
		return -1
	default:
		return 1
	}
}

// dropDigits rounds away the last n digits of u, from 1 to 19, and gives it a sign.
func (u unsigned) dropDigits(negative bool, n int, mode Rounding) Int128 {
	_, quotient, rest := reciprocals[n].divideLong(unsigned{}, u)
	return quotient.rounded(negative, unsigned{lo: rest}, unsigned{lo: powersOfTen[n].Lo}, mode)
}

// reciprocal divides by one word with multiplications.
// See Möller and Granlund, "Improved division by invariant integers" (2011).
type reciprocal struct {
	divisor uint64 // shifted until its top bit is set
	inverse uint64
	shift   uint
}

// reciprocals divide by the powers of ten that fit a word.
var reciprocals = func() (all [wordDigits + 1]reciprocal) {
	for n := range all {
		shift := uint(bits.LeadingZeros64(powersOfTen[n].Lo))
		divisor := powersOfTen[n].Lo << shift
		inverse, _ := bits.Div64(^divisor, 1<<64-1, divisor)
		all[n] = reciprocal{divisor, inverse, shift}
	}
	return all
}()

// divideLong returns the halves of the quotient of a 256-bit number, and the remainder.
func (r *reciprocal) divideLong(high, low unsigned) (_, _ unsigned, rest uint64) {
	if high != (unsigned{}) {
		if high.hi != 0 {
			high.hi, rest = r.divide(0, high.hi)
		}
		high.lo, rest = r.divide(rest, high.lo)
	}
	if rest == 0 && low.hi < r.divisor>>(r.shift&63) {
		rest = low.hi
		low.hi = 0
	} else {
		low.hi, rest = r.divide(rest, low.hi)
	}
	low.lo, rest = r.divide(rest, low.lo)
	return high, low, rest
}

// divide is [bits.Div64] by r's divisor, which is more than hi.
func (r *reciprocal) divide(hi, lo uint64) (quotient, rest uint64) {
	shift := r.shift & 63
	hi = hi<<shift | lo>>1>>(63-shift)
	lo = lo << shift
	quotient, fraction := bits.Mul64(r.inverse, hi)
	fraction, carry := bits.Add64(fraction, lo, 0)
	quotient += hi + carry + 1
	rest = lo - quotient*r.divisor
	_, tooLarge := bits.Sub64(fraction, rest, 0)
	quotient -= tooLarge
	rest += r.divisor & -tooLarge
	if rest >= r.divisor {
		quotient++
		rest -= r.divisor
	}
	return quotient, rest >> shift
}
