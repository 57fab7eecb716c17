package parser

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// atNumber reports whether a number comes next. A minus sign is part of it, so that the least INT can be written.
func (p *parser) atNumber() bool {
	return p.peek(0).kind == numberToken || p.at("-") && p.peek(1).kind == numberToken
}

var numberSuffixes = map[string]*types.Type{
	"Y": types.TinyInt, "S": types.SmallInt, "L": types.BigInt, "F": types.Float, "D": types.Double,
}

func (p *parser) number() *ir.Literal {
	start := p.pos
	text := p.acceptOne("-") + strings.ToUpper(p.text(p.next()))
	digits := strings.TrimRight(text, "YSLFBD")
	t := numberSuffixes[text[len(digits):]]
	if text == digits {
		t = typeOfNumber(digits)
	}
	if t == nil {
		return p.placed(start, p.decimal(start, digits))
	}
	literal, ok := numberOfType(digits, t)
	if !ok {
		p.failAt(p.since(start), "INVALID_NUMERIC_LITERAL_RANGE", "%s is outside the range of %s", excerpt(digits), t.SQL())
	}
	return p.placed(start, literal)
}

// typeOfNumber returns the type of a number with no suffix, or nil for a decimal.
func typeOfNumber(text string) *types.Type {
	switch n, err := strconv.ParseInt(text, 10, 64); {
	case strings.Contains(text, "E"):
		return types.Double
	case err != nil:
		return nil
	case n >= math.MinInt32 && n <= math.MaxInt32:
		return types.Int
	default:
		return types.BigInt
	}
}

func numberOfType(text string, t *types.Type) (*ir.Literal, bool) {
	bits := 8 * t.Layout().Width()
	if t.IsIntegral() {
		n, err := strconv.ParseInt(text, 10, bits)
		return integerLiteral(decimal.Wide(n), t), err == nil
	}
	f, err := strconv.ParseFloat(text, bits)
	if t == types.Float {
		return ir.Constant(t, float32(f)), err == nil
	}
	return ir.Double(f), err == nil
}

func integerLiteral(n decimal.Int128, t *types.Type) *ir.Literal {
	return &ir.Literal{T: t, Cell: value.Some(value.PackInteger(n, t))}
}

// decimal returns the narrowest decimal that keeps every digit written after the point.
func (p *parser) decimal(start int, text string) *ir.Literal {
	mantissa, exponentText, _ := strings.Cut(strings.TrimPrefix(text, "-"), "E")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent, _ := strconv.ParseInt(exponentText, 10, 24) // none gives 0, and a huge one the nearest bound
	digits, scale := strings.TrimLeft(whole+fraction, "0"), len(fraction)-int(exponent)
	zeros := max(-scale, 0)
	scale += zeros
	precision := max(len(digits)+zeros, scale, 1)
	p.checkPrecision(p.since(start), precision)
	var n decimal.Int128
	for _, digit := range digits + strings.Repeat("0", zeros) {
		n = n.Mul(decimal.Wide(10)).Add(decimal.Wide(int64(digit - '0')))
	}
	if text[0] == '-' {
		n = n.Neg()
	}
	return integerLiteral(n, types.Decimal(precision, scale))
}

func (p *parser) checkPrecision(at ir.Span, precision int) {
	if precision > types.MaxPrecision {
		p.failAt(at, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "a decimal has at most %d digits, not %d", types.MaxPrecision, precision)
	}
}

// integer parses digits, where the grammar takes no expression.
func (p *parser) integer() int {
	n, err := strconv.ParseInt(p.text(p.peek(0)), 10, 32)
	if err != nil {
		p.unexpected("a whole number")
	}
	p.pos++
	return int(n)
}

// stringLiteral parses strings that follow each other as one.
func (p *parser) stringLiteral() *ir.Literal {
	start := p.pos
	return p.placed(start, ir.String(p.stringText()))
}

func (p *parser) stringText() string {
	if p.peek(0).kind != stringToken {
		p.unexpected("a string")
	}
	var text []byte
	for p.peek(0).kind == stringToken {
		text = p.appendUnquoted(text, p.text(p.next()))
	}
	return string(text)
}

func (p *parser) appendUnquoted(text []byte, quoted string) []byte {
	quote, rest := quoted[0], quoted[1:len(quoted)-1]
	if quote == 'r' || quote == 'R' {
		return append(text, rest[1:]...)
	}
	if p.Dialect.RawStrings {
		return append(text, rest...)
	}
	for rest != "" {
		switch {
		case rest[0] == '\\':
			text, rest = appendEscape(text, rest[1:])
		case rest[0] == quote && p.Dialect.NoDoubledQuotes:
			rest = rest[2:]
		case rest[0] == quote:
			text, rest = append(text, quote), rest[2:]
		default:
			text, rest = append(text, rest[0]), rest[1:]
		}
	}
	return text
}

// escapes keeps the backslash of \% and \_, which LIKE needs.
var escapes = map[byte]string{'0': "\x00", 'b': "\b", 'n': "\n", 'r': "\r", 't': "\t", 'Z': "\x1a", '%': `\%`, '_': `\_`}

// appendEscape appends the meaning of what follows a backslash, and returns the text after it.
func appendEscape(text []byte, escape string) ([]byte, string) {
	if r, rest, ok := codePoint(escape, "u", 4, 16); ok {
		if low, after, ok := codePoint(rest, `\u`, 4, 16); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			r, rest = utf16.DecodeRune(r, low), after
		} else if utf16.IsSurrogate(r) {
			r = '?' // as Java encodes half a pair
		}
		return utf8.AppendRune(text, r), rest
	}
	if r, rest, ok := codePoint(escape, "U", 8, 16); ok {
		return utf8.AppendRune(text, r), rest
	}
	if r, rest, ok := codePoint(escape, "", 3, 8); ok && r < utf8.RuneSelf {
		return append(text, byte(r)), rest
	}
	if meaning, ok := escapes[escape[0]]; ok {
		return append(text, meaning...), escape[1:]
	}
	return append(text, escape[0]), escape[1:]
}

// codePoint reads a prefix and a fixed number of digits from the start of text.
func codePoint(text, prefix string, digits, base int) (r rune, rest string, ok bool) {
	if text, ok = strings.CutPrefix(text, prefix); !ok || len(text) < digits {
		return 0, "", false
	}
	n, err := strconv.ParseUint(text[:digits], base, 31)
	return rune(n), text[digits:], err == nil
}

// typedLiteral parses a word and a string: DATE '2020-01-01'.
func (p *parser) typedLiteral() ir.Expr {
	start := p.pos
	kind := p.next().key
	text := p.stringText()
	var literal ir.Expr
	switch span := p.since(start); kind {
	case "DATE":
		literal = datetimeLiteral(span, types.Date, text)
	case "TIMESTAMP":
		t := p.Dialect.Timestamp()
		if written, valid := datetime.ScanTimestamp(text); valid && written.Zone != nil {
			t = types.Timestamp
		}
		literal = datetimeLiteral(span, t, text)
	case "TIMESTAMP_LTZ":
		literal = datetimeLiteral(span, types.Timestamp, text)
	case "TIMESTAMP_NTZ":
		literal = datetimeLiteral(span, types.TimestampNTZ, text)
	case "INTERVAL":
		if length, err := datetime.ParseCalendar(text); err == nil {
			literal = p.intervalOfUnits(start, length, strings.Fields(strings.ToUpper(text)))
		}
	case "X":
		if bytes, err := hex.DecodeString(strings.Repeat("0", len(text)%2) + text); err == nil {
			literal = &ir.Literal{Span: span, T: types.Binary, Cell: value.Some(string(bytes))}
		}
	case "TIME":
		if time, ok := datetime.ParseTime(text); ok {
			literal = &ir.Literal{Span: span, T: types.Time(types.MaxTimePrecision), Cell: value.Some(value.Pack(time))}
		}
	default:
		p.failAt(span, "UNSUPPORTED_TYPED_LITERAL", "there are no literals of type %s; "+
			"there are DATE, TIME, TIMESTAMP, TIMESTAMP_LTZ, TIMESTAMP_NTZ, INTERVAL and X", excerpt(kind))
	}
	if literal == nil {
		p.failAt(p.since(start), "INVALID_TYPED_LITERAL", "'%s' is not a valid %s literal", excerpt(text), kind)
	}
	return literal
}

// datetimeLiteral returns nil if the text is not valid.
func datetimeLiteral(span ir.Span, t *types.Type, text string) ir.Expr {
	moment := &syntax.MomentLiteral{Span: span, T: t, Text: text}
	if datetime.SpecialValue(text) != "" {
		return moment
	}
	var n int64
	var ok bool
	switch t {
	case types.Date:
		days, valid := datetime.ParseDate(text)
		n, ok = int64(days), valid
	case types.TimestampNTZ:
		n, ok = datetime.ParseTimestampNTZ(text)
	default:
		if written, valid := datetime.ScanTimestamp(text); valid && (written.Zone == nil || written.TimeOnly) {
			return moment
		}
		n, ok = datetime.ParseTimestamp(text, time.UTC, 0)
	}
	if !ok {
		return nil
	}
	literal := integerLiteral(decimal.Wide(n), t)
	literal.Span = span
	return literal
}
