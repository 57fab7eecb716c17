package arrowio

import (
	"errors"
	"fmt"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// cellReader returns a value of an array, as a view of that or of an arena.
type cellReader func(i int) (value.Cell, error)

var errNull = errors.New("it has a NULL where the table allows none")

// newCellReader takes an array whose SQL type has the shape of t.
func newCellReader(arena *value.Arena, from arrow.Array, t *types.Type, nullable bool) cellReader {
	switch from := from.(type) {
	case array.ExtensionArray:
		return newCellReader(arena, from.Storage(), t, nullable)
	case *array.RunEndEncoded:
		run := newCellReader(arena, from.Values(), t, nullable)
		return func(i int) (value.Cell, error) { return run(from.GetPhysicalIndex(i)) }
	}
	read, onlyNulls := newValueReader(arena, from, t, nullable), from.DataType().ID() == arrow.NULL
	return func(i int) (value.Cell, error) {
		switch {
		case !onlyNulls && from.IsValid(i):
			return read(i)
		case nullable:
			return value.Null, nil
		default:
			return value.Null, errNull
		}
	}
}

// hasOurLayout reports whether every value of a type has the very bytes of its SQL value.
func hasOurLayout(t arrow.DataType) bool {
	switch t := t.(type) {
	case *arrow.Int8Type, *arrow.Int16Type, *arrow.Int32Type, *arrow.Int64Type, *arrow.Float32Type, *arrow.Float64Type,
		*arrow.Date32Type, *arrow.MonthIntervalType:
		return true
	case *arrow.Time64Type: // each must be checked
		return false
	case arrow.TemporalWithUnit:
		return t.TimeUnit() == arrow.Microsecond
	default:
		return false
	}
}

// valueBytes returns the values of an array that is not empty, each of which has that width.
func valueBytes(from arrow.Array, width int) []byte {
	return from.Data().Buffers()[1].Bytes()[from.Data().Offset()*width:]
}

// newValueReader is newCellReader for the rows that the array's own bitmap does not mark as NULL.
func newValueReader(arena *value.Arena, from arrow.Array, t *types.Type, nullable bool) cellReader {
	if hasOurLayout(from.DataType()) {
		width := t.Layout().Width()
		return func(i int) (value.Cell, error) {
			return value.Some(value.View(valueBytes(from, width)[i*width:][:width])), nil
		}
	}
	switch from := from.(type) {
	case *array.Dictionary:
		entry := newCellReader(arena, from.Dictionary(), t, nullable)
		return func(i int) (value.Cell, error) { return entry(from.GetValueIndex(i)) }
	case *array.Struct:
		if t.Kind == types.VariantKind {
			return newVariantReader(arena, from)
		}
		return newStructReader(arena, from, t)
	case *array.Map:
		return newListReader(arena, from, newCellReader(arena, from.Keys(), t.Key, false), newCellReader(arena, from.Items(), t.Elem, t.ElemNullable))
	case array.ListLike:
		return newListReader(arena, from, newCellReader(arena, from.ListValues(), t.Elem, t.ElemNullable))
	case interface{ Value(int) string }:
		return func(i int) (value.Cell, error) { return value.Some(from.Value(i)), nil }
	case interface{ Value(int) []byte }:
		return func(i int) (value.Cell, error) { return value.Some(value.View(from.Value(i))), nil }
	default:
		return newScalarReader(arena, from, t)
	}
}

func newStructReader(arena *value.Arena, from *array.Struct, t *types.Type) cellReader {
	fields := make([]cellReader, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = newCellReader(arena, from.Field(i), field.Type, field.Nullable)
	}
	var list value.ListBuilder
	return func(i int) (value.Cell, error) { return packList(arena, &list, fields, i, i+1) }
}

// newListReader takes a reader for each cell of an element: one for an array's, and two for a map's entry.
func newListReader(arena *value.Arena, from array.ListLike, members ...cellReader) cellReader {
	var list value.ListBuilder
	return func(i int) (value.Cell, error) {
		start, end := from.ValueOffsets(i)
		return packList(arena, &list, members, int(start), int(end))
	}
}

func packList(arena *value.Arena, list *value.ListBuilder, members []cellReader, start, end int) (value.Cell, error) {
	list.Reset()
	for i := start; i < end; i++ {
		for _, read := range members {
			cell, err := read(i)
			if err != nil {
				return cell, err
			}
			list.Add(cell)
		}
	}
	return value.Some(value.View(list.AppendTo(arena.Make(list.Size())[:0]))), nil
}

func newScalarReader(arena *value.Arena, from arrow.Array, t *types.Type) cellReader {
	switch from := from.(type) {
	case *array.Boolean:
		return converting(arena, from.Value)
	case *array.Uint8:
		return converting(arena, func(i int) int16 { return int16(from.Value(i)) })
	case *array.Uint16:
		return converting(arena, func(i int) int32 { return int32(from.Value(i)) })
	case *array.Uint32:
		return converting(arena, func(i int) int64 { return int64(from.Value(i)) })
	case *array.Uint64:
		return converting(arena, func(i int) decimal.Int128 { return decimal.Int128{Lo: from.Value(i)} })
	case *array.Float16:
		return converting(arena, func(i int) float32 { return from.Value(i).Float32() })
	case *array.Decimal32:
		return newDecimalReader(arena, t, func(i int) decimal.Int128 { return decimal.Wide(int64(from.Value(i))) })
	case *array.Decimal64:
		return newDecimalReader(arena, t, func(i int) decimal.Int128 { return decimal.Wide(int64(from.Value(i))) })
	case *array.Decimal128:
		return newDecimalReader(arena, t, func(i int) decimal.Int128 {
			return decimal.Int128{Lo: from.Value(i).LowBits(), Hi: from.Value(i).HighBits()}
		})
	default:
		return newTimeReader(arena, from)
	}
}

func converting[T value.Fixed](arena *value.Arena, at func(i int) T) cellReader {
	return func(i int) (value.Cell, error) { return value.Some(value.PackIn(arena, at(i))), nil }
}

func newDecimalReader(arena *value.Arena, t *types.Type, unscaled func(i int) decimal.Int128) cellReader {
	width := t.Layout().Width()
	return func(i int) (value.Cell, error) {
		n := unscaled(i)
		if !n.Fits(t.Precision) {
			return value.Null, fmt.Errorf("%s does not fit %s", n.Scaled(t.Scale), t.SQL())
		}
		return value.Some(value.PackIn(arena, n)[:width]), nil
	}
}

const (
	millisPerDay   = 24 * 60 * 60 * 1000
	nanosPerMicro  = 1000
	microsPerMilli = 1000
)

// newTimeReader returns nil for an array of the type NULL, which has no values.
func newTimeReader(arena *value.Arena, from arrow.Array) cellReader {
	switch from := from.(type) {
	case *array.Timestamp:
		return newMicrosReader(arena, from, func(i int) int64 { return int64(from.Value(i)) })
	case *array.Duration:
		return newMicrosReader(arena, from, func(i int) int64 { return int64(from.Value(i)) })
	case *array.Time32:
		return newTimeOfDayReader(arena, from, func(i int) int64 { return int64(from.Value(i)) })
	case *array.Time64:
		return newTimeOfDayReader(arena, from, func(i int) int64 { return int64(from.Value(i)) })
	case *array.Date64:
		return func(i int) (value.Cell, error) {
			days := floorDiv(int64(from.Value(i)), millisPerDay)
			if days != int64(int32(days)) {
				return value.Null, fmt.Errorf("%d days from 1970 do not fit a DATE", days)
			}
			return value.Some(value.PackIn(arena, int32(days))), nil
		}
	case *array.DayTimeInterval:
		return converting(arena, func(i int) decimal.Int128 {
			v := from.Value(i)
			return value.Calendar{Days: v.Days, Micros: int64(v.Milliseconds) * microsPerMilli}.Int128()
		})
	case *array.MonthDayNanoInterval:
		return converting(arena, func(i int) decimal.Int128 {
			v := from.Value(i)
			return value.Calendar{Months: v.Months, Days: v.Days, Micros: floorDiv(v.Nanoseconds, nanosPerMicro)}.Int128()
		})
	default:
		return nil
	}
}

// newMicrosReader rounds nanoseconds down.
func newMicrosReader(arena *value.Arena, from arrow.Array, count func(i int) int64) cellReader {
	unit := from.DataType().(arrow.TemporalWithUnit).TimeUnit()
	if unit == arrow.Nanosecond {
		return converting(arena, func(i int) int64 { return floorDiv(count(i), nanosPerMicro) })
	}
	micros := unit.Multiplier().Microseconds()
	return func(i int) (value.Cell, error) {
		n := count(i)
		if n > math.MaxInt64/micros || n < math.MinInt64/micros {
			return value.Null, fmt.Errorf("%d %s do not fit 64 bits as microseconds", n, unit)
		}
		return value.Some(value.PackIn(arena, n*micros)), nil
	}
}

// newTimeOfDayReader rounds nanoseconds down to microseconds.
func newTimeOfDayReader(arena *value.Arena, from arrow.Array, count func(i int) int64) cellReader {
	unit := from.DataType().(arrow.TemporalWithUnit).TimeUnit()
	length := unit.Multiplier().Nanoseconds()
	perDay := millisPerDay * microsPerMilli * nanosPerMicro / length
	return func(i int) (value.Cell, error) {
		n := count(i)
		if n < 0 || n >= perDay {
			return value.Null, fmt.Errorf("%d %s after midnight is not a time of that day", n, unit)
		}
		nanos := n * length
		return value.Some(value.PackIn(arena, nanos-nanos%nanosPerMicro)), nil
	}
}

func floorDiv(n, divisor int64) int64 {
	if n%divisor < 0 {
		return n/divisor - 1
	}
	return n / divisor
}
