package gotype

import (
	"database/sql/driver"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// driverCodec moves values between a SQL type and the few Go types of a driver.Value. There a DECIMAL is exact text,
// a TIME is text too, and a VARIANT is JSON.
type driverCodec struct {
	t        *types.Type
	booleans Typed[bool]
	integers Typed[int64]
	floats   Typed[float64]
	decimals Typed[decimal.Decimal]
	times    Typed[time.Time]
}

func newDriverCodec(t *types.Type) *driverCodec {
	return &driverCodec{t, For[bool](t), For[int64](t), For[float64](t), For[decimal.Decimal](t), For[time.Time](t)}
}

// timeLayouts spell dates and times as ISO 8601 does.
var timeLayouts = map[types.Kind]string{
	types.DateKind: time.DateOnly, types.TimestampKind: time.RFC3339Nano, types.TimestampNTZKind: "2006-01-02T15:04:05.999999999",
}

func (d *driverCodec) encode(cx *fn.Context, given driver.Value) (value.Cell, error) {
	switch v := given.(type) {
	case nil:
		return value.Null, nil
	case string:
		return d.encodeText(cx, v)
	case []byte:
		if v == nil {
			return value.Null, nil
		}
		return d.encodeText(cx, string(v))
	case bool:
		return d.booleans.Encode(cx, &v)
	case time.Time:
		return d.times.Encode(cx, &v)
	case int64:
		if d.t.IsNumeric() && !d.t.IsIntegral() {
			return d.encodeText(cx, strconv.FormatInt(v, 10))
		}
		return d.integers.Encode(cx, &v)
	case float64:
		if d.t.IsExact() {
			return d.encodeText(cx, strconv.FormatFloat(v, 'f', -1, 64))
		}
		return d.floats.Encode(cx, &v)
	default:
		return value.Null, sqlerr.New(Mismatch, "%T is not a type of driver.Value", given)
	}
}

func (d *driverCodec) encodeText(cx *fn.Context, text string) (value.Cell, error) {
	switch t := d.t; {
	case t.Kind == types.StringKind, t.Kind == types.BinaryKind:
		return value.Some(text), nil
	case t.Kind == types.VariantKind:
		return variantOf(text)
	case t.Kind == types.TimeKind:
		if moment, err := time.Parse(timeOfDayLayout, text); err == nil {
			nanos, err := timeOf(time.Duration(TimeOfDayOf(moment)))
			return value.Some(value.PackIn(&cx.Arena, nanos)), err
		}
	case t.IsDatetime():
		if moment, err := time.Parse(timeLayouts[t.Kind], text); err == nil {
			return d.times.Encode(cx, &moment)
		}
	case t.IsIntegral():
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return d.integers.Encode(cx, &n)
		}
	case t.IsFloating():
		if f, err := strconv.ParseFloat(text, 8*t.Layout().Width()); err == nil {
			return d.floats.Encode(cx, &f)
		}
	case t.Kind == types.DecimalKind:
		if number, err := decimal.Parse(text); err == nil {
			return d.decimals.Encode(cx, &number)
		}
	}
	return value.Null, errRange(strconv.Quote(text), d.t.SQL())
}

func (d *driverCodec) decode(cx *fn.Context, v value.Packed) (driver.Value, error) {
	switch t := d.t; {
	case t.Kind == types.StringKind:
		return strings.Clone(string(v)), nil
	case t.Kind == types.BinaryKind:
		return append([]byte{}, v...), nil
	case t.Kind == types.VariantKind:
		text, err := jsonOf(cx, v)
		return value.View(text), err
	case t.Kind == types.TimeKind:
		return spellTime(v.Int64()), nil
	case t.Kind == types.DecimalKind:
		return v.Int128().Scaled(t.Scale).String(), nil
	case t.IsIntegral():
		return decoded(cx, d.integers, v)
	case t.IsFloating():
		return decoded(cx, d.floats, v)
	case t.IsDatetime():
		return decoded(cx, d.times, v)
	default:
		return decoded(cx, d.booleans, v)
	}
}

func decoded[T any](cx *fn.Context, codec Typed[T], v value.Packed) (T, error) {
	var to T
	err := codec.Decode(cx, value.Cell{V: v}, &to)
	return to, err
}

// textOf spells what [driverCodec.decode] has given for a t. The bytes are the caller's, and not nil.
func textOf(given driver.Value, t *types.Type) []byte {
	switch v := given.(type) {
	case []byte:
		return v
	case string:
		return append([]byte{}, v...)
	case time.Time:
		return v.AppendFormat(nil, timeLayouts[t.Kind])
	default:
		return fmt.Append(nil, v)
	}
}
