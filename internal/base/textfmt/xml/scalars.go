package xml

import (
	"errors"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// trimmed drops what Java's trim does, unless the option ignoreSurroundingSpaces is off.
func (d *Decoder) trimmed(text string) string {
	if !d.trims {
		return text
	}
	return strings.Trim(text, Space) // XML has no other control characters
}

func (d dialect) isNull(text string) bool { return !d.null.Null && text == d.null.V }

// scalar reads the text of an element or an attribute.
func (d *Decoder) scalar(cx *fn.Context, text string, t *types.Type) (value.Cell, error) {
	text = d.trimmed(text)
	switch {
	case d.isNull(text), t.Kind == types.NullKind:
		return value.Null, nil
	case t.Kind == types.VariantKind:
		d.builder.Reset()
		d.addScalar(text)
		return d.builtVariant(cx)
	}
	v, ok := d.read(cx, text, t)
	if !ok {
		return value.Null, &textfmt.Mismatch{Text: text, Type: t}
	}
	return value.Some(v), nil
}

func (d *Decoder) read(cx *fn.Context, text string, t *types.Type) (value.Packed, bool) {
	switch {
	case t.Kind == types.StringKind, t.Kind == types.BinaryKind:
		return value.Packed(text), true
	case t.IsIntegral():
		return textfmt.ReadInteger(cx, text, t)
	case t.Kind == types.DoubleKind:
		f, ok := readFloat(text, 64)
		return value.PackIn(&cx.Arena, f), ok
	case t.Kind == types.FloatKind:
		f, ok := readFloat(text, 32)
		return value.PackIn(&cx.Arena, float32(f)), ok
	case t.Kind == types.DecimalKind:
		return textfmt.ReadDecimal(cx, withoutCommas(text), t)
	case t.Kind == types.BooleanKind:
		truth, ok := textfmt.ParseBool(text)
		return value.PackIn(&cx.Arena, truth || text == "1"), ok || text == "1" || text == "0"
	case textfmt.IsTime(t):
		return d.times.Read(cx, text, t)
	default:
		return "", false
	}
}

func withoutCommas(text string) string { return strings.ReplaceAll(text, ",", "") }

// parseFloat reads a number that is written with digits.
func parseFloat(text string, bits int) (float64, bool) {
	if !strings.ContainsAny(text, "0123456789") || strings.Contains(text, "_") {
		return 0, false
	}
	f, err := strconv.ParseFloat(text, bits)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}

var leadingNumber = textfmt.LazyRegexp(`^[-+]?[0-9,]*\.?[0-9]*(?:E-?[0-9]+)?`)

// readFloat tries what Java's parseDouble reads, and then, as Spark does, the number that text starts with: 1,000 or 12 kg.
func readFloat(text string, bits int) (float64, bool) {
	text = strings.Trim(text, Space)
	if f, ok := parseFloat(text, bits); ok {
		return f, true
	}
	switch text {
	case "NaN", "Infinity", "+Infinity", "-Infinity":
		f, err := strconv.ParseFloat(text, bits)
		return f, err == nil
	}
	if f, ok := parseFloat(strings.TrimRight(text, "dDfF"), bits); ok {
		return f, true
	}
	return parseFloat(withoutCommas(leadingNumber().FindString(text)), bits)
}
