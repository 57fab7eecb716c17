package arrowio

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A record takes no further batch that would bring it beyond either of these.
const (
	maxRecordRows  = 16 * vector.Size
	maxRecordBytes = 16 << 20
)

// recordBuilder gathers batches into records.
type recordBuilder struct {
	schema      *arrow.Schema
	columns     []columnBuilder
	rows, bytes int
	expected    int  // the rows of the last record, for which the next makes room at once
	broken      bool // an error has left the columns of unequal length
}

func newRecordBuilder(allocator memory.Allocator, columns []types.Field) *recordBuilder {
	b := &recordBuilder{schema: arrow.NewSchema(arrowFields(columns), nil)}
	for i, column := range columns {
		b.columns = append(b.columns, newColumnBuilder(array.NewBuilder(allocator, b.schema.Field(i).Type), column.Type))
	}
	return b
}

// sizeOf returns the bytes of a batch's strings and nested values.
func sizeOf(columns []*vector.Vector, rows []vector.Row) (bytes int) {
	for _, column := range columns {
		if column.Type.Layout() == types.StringLayout {
			bytes += column.StringBytes(rows)
		}
	}
	return bytes
}

func (b *recordBuilder) hasRoom(rows, bytes int) bool {
	return b.rows+rows <= maxRecordRows && b.bytes+bytes <= maxRecordBytes
}

func (b *recordBuilder) add(columns []*vector.Vector, rows []vector.Row, bytes int) error {
	for i, column := range b.columns {
		if b.rows == 0 {
			column.Resize(max(b.expected, len(rows))) // Reserve would double a power of two
		}
		if err := column.addVector(columns[i], rows); err != nil {
			b.broken = true
			return sqlerr.New("ARROW_TYPE_MISMATCH", "Arrow cannot hold a value of the column %s: %v", types.QuoteName(b.schema.Field(i).Name), err)
		}
	}
	b.rows += len(rows)
	b.bytes += bytes
	return nil
}

// take returns the rows that were added since the last call, or nil if there are none.
func (b *recordBuilder) take() arrow.RecordBatch {
	if b.rows == 0 || b.broken {
		return nil
	}
	arrays := make([]arrow.Array, len(b.columns))
	for i, column := range b.columns {
		arrays[i] = column.NewArray()
		defer arrays[i].Release()
	}
	b.expected = b.rows
	b.rows, b.bytes = 0, 0
	return array.NewRecordBatch(b.schema, arrays, int64(b.expected))
}

func (b *recordBuilder) release() {
	for _, column := range b.columns {
		column.Release()
	}
}

// columnBuilder adds values of one SQL type to Arrow's builder.
type columnBuilder struct {
	array.Builder
	addValue func(value.Packed) error
	// addAll, unless it is nil, is faster than adding each cell.
	addAll func(*vector.Vector, []vector.Row) error
}

func (c columnBuilder) addCell(cell value.Cell) error {
	if cell.Null {
		c.AppendNull()
		return nil
	}
	return c.addValue(cell.V)
}

func (c columnBuilder) addVector(v *vector.Vector, rows []vector.Row) error {
	if c.addAll != nil {
		return c.addAll(v, rows)
	}
	for _, i := range rows {
		if err := c.addCell(v.Cell(i)); err != nil {
			return err
		}
	}
	return nil
}

func newColumnBuilder(to array.Builder, t *types.Type) columnBuilder {
	switch to := to.(type) {
	case *array.BooleanBuilder:
		return newFixedBuilder[bool](to)
	case *array.Int8Builder:
		return newFixedBuilder[int8](to)
	case *array.Int16Builder:
		return newFixedBuilder[int16](to)
	case *array.Int32Builder:
		return newFixedBuilder[int32](to)
	case *array.Int64Builder:
		return newFixedBuilder[int64](to)
	case *array.Float32Builder:
		return newFixedBuilder[float32](to)
	case *array.Float64Builder:
		return newFixedBuilder[float64](to)
	case *array.Date32Builder:
		return newFixedBuilder[int32](to)
	case *array.TimestampBuilder:
		return newFixedBuilder[int64](to)
	case *array.Time64Builder:
		return newFixedBuilder[int64](to)
	case *array.DurationBuilder:
		return newFixedBuilder[int64](to)
	case *array.MonthIntervalBuilder:
		return newFixedBuilder[int32](to)
	case *array.Decimal128Builder:
		return newDecimalBuilder(to, t)
	case *array.MonthDayNanoIntervalBuilder:
		return newCalendarBuilder(to)
	case *array.StringBuilder:
		return newBytesBuilder(to, to.BinaryBuilder, true)
	case *array.BinaryBuilder:
		return newBytesBuilder(to, to, false)
	case *array.ListBuilder:
		return newNestedBuilder(to, newColumnBuilder(to.ValueBuilder(), t.Elem))
	case *array.MapBuilder:
		return newNestedBuilder(to, newColumnBuilder(to.KeyBuilder(), t.Key), newColumnBuilder(to.ItemBuilder(), t.Elem))
	case *array.StructBuilder:
		if t.Kind == types.VariantKind {
			return newVariantBuilder(to)
		}
		fields := make([]columnBuilder, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = newColumnBuilder(to.FieldBuilder(i), field.Type)
		}
		return newNestedBuilder(to, fields...)
	default: // the type NULL, which has no values
		return columnBuilder{Builder: to}
	}
}

// appender is a builder of values of the Go type A.
type appender[A any] interface {
	array.Builder
	Append(A)
	AppendValues(values []A, valid []bool)
}

// newFixedBuilder is for an Arrow type whose values, of type A, have the bytes of the layout T.
func newFixedBuilder[T value.Fixed, A any](to appender[A]) columnBuilder {
	var gathered [vector.Size]A
	var flags validity
	return columnBuilder{
		Builder: to,
		addValue: func(v value.Packed) error {
			unpacked := value.Unpack[T](v)
			to.Append(*(*A)(unsafe.Pointer(&unpacked)))
			return nil
		},
		addAll: func(v *vector.Vector, rows []vector.Row) error {
			values := (*[vector.Size]A)(unsafe.Pointer(vector.Values[T](v)))
			to.AppendValues(selected(&gathered, values, v, rows), flags.of(v, rows))
			return nil
		},
	}
}

// selected returns some rows of v's values, in place or else in spare. It gives zero for a NULL, whose place may hold
// a value of another query or of a row that was left out.
func selected[A any](spare, values *[vector.Size]A, v *vector.Vector, rows []vector.Row) []A {
	if !v.HasNulls && vector.IsDense(rows) {
		return values[:len(rows)]
	}
	var zero A
	nulls := v.Nulls()
	for n, i := range rows {
		spare[n&vector.Mask] = values[i&vector.Mask]
		if nulls[i&vector.Mask] {
			spare[n&vector.Mask] = zero
		}
	}
	return spare[:len(rows)]
}

type validity [vector.Size]bool

// of returns a flag for each row, or nil if none is NULL.
func (flags *validity) of(v *vector.Vector, rows []vector.Row) []bool {
	if !v.HasNulls {
		return nil
	}
	nulls := v.Nulls()
	for n, i := range rows {
		flags[n&vector.Mask] = !nulls[i&vector.Mask]
	}
	return flags[:len(rows)]
}

func newDecimalBuilder(to *array.Decimal128Builder, t *types.Type) columnBuilder {
	c := columnBuilder{Builder: to, addValue: func(v value.Packed) error {
		n := v.Int128()
		to.Append(decimal128.New(n.Hi, n.Lo))
		return nil
	}}
	if t.Layout() == types.Int64Layout {
		var gathered [vector.Size]int64
		var widened [vector.Size]decimal128.Num
		var flags validity
		c.addAll = func(v *vector.Vector, rows []vector.Row) error {
			for i, n := range selected(&gathered, vector.Values[int64](v), v, rows) {
				widened[i] = decimal128.FromI64(n)
			}
			to.AppendValues(widened[:len(rows)], flags.of(v, rows))
			return nil
		}
	}
	return c
}

func newCalendarBuilder(to *array.MonthDayNanoIntervalBuilder) columnBuilder {
	return columnBuilder{Builder: to, addValue: func(v value.Packed) error {
		c := value.CalendarOf(v.Int128())
		if c.Micros > math.MaxInt64/nanosPerMicro || c.Micros < math.MinInt64/nanosPerMicro {
			return fmt.Errorf("%d microseconds do not fit 64 bits as nanoseconds", c.Micros)
		}
		to.Append(arrow.MonthDayNanoInterval{Months: c.Months, Days: c.Days, Nanoseconds: c.Micros * nanosPerMicro})
		return nil
	}}
}

// nestedAppender is a builder of lists, maps or structs.
type nestedAppender interface {
	array.Builder
	Append(valid bool)
}

// newNestedBuilder gives the cells of a value to the members in turn.
func newNestedBuilder(to nestedAppender, members ...columnBuilder) columnBuilder {
	return columnBuilder{Builder: to, addValue: func(v value.Packed) error {
		to.Append(true)
		for i, cell := range value.List(v).All() {
			if err := members[i%len(members)].addCell(cell); err != nil {
				return err
			}
		}
		return nil
	}}
}
