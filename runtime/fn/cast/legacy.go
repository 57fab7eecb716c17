package cast

import (
	"encoding/binary"
	"math"
	"strings"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// A cast in non-ANSI mode is a try_cast, except for those in this file and those that [types.CastIgnoresMode].

// LegacyValue is [Value] in non-ANSI mode.
//
//sql:func $legacy_cast_any_any(v any) ?
func LegacyValue(cx *fn.Context, to *types.Type, v value.Packed, from *types.Type) (value.Packed, bool, error) {
	cell, err := caster{cx: cx, legacy: true}.cell(to, v, from)
	return cell.V, !cell.Null && err == nil, err
}

// ToLegacyString is [ToString], except that a decimal may have an exponent.
//
//sql:func $legacy_cast_any_string(v any) string
func ToLegacyString(cx *fn.Context, v value.Packed, from *types.Type) string {
	return cx.Keep(spelling{zone: cx.Zone, exponents: true}.append(cx.Buffer(), v, from))
}

// DecimalToLegacyString is [ToLegacyString] for a decimal.
//
//sql:func $legacy_cast_decimal_string(v decimal) string
func DecimalToLegacyString(cx *fn.Context, v decimal.Int128, from *types.Type) string {
	return cx.Keep(AppendBigDecimal(cx.Buffer(), v, from))
}

// WrapInteger keeps the low bits.
//
//sql:func $legacy_cast_integral_integral(v any) ?
func WrapInteger[From, To value.Integer](v From) To { return To(v) }

// SaturateFloat converts as Java does: to the nearest BIGINT or INT, or 0 for NaN, and then to the low bits of that.
//
//sql:func $legacy_cast_floating_integral(v any) ?
func SaturateFloat[From value.Float, To value.Integer](v From) To {
	return To(saturate(float64(v), int(unsafe.Sizeof(To(0)))))
}

// saturate is [SaturateFloat] for an integer of that many bytes, before it loses its high bits.
func saturate(f float64, width int) int64 {
	n, fits := truncate(f)
	switch {
	case math.IsNaN(f):
		return 0
	case !fits && f < 0:
		n = math.MinInt64
	case !fits:
		n = math.MaxInt64
	}
	if width < 8 {
		return min(max(n, math.MinInt32), math.MaxInt32)
	}
	return n
}

// WrapDecimal keeps the low bits of the whole part.
//
//sql:func $legacy_cast_decimal_integral(v decimal) ?
func WrapDecimal[To value.Integer](v decimal.Int128, from *types.Type) To {
	return To(v.Scaled(from.Scale).LowBits())
}

// ReadWholePart is [ReadInteger] that also takes a point and digits after it, which it drops.
//
//sql:func $legacy_cast_string_integral(text string) ?
func ReadWholePart[To value.Integer](text string) (To, bool) {
	if n, ok := ReadInteger[To](text); ok {
		return n, true
	}
	whole, fraction, hasPoint := strings.Cut(trim(text), ".")
	switch {
	case !hasPoint || strings.Trim(fraction, "0123456789") != "":
		return 0, false
	case whole == "" || whole == "+" || whole == "-":
		return 0, true
	case !endsInDigit(whole):
		return 0, false
	default:
		return ReadInteger[To](whole)
	}
}

// fromLegacyScalar is fromScalar in non-ANSI mode.
func (c caster) fromLegacyScalar(to *types.Type, v value.Packed, from *types.Type) (value.Cell, error) {
	switch {
	case types.CastIgnoresMode(from, to):
		return c.fromScalar(to, v, from)
	case from.Kind == types.DateKind:
		return value.Null, nil
	case from.Kind == types.StringKind && to.IsIntegral():
		n, ok := ReadWholePart[int64](string(v))
		cell, fits := c.packInteger(to, n)
		return value.Cell{V: cell.V, Null: !ok || !fits}, nil
	case from.IsFloating() && to.IsIntegral():
		return c.packDigits(to, decimal.Wide(saturate(v.Float64(), to.Layout().Width()))), nil
	case from.IsExact() && to.IsIntegral():
		return c.packDigits(to, decimal.Wide(v.Int128().Scaled(from.Scale).LowBits())), nil
	case from.IsFloating() && to.Kind == types.TimestampKind:
		seconds := v.Float64()
		cell := c.packDigits(to, decimal.Wide(saturate(seconds*microsPerSecond, 8)))
		return value.Cell{V: cell.V, Null: math.IsNaN(seconds) || math.IsInf(seconds, 0)}, nil
	case from.Kind == types.BooleanKind && to.Kind == types.TimestampKind:
		return c.packDigits(to, v.Int128()), nil // true is a microsecond
	case from.Kind == types.TimestampKind && to.Kind == types.BooleanKind:
		return pack[bool](c)(v.Int64() != 0, nil)
	case from.IsIntegral() && to.Kind == types.BinaryKind:
		bytes := binary.BigEndian.AppendUint64(nil, uint64(v.Int64()))
		return value.Some(c.cx.Copy(value.View(bytes[8-from.Layout().Width():]))), nil
	}
	cell, err := c.fromScalar(to, v, from)
	return value.Cell{V: cell.V, Null: cell.Null || err != nil}, nil
}
