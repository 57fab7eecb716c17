// Package floattext spells floating-point numbers as Java does.
package floattext

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Append appends v as Java prints it: 1.0, 0.001, 1.0E7, -Infinity, NaN.
func Append[T value.Float](buf []byte, v T) []byte {
	f := float64(v)
	if math.IsNaN(f) {
		return append(buf, "NaN"...)
	}
	if math.Signbit(f) {
		buf, f = append(buf, '-'), -f
	}
	size := 8 * int(unsafe.Sizeof(v))
	switch start := len(buf); {
	case math.IsInf(f, 0):
		return append(buf, "Infinity"...)
	case f == 0 || T(f) >= 1e-3 && f < 1e7:
		if size == 64 {
			if short, ok := appendShort(buf, f); ok {
				return short
			}
		}
		if buf = strconv.AppendFloat(buf, f, 'f', -1, size); bytes.IndexByte(buf[start:], '.') < 0 {
			buf = append(buf, ".0"...)
		}
		return buf
	}
	var space [32]byte
	digits, exponent := significantDigits(space[:0], f, size)
	buf = append(buf, digits[0], '.', digits[1])
	buf = append(buf, bytes.TrimRight(digits[2:], "0")...)
	return strconv.AppendInt(append(buf, 'E'), int64(exponent), 10)
}

// appendShort appends a double from 0 to 1e7 if it has at most 8 digits after the point, as prices and measurements do.
// No two decimals of 15 digits have the same double, so one that reads back as f is what f prints as.
func appendShort(buf []byte, f float64) ([]byte, bool) {
	const unit = 100_000_000
	digits := int64(f*unit + 0.5)
	if float64(digits)/unit != f {
		return buf, false
	}
	var space decimal.WordText
	text := space.Of(digits, 8)
	// The first digit of the fraction stays, even if it is a zero.
	const zeros, firstDigit = 0x3030303030303030, 1
	trailing := bits.LeadingZeros64(binary.LittleEndian.Uint64(text[len(text)-8:])^zeros|firstDigit) / 8
	return append(buf, text[:len(text)-trailing]...), true
}

// significantDigits appends at least two digits of f, and returns the power of ten of the first.
func significantDigits(buf []byte, f float64, size int) (digits []byte, exponent int) {
	if whole, ok := decimal.PrintedWhole(f, size); ok {
		digits = strconv.AppendInt(buf, whole, 10)
		return digits, len(digits) - 1
	}
	text := strconv.AppendFloat(buf, f, 'e', -1, size)
	if text[1] != '.' {
		text = strconv.AppendFloat(buf, f, 'e', 1, size)
	}
	mark := bytes.IndexByte(text, 'e')
	exponent, _ = strconv.Atoi(string(text[mark+1:]))
	text[1] = text[0]
	return text[1:mark], exponent
}
