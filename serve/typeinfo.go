package serve

import (
	"slices"
	"strings"

	hive "github.com/beltran/gohive/hiveserver"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// wireType is a type as the protocol and JDBC know it.
type wireType struct {
	id     hive.TTypeId
	kinds  []types.Kind
	jdbc   int // its code in java.sql.Types
	digits int // of a number
}

// wireTypes stand in the order in which Spark lists them.
var wireTypes = []wireType{
	{hive.TTypeId_NULL_TYPE, []types.Kind{types.NullKind}, 0, 0},
	{hive.TTypeId_BOOLEAN_TYPE, []types.Kind{types.BooleanKind}, 16, 0},
	{hive.TTypeId_STRING_TYPE, []types.Kind{types.StringKind, types.CalendarKind, types.TimeKind, types.VariantKind}, 12, 0},
	{hive.TTypeId_BINARY_TYPE, []types.Kind{types.BinaryKind}, -2, 0},
	{hive.TTypeId_TINYINT_TYPE, []types.Kind{types.TinyIntKind}, -6, 3},
	{hive.TTypeId_SMALLINT_TYPE, []types.Kind{types.SmallIntKind}, 5, 5},
	{hive.TTypeId_INT_TYPE, []types.Kind{types.IntKind}, 4, 10},
	{hive.TTypeId_BIGINT_TYPE, []types.Kind{types.BigIntKind}, -5, 19},
	{hive.TTypeId_FLOAT_TYPE, []types.Kind{types.FloatKind}, 6, 7},
	{hive.TTypeId_DOUBLE_TYPE, []types.Kind{types.DoubleKind}, 8, 15},
	{hive.TTypeId_DECIMAL_TYPE, []types.Kind{types.DecimalKind}, 3, types.MaxPrecision},
	{hive.TTypeId_DATE_TYPE, []types.Kind{types.DateKind}, 91, 0},
	{hive.TTypeId_TIMESTAMP_TYPE, []types.Kind{types.TimestampKind, types.TimestampNTZKind}, 93, 0},
	{hive.TTypeId_ARRAY_TYPE, []types.Kind{types.ArrayKind}, 2003, 0},
	{hive.TTypeId_MAP_TYPE, []types.Kind{types.MapKind}, 2000, 0},
	{hive.TTypeId_STRUCT_TYPE, []types.Kind{types.StructKind}, 2002, 0},
	charType,
	varcharType,
	{hive.TTypeId_INTERVAL_YEAR_MONTH_TYPE, []types.Kind{types.YearMonthKind}, 1111, 0},
	{hive.TTypeId_INTERVAL_DAY_TIME_TYPE, []types.Kind{types.DayTimeKind}, 1111, 0},
}

var (
	charType    = wireType{id: hive.TTypeId_CHAR_TYPE, jdbc: 1}
	varcharType = wireType{id: hive.TTypeId_VARCHAR_TYPE, jdbc: 12}
)

func wireTypeOf(t *types.Type) wireType {
	switch {
	case t.Padded:
		return charType
	case t.Length > 0:
		return varcharType
	default:
		return wireTypes[slices.IndexFunc(wireTypes, func(w wireType) bool { return slices.Contains(w.kinds, t.Kind) })]
	}
}

// Constants of java.sql.DatabaseMetaData.
const (
	nullable      = 1
	notSearchable = 0
	searchable    = 3
)

func (w wireType) info() record {
	info := record{
		"TYPE_NAME": value.Some(strings.Replace(strings.TrimSuffix(w.id.String(), "_TYPE"), "NULL", "VOID", 1)),
		"DATA_TYPE": number(w.jdbc), "NULLABLE": number(nullable), "SEARCHABLE": number(searchable),
		"CASE_SENSITIVE": truth(w.id == hive.TTypeId_STRING_TYPE), "UNSIGNED_ATTRIBUTE": truth(w.digits == 0),
		"FIXED_PREC_SCALE": truth(false), "AUTO_INCREMENT": truth(false), "MINIMUM_SCALE": number(0), "MAXIMUM_SCALE": number(0),
	}
	if w.digits > 0 {
		info["PRECISION"], info["NUM_PREC_RADIX"] = number(w.digits), number(10)
	}
	isNested := func(kind types.Kind) bool { return (&types.Type{Kind: kind}).IsNested() }
	if slices.ContainsFunc(w.kinds, isNested) {
		info["SEARCHABLE"] = number(notSearchable)
	}
	return info
}

// describeType adds to the record of a column what Spark says of its type.
func describeType(column record, t *types.Type) {
	column["DATA_TYPE"], column["TYPE_NAME"] = number(wireTypeOf(t).jdbc), value.Some(t.SQL())
	if size, fixed := sizeOf(t); fixed {
		column["COLUMN_SIZE"] = number(size)
	}
	if t.IsNumeric() {
		column["NUM_PREC_RADIX"] = number(10)
	}
	switch t.Kind {
	case types.BooleanKind, types.IntKind, types.DecimalKind:
		column["DECIMAL_DIGITS"] = number(t.Scale)
	case types.FloatKind, types.DoubleKind:
		column["DECIMAL_DIGITS"] = number(wireTypeOf(t).digits)
	case types.TimestampKind, types.TimestampNTZKind:
		column["DECIMAL_DIGITS"] = number(6)
	default:
	}
}

// sizeOf returns the bytes of a value, which Spark gives where JDBC asks for digits.
func sizeOf(t *types.Type) (size int, fixed bool) {
	switch t.Kind {
	case types.NullKind:
		return 1, true
	case types.StringKind:
		return t.Length, t.Padded
	case types.BinaryKind, types.TimeKind, types.VariantKind, types.ArrayKind, types.MapKind:
		return 0, false
	case types.StructKind:
		for _, field := range t.Fields {
			member, fixed := sizeOf(field.Type)
			size += member
			if !fixed {
				return 0, false
			}
		}
		return size, true
	case types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind, types.DecimalKind,
		types.FloatKind, types.DoubleKind, types.DateKind, types.TimestampKind, types.TimestampNTZKind, types.YearMonthKind,
		types.DayTimeKind, types.CalendarKind:
	}
	return t.Layout().Width(), true
}
