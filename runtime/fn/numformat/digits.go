// Package numformat reads and writes numbers by pattern: Oracle-style pictures, and Java's DecimalFormat and Formatter.
package numformat

import (
	"math"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// numeral is 0.digits times ten to the power of point. Its digits neither start nor end with 0, so zero has none.
type numeral struct {
	negative bool
	digits   string
	point    int
}

func newNumeral(negative bool, digits string, point int) numeral {
	significant := strings.TrimLeft(digits, "0")
	if significant == "" {
		return numeral{negative: negative}
	}
	return numeral{negative, strings.TrimRight(significant, "0"), point - (len(digits) - len(significant))}
}

// exactNumeral reads an integer or a decimal.
func exactNumeral(v value.Packed, t *types.Type) numeral {
	digits, negative := strings.CutPrefix(v.Int128().Scaled(0).String(), "-")
	return newNumeral(negative, digits, len(digits)-t.Scale)
}

// Precisions for floatNumeral: the digits that a double prints as, and enough to spell any exactly.
const (
	shortest = -1
	exact    = 767
)

func floatNumeral(f float64, precision int) numeral {
	if whole, ok := decimal.PrintedWhole(math.Abs(f), 64); ok && precision == shortest {
		digits := strconv.FormatInt(whole, 10)
		return newNumeral(math.Signbit(f), digits, len(digits))
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(f), 'e', precision, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return newNumeral(math.Signbit(f), strings.Replace(mantissa, ".", "", 1), power+1)
}

// isTie reports whether n lies halfway between two numbers of keep significant digits.
func (n numeral) isTie(keep int) bool {
	return keep >= 0 && keep < len(n.digits) && n.digits[keep:] == "5"
}

// halfUp rounds n to keep significant digits, and a tie away from zero.
func (n numeral) halfUp(keep int) numeral {
	switch {
	case keep >= len(n.digits):
		return n
	case keep < 0 || n.digits[keep] < '5':
		return n.truncated(max(keep, 0))
	}
	kept := strings.TrimRight(n.digits[:keep], "9")
	if kept == "" {
		return numeral{n.negative, "1", n.point + 1}
	}
	last := len(kept) - 1
	return numeral{n.negative, kept[:last] + string(kept[last]+1), n.point}
}

// halfEven rounds n to keep significant digits, and a tie to the even neighbour.
func (n numeral) halfEven(keep int) numeral {
	if n.isTie(keep) && n.digit(keep-1)%2 == 0 {
		return n.truncated(keep)
	}
	return n.halfUp(keep)
}

func (n numeral) truncated(keep int) numeral { return newNumeral(n.negative, n.digits[:keep], n.point) }

// digit returns the i-th significant digit, with zeros on either side.
func (n numeral) digit(i int) byte {
	if i < 0 || i >= len(n.digits) {
		return '0'
	}
	return n.digits[i]
}

// places returns how many digits follow the decimal point.
func (n numeral) places() int { return max(len(n.digits)-n.point, 0) }

// appendWhole appends the last count digits before the point, with a comma before each group of that size, unless it is 0.
func (n numeral) appendWhole(buf []byte, count, group int) []byte {
	for left := count; left > 0; left-- {
		if left < count && group > 0 && left%group == 0 {
			buf = append(buf, ',')
		}
		buf = append(buf, n.digit(n.point-left))
	}
	return buf
}

// appendFraction appends the first count digits after the point.
func (n numeral) appendFraction(buf []byte, count int) []byte {
	for i := range count {
		buf = append(buf, n.digit(n.point+i))
	}
	return buf
}

// appendPadded appends the digits of n, which is not negative, with zeros before them up to width.
func appendPadded(buf []byte, n, width int) []byte {
	digits := strconv.Itoa(n)
	return append(append(buf, strings.Repeat("0", max(width-len(digits), 0))...), digits...)
}
