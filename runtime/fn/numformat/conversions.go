package numformat

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/casing"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// convert spells an argument. Spark hands Java its internal form, so dates, timestamps and intervals are integers.
func (s *specifier) convert(cx *fn.Context, arg value.Cell, t *types.Type) (text string, err error) {
	integer := t.Layout().IsInteger() && t.Kind != types.DecimalKind
	switch {
	case s.verb == 'b':
		text = s.clipped(strconv.FormatBool(!arg.Null && (t.Kind != types.BooleanKind || value.Unpack[bool](arg.V))))
	case arg.Null:
		text = s.clipped("null")
	case s.verb == 'h' || s.verb == 't' || s.verb == 's' && (t.IsNested() || t.Kind == types.BinaryKind):
		return "", sqlerr.New("UNSUPPORTED_FEATURE.FORMAT_STRING", "format_string does not support %s of %s", s.text, t.SQL()).
			Suggest("make it a string first, with cast or date_format")
	case s.verb == 's' && integer:
		text = s.clipped(strconv.FormatInt(arg.V.Int64(), 10))
	case s.verb == 's' && t.Kind == types.DecimalKind:
		text = s.clipped(string(cast.AppendBigDecimal(nil, arg.V.Int128(), t)))
	case s.verb == 's':
		text = s.clipped(cast.ToString(cx, arg.V, t))
	case s.verb == 'c' && integer && len(arg.V) <= 4 && arg.V.Int64() >= 0 && arg.V.Int64() <= utf8.MaxRune:
		text = string(rune(arg.V.Int64()))
	case strings.ContainsRune("dox", rune(s.verb)) && integer:
		text = s.integer(arg.V)
	case strings.ContainsRune("efga", rune(s.verb)) && t.IsFloating():
		text = s.float(arg.V.Float64())
	default:
		return "", errFormat("%s cannot spell this %s", s.text, t.SQL()).Suggest("%%d takes an integer, and %%f a FLOAT or DOUBLE")
	}
	if s.upper {
		text = casing.Upper(cx, text)
	}
	return text, nil
}

// clipped cuts text to the precision. Like widths, that counts UTF-16 units.
func (s *specifier) clipped(text string) string {
	units := 0
	for at, r := range text {
		units += utf16.RuneLen(r)
		if s.precision >= 0 && units > s.precision {
			return text[:at]
		}
	}
	return text
}

func (s *specifier) appendJustified(buf []byte, text string) []byte {
	missing := s.width
	for _, r := range text {
		missing -= utf16.RuneLen(r)
	}
	padding := strings.Repeat(" ", max(missing, 0))
	if s.has("-") {
		return append(append(buf, text...), padding...)
	}
	return append(append(buf, padding...), text...)
}

// signed puts the sign and radix before digits, and between them the zeros that the flag 0 asks for.
func (s *specifier) signed(negative bool, radix, digits string) string {
	var before, after string
	switch {
	case negative && s.has("("):
		before, after = "(", ")"
	case negative:
		before = "-"
	case s.has("+"):
		before = "+"
	case s.has(" "):
		before = " "
	}
	if missing := s.width - len(before+radix+digits+after); missing > 0 && s.has("0") && digits != "Infinity" {
		digits = strings.Repeat("0", missing) + digits
	}
	return before + radix + digits + after
}

func (s *specifier) integer(v value.Packed) string {
	if s.verb == 'd' {
		n := exactNumeral(v, types.BigInt)
		return s.signed(n.negative, "", s.fixed(n, 0))
	}
	base, radix := 8, "0"
	if s.verb == 'x' {
		base, radix = 16, "0x"
	}
	if !s.has("#") {
		radix = ""
	}
	return s.signed(false, radix, strconv.FormatUint(uint64(value.Unpack[int64](v)), base))
}

func (s *specifier) fixed(n numeral, places int) string {
	group := 0
	if s.has(",") {
		group = 3
	}
	buf := n.appendWhole(nil, max(n.point, 1), group)
	if places > 0 || s.has("#") {
		buf = append(buf, '.')
	}
	return string(n.appendFraction(buf, places))
}

func (s *specifier) scientific(n numeral, places int) string {
	exponent := 0
	if n.digits != "" {
		exponent, n.point = n.point-1, 1
	}
	return fmt.Sprintf("%se%+03d", s.fixed(n, places), exponent)
}

// float rounds the shortest digits of f half up, as Java does, where C would round its exact value.
func (s *specifier) float(f float64) string {
	switch {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 0):
		return s.signed(f < 0, "", "Infinity")
	case s.verb == 'a':
		return s.signed(math.Signbit(f), "0x", s.hexFloat(math.Abs(f)))
	}
	n, precision := floatNumeral(f, shortest), s.places()
	var digits string
	switch s.verb {
	case 'f':
		digits = s.fixed(n.halfUp(n.point+precision), precision)
	case 'e':
		digits = s.scientific(n.halfUp(precision+1), precision)
	default:
		precision = max(precision, 1)
		switch n = n.halfUp(precision); {
		case n.digits == "":
			digits = s.fixed(n, precision-1)
		case n.point < -3 || n.point > precision:
			digits = s.scientific(n, precision-1)
		default:
			digits = s.fixed(n, precision-n.point)
		}
	}
	return s.signed(n.negative, "", digits)
}

func (s *specifier) hexFloat(f float64) string {
	precision := s.precision
	if precision == 0 {
		precision = 1
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'x', precision, 64)[len("0x"):], "p")
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	power, _ := strconv.Atoi(exponent)
	return mantissa + "p" + strconv.Itoa(power)
}
