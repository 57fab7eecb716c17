package parquet

import (
	"fmt"

	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

var (
	millis = &format.TimeUnit{MILLIS: &format.Empty{}}
	micros = &format.TimeUnit{MICROS: &format.Empty{}}

	// convertedTypes gives the meaning of the annotations that came before logical types.
	convertedTypes = map[format.ConvertedType]*format.LogicalType{
		format.ConvertedUTF8:            {STRING: &format.Empty{}},
		format.ConvertedEnum:            {ENUM: &format.Empty{}},
		format.ConvertedJSON:            {JSON: &format.Empty{}},
		format.ConvertedList:            {LIST: &format.Empty{}},
		format.ConvertedMap:             {MAP: &format.Empty{}},
		format.ConvertedMapKeyValue:     {MAP: &format.Empty{}},
		format.ConvertedDate:            {DATE: &format.Empty{}},
		format.ConvertedTimeMillis:      {TIME: &format.TimeType{Unit: millis}},
		format.ConvertedTimeMicros:      {TIME: &format.TimeType{Unit: micros}},
		format.ConvertedTimestampMillis: {TIMESTAMP: &format.TimeType{IsAdjustedToUTC: true, Unit: millis}},
		format.ConvertedTimestampMicros: {TIMESTAMP: &format.TimeType{IsAdjustedToUTC: true, Unit: micros}},
		format.ConvertedInt8:            {INTEGER: &format.IntType{BitWidth: 8, IsSigned: true}},
		format.ConvertedInt16:           {INTEGER: &format.IntType{BitWidth: 16, IsSigned: true}},
		format.ConvertedUint8:           {INTEGER: &format.IntType{BitWidth: 8}},
		format.ConvertedUint16:          {INTEGER: &format.IntType{BitWidth: 16}},
		format.ConvertedUint32:          {INTEGER: &format.IntType{BitWidth: 32}},
		format.ConvertedUint64:          {INTEGER: &format.IntType{BitWidth: 64}},
	}
	noLogicalType = new(format.LogicalType)
)

// logicalType returns an element's annotation, which is empty if it has none that is known.
func logicalType(e *format.SchemaElement) *format.LogicalType {
	switch {
	case e.LogicalType != nil && *e.LogicalType != *noLogicalType:
		return e.LogicalType
	case e.ConvertedType == nil:
		return noLogicalType
	case *e.ConvertedType == format.ConvertedDecimal:
		return &format.LogicalType{DECIMAL: &format.DecimalType{Precision: format.OrZero(e.Precision), Scale: format.OrZero(e.Scale)}}
	case convertedTypes[*e.ConvertedType] != nil:
		return convertedTypes[*e.ConvertedType]
	default:
		return noLogicalType
	}
}

// isFloat16 recognises FLOAT16. The metadata structs predate it, but no other new logical type takes two fixed bytes.
func isFloat16(e *format.SchemaElement) bool {
	return e.GetType() == format.FixedLenByteArray && format.OrZero(e.TypeLength) == 2 &&
		e.LogicalType != nil && *e.LogicalType == *noLogicalType
}

func isInteger(e *format.SchemaElement) bool {
	return e.GetType() == format.Int32 || e.GetType() == format.Int64
}

func isUnsigned(e *format.SchemaElement) bool {
	integer := logicalType(e).INTEGER
	return integer != nil && !integer.IsSigned
}

// storedSize returns the bytes that one value takes once its page is plain, or 0 if that varies.
func storedSize(e *format.SchemaElement) int {
	switch e.GetType() {
	case format.Boolean:
		return 1
	case format.Int32, format.Float:
		return 4
	case format.Int64, format.Double:
		return 8
	case format.Int96:
		return 12
	case format.FixedLenByteArray:
		return int(format.OrZero(e.TypeLength))
	default:
		return 0
	}
}

// primitiveType returns the SQL type of a primitive's values, or nil if there is none.
func primitiveType(e *format.SchemaElement) *types.Type {
	logical, physical := logicalType(e), e.GetType()
	isBytes := physical == format.ByteArray || physical == format.FixedLenByteArray && format.OrZero(e.TypeLength) > 0
	switch {
	case logical.UNKNOWN != nil:
		return types.Null
	case logical.DECIMAL != nil:
		precision, scale := int(logical.DECIMAL.Precision), int(logical.DECIMAL.Scale)
		if !isInteger(e) && !isBytes || precision < 1 || precision > types.MaxPrecision || scale < 0 || scale > precision {
			return nil
		}
		return types.Decimal(precision, scale)
	case isInteger(e):
		return integerType(logical, physical)
	case isBytes:
		return bytesType(e)
	}
	return plainTypes[physical]
}

var plainTypes = map[format.Type]*types.Type{
	format.Boolean: types.Boolean, format.Int96: types.Timestamp,
	format.Float: types.Float, format.Double: types.Double,
}

// integerTypes holds, by bits, the narrowest type for signed integers. Unsigned ones take that for twice their bits.
var integerTypes = map[int]*types.Type{
	8: types.TinyInt, 16: types.SmallInt, 32: types.Int, 64: types.BigInt, 128: types.Decimal(20, 0),
}

func integerType(logical *format.LogicalType, physical format.Type) *types.Type {
	switch {
	case logical.DATE != nil:
		return types.Date
	case logical.TIME != nil:
		return types.Time(types.MaxTimePrecision)
	case logical.TIMESTAMP != nil && logical.TIMESTAMP.IsAdjustedToUTC:
		return types.Timestamp
	case logical.TIMESTAMP != nil:
		return types.TimestampNTZ
	case logical.INTEGER != nil && logical.INTEGER.IsSigned:
		return integerTypes[int(logical.INTEGER.BitWidth)]
	case logical.INTEGER != nil:
		return integerTypes[2*int(logical.INTEGER.BitWidth)]
	case physical == format.Int32:
		return types.Int
	default:
		return types.BigInt
	}
}

func bytesType(e *format.SchemaElement) *types.Type {
	switch logical := logicalType(e); {
	case logical.STRING != nil || logical.ENUM != nil || logical.JSON != nil:
		return types.String
	case isFloat16(e):
		return types.Float
	case format.OrZero(e.ConvertedType) == format.ConvertedInterval && storedSize(e) == 12:
		return types.Calendar
	default:
		return types.Binary
	}
}

// sqlType returns the type of f's values.
func (f *field) sqlType() (*types.Type, error) {
	if f.own != nil {
		return f.own, nil
	}
	if f.shape == primitive {
		if d := logicalType(f.element).DECIMAL; d != nil {
			return nil, fmt.Errorf("%s is DECIMAL(%d,%d), which no SQL type can hold", types.QuoteName(f.name), d.Precision, d.Scale)
		}
		return nil, fmt.Errorf("%s is an unknown kind of %s", types.QuoteName(f.name), f.element.GetType())
	}
	members := make([]types.Field, len(f.children))
	for i, child := range f.children {
		t, err := child.sqlType()
		if err != nil {
			return nil, err
		}
		members[i] = types.Field{Name: child.name, Type: t, Nullable: true}
	}
	switch f.shape {
	case list:
		return types.Array(members[0].Type, true), nil
	case mapping:
		return types.Map(members[0].Type, members[1].Type, true), nil
	default:
		return types.Struct(members...), nil
	}
}
