package decimal

import "math/bits"

// magnitude is an unsigned 256-bit integer, low word first. It holds the product of any two decimals.
type magnitude [4]uint64

// wordDigits is the most decimal digits that always fit a word.
const wordDigits = 19

func magnitudeOf(a Int128) magnitude {
	a = a.Abs()
	return magnitude{a.Lo, uint64(a.Hi)}
}

// signed returns m with a sign, if it has at most 38 digits.
func (m *magnitude) signed(negative bool) (Int128, bool) {
	a := Int128{m[0], int64(m[1])}
	fits := m[2]|m[3]|m[1]>>63 == 0 && a.Less(powersOfTen[MaxDigits])
	if negative {
		a = a.Neg()
	}
	return a, fits
}

// words returns how many words m takes.
func (m *magnitude) words() int {
	n := len(m)
	for n > 0 && m[n-1] == 0 {
		n--
	}
	return n
}

func (m *magnitude) cmp(n *magnitude) int {
	for i := len(m) - 1; i >= 0; i-- {
		if m[i] < n[i] {
			return -1
		} else if m[i] > n[i] {
			return 1
		}
	}
	return 0
}

func (m *magnitude) add(n *magnitude) {
	var carry uint64
	for i := range m {
		m[i], carry = bits.Add64(m[i], n[i], carry)
	}
}

func (m *magnitude) sub(n *magnitude) {
	var borrow uint64
	for i := range m {
		m[i], borrow = bits.Sub64(m[i], n[i], borrow)
	}
}

// mulWord multiplies m by w and returns the word that does not fit.
func (m *magnitude) mulWord(w uint64) (carry uint64) {
	for i := range m {
		hi, lo := bits.Mul64(m[i], w)
		m[i], carry = bits.Add64(lo, carry, 0)
		carry += hi
	}
	return carry
}

func product(a, b Int128) magnitude {
	low := magnitudeOf(a)
	by := b.Abs()
	high := magnitude{0, low[0], low[1]}
	low.mulWord(by.Lo)
	high.mulWord(uint64(by.Hi))
	low.add(&high)
	return low
}

// appendZeros multiplies m by 10 to the power of n, and reports whether that fits. It does nothing if n is negative.
func (m *magnitude) appendZeros(n int) bool {
	for ; n > 0 && m.words() > 0; n -= wordDigits {
		if m.mulWord(powersOfTen[min(n, wordDigits)].Lo) != 0 {
			return false
		}
	}
	return true
}

// divide replaces m by its quotient and returns the remainder. The divisor is not zero.
// It is algorithm D of Knuth's The Art of Computer Programming, section 4.3.1.
func (m *magnitude) divide(divisor *magnitude) (rest magnitude) {
	size := m.words()
	n := divisor.words()
	if n == 1 {
		for i := size - 1; i >= 0; i-- {
			m[i], rest[0] = bits.Div64(rest[0], m[i], divisor[0])
		}
		return rest
	}
	shift := uint(bits.LeadingZeros64(divisor[n-1]))
	u := m.shifted(shift)
	v := divisor.shifted(shift)
	*m = magnitude{}
	for j := size - n; j >= 0; j-- {
		m[j] = divideStep(u[j:j+n+1], v[:n+1])
	}
	for i := range rest {
		rest[i] = u[i]>>shift | u[i+1]<<(64-shift)
	}
	return rest
}

func (m *magnitude) shifted(by uint) (words [5]uint64) {
	for i, w := range m {
		words[i] |= w << by
		words[i+1] = w >> (64 - by)
	}
	return words
}

// divideStep takes the largest multiple of v from u and returns its factor. The last word of v is 0, and the one
// before has its top bit set, so a guess from the top words is at most 2 too large.
func divideStep(u, v []uint64) uint64 {
	top := len(v) - 1
	guess := ^uint64(0)
	if u[top] < v[top-1] {
		guess, _ = bits.Div64(u[top], u[top-1], v[top-1])
	}
	var carry, borrow uint64
	for i := range u {
		hi, lo := bits.Mul64(v[i], guess)
		lo, carry = bits.Add64(lo, carry, 0)
		carry += hi
		u[i], borrow = bits.Sub64(u[i], lo, borrow)
	}
	for ; borrow != 0; guess-- {
		carry = 0
		for i := range u {
			u[i], carry = bits.Add64(u[i], v[i], carry)
		}
		borrow -= carry
	}
	return guess
}
