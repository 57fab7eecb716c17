package jdbc

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

const (
	microsPerDay = 24 * 60 * 60 * 1e6
	// maxYear is the last whole year that a timestamp can hold.
	maxYear = 294246
)

// decode converts what a driver gave for a column, other than NULL, to a value of type t, which lasts as long as cx's arena.
func (c column) decode(cx *fn.Context, raw any, t *types.Type) (value.Packed, error) {
	var v value.Packed
	var ok bool
	switch {
	case t.Kind == types.StringKind || t.Kind == types.BinaryKind:
		return value.Packed(textOf(raw)), nil
	case t.Kind == types.ArrayKind && c.stored.Kind == types.ArrayKind:
		return c.decodeArray(cx, textOf(raw), t)
	case t.Kind == types.BooleanKind:
		truth, err := cast.StringToBoolean(textOf(raw))
		v, ok = value.PackIn(&cx.Arena, truth), err == nil
	case t.IsFloating():
		v, ok = decodeFloat(cx, raw, t)
	case t.IsNumeric():
		v, ok = decodeExact(cx, raw, t)
	case t.IsDatetime():
		v, ok = c.decodeTime(cx, raw, t)
	case t.Kind == types.TimeKind:
		var nanos int64
		nanos, ok = datetime.ParseTime(textOf(raw))
		v = value.PackIn(&cx.Arena, nanos)
	}
	if !ok {
		return "", doesNotFit(textOf(raw), t)
	}
	return v, nil
}

func doesNotFit(text string, t *types.Type) error {
	return sqlerr.New("CAST_INVALID_INPUT", "the value %.60q does not fit %s", text, t.SQL())
}

func textOf(raw any) string {
	switch raw := raw.(type) {
	case string:
		return raw
	case []byte:
		return value.View(raw)
	case time.Time:
		return raw.Format("2006-01-02 15:04:05.999999999")
	default:
		return fmt.Sprint(raw)
	}
}

func decodeFloat(cx *fn.Context, raw any, t *types.Type) (value.Packed, bool) {
	f, ok := raw.(float64)
	if !ok {
		var err error
		f, err = strconv.ParseFloat(textOf(raw), 8*t.Layout().Width())
		ok = err == nil
	}
	if t.Kind == types.FloatKind {
		return value.PackIn(&cx.Arena, float32(f)), ok && math.IsInf(f, 0) == math.IsInf(float64(float32(f)), 0)
	}
	return value.PackIn(&cx.Arena, f), ok
}

// decodeExact rounds to the scale of a decimal, as Spark does, but drops no fraction to make an integer.
func decodeExact(cx *fn.Context, raw any, t *types.Type) (value.Packed, bool) {
	n, ok := raw.(int64)
	if t.Kind == types.DecimalKind {
		d, err := decimal.ParseRounded(textOf(raw), t.Scale)
		digits, fits := d.Digits(t.Precision, t.Scale)
		return value.PackIn(&cx.Arena, digits)[:t.Layout().Width()], err == nil && fits
	}
	if !ok {
		d, err := decimal.Parse(textOf(raw))
		n, ok = d.Int64()
		ok = ok && err == nil && d.Equal(decimal.New(n, 0))
	}
	v := value.PackIn(&cx.Arena, n)[:t.Layout().Width()]
	return v, ok && v.Int64() == n
}

func (c column) decodeTime(cx *fn.Context, raw any, t *types.Type) (value.Packed, bool) {
	micros, ok := c.micros(raw)
	from := types.TimestampNTZ
	if c.stored.Kind == types.TimestampKind {
		from = types.Timestamp
	}
	if !ok || t.Kind == types.DateKind && (from == types.Timestamp || micros%microsPerDay != 0) {
		return "", false
	}
	v, ok, _ := cast.Value(cx, t, value.PackIn(&cx.Arena, micros), from)
	return v, ok
}

// micros returns the instant if the column holds instants, and otherwise the reading of the clock.
func (c column) micros(raw any) (int64, bool) {
	switch at, parsed := raw.(time.Time); {
	case parsed && c.stored.Kind == types.TimestampKind:
		return at.UnixMicro(), at.Year() <= maxYear
	case parsed:
		_, offset := at.Zone()
		return at.UnixMicro() + int64(offset)*1e6, at.Year() <= maxYear
	case c.timeOfDay:
		return datetime.ParseTimestampNTZ("1970-01-01 " + textOf(raw))
	case c.stored.Kind == types.TimestampKind:
		return datetime.ParseTimestamp(textOf(raw), time.UTC, 0)
	default:
		return datetime.ParseTimestampNTZ(textOf(raw))
	}
}

// decodeArray reads an array of PostgreSQL's, which is selected as JSON.
func (c column) decodeArray(cx *fn.Context, text string, t *types.Type) (value.Packed, error) {
	var elements []any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&elements); err != nil {
		return "", doesNotFit(text, t)
	}
	var list value.ListBuilder
	c.stored = c.stored.Elem
	for _, raw := range elements {
		if _, nested := raw.([]any); nested || raw == nil && !t.ElemNullable {
			return "", doesNotFit(text, t)
		}
		if digits, isHex := strings.CutPrefix(textOf(raw), `\x`); isHex && c.stored.Kind == types.BinaryKind {
			raw, _ = hex.DecodeString(digits)
		}
		cell := value.Null
		if raw != nil {
			v, err := c.decode(cx, raw, t.Elem)
			cell = value.Some(v)
			if err != nil {
				return "", err
			}
		}
		list.Add(cell)
	}
	return value.Packed(value.View(list.AppendTo(nil))), nil
}
