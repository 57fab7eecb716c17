package json

import (
	"encoding/base64"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// printing is the encoder for results. It keeps NULL fields, and is safe to show on a terminal.
var printing = &Encoder{layout: writer{printed: true}}

// Print appends c as a query's result shows it, where [Encoder.Append] gives what Spark's to_json does.
// Numbers keep all their digits, timestamps are ISO 8601, and a map's keys are spelled like values.
func Print(buf []byte, c value.Cell, t *types.Type, zone *time.Location) []byte {
	state := encoding{Encoder: printing, writer: printing.layout, zone: zone}
	state.buf = buf
	state.cell(c, t)
	return state.buf
}

// PreparePrint returns what does the work of [Print] for the values of one type.
func PreparePrint(t *types.Type, zone *time.Location) func(buf []byte, c value.Cell) []byte {
	prepared := preparePrint(t, zone)
	var unlimited fn.Context // is only read
	return func(buf []byte, c value.Cell) []byte {
		if c.Null {
			return append(buf, "null"...)
		}
		return prepared(&unlimited, buf, c.V)
	}
}

func preparePrint(t *types.Type, zone *time.Location) Appender {
	switch t.Kind {
	case types.StructKind:
		return printing.prepareStruct(t, func(field *types.Type) Appender { return preparePrint(field, zone) })
	case types.ArrayKind:
		return preparePrint(t.Elem, zone).appendArray
	case types.StringKind:
		return appendPrintedString
	case types.IntKind, types.BigIntKind, types.BooleanKind, types.FloatKind, types.DoubleKind:
		return printing.Prepare(t)
	default:
		return func(_ *fn.Context, buf []byte, v value.Packed) []byte { return Print(buf, value.Some(v), t, zone) }
	}
}

func appendPrintedString(_ *fn.Context, buf []byte, v value.Packed) []byte {
	w := writer{buf: buf, printed: true}
	w.quote(string(v))
	return w.buf
}

// PrintName appends the name of a member as [Print] does, and its colon.
func PrintName(buf []byte, name string) []byte {
	w := printing.layout
	w.buf = buf
	w.name(name)
	return w.buf
}

func (e *encoding) printedScalar(v value.Packed, t *types.Type) {
	switch {
	case t.IsFloating():
		e.float(v)
	case t.IsNumeric(), t.Kind == types.BooleanKind:
		e.startValue()
		e.buf = cast.AppendString(e.buf, v, t, e.zone)
	case t.Kind == types.TimestampNTZKind, t.Kind == types.TimestampKind:
		e.startValue()
		e.buf = append(appendPrintedTime(append(e.buf, '"'), v, t, e.zone), '"')
	default:
		e.string(printedText(v, t, e.zone))
	}
}

func printedText(v value.Packed, t *types.Type, zone *time.Location) string {
	switch t.Kind {
	case types.StringKind:
		return string(v)
	case types.BinaryKind:
		return base64.StdEncoding.EncodeToString(value.Bytes(v))
	case types.TimestampNTZKind, types.TimestampKind:
		return value.View(appendPrintedTime(nil, v, t, zone))
	case types.NullKind, types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind,
		types.DecimalKind, types.FloatKind, types.DoubleKind, types.DateKind, types.YearMonthKind, types.DayTimeKind,
		types.CalendarKind, types.ArrayKind, types.MapKind, types.StructKind, types.TimeKind, types.VariantKind:
	}
	return value.View(cast.AppendString(nil, v, t, zone))
}

func appendPrintedTime(buf []byte, v value.Packed, t *types.Type, zone *time.Location) []byte {
	if t.Kind == types.TimestampNTZKind {
		buf = time.UnixMicro(v.Int64()).UTC().AppendFormat(buf, time.RFC3339Nano) // for which package time has a fast path
		return buf[:len(buf)-len("Z")]
	}
	moment := time.UnixMicro(v.Int64()).In(zone)
	if _, offset := moment.Zone(); offset%60 != 0 { // ISO 8601 has no seconds in an offset
		moment = moment.UTC()
	}
	return moment.AppendFormat(buf, time.RFC3339Nano)
}
