// Package arrowio takes Apache Arrow records as tables, and gives a query's rows as records.
// Only a program that imports it links Arrow's library, and it does not link the compiler.
package arrowio

import (
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// arrowTypes has the Arrow type of each kind that takes no parameters there. They are those that Spark picks.
var arrowTypes = map[types.Kind]arrow.DataType{
	types.NullKind:         arrow.Null,
	types.BooleanKind:      arrow.FixedWidthTypes.Boolean,
	types.TinyIntKind:      arrow.PrimitiveTypes.Int8,
	types.SmallIntKind:     arrow.PrimitiveTypes.Int16,
	types.IntKind:          arrow.PrimitiveTypes.Int32,
	types.BigIntKind:       arrow.PrimitiveTypes.Int64,
	types.FloatKind:        arrow.PrimitiveTypes.Float32,
	types.DoubleKind:       arrow.PrimitiveTypes.Float64,
	types.StringKind:       arrow.BinaryTypes.String,
	types.BinaryKind:       arrow.BinaryTypes.Binary,
	types.DateKind:         arrow.FixedWidthTypes.Date32,
	types.TimestampKind:    &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"},
	types.TimestampNTZKind: &arrow.TimestampType{Unit: arrow.Microsecond},
	types.TimeKind:         arrow.FixedWidthTypes.Time64ns,
	types.VariantKind:      variantStorage,
	types.YearMonthKind:    arrow.FixedWidthTypes.MonthInterval,
	types.DayTimeKind:      arrow.FixedWidthTypes.Duration_us,
	types.CalendarKind:     arrow.FixedWidthTypes.MonthDayNanoInterval,
}

func arrowFields(columns []types.Field) []arrow.Field {
	fields := make([]arrow.Field, len(columns))
	for i, column := range columns {
		fields[i] = arrowField(column.Name, column.Type, column.Nullable)
	}
	return fields
}

func arrowField(name string, t *types.Type, nullable bool) arrow.Field {
	field := arrow.Field{Name: name, Type: arrowType(t), Nullable: nullable}
	if t.Kind == types.VariantKind {
		field.Metadata = variantMarks
	}
	return field
}

func arrowType(t *types.Type) arrow.DataType {
	switch t.Kind {
	case types.DecimalKind:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case types.ArrayKind:
		return arrow.ListOfField(arrowField("element", t.Elem, t.ElemNullable))
	case types.MapKind:
		return arrow.MapOfFields(arrowField("key", t.Key, false), arrowField("value", t.Elem, true))
	case types.StructKind:
		return arrow.StructOf(arrowFields(t.Fields)...)
	default:
		return arrowTypes[t.Kind]
	}
}

// sqlTypes has the SQL type of each Arrow type whose parameters do not matter to it.
var sqlTypes = map[arrow.Type]*types.Type{
	arrow.NULL: types.Null, arrow.BOOL: types.Boolean,
	arrow.INT8: types.TinyInt, arrow.INT16: types.SmallInt, arrow.INT32: types.Int, arrow.INT64: types.BigInt,
	arrow.UINT8: types.SmallInt, arrow.UINT16: types.Int, arrow.UINT32: types.BigInt, arrow.UINT64: types.Decimal(20, 0),
	arrow.FLOAT16: types.Float, arrow.FLOAT32: types.Float, arrow.FLOAT64: types.Double,
	arrow.STRING: types.String, arrow.LARGE_STRING: types.String, arrow.STRING_VIEW: types.String,
	arrow.BINARY: types.Binary, arrow.LARGE_BINARY: types.Binary, arrow.BINARY_VIEW: types.Binary, arrow.FIXED_SIZE_BINARY: types.Binary,
	arrow.DATE32: types.Date, arrow.DATE64: types.Date,
	arrow.TIME32: types.Time(types.MaxTimePrecision), arrow.TIME64: types.Time(types.MaxTimePrecision),
	arrow.DURATION: types.DayTime, arrow.INTERVAL_MONTHS: types.YearMonth,
	arrow.INTERVAL_DAY_TIME: types.Calendar, arrow.INTERVAL_MONTH_DAY_NANO: types.Calendar,
}

// columnsOf returns the columns of a table of records.
func columnsOf(schema *arrow.Schema) ([]types.Field, error) {
	columns, err := sqlFields(schema.Fields())
	if err != nil {
		return nil, sqlerr.New("UNSUPPORTED_ARROWTYPE", "cannot read the Arrow records: %v", err)
	}
	return columns, nil
}

// sqlFields makes every field nullable, since nothing holds an array to what its field says.
func sqlFields(fields []arrow.Field) (columns []types.Field, _ error) {
	for _, field := range fields {
		t, err := fieldType(field)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", types.QuoteName(field.Name), err)
		}
		if slices.ContainsFunc(columns, func(earlier types.Field) bool { return earlier.Name == field.Name }) {
			return nil, fmt.Errorf("two fields are named %s", types.QuoteName(field.Name))
		}
		columns = append(columns, types.Field{Name: field.Name, Type: t, Nullable: true})
	}
	return columns, nil
}

func fieldType(field arrow.Field) (*types.Type, error) {
	if isVariant(field) {
		return types.Variant, nil
	}
	return sqlType(field.Type)
}

func sqlType(from arrow.DataType) (*types.Type, error) {
	switch from := from.(type) {
	case arrow.ExtensionType:
		return sqlType(from.StorageType())
	case *arrow.DictionaryType:
		return sqlType(from.ValueType)
	case *arrow.RunEndEncodedType:
		return sqlType(from.Encoded())
	case *arrow.TimestampType:
		if from.TimeZone == "" {
			return types.TimestampNTZ, nil
		}
		return types.Timestamp, nil
	case arrow.DecimalType:
		precision, scale := int(from.GetPrecision()), int(from.GetScale())
		if from.ID() != arrow.DECIMAL256 && precision > 0 && precision <= types.MaxPrecision && scale >= 0 && scale <= precision {
			return types.Decimal(precision, scale), nil
		}
	case *arrow.MapType:
		entry, err := sqlFields([]arrow.Field{from.KeyField(), from.ItemField()})
		if err != nil {
			return nil, err
		}
		return types.Map(entry[0].Type, entry[1].Type, true), nil
	case arrow.ListLikeType:
		element, err := fieldType(from.ElemField())
		return types.Array(element, true), err
	case *arrow.StructType:
		fields, err := sqlFields(from.Fields())
		return types.Struct(fields...), err
	}
	if t, ok := sqlTypes[from.ID()]; ok {
		return t, nil
	}
	return nil, fmt.Errorf("no SQL type holds %s", from)
}
