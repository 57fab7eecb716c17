// Package cast converts values between SQL types under Spark's rules, and spells them as text.
//
// [Value] does every cast. The typed functions are the parts of it that are common enough for loops to call directly.
package cast

import (
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Value converts v from one type to another. It reports false for the few results that are NULL without an error:
// a float that is not finite as a decimal, and text that is no calendar interval.
//
//sql:func $cast_any_any(v any) ?
func Value(cx *fn.Context, to *types.Type, v value.Packed, from *types.Type) (value.Packed, bool, error) {
	cell, err := caster{cx: cx}.cell(to, v, from)
	return cell.V, !cell.Null && err == nil, err
}

// TryValue is Value with NULL for the value, or the member of it, that does not convert.
//
//sql:func $try_cast_any_any(v any) ?
func TryValue(cx *fn.Context, to *types.Type, v value.Packed, from *types.Type) (value.Packed, bool) {
	cell, _ := caster{cx: cx, try: true}.cell(to, v, from)
	return cell.V, !cell.Null
}

type caster struct {
	cx     *fn.Context
	try    bool
	legacy bool
}

func (c caster) cell(to *types.Type, v value.Packed, from *types.Type) (cell value.Cell, err error) {
	switch {
	case from.SameShape(to), from.Kind == types.StringKind && to.Kind == types.BinaryKind:
		return value.Some(v), nil
	case from.Kind == types.VariantKind:
		return FromVariant(c.cx, to, variant.Of(string(v)), c.try)
	case to.Kind == types.VariantKind:
		cell.V, err = ToVariant(c.cx, v, from)
	case to.Kind == types.StringKind && c.legacy:
		return value.Some(ToLegacyString(c.cx, v, from)), nil
	case to.Kind == types.StringKind:
		return value.Some(ToString(c.cx, v, from)), nil
	case from.IsNested() && from.Kind == to.Kind:
		cell, err = c.members(to, value.List(v), from)
	case c.legacy:
		cell, err = c.fromLegacyScalar(to, v, from)
	default:
		cell, err = c.fromScalar(to, v, from)
	}
	if err != nil && c.try {
		return value.Null, nil
	}
	return cell, err
}

func (c caster) fromScalar(to *types.Type, v value.Packed, from *types.Type) (value.Cell, error) {
	switch from.Kind {
	case types.StringKind:
		return c.fromString(to, string(v))
	case types.FloatKind, types.DoubleKind:
		return c.fromFloat(to, v.Float64())
	case types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind, types.DecimalKind:
		return c.fromExact(to, v.Int128().Scaled(from.Scale), from)
	case types.YearMonthKind, types.DayTimeKind:
		return c.fromInterval(to, v.Int64(), from)
	case types.DateKind, types.TimestampKind, types.TimestampNTZKind:
		return c.fromDatetime(to, v.Int64(), from)
	case types.TimeKind:
		return c.fromTime(to, v.Int64(), from)
	case types.NullKind, types.BinaryKind, types.CalendarKind, types.VariantKind, types.ArrayKind, types.MapKind, types.StructKind:
	}
	return value.Null, errNoCast(from, to)
}

func (c caster) members(to *types.Type, list value.List, from *types.Type) (_ value.Cell, err error) {
	converted := c.cx.NewList()
	for i, member := range list.All() {
		if !member.Null {
			if member, err = c.cell(to.Member(i), member.V, from.Member(i)); err != nil {
				return value.Null, err
			}
		}
		if member.Null && to.Kind == types.MapKind && i%2 == 0 {
			return value.Null, sqlerr.New("NULL_MAP_KEY", "a key becomes NULL as a %s", to.Key.SQL())
		}
		converted.Add(member)
	}
	return value.Some(c.cx.KeepList(&converted)), nil
}

// pack returns the outcome of a typed cast as a cell.
func pack[T value.Fixed](c caster) func(v T, err error) (value.Cell, error) {
	return func(v T, err error) (value.Cell, error) { return value.Some(value.PackIn(&c.cx.Arena, v)), err }
}

// packDigits packs a decimal, or a value held as an integer, that fits the layout of to.
func (c caster) packDigits(to *types.Type, n decimal.Int128) value.Cell {
	return value.Some(value.PackIn(&c.cx.Arena, n)[:to.Layout().Width()])
}

// packInteger packs n in the integer layout of to, and reports whether it fits.
func (c caster) packInteger(to *types.Type, n int64) (value.Cell, bool) {
	cell := c.packDigits(to, decimal.Wide(n))
	return cell, cell.V.Int64() == n
}

func (c caster) fromString(to *types.Type, text string) (value.Cell, error) {
	switch to.Kind {
	case types.BooleanKind:
		return pack[bool](c)(StringToBoolean(text))
	case types.TinyIntKind:
		return pack[int8](c)(StringToInteger[int8](to, text))
	case types.SmallIntKind:
		return pack[int16](c)(StringToInteger[int16](to, text))
	case types.IntKind:
		return pack[int32](c)(StringToInteger[int32](to, text))
	case types.BigIntKind:
		return pack[int64](c)(StringToInteger[int64](to, text))
	case types.FloatKind:
		return pack[float32](c)(StringToFloat[float32](to, text))
	case types.DoubleKind:
		return pack[float64](c)(StringToFloat[float64](to, text))
	case types.DecimalKind:
		digits, err := StringToDecimal(to, text)
		return c.packDigits(to, digits), err
	case types.DateKind:
		return pack[int32](c)(StringToDate(text))
	case types.TimestampKind:
		return pack[int64](c)(StringToTimestamp(c.cx, text))
	case types.TimestampNTZKind:
		return pack[int64](c)(StringToTimestampNTZ(text))
	case types.TimeKind:
		return pack[int64](c)(StringToTime(to, text))
	case types.YearMonthKind, types.DayTimeKind:
		interval, err := datetime.ParseInterval(text, to)
		return c.packDigits(to, decimal.Wide(interval)), err
	case types.CalendarKind:
		interval, err := datetime.ParseCalendar(text)
		return value.Cell{V: value.PackIn(&c.cx.Arena, interval.Int128()), Null: err != nil}, nil
	case types.NullKind, types.StringKind, types.BinaryKind, types.VariantKind, types.ArrayKind, types.MapKind, types.StructKind:
		// These are not parsed.
	}
	return value.Null, errNoCast(types.String, to)
}

func (c caster) fromFloat(to *types.Type, f float64) (value.Cell, error) {
	switch {
	case to.Kind == types.BooleanKind:
		return pack[bool](c)(f != 0, nil)
	case to.Kind == types.FloatKind:
		return pack[float32](c)(float32(f), nil)
	case to.Kind == types.DoubleKind:
		return pack[float64](c)(f, nil)
	case to.Kind == types.DecimalKind:
		digits, ok, err := FloatToDecimal(to, f)
		return value.Cell{V: c.packDigits(to, digits).V, Null: !ok}, err
	case to.Kind == types.TimestampKind:
		return pack[int64](c)(secondsToTimestamp(f))
	case to.IsIntegral():
		n, ok := truncate(f)
		if cell, fits := c.packInteger(to, n); ok && fits {
			return cell, nil
		}
		return value.Null, errOverflow(f, to)
	}
	return value.Null, errNoCast(types.Double, to)
}

// fromExact converts a boolean, an integer or a decimal.
func (c caster) fromExact(to *types.Type, d decimal.Decimal, from *types.Type) (value.Cell, error) {
	var n int64
	ok := true
	switch to.Kind {
	case types.BooleanKind:
		return pack[bool](c)(d.Sign() != 0, nil)
	case types.FloatKind:
		return pack[float32](c)(d.Float32(), nil)
	case types.DoubleKind:
		return pack[float64](c)(d.Float64(), nil)
	case types.DecimalKind:
		digits, err := fitDecimal(to, d)
		return c.packDigits(to, digits), err
	case types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind:
		n, ok = d.Int64()
	case types.TimestampKind:
		n = exactSecondsToTimestamp(d, from)
	case types.YearMonthKind, types.DayTimeKind:
		length, fits := d.Mul(decimal.New(datetime.UnitLength(to.To), 0), 0)
		n, ok = length.Unscaled().Int64(), fits && length.Unscaled().IsInt64()
	case types.NullKind, types.StringKind, types.BinaryKind, types.DateKind, types.TimestampNTZKind, types.CalendarKind,
		types.TimeKind, types.VariantKind, types.ArrayKind, types.MapKind, types.StructKind:
		return value.Null, errNoCast(from, to)
	}
	if cell, fits := c.packInteger(to, n); ok && fits {
		return cell, nil
	}
	return value.Null, errOverflow(d, to)
}

// fromInterval counts an interval in its last field, or drops the fields that another type of interval lacks.
func (c caster) fromInterval(to *types.Type, interval int64, from *types.Type) (value.Cell, error) {
	switch {
	case to.Kind == from.Kind:
		return c.packDigits(to, decimal.Wide(withinFields(interval, to))), nil
	case from.To == types.Second:
		return c.fromExact(to, decimal.New(interval, microDigits), from)
	default:
		return c.fromExact(to, decimal.New(interval/datetime.UnitLength(from.To), 0), from)
	}
}

// withinFields drops the part of an interval that is smaller than the last field of t.
func withinFields(interval int64, t *types.Type) int64 {
	if t.To == types.Second {
		return interval
	}
	return interval - interval%datetime.UnitLength(t.To)
}

func (c caster) fromDatetime(to *types.Type, n int64, from *types.Type) (value.Cell, error) {
	zoneOf := func(t *types.Type) *time.Location {
		if t.Kind == types.TimestampKind {
			return c.cx.Zone
		}
		return time.UTC
	}
	switch {
	case from.Kind == types.TimestampKind && to.IsIntegral():
		seconds, _ := decimal.New(n, microDigits).Round(0, decimal.Floor)
		return c.fromExact(to, seconds, from)
	case from.Kind == types.TimestampKind && to.IsNumeric():
		return c.fromFloat(to, TimestampToDouble(n))
	case !to.IsDatetime():
		return value.Null, errNoCast(from, to)
	case from.Kind == types.DateKind:
		return pack[int64](c)(datetime.DateToTimestamp(int32(n), zoneOf(to)))
	case to.Kind == types.DateKind:
		return pack[int32](c)(datetime.TimestampToDate(n, zoneOf(from)), nil)
	case to.Kind == types.TimestampKind:
		return pack[int64](c)(datetime.NTZToTimestamp(n, c.cx.Zone))
	default:
		return pack[int64](c)(datetime.TimestampToNTZ(n, c.cx.Zone))
	}
}
