package textfmt

import (
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// ReadInteger reads an integer of type t, with no spaces around it.
func ReadInteger(cx *fn.Context, text string, t *types.Type) (value.Packed, bool) {
	width := t.Layout().Width()
	n, err := strconv.ParseInt(text, 10, 8*width)
	return value.PackIn(&cx.Arena, n)[:width], err == nil
}

// ReadDecimal reads a decimal of type t from all the digits of text, rounding half up.
func ReadDecimal(cx *fn.Context, text string, t *types.Type) (value.Packed, bool) {
	d, err := decimal.ParseRounded(text, t.Scale)
	return value.PackIn(&cx.Arena, d.Unscaled())[:t.Layout().Width()], err == nil && d.Unscaled().Fits(t.Precision)
}

// ReadByCast reads an interval or a TIME as a cast does. It returns false if t is some other type.
func ReadByCast(cx *fn.Context, text string, t *types.Type) (value.Packed, bool) {
	if !t.IsInterval() && t.Kind != types.CalendarKind && t.Kind != types.TimeKind {
		return "", false
	}
	return cast.TryValue(cx, t, value.Packed(text), types.String)
}

// DecimalTypeOf returns the narrowest decimal type that holds the number in text.
// It returns nil if there is none, or if an exponent stands for some of its whole digits, as in 1e3.
func DecimalTypeOf(text string) *types.Type {
	d, err := decimal.Parse(text)
	if err != nil || d.Scale() == 0 && strings.ContainsAny(text, "eE") {
		return nil
	}
	return types.Decimal(max(d.Precision(), d.Scale()), d.Scale())
}

// AppendScalar appends v as a cast to STRING does, except that a decimal nearer to 0 than 0.000001 has an exponent.
func AppendScalar(cx *fn.Context, buf []byte, v value.Packed, t *types.Type) []byte {
	if t.Kind == types.DecimalKind {
		return cast.AppendBigDecimal(buf, v.Int128(), t)
	}
	return cast.AppendString(buf, v, t, cx.Zone)
}
