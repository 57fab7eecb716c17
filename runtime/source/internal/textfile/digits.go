package textfile

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

const (
	wordSize = 8
	// mostDigits always fit a uint64.
	mostDigits = 19
	zeros      = 0x3030303030303030
)

var powersOfTen = func() (powers [mostDigits + 1]uint64) {
	powers[0] = 1
	for i := range mostDigits {
		powers[i+1] = 10 * powers[i]
	}
	return powers
}()

// SkipDigits returns the offset of the first byte, at or after from, that is no digit.
func SkipDigits(text string, from int) int {
	for ; from+wordSize <= len(text); from += wordSize {
		if others := nonDigits(wordAt(text, from)); others != 0 {
			return from + bits.TrailingZeros64(others)/8
		}
	}
	for from < len(text) && text[from]-'0' <= 9 {
		from++
	}
	return from
}

func wordAt(text string, at int) uint64 { return binary.LittleEndian.Uint64(value.Bytes(text)[at:]) }

// nonDigits is 0 for a word of digits. Otherwise its lowest bit is in the first byte that is none.
func nonDigits(word uint64) uint64 {
	const margins, tops = 0x7676767676767676, 0x8080808080808080
	word ^= zeros
	return (word | (word + margins)) & tops
}

// eightDigits returns the number that a word of digits spells. Each step joins neighbours: digits, then pairs, then fours.
func eightDigits(word uint64) uint64 {
	word ^= zeros
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10000 + word>>32) & 0xffffffff
}

// addDigits writes the digits from an offset on after those of n, and returns where they end.
func addDigits(n uint64, text string, at int) (uint64, int) {
	for ; at+wordSize <= len(text) && nonDigits(wordAt(text, at)) == 0; at += wordSize {
		n = n*1e8 + eightDigits(wordAt(text, at))
	}
	for ; at < len(text) && text[at]-'0' <= 9; at++ {
		n = n*10 + uint64(text[at]-'0')
	}
	return n, at
}

// plainNumber is -123.45 as 12345, 2 and true.
type plainNumber struct {
	unscaled uint64
	scale    int
	negative bool
}

// readPlain reads a number with no exponent and at most mostDigits.
func readPlain(text string) (n plainNumber, ok bool) {
	if len(text) > 1 && text[0] == '-' {
		n.negative = true
		text = text[1:]
	}
	var point, end int
	n.unscaled, point = addDigits(0, text, 0)
	if point == len(text) {
		return n, point > 0 && point <= mostDigits
	}
	digits := len(text) - len(".")
	if point == 1 && text[0] == '0' {
		digits--
	}
	if text[point] != '.' || digits > mostDigits {
		return n, false
	}
	n.unscaled, end = addDigits(n.unscaled, text, point+1)
	n.scale = end - point - 1
	return n, end == len(text) && n.scale > 0
}

// signed returns the digits with the sign, if they fit.
func (n plainNumber) signed() (int64, bool) {
	if n.negative {
		return -int64(n.unscaled), n.unscaled <= math.MaxInt64
	}
	return int64(n.unscaled), n.unscaled <= math.MaxInt64
}

// The significand of a DOUBLE has this many bits.
const significandBits = 53

// magnitude returns the DOUBLE that is nearest to the number without its sign.
func (n plainNumber) magnitude() float64 {
	divisor := powersOfTen[n.scale]
	if n.unscaled <= 1<<significandBits { // both are exact as DOUBLEs, so the division rounds correctly
		return float64(n.unscaled) / float64(divisor)
	}
	// A quotient of at least 63 bits, whose last says whether anything remained, rounds as the exact one would.
	up, down := bits.LeadingZeros64(n.unscaled), bits.LeadingZeros64(divisor)
	dividend := n.unscaled << up
	quotient, remainder := bits.Div64(dividend>>1, dividend<<63, divisor<<down)
	if remainder != 0 {
		quotient |= 1
	}
	const bias, fractionBits = 1023, significandBits - 1
	powerOfTwo := math.Float64frombits(uint64(bias+down-up-63) << fractionBits)
	return float64(quotient) * powerOfTwo
}

// isShortest is a quick way to show that the nearest DOUBLE prints as the number's own digits. False says nothing.
func (n plainNumber) isShortest() bool {
	nearest := n.magnitude()
	fraction, exponent := math.Frexp(nearest)
	shift := significandBits - exponent
	if n.scale == 0 || n.unscaled%10 == 0 || shift < 1 || shift > 63 {
		return false
	}
	below := plainNumber{unscaled: n.unscaled / 10, scale: n.scale - 1}
	above := plainNumber{unscaled: below.unscaled + 1, scale: below.scale}
	if below.magnitude() == nearest || above.magnitude() == nearest {
		return false
	}
	// No fewer digits will do. Of this many, those are printed to which the DOUBLE rounds.
	high, low := bits.Mul64(uint64(fraction*(1<<significandBits)), powersOfTen[n.scale])
	whole, rest := high<<(64-shift)|low>>shift, low<<(64-shift)
	const half = 1 << 63
	return rest < half && whole == n.unscaled || rest > half && whole+1 == n.unscaled
}
