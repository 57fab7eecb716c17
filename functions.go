package sqlcgo

import (
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/caller"
)

// These are the everyday functions, under Spark's names. [Call] and [Expr] reach all others.

// over calls a function whose arguments are all columns.
func over(name string, columns ...ColumnOrName) Column {
	return Column{node: &syntax.Call{Span: caller.Span(), Name: name, Args: exprsOf(columns, named)}}
}

// Asc sorts by a column, least first.
func Asc(c ColumnOrName) Column { return named(c).Asc() }

// Desc sorts by a column, greatest first.
func Desc(c ColumnOrName) Column { return named(c).Desc() }

// Coalesce returns the first value that is not NULL.
func Coalesce(columns ...ColumnOrName) Column { return over("coalesce", columns...) }

// Greatest returns the greatest value that is not NULL.
func Greatest(columns ...ColumnOrName) Column { return over("greatest", columns...) }

// Least returns the least value that is not NULL.
func Least(columns ...ColumnOrName) Column { return over("least", columns...) }

// Abs returns a number without its sign.
func Abs(c ColumnOrName) Column { return over("abs", c) }

// Ceil rounds up.
func Ceil(c ColumnOrName) Column { return over("ceil", c) }

// Floor rounds down.
func Floor(c ColumnOrName) Column { return over("floor", c) }

// Round rounds half away from zero, to that many digits after the point.
func Round(c ColumnOrName, scale int) Column { return Call("round", named(c), scale) }

// Sqrt returns the square root.
func Sqrt(c ColumnOrName) Column { return over("sqrt", c) }

// Exp raises e to a power.
func Exp(c ColumnOrName) Column { return over("exp", c) }

// Log returns the natural logarithm.
func Log(c ColumnOrName) Column { return over("ln", c) }

// Pow raises a number to a power.
func Pow(base ColumnOrName, exponent ColumnOrValue) Column {
	return Call("power", named(base), exponent)
}

// Rand returns a random DOUBLE from 0 up to 1.
func Rand() Column { return over("rand") }

// MonotonicallyIncreasingID numbers the rows from 0, in the same way in every run.
func MonotonicallyIncreasingID() Column { return over("monotonically_increasing_id") }

// SparkPartitionID returns 0: all rows count as one partition.
func SparkPartitionID() Column { return over("spark_partition_id") }

// InputFileName returns the URI of the file that a row was read from, or "" if it has none.
func InputFileName() Column { return over("input_file_name") }

// Hash returns Spark's 32-bit hash.
func Hash(columns ...ColumnOrName) Column { return over("hash", columns...) }

// MD5 returns the digest in hexadecimal.
func MD5(c ColumnOrName) Column { return over("md5", c) }

// SHA2 returns the digest of that length in hexadecimal.
func SHA2(c ColumnOrName, bits int) Column { return Call("sha2", named(c), bits) }

// Upper converts to upper case.
func Upper(c ColumnOrName) Column { return over("upper", c) }

// Lower converts to lower case.
func Lower(c ColumnOrName) Column { return over("lower", c) }

// InitCap starts each word with a capital.
func InitCap(c ColumnOrName) Column { return over("initcap", c) }

// Length counts characters, or the bytes of a BINARY.
func Length(c ColumnOrName) Column { return over("length", c) }

// Trim removes spaces from both ends.
func Trim(c ColumnOrName) Column { return over("trim", c) }

// LTrim removes spaces from the start.
func LTrim(c ColumnOrName) Column { return over("ltrim", c) }

// RTrim removes spaces from the end.
func RTrim(c ColumnOrName) Column { return over("rtrim", c) }

// LPad pads the start, or cuts the end, to that length.
func LPad(c ColumnOrName, length int, pad string) Column { return Call("lpad", named(c), length, pad) }

// RPad pads or cuts the end to that length.
func RPad(c ColumnOrName, length int, pad string) Column { return Call("rpad", named(c), length, pad) }

// Concat joins strings or arrays.
func Concat(columns ...ColumnOrName) Column { return over("concat", columns...) }

// Substring returns length characters from start, which counts from 1.
func Substring(c ColumnOrName, start, length ColumnOrValue) Column {
	return Call("substring", named(c), start, length)
}

// Instr returns the position of part from 1, or 0.
func Instr(c ColumnOrName, part ColumnOrValue) Column { return Call("instr", named(c), part) }

// Replace replaces each occurrence of a string.
func Replace(c ColumnOrName, old, replacement ColumnOrValue) Column {
	return Call("replace", named(c), old, replacement)
}

// Split cuts a string into an array at each match of a regular expression.
func Split(c ColumnOrName, pattern string) Column { return Call("split", named(c), pattern) }

// RegexpExtract returns a group of the first match.
func RegexpExtract(c ColumnOrName, pattern string, group int) Column {
	return Call("regexp_extract", named(c), pattern, group)
}

// RegexpReplace replaces each match.
func RegexpReplace(c ColumnOrName, pattern string, replacement ColumnOrValue) Column {
	return Call("regexp_replace", named(c), pattern, replacement)
}

// CurrentDate returns the day on which the query started.
func CurrentDate() Column { return over("current_date") }

// CurrentTimestamp returns the moment at which the query started.
func CurrentTimestamp() Column { return over("current_timestamp") }

// ToDate reads a DATE, by a datetime pattern if one is given.
func ToDate(c ColumnOrName, format ...string) Column {
	return Call("to_date", append([]ColumnOrValue{named(c)}, Cols(format)...)...)
}

// ToTimestamp reads a TIMESTAMP, by a datetime pattern if one is given.
func ToTimestamp(c ColumnOrName, format ...string) Column {
	return Call("to_timestamp", append([]ColumnOrValue{named(c)}, Cols(format)...)...)
}

// DateFormat prints a date or a timestamp by a datetime pattern.
func DateFormat(c ColumnOrName, format string) Column { return Call("date_format", named(c), format) }

// DateAdd adds days.
func DateAdd(c ColumnOrName, days ColumnOrValue) Column { return Call("date_add", named(c), days) }

// DateSub subtracts days.
func DateSub(c ColumnOrName, days ColumnOrValue) Column { return Call("date_sub", named(c), days) }

// DateDiff counts the days from start to end.
func DateDiff(end, start ColumnOrName) Column { return over("datediff", end, start) }

// AddMonths adds months.
func AddMonths(c ColumnOrName, months ColumnOrValue) Column {
	return Call("add_months", named(c), months)
}

// Year returns the year.
func Year(c ColumnOrName) Column { return over("year", c) }

// Quarter returns the quarter, from 1.
func Quarter(c ColumnOrName) Column { return over("quarter", c) }

// Month returns the month, from 1.
func Month(c ColumnOrName) Column { return over("month", c) }

// DayOfMonth returns the day of the month, from 1.
func DayOfMonth(c ColumnOrName) Column { return over("dayofmonth", c) }

// DayOfWeek returns the day of the week, from 1 for Sunday.
func DayOfWeek(c ColumnOrName) Column { return over("dayofweek", c) }

// Hour returns the hour.
func Hour(c ColumnOrName) Column { return over("hour", c) }

// Minute returns the minute.
func Minute(c ColumnOrName) Column { return over("minute", c) }

// Second returns the second.
func Second(c ColumnOrName) Column { return over("second", c) }

// UnixTimestamp counts the seconds since 1970.
func UnixTimestamp(c ColumnOrName) Column { return over("unix_timestamp", c) }

// FromUnixtime prints a count of seconds since 1970 as a date and time.
func FromUnixtime(c ColumnOrName) Column { return over("from_unixtime", c) }

// Array makes an array.
func Array(columns ...ColumnOrName) Column { return over("array", columns...) }

// CreateMap makes a map.
func CreateMap(keysAndValues ...ColumnOrName) Column { return over("map", keysAndValues...) }

// Struct makes a struct.
func Struct(columns ...ColumnOrName) Column { return over("struct", columns...) }

// Size counts the members of an array or a map.
func Size(c ColumnOrName) Column { return over("size", c) }

// ArrayContains tests for an element.
func ArrayContains(c ColumnOrName, element ColumnOrValue) Column {
	return Call("array_contains", named(c), element)
}

// ElementAt returns an array's element, from 1, or the value of a map's key.
func ElementAt(c ColumnOrName, key ColumnOrValue) Column { return Call("element_at", named(c), key) }

// SortArray sorts an array, least first.
func SortArray(c ColumnOrName) Column { return over("sort_array", c) }

// MapKeys returns a map's keys.
func MapKeys(c ColumnOrName) Column { return over("map_keys", c) }

// MapValues returns a map's values.
func MapValues(c ColumnOrName) Column { return over("map_values", c) }

// Explode yields a row for each element of an array, or each entry of a map.
func Explode(c ColumnOrName) Column { return over("explode", c) }

// ExplodeOuter is Explode with a row of NULLs where there would be none.
func ExplodeOuter(c ColumnOrName) Column { return over("explode_outer", c) }

// PosExplode is Explode with the position from 0 before.
func PosExplode(c ColumnOrName) Column { return over("posexplode", c) }

// FromJSON reads JSON as the type that schema describes.
func FromJSON(c ColumnOrName, schema string) Column { return Call("from_json", named(c), schema) }

// ToJSON prints a nested value as JSON.
func ToJSON(c ColumnOrName) Column { return over("to_json", c) }

// GetJSONObject returns the part of a JSON text that a path such as "$.a[0]" picks.
func GetJSONObject(c ColumnOrName, path string) Column {
	return Call("get_json_object", named(c), path)
}

// ConcatWS joins strings with a separator between them, and skips NULLs.
func ConcatWS(separator string, columns ...ColumnOrName) Column {
	return over("concat_ws", append([]ColumnOrName{Lit(separator)}, columns...)...)
}

// DateTrunc returns the start of the unit, such as "month", in which a timestamp lies.
func DateTrunc(unit string, c ColumnOrName) Column { return Call("date_trunc", unit, named(c)) }
