package serde

import "github.com/sqlc-go/sqlc-go/runtime/types"

// IsHiveKind reports whether Hive's tables have a type of the kind.
func IsHiveKind(kind types.Kind) bool {
	switch kind {
	case types.NullKind, types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind,
		types.DecimalKind, types.FloatKind, types.DoubleKind, types.StringKind, types.BinaryKind,
		types.DateKind, types.TimestampKind, types.ArrayKind, types.MapKind, types.StructKind:
		return true
	case types.TimestampNTZKind, types.YearMonthKind, types.DayTimeKind, types.CalendarKind, types.TimeKind, types.VariantKind:
	}
	return false
}
