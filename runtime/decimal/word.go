package decimal

import (
	"encoding/binary"
	"math/bits"
)

// Most decimals have digits that fit 64 bits. What is here takes no branch on those digits or on their sign.

// DropDigits rounds away the last n digits of v, from 1 to 18.
func DropDigits(v int64, n int, mode Rounding) int64 {
	sign := v >> 63
	size := uint64(v ^ sign - sign)
	unit := powersOfTen[n].Lo
	var push uint64
	switch mode {
	case HalfUp, HalfEven:
		push = unit / 2
	case Floor:
		push = (unit - 1) & uint64(sign)
	case Ceiling:
		push = (unit - 1) &^ uint64(sign)
	case Down:
	}
	whole := overPowerOfTen(size+push, n)
	if mode == HalfEven {
		var isTie uint64
		if whole*unit == size+push {
			isTie = 1
		}
		whole &^= isTie
	}
	return int64(whole) ^ sign - sign
}

// SumOfWords returns a + b, which have one scale, without the last n digits, rounded half up.
// It reports false unless the sum fits a word and n is from 0 to 18.
func SumOfWords(a, b Int128, n int) (int64, bool) {
	sum := a.Add(b) // no 38 digits wrap around as far as a word
	if !sum.IsInt64() || uint(n) >= wordDigits {
		return 0, false
	}
	if n == 0 {
		return sum.Int64(), true
	}
	return int64(overPowerOfTen(sizeOf(sum.Int64())+powersOfTen[n].Lo/2, n)) ^ sum.Hi - sum.Hi, true
}

// ProductOfWords returns a times b without the last n digits, rounded half up.
// It reports false unless the factors and the result fit words and n is from 0 to 18.
func ProductOfWords(a, b Int128, n int) (int64, bool) {
	if !a.IsInt64() || !b.IsInt64() || uint(n) >= wordDigits {
		return 0, false
	}
	unit := powersOfTen[n].Lo
	sign := a.Hi ^ b.Hi
	high, low := roundingDividend(sizeOf(a.Int64()), sizeOf(b.Int64()), unit)
	if high >= unit {
		return 0, false
	}
	if n > 0 {
		low, _ = bits.Div64(high, low, unit)
	}
	return int64(low) ^ sign - sign, low < 1<<63
}

// QuotientOfWords returns a, with n zeros after it, over b, rounded half up.
// It reports false unless both and the result fit words, b is not 0, and n is from 0 to 18.
func QuotientOfWords(a, b Int128, n int) (int64, bool) {
	if !a.IsInt64() || !b.IsInt64() || uint(n) >= wordDigits {
		return 0, false
	}
	divisor := sizeOf(b.Int64())
	sign := a.Hi ^ b.Hi
	high, low := roundingDividend(sizeOf(a.Int64()), powersOfTen[n].Lo, divisor)
	if high >= divisor {
		return 0, false
	}
	low, _ = bits.Div64(high, low, divisor)
	return int64(low) ^ sign - sign, low < 1<<63
}

// tenths has, for each power of ten, the multiplier that divides any number below 2^63 by it (Granlund and Montgomery, 1994).
var tenths = func() (all [wordDigits]uint64) {
	for n := 1; n < len(all); n++ {
		unit := powersOfTen[n].Lo
		all[n], _ = bits.Div64(1<<(bits.Len64(unit)-1), 0, unit)
		all[n]++
	}
	return all
}()

// overPowerOfTen returns v without its last n digits, from 1 to 18.
func overPowerOfTen(v uint64, n int) uint64 {
	unit := powersOfTen[n].Lo
	if v >= 1<<63 {
		return v / unit
	}
	high, _ := bits.Mul64(v, tenths[n])
	return high >> ((bits.Len64(unit) - 1) & 63)
}

// roundingDividend returns a times factor plus half of divisor, so that dividing it rounds half up.
func roundingDividend(a, factor, divisor uint64) (high, low uint64) {
	high, low = bits.Mul64(a, factor)
	low, carry := bits.Add64(low, divisor/2, 0)
	return high + carry, low
}

// scaleWords returns a times factor over divisor, rounded half up. The result must have at most 38 digits.
func scaleWords(a, factor, divisor uint64, negative bool) Int128 {
	var quotient, dividend unsigned
	dividend.hi, dividend.lo = roundingDividend(a, factor, divisor)
	if dividend.hi >= divisor {
		quotient.hi, dividend.hi = dividend.hi/divisor, dividend.hi%divisor
	}
	quotient.lo, _ = bits.Div64(dividend.hi, dividend.lo, divisor)
	return quotient.signed(negative)
}

func sizeOf(v int64) uint64 { return uint64(v ^ v>>63 - v>>63) }

// divideWords returns a, with up to 19 zeros after it, over b, rounded half up.
func divideWords(a int64, zeros int, b int64) Int128 {
	return scaleWords(sizeOf(a), powersOfTen[zeros].Lo, sizeOf(b), a^b < 0)
}

// multiplyWords returns a times b without its last digits, from 1 to 19, rounded half up.
func multiplyWords(a, b int64, fewer int) Int128 {
	return scaleWords(sizeOf(a), sizeOf(b), powersOfTen[fewer].Lo, a^b < 0)
}

// MaxText is the most bytes that spell a value of a DECIMAL type, with its sign, its point and a zero before that.
const MaxText = MaxDigits + 3

// WordText is room to spell a number of 64 bits in.
type WordText [32]byte

// Of spells unscaled with scale digits after the point, from 0 to 18. The result lies in t.
func (t *WordText) Of(unscaled int64, scale int) []byte {
	sign := unscaled >> 63
	size := uint64(unscaled ^ sign - sign)
	end := len(t)
	if scale > 0 {
		t.put(size, end, scale)
		size /= powersOfTen[scale].Lo
		end -= scale + 1
	}
	count := digitCount(size | 1)
	t.put(size, end, count)
	if scale > 0 {
		t[end] = '.'
	}
	t[end-count-1] = '-'
	return t[end-count+int(sign):]
}

// put writes at least the last count digits of n before end, eight at a time.
func (t *WordText) put(n uint64, end, count int) {
	const group, zeros = 100_000_000, 0x3030303030303030
	for ; count > 0; count -= 8 {
		end -= 8
		binary.LittleEndian.PutUint64(t[end:], eightDigits(n%group)|zeros)
		n /= group
	}
}

// AppendInteger appends the digits of n. Up to eight are one store, into the room beyond buf.
func AppendInteger(buf []byte, n int64) []byte {
	const zeros, room = 0x3030303030303030, 9
	sign := n >> 63
	end := len(buf)
	size := uint64(n ^ sign - sign)
	if size >= 100_000_000 || cap(buf)-end < room {
		var space WordText
		return append(buf, space.Of(n, 0)...)
	}
	buf = buf[:end+room]
	buf[end] = '-'
	end -= int(sign)
	digits := eightDigits(size)
	leading := bits.TrailingZeros64(digits|1<<56) / 8
	binary.LittleEndian.PutUint64(buf[end:], (digits|zeros)>>(8*leading))
	return buf[:end+8-leading]
}

// eightDigits returns a byte for each digit of n, the first lowest. It halves all the parts at once, three times.
func eightDigits(n uint64) uint64 {
	fours := n/10000 | n%10000<<32
	high := fours * 10486 >> 20 & 0x0000007f_0000007f // each over 100
	pairs := high | (fours-100*high)<<16
	tens := pairs * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (pairs-10*tens)<<8
}

// digitCount returns how many digits n has, which for 0 is none.
func digitCount(n uint64) int {
	estimate := bits.Len64(n) * 1233 >> 12 // times the logarithm of 2; it may be one too few
	_, below := bits.Sub64(n, powersOfTen[estimate].Lo, 0)
	return estimate + 1 - int(below)
}
