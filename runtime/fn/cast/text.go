package cast

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// ToString returns the text of any value.
//
//sql:func $cast_any_string(v any) string
func ToString(cx *fn.Context, v value.Packed, from *types.Type) string {
	if from.Kind == types.StringKind || from.Kind == types.BinaryKind {
		return string(v)
	}
	return cx.Keep(AppendString(cx.Buffer(), v, from, cx.Zone))
}

// IntegerToString returns the digits of v.
//
//sql:func $cast_integral_string(v any) string
func IntegerToString[From value.Integer](cx *fn.Context, v From) string {
	if uint64(v) < smallLimit {
		return spellSmall(int(v))
	}
	return spell(cx, int64(v), 0)
}

const smallLimit, smallWidth = 10_000, 4

// smallDigits has each number below the limit, with zeros before it.
var smallDigits = func() string {
	digits := make([]byte, 0, smallLimit*smallWidth)
	for n := range smallLimit {
		digits = append(digits, '0'+byte(n/1000), '0'+byte(n/100%10), '0'+byte(n/10%10), '0'+byte(n%10))
	}
	return string(digits)
}()

func spellSmall(n int) string {
	length := 1 + vector.Count(n >= 10) + vector.Count(n >= 100) + vector.Count(n >= 1000)
	end := (n + 1) * smallWidth
	return smallDigits[end-length : end]
}

// spell writes the digits where they stay. A copy would have to wait for them.
func spell(cx *fn.Context, unscaled int64, scale int) string {
	return value.View((*decimal.WordText)(cx.Make(len(decimal.WordText{}))).Of(unscaled, scale))
}

// BooleanToString returns true or false.
//
//sql:func $cast_boolean_string(v boolean) string
func BooleanToString(v bool) string { return truthNames[vector.Count(v)] }

var truthNames = [2]string{"false", "true"}

// FloatToString returns v as Java prints it.
//
//sql:func $cast_floating_string(v any) string
func FloatToString[From value.Float](cx *fn.Context, v From) string {
	var space [decimal.MaxText]byte
	return cx.Copy(value.View(AppendFloat(space[:0], v)))
}

// DecimalToString returns all the digits of v.
//
//sql:func $cast_decimal_string(v decimal) string
func DecimalToString(cx *fn.Context, v decimal.Int128, from *types.Type) string {
	if from.Layout() == types.Int64Layout {
		return spell(cx, v.Int64(), from.Scale)
	}
	var space [decimal.MaxText]byte
	return cx.Copy(value.View(v.Scaled(from.Scale).Append(space[:0])))
}

// mostPlainPlaces is how far after the point the first digit of a decimal can be without [AppendBigDecimal] giving it an exponent.
const mostPlainPlaces = 6

// MayHaveExponent reports whether t is a decimal type of which [AppendBigDecimal] gives some values an exponent.
func MayHaveExponent(t *types.Type) bool {
	return t.Kind == types.DecimalKind && t.Scale > mostPlainPlaces
}

// AppendBigDecimal appends a decimal as Java's BigDecimal.toString does, with an exponent if it is nearer to 0 than 0.000001.
func AppendBigDecimal(buf []byte, v decimal.Int128, t *types.Type) []byte {
	if !MayHaveExponent(t) || !v.Fits(t.Scale-mostPlainPlaces) {
		return v.Scaled(t.Scale).Append(buf)
	}
	var space [decimal.MaxText]byte
	places := len(v.Abs().Scaled(0).Append(space[:0])) - 1
	buf = v.Scaled(places).Append(buf)
	return strconv.AppendInt(append(buf, 'E'), int64(places-t.Scale), 10)
}

// AppendString appends what a cast to STRING makes of v: [1, null], {a -> 1}, {1, x}, INTERVAL '1' DAY.
func AppendString(buf []byte, v value.Packed, t *types.Type, zone *time.Location) []byte {
	return spelling{zone: zone}.append(buf, v, t)
}

// spelling is what the text of a value depends on.
type spelling struct {
	zone *time.Location
	// exponents has decimals written by [AppendBigDecimal].
	exponents bool
}

func (s spelling) append(buf []byte, v value.Packed, t *types.Type) []byte {
	switch t.Kind {
	case types.BooleanKind:
		return strconv.AppendBool(buf, value.Unpack[bool](v))
	case types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind:
		return strconv.AppendInt(buf, v.Int64(), 10)
	case types.DecimalKind:
		if s.exponents {
			return AppendBigDecimal(buf, v.Int128(), t)
		}
		return v.Int128().Scaled(t.Scale).Append(buf)
	case types.FloatKind:
		return AppendFloat(buf, value.Unpack[float32](v))
	case types.DoubleKind:
		return AppendFloat(buf, value.Unpack[float64](v))
	case types.DateKind:
		return datetime.AppendDate(buf, int32(v.Int64()))
	case types.TimestampKind:
		return datetime.AppendTimestamp(buf, v.Int64(), s.zone)
	case types.TimestampNTZKind:
		return datetime.AppendTimestampNTZ(buf, v.Int64())
	case types.TimeKind:
		return datetime.AppendTime(buf, v.Int64())
	case types.YearMonthKind, types.DayTimeKind:
		return datetime.AppendInterval(buf, v.Int64(), t)
	case types.CalendarKind:
		return datetime.AppendCalendar(buf, value.CalendarOf(v.Int128()))
	case types.ArrayKind:
		return append(s.appendMembers(append(buf, '['), value.List(v), t), ']')
	case types.MapKind, types.StructKind:
		return append(s.appendMembers(append(buf, '{'), value.List(v), t), '}')
	case types.VariantKind:
		return appendVariant(buf, v, s.zone)
	case types.NullKind, types.StringKind, types.BinaryKind:
	}
	return append(buf, v...)
}

func (s spelling) appendMembers(buf []byte, list value.List, t *types.Type) []byte {
	for i := range list.Len() {
		if t.Kind == types.MapKind && i%2 == 1 {
			buf = append(buf, " -> "...)
		} else if i > 0 {
			buf = append(buf, ", "...)
		}
		if member := list.At(i); member.Null {
			buf = append(buf, "null"...)
		} else {
			buf = s.append(buf, member.V, t.Member(i))
		}
	}
	return buf
}

// AppendOutput appends c as the spark-sql command prints it: NULL, [1,null], {"a":1,"c":"x"}, 1-2.
func AppendOutput(buf []byte, c value.Cell, t *types.Type, zone *time.Location) []byte {
	if c.Null {
		return append(buf, "NULL"...)
	}
	switch list := value.List(c.V); t.Kind {
	case types.YearMonthKind, types.DayTimeKind:
		return datetime.AppendIntervalOutput(buf, withinFields(c.V.Int64(), t), t)
	case types.ArrayKind:
		return append(appendOutputMembers(append(buf, '['), list, t, zone), ']')
	case types.StructKind:
		return append(appendOutputMembers(append(buf, '{'), list, t, zone), '}')
	case types.MapKind:
		return append(append(append(buf, '{'), outputEntries(list, t, zone)...), '}')
	default:
		return AppendString(buf, c.V, t, zone)
	}
}

func appendOutputMembers(buf []byte, list value.List, t *types.Type, zone *time.Location) []byte {
	for i := range list.Len() {
		if i > 0 {
			buf = append(buf, ',')
		}
		if t.Kind == types.StructKind {
			buf = append(append(append(buf, '"'), t.Fields[i].Name...), `":`...)
		}
		buf = appendOutputMember(buf, list.At(i), t.Member(i), zone)
	}
	return buf
}

// outputEntries spells a map's entries in the order of their text. Of keys that a cast has made equal, the last shows.
func outputEntries(list value.List, t *types.Type, zone *time.Location) string {
	entries := map[value.Packed]string{}
	for i := 0; i < list.Len(); i += 2 {
		key := append(appendOutputMember(nil, list.At(i), t.Key, zone), ':')
		entries[list.At(i).V] = string(appendOutputMember(key, list.At(i+1), t.Elem, zone))
	}
	return strings.Join(slices.Sorted(maps.Values(entries)), ",")
}

func appendOutputMember(buf []byte, c value.Cell, t *types.Type, zone *time.Location) []byte {
	switch {
	case c.Null:
		return append(buf, "null"...)
	case t.Kind == types.StringKind:
		return append(append(append(buf, '"'), c.V...), '"')
	default:
		return AppendOutput(buf, c, t, zone)
	}
}
