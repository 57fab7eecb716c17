package serve

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	hive "github.com/beltran/gohive/hiveserver"

	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func describeSchema(schema []types.Field) *hive.TTableSchema {
	described := &hive.TTableSchema{}
	for i, field := range schema {
		entry := &hive.TPrimitiveTypeEntry{Type: wireTypeOf(field.Type).id, TypeQualifiers: qualifiersOf(field.Type)}
		described.Columns = append(described.Columns, &hive.TColumnDesc{
			ColumnName: field.Name, Position: int32(i), Comment: new(""),
			TypeDesc: &hive.TTypeDesc{Types: []*hive.TTypeEntry{{PrimitiveEntry: entry}}},
		})
	}
	return described
}

func qualifiersOf(t *types.Type) *hive.TTypeQualifiers {
	qualifiers := map[string]*hive.TTypeQualifierValue{}
	if t.Kind == types.DecimalKind {
		qualifiers[hive.PRECISION] = &hive.TTypeQualifierValue{I32Value: new(int32(t.Precision))}
		qualifiers[hive.SCALE] = &hive.TTypeQualifierValue{I32Value: new(int32(t.Scale))}
	} else if t.Length > 0 {
		qualifiers[hive.CHARACTER_MAXIMUM_LENGTH] = &hive.TTypeQualifierValue{I32Value: new(int32(t.Length))}
	}
	return &hive.TTypeQualifiers{Qualifiers: qualifiers}
}

// encodeRows returns a view of the page, with timestamps in zone.
func encodeRows(page *vector.Table, zone *time.Location) *hive.TRowSet {
	encoded := &hive.TRowSet{}
	for _, column := range page.Columns {
		encoded.Columns = append(encoded.Columns, encodeColumn(column, zone))
	}
	return encoded
}

// encodeColumn sends as text each type that the protocol has no column for.
func encodeColumn(c *vector.Column, zone *time.Location) *hive.TColumn {
	nulls := make([]byte, (c.Len()+7)/8)
	for i := range c.Len() {
		nulls[i/8] |= byte(vector.Count(c.IsNull(i))) << (i % 8)
	}
	switch c.Type.Kind {
	case types.BooleanKind:
		return &hive.TColumn{BoolVal: &hive.TBoolColumn{Values: valuesOf(c, value.Unpack[bool]), Nulls: nulls}}
	case types.TinyIntKind:
		return &hive.TColumn{ByteVal: &hive.TByteColumn{Values: valuesOf(c, value.Unpack[int8]), Nulls: nulls}}
	case types.SmallIntKind:
		return &hive.TColumn{I16Val: &hive.TI16Column{Values: valuesOf(c, value.Unpack[int16]), Nulls: nulls}}
	case types.IntKind:
		return &hive.TColumn{I32Val: &hive.TI32Column{Values: valuesOf(c, value.Unpack[int32]), Nulls: nulls}}
	case types.BigIntKind:
		return &hive.TColumn{I64Val: &hive.TI64Column{Values: valuesOf(c, value.Unpack[int64]), Nulls: nulls}}
	case types.FloatKind:
		return &hive.TColumn{DoubleVal: &hive.TDoubleColumn{Values: valuesOf(c, widen), Nulls: nulls}}
	case types.DoubleKind:
		return &hive.TColumn{DoubleVal: &hive.TDoubleColumn{Values: valuesOf(c, value.Unpack[float64]), Nulls: nulls}}
	case types.BinaryKind:
		return &hive.TColumn{BinaryVal: &hive.TBinaryColumn{Values: valuesOf(c, value.Bytes[value.Packed]), Nulls: nulls}}
	case types.NullKind, types.DecimalKind, types.StringKind, types.DateKind, types.TimestampKind, types.TimestampNTZKind,
		types.YearMonthKind, types.DayTimeKind, types.CalendarKind, types.ArrayKind, types.MapKind, types.StructKind,
		types.TimeKind, types.VariantKind:
		// These are sent as text.
	}
	var texts []byte // of all the rows, end to end
	text := func(v value.Packed) string {
		shown := string(v)
		if c.Type.Kind != types.StringKind {
			start := len(texts)
			texts = cast.AppendOutput(texts, value.Some(v), c.Type, zone)
			shown = value.View(texts[start:])
		}
		if utf8.ValidString(shown) { // far quicker than finding nothing to replace
			return shown
		}
		return strings.ToValidUTF8(shown, "\uFFFD") // a Python client would lose the whole page
	}
	return &hive.TColumn{StringVal: &hive.TStringColumn{Values: valuesOf(c, text), Nulls: nulls}}
}

// valuesOf leaves a zero for each NULL.
func valuesOf[T any](c *vector.Column, convert func(value.Packed) T) []T {
	values := make([]T, c.Len())
	for i := range values {
		if cell := c.Cell(i); !cell.Null {
			values[i] = convert(cell.V)
		}
	}
	return values
}

// widen returns the double that prints as the float does, so that 1.1 does not arrive as 1.100000023841858.
func widen(v value.Packed) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float64(), 'g', -1, 32), 64) // it reads all that it writes
	return wide
}
