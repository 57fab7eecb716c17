package variant

import (
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

const nanosPerMicro = 1000

// AddCell adds a SQL value of type t. NULL becomes null, and a struct or a map with keys of type STRING becomes an object.
func AddCell(b *Builder, c value.Cell, t *types.Type) error {
	if c.Null {
		b.Null()
		return nil
	}
	switch v := c.V; t.Kind {
	case types.BooleanKind:
		b.Bool(value.Unpack[bool](v))
	case types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind:
		b.Int(v.Int64())
	case types.DecimalKind:
		b.Decimal(v.Int128(), t.Scale)
	case types.FloatKind:
		b.Float(value.Unpack[float32](v))
	case types.DoubleKind:
		b.Double(value.Unpack[float64](v))
	case types.StringKind:
		b.String(string(v))
	case types.BinaryKind:
		b.Binary(string(v))
	case types.DateKind:
		b.Temporal(Date, v.Int64())
	case types.TimestampKind:
		b.Temporal(Timestamp, v.Int64())
	case types.TimestampNTZKind:
		b.Temporal(TimestampNTZ, v.Int64())
	case types.VariantKind:
		return b.Value(Of(string(v)))
	case types.ArrayKind:
		return addArray(b, value.List(v), t)
	case types.MapKind, types.StructKind:
		return addObject(b, value.List(v), t)
	case types.NullKind, types.TimeKind, types.YearMonthKind, types.DayTimeKind, types.CalendarKind:
		return sqlerr.New("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "cannot cast %s to VARIANT", t.SQL())
	}
	return nil
}

func addArray(b *Builder, elements value.List, t *types.Type) error {
	mark := b.Open()
	for _, element := range elements.All() {
		b.Element()
		if err := AddCell(b, element, t.Elem); err != nil {
			return err
		}
	}
	b.CloseArray(mark)
	return nil
}

func addObject(b *Builder, members value.List, t *types.Type) error {
	mark := b.Open()
	for i, member := range members.All() {
		if t.Kind == types.MapKind && i%2 == 0 {
			b.Field(string(member.V))
			continue
		}
		if t.Kind == types.StructKind {
			b.Field(t.Fields[i].Name)
		}
		if err := AddCell(b, member, t.Member(i)); err != nil {
			return err
		}
	}
	return b.CloseObject(mark)
}

// decimals has the widest DECIMAL of each scale.
var decimals = sync.OnceValue(func() (all []*types.Type) {
	for scale := range types.MaxPrecision + 1 {
		all = append(all, types.Decimal(types.MaxPrecision, scale))
	}
	return all
})

// Scalar returns v as a SQL value of the type that suits it, which is nil for null, a UUID, an array and an object.
// A timestamp loses its nanoseconds.
func (v Value) Scalar(arena *value.Arena) (value.Packed, *types.Type) {
	switch v.Kind() {
	case Boolean:
		return value.PackIn(arena, v.Bool()), types.Boolean
	case Integer:
		return value.PackIn(arena, v.Int()), types.BigInt
	case Decimal:
		number := v.TrimmedDecimal()
		return value.PackIn(arena, number.Unscaled()), decimals()[number.Scale()]
	case Float:
		return value.Packed(v.data[1:]), types.Float
	case Double:
		return value.Packed(v.data[1:]), types.Double
	case String:
		return value.Packed(v.Bytes()), types.String
	case Binary:
		return value.Packed(v.Bytes()), types.Binary
	case Date:
		return value.Packed(v.data[1:]), types.Date
	case Time:
		return value.PackIn(arena, v.Int()*nanosPerMicro), timeType
	case Timestamp:
		return value.Packed(v.data[1:]), types.Timestamp
	case TimestampNTZ:
		return value.Packed(v.data[1:]), types.TimestampNTZ
	case TimestampNanos:
		return value.PackIn(arena, micros(v.Int())), types.Timestamp
	case TimestampNTZNanos:
		return value.PackIn(arena, micros(v.Int())), types.TimestampNTZ
	case Damaged, Null, UUID, Array, Object:
	}
	return "", nil
}

var timeType = &types.Type{Kind: types.TimeKind, Precision: types.MaxTimePrecision}

func micros(nanos int64) int64 {
	whole, _ := civil.FloorDivMod(nanos, nanosPerMicro)
	return whole
}
