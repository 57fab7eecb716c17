package textfile

import (
	"math"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Numbers finds a type that keeps the digits of all the numbers that it has seen. Its zero value has seen none.
type Numbers struct {
	whole, scale int // the most digits before and after the point
	traits       traits
}

type traits uint8

const (
	seen         traits = 1 << iota
	beyondInt           // an integer does not fit INT
	beyondLong          // or BIGINT
	fractional          // a number has a point or an exponent
	tooPrecise          // DOUBLE would change a number's digits
	beyondDouble        // or make it 0 or infinite
	nonFinite
)

// The digits that DOUBLE and INT always hold, and the exponent that DOUBLE always reaches.
const alwaysExact, alwaysInt, alwaysInRange = 15, 9, 307

// Seen reports whether there has been a number.
func (n *Numbers) Seen() bool { return n.traits != 0 }

// Merge takes in the numbers that other has seen.
func (n *Numbers) Merge(other Numbers) {
	*n = Numbers{max(n.whole, other.whole), max(n.scale, other.scale), n.traits | other.traits}
}

// AddNonFinite takes in NaN or an infinity.
func (n *Numbers) AddNonFinite() { n.traits |= seen | fractional | nonFinite }

// Add takes in text, if it is a number such as -12, 1.5 or 2e-3.
func (n *Numbers) Add(text string) bool {
	start := 0
	if text != "" && (text[0] == '-' || text[0] == '+') {
		start++
	}
	point := SkipDigits(text, start)
	whole, scale, end, found := point-start, 0, point, seen
	if end < len(text) && text[end] == '.' {
		end = SkipDigits(text, end+1)
		scale, found = end-point-1, found|fractional
	}
	if whole+scale == 0 {
		return false
	}
	if whole+scale > alwaysExact && n.traits&tooPrecise == 0 && !fitsDouble(text, text[start:end]) {
		found |= tooPrecise
	}
	if end < len(text) {
		exponent, err := strconv.ParseInt(text[end+1:], 10, 16)
		if text[end]|' ' != 'e' || err != nil {
			return false
		}
		whole, scale, found = whole+int(exponent), scale-int(exponent), found|fractional
		if max(whole, scale) > alwaysInRange && isOutOfRange(text, text[start:end]) {
			found |= beyondDouble
		}
	} else if scale == 0 && whole > alwaysInt {
		found |= widthOf(text)
	}
	n.Merge(Numbers{whole, scale, found})
	return true
}

// Covers is a quick test for a number that Add would learn nothing from, and that has no leading zero.
// It passes a number with a point only if told to.
func (n *Numbers) Covers(text string, points bool) bool {
	return n.SkipCovered(text, 0, points) == len(text)
}

// SkipCovered returns the end of the sign, the digits and the fraction at an offset, if [Numbers.Covers] passes them, or else -1.
func (n *Numbers) SkipCovered(text string, start int, points bool) int {
	if start < len(text) && text[start] == '-' {
		start++
	}
	point := SkipDigits(text, start)
	whole, scale, end := point-start, 0, point
	if whole == 0 || whole > n.whole || whole > 1 && text[start] == '0' {
		return -1
	}
	if point < len(text) && text[point] == '.' {
		end = SkipDigits(text, point+1)
		scale = end - point - 1
		if !points || scale == 0 || scale > n.scale {
			return -1
		}
	} else if !n.coversWidth(text[start:end]) {
		return -1
	}
	if whole+scale > alwaysExact && n.traits&tooPrecise == 0 && !fitsDouble(text[start:end], text[start:end]) {
		return -1
	}
	return end
}

// coversWidth reports whether an integer of these digits, of either sign, needs no wider type than those before it.
func (n *Numbers) coversWidth(digits string) bool {
	const largestLong = "9223372036854775807"
	if len(digits) <= alwaysInt || n.traits&beyondLong != 0 {
		return true
	}
	return n.traits&beyondInt != 0 && (len(digits) < len(largestLong) || len(digits) == len(largestLong) && digits <= largestLong)
}

func widthOf(integer string) traits {
	switch n, err := strconv.ParseInt(integer, 10, 64); {
	case err != nil:
		return beyondInt | beyondLong
	case n < math.MinInt32 || n > math.MaxInt32:
		return beyondInt
	default:
		return 0
	}
}

func isOutOfRange(text, mantissa string) bool {
	f, err := strconv.ParseFloat(text, 64)
	return err != nil || f == 0 && strings.Trim(mantissa, "0.") != ""
}

// fitsDouble reports whether the nearest DOUBLE, printed at its shortest, has the digits of a number's mantissa.
func fitsDouble(text, mantissa string) bool {
	if n, ok := readPlain(text); ok && n.isShortest() {
		return true
	}
	f, _ := strconv.ParseFloat(text, 64)
	return printsAs(f, mantissa)
}

func printsAs(f float64, mantissa string) bool {
	var buf [32]byte
	printed, _, _ := strings.Cut(value.View(strconv.AppendFloat(buf[:0], math.Abs(f), 'e', -1, 64)), "e")
	a, b := strings.Trim(printed, "0."), strings.Trim(mantissa, "0.")
	for a != "" && b != "" && a[0] == b[0] {
		a, b = strings.TrimPrefix(a[1:], "."), strings.TrimPrefix(b[1:], ".")
	}
	return a == "" && b == ""
}

// Type returns the type of the numbers. Integers are at least of the type narrowest, which is INT or BIGINT.
// Fractions are DOUBLE unless that would lose digits which a decimal can keep, or the caller prefers decimals.
func (n *Numbers) Type(narrowest *types.Type, preferDecimal bool) *types.Type {
	precision := max(n.whole+n.scale, 1)
	switch {
	case !n.Seen():
		return types.Null
	case n.traits&beyondDouble != 0:
		return types.String
	case n.traits&(fractional|beyondInt) == 0:
		return narrowest
	case n.traits&(fractional|beyondLong) == 0:
		return types.BigInt
	case n.traits&fractional != 0 && n.traits&tooPrecise == 0 && !preferDecimal, n.traits&nonFinite != 0:
		return types.Double
	case precision <= types.MaxPrecision:
		return types.Decimal(precision, n.scale)
	case n.traits&fractional == 0:
		return types.String
	default:
		return types.Double
	}
}
