package decimal

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// The reasons why a text is not a decimal.
var (
	ErrSyntax = errors.New("not a decimal number")
	ErrRange  = errors.New("more than 38 digits")
)

// Parse reads a number such as -1.50 or 15e-1 exactly, keeping the zeros at its end.
// Its error wraps [ErrSyntax] or [ErrRange].
func Parse(text string) (Decimal, error) {
	n, ok := scan(text)
	if !ok {
		return Decimal{}, fmt.Errorf("%q: %w", text, ErrSyntax)
	}
	d, ok := n.rounded(max(n.scale(), 0))
	if !ok || d.scale > MaxDigits {
		return Decimal{}, fmt.Errorf("%q: %w", text, ErrRange)
	}
	return d, nil
}

// MustParse is Parse for a constant. It panics if text is not a decimal.
func MustParse(text string) Decimal {
	d, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return d
}

// ParseRounded reads a number of any length and rounds it half up to scale. Its error is [ErrSyntax] or [ErrRange].
func ParseRounded(text string, scale int) (Decimal, error) {
	if plain, ok := ParsePlain(text); ok {
		if d, ok := plain.Round(scale, HalfUp); ok {
			return d, nil
		}
	}
	n, ok := scan(text)
	if !ok {
		return Decimal{}, ErrSyntax
	}
	d, ok := n.rounded(scale)
	if !ok {
		return Decimal{}, ErrRange
	}
	return d, nil
}

// ParsePlain reads the usual spelling of a number: a sign if any, and then up to 19 digits and points,
// of which at most one is a point. It reports false for any other text.
func ParsePlain(text string) (Decimal, bool) {
	negative := false
	if text != "" && (text[0] == '-' || text[0] == '+') {
		negative = text[0] == '-'
		text = text[1:]
	}
	if text == "" || text == "." || len(text) > wordDigits {
		return Decimal{}, false
	}
	digits := uint64(0)
	scale := -1
	for i := range len(text) {
		switch digit := text[i] - '0'; {
		case digit <= 9:
			digits = 10*digits + uint64(digit)
		case text[i] == '.' && scale < 0:
			scale = len(text) - 1 - i
		default:
			return Decimal{}, false
		}
	}
	return Decimal{unsigned{lo: digits}.signed(negative), max(scale, 0)}, true
}

// numeral is the parts of a number's text.
type numeral struct {
	negative        bool
	whole, fraction string
	exponent        int
}

// farthest is more places than any number has, and leaves room for arithmetic in an int of 32 bits.
const farthest = 1 << 30

func scan(text string) (n numeral, ok bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		n.negative = text[0] == '-'
		text = text[1:]
	}
	n.whole, text = cutDigits(text)
	if rest, found := strings.CutPrefix(text, "."); found {
		n.fraction, text = cutDigits(rest)
	}
	if text != "" {
		exponent, err := strconv.ParseInt(text[1:], 10, 32)
		if err != nil || text[0]|0x20 != 'e' {
			return n, false
		}
		n.exponent = int(min(max(exponent, -farthest), farthest))
	}
	return n, n.whole != "" || n.fraction != ""
}

func cutDigits(text string) (digits, rest string) {
	end := 0
	for end < len(text) && text[end]-'0' <= 9 {
		end++
	}
	return text[:end], text[end:]
}

func (n *numeral) scale() int { return len(n.fraction) - n.exponent }

func (n *numeral) digit(i int) int64 {
	if i < len(n.whole) {
		return int64(n.whole[i] - '0')
	}
	return int64(n.fraction[i-len(n.whole)] - '0')
}

func (n *numeral) rounded(scale int) (Decimal, bool) {
	count := len(n.whole) + len(n.fraction)
	kept := count - max(n.scale()-scale, 0)
	var leading uint64
	for i := range min(kept, wordDigits) {
		leading = 10*leading + uint64(n.digit(i))
	}
	digits := Int128{Lo: leading}
	for i := wordDigits; i < kept; i++ {
		if !digits.Less(powersOfTen[MaxDigits-1]) {
			return Decimal{}, false
		}
		digits = digits.Mul(Wide(10)).Add(Wide(n.digit(i)))
	}
	if kept >= 0 && kept < count && n.digit(kept) >= 5 {
		digits = digits.Add(Wide(1))
	}
	if n.negative {
		digits = digits.Neg()
	}
	return Decimal{digits, min(n.scale(), scale)}.Round(scale, HalfUp)
}

// String spells d with all its digits and no exponent: -0.050.
func (d Decimal) String() string { return string(d.Append(nil)) }

// Append appends what [Decimal.String] returns.
func (d Decimal) Append(buf []byte) []byte {
	if d.unscaled.IsInt64() && d.scale >= 0 && d.scale < wordDigits {
		var space WordText
		return append(buf, space.Of(d.unscaled.Int64(), d.scale)...)
	}
	return d.appendAny(buf)
}

func (d Decimal) appendAny(buf []byte) []byte {
	if d.negative() {
		buf = append(buf, '-')
	}
	var space [2*wordDigits + 2]byte
	digits := appendDigits(space[:0], magnitudeOf(d.unscaled))
	point := len(digits) - d.scale
	switch {
	case d.scale <= 0 && d.Sign() == 0:
		return append(buf, '0')
	case d.scale <= 0:
		return appendZeros(append(buf, digits...), -d.scale)
	case point <= 0:
		return append(appendZeros(append(buf, "0."...), -point), digits...)
	default:
		return append(append(append(buf, digits[:point]...), '.'), digits[point:]...)
	}
}

func appendDigits(buf []byte, m magnitude) []byte {
	if m[1] == 0 {
		return strconv.AppendUint(buf, m[0], 10)
	}
	var space [wordDigits]byte
	low := strconv.AppendUint(space[:0], m.divide(&magnitude{powersOfTen[wordDigits].Lo})[0], 10)
	return append(appendZeros(strconv.AppendUint(buf, m[0], 10), wordDigits-len(low)), low...)
}

func appendZeros(buf []byte, n int) []byte {
	for range n {
		buf = append(buf, '0')
	}
	return buf
}
