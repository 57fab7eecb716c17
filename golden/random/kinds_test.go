package random

import "strings"

// kind is a family of types that mix freely, such as all decimals.
type kind string

const (
	boolean   kind = "bool"
	small     kind = "small"
	integer   kind = "int"
	long      kind = "long"
	floating  kind = "real"
	exact     kind = "dec"
	text      kind = "text"
	date      kind = "date"
	timestamp kind = "time"
	integers  kind = "ints"
	texts     kind = "texts"
	record    kind = "record"
	binary    kind = "bin"
	wallClock kind = "ntz"
	dayTime   kind = "daytime"
	yearMonth kind = "months"
	timeOfDay kind = "clock"
)

// Of collated strings that are equal, any may stand for a group. So no result has one, and no form tells them apart.
const (
	caseless   kind = "lcase"
	accentless kind = "unicode"
)

// variant cannot be compared, so it occurs only within expressions. A table's column of it is read through [variantViews].
const variant kind = "variant"

// These kinds have no forms and no columns. They occur only as literal operands.
const (
	dictionary  kind = "map"
	calendar    kind = "calendar"
	likePattern kind = "like"
	regex       kind = "regex"
	timeUnit    kind = "unit"
	timeFormat  kind = "format"
	zoneName    kind = "zone"
)

// kinds has the common ones more than once. Maps, which cannot be compared, occur only within expressions.
var kinds = []kind{
	boolean, small, integer, integer, integer, long, long, floating, exact, exact, text, text, text,
	date, timestamp, timestamp, integers, texts, record, binary, wallClock, dayTime, yearMonth, timeOfDay, caseless, accentless,
}

// family is the types of a kind, and the literals that fit each of them. The first is the plainest.
type family struct {
	types    []string
	literals []string
}

func split(items string) []string { return strings.Split(items, " | ") }

func collated(collation, literals string) family {
	f := family{types: []string{"STRING COLLATE " + collation}}
	for _, literal := range split(literals) {
		f.literals = append(f.literals, castTo(f.types[0], literal))
	}
	return f
}

var families = map[kind]family{
	boolean: {split("BOOLEAN"), split("true | false")},
	small:   {split("TINYINT | SMALLINT"), split("1Y | 0Y | -1Y | 2Y | 3Y | 7Y | 127Y | -128Y")},
	integer: {split("INT"), split("1 | 0 | 2 | 3 | -1 | 5 | 10 | -7 | 100 | 1024 | 65536 | 2147483647 | -2147483648")},
	long: {split("BIGINT"), split("1L | 0L | 2L | 3L | -1L | 5L | 17L | 1000L | 4294967296L | 9007199254740993L | " +
		"9223372036854775807L | -9223372036854775808L")},
	floating: {split("DOUBLE | FLOAT"), split("1D | 0D | double('-0.0') | -1D | 2.5D | 0.1D | 0.1F | 3F | 1e10D | -1e-7D | " +
		"double('NaN') | float('NaN') | double('Infinity') | double('-Infinity')")},
	exact: {
		split("DECIMAL(9,2) | DECIMAL(18,4) | DECIMAL(19,0) | DECIMAL(25,6) | DECIMAL(38,10) | DECIMAL(38,2)"),
		split("1.0 | 0.00 | -1.50 | 2BD | 0.05 | 3.14 | 100.25 | -0.005 | 999999.99 | -999999.99"),
	},
	text: {split("STRING"), split(`'a' | '' | 'a  ' | 'ab' | 'b' | 'A' | 'abc' | ' a ' | '1' | '-12' | '2.5' | 'é' | '日本語' | 'a%' | 'a_c' | ` +
		`'a,b,,c' | 'true' | '2020-02-29' | 'abcdefgh' | 'abcdefghi' | 'a fairly long string, with the same start 1' | ` +
		`'a fairly long string, with the same start 2'`)},
	// The dates of 2018 and 2021 are those on which one of the zones changes its clocks.
	date: {split("DATE"), split("DATE'2020-02-29' | DATE'2021-11-07' | DATE'1970-01-01' | DATE'2018-11-04' | DATE'1969-12-31' | " +
		"DATE'2021-03-14' | DATE'2020-03-01' | DATE'2021-10-31' | DATE'2021-12-31' | DATE'1900-01-01' | DATE'2999-12-31'")},
	timestamp: {split("TIMESTAMP"), split("TIMESTAMP'2020-02-29 00:00:00' | TIMESTAMP'2021-11-07 01:30:00' | " +
		"TIMESTAMP'2021-11-07 06:30:00Z' | TIMESTAMP'1970-01-01 00:00:00' | TIMESTAMP'2020-02-29 12:30:45.5' | " +
		"TIMESTAMP'2018-11-04 00:00:00' | TIMESTAMP'2021-03-13 02:30:00' | TIMESTAMP'2021-11-07 00:00:00Z' | " +
		"TIMESTAMP'2021-10-31 01:30:00Z' | TIMESTAMP'2021-10-02 02:15:00' | TIMESTAMP'1969-12-31 23:59:59.999999' | " +
		"TIMESTAMP'2038-01-19 03:14:08'")},
	wallClock: {split("TIMESTAMP_NTZ"), split("TIMESTAMP_NTZ'2020-02-29 00:00:00' | TIMESTAMP_NTZ'2021-03-14 02:30:00' | " +
		"TIMESTAMP_NTZ'2021-11-07 01:30:00' | TIMESTAMP_NTZ'2018-11-04 00:00:00' | TIMESTAMP_NTZ'2021-10-03 02:15:00' | " +
		"TIMESTAMP_NTZ'1969-12-31 23:59:59.999999'")},
	dayTime: {split("INTERVAL DAY TO SECOND"), split("INTERVAL '1 00:00:00' DAY TO SECOND | INTERVAL '0 00:00:00' DAY TO SECOND | " +
		"INTERVAL '0 01:00:00' DAY TO SECOND | INTERVAL '-1 12:00:00' DAY TO SECOND | INTERVAL '0 00:00:00.000001' DAY TO SECOND")},
	yearMonth: {split("INTERVAL YEAR TO MONTH"), split("INTERVAL '0-1' YEAR TO MONTH | INTERVAL '0-0' YEAR TO MONTH | " +
		"INTERVAL '1-0' YEAR TO MONTH | INTERVAL '-0-8' YEAR TO MONTH")},
	timeOfDay: {split("TIME"), split("TIME'12:00:00' | TIME'00:00:00' | TIME'23:59:59.999999' | TIME'12:00:00.000001' | " +
		"TIME'09:30:15.25' | TIME'00:02:07.999'")},
	caseless:   collated("UTF8_LCASE", "'a' | 'A' | 'ab' | 'B' | 'aB' | '' | 'é' | 'É' | 'a ' | 'Z' | '_' | 'ABCDEFGHi' | 'abcdefghI'"),
	accentless: collated("UNICODE_CI_AI", "'a' | 'Á' | 'e' | 'É' | 'ab' | 'Ab' | '' | 'B' | 'z' | 'a ' | '-1' | '日本語'"),
	variant: {split("VARIANT"), split(`parse_json('{"a":1,"b":"x"}') | parse_json('{"b":[1,2.50,null],"a":"2"}') | parse_json('null') | ` +
		`parse_json('{"a":{"b":true},"c":1e3}') | parse_json('[3,"a",{"a":-7}]') | parse_json('"2020-02-29"') | parse_json('{"a":null}') | ` +
		`parse_json('4294967296') | parse_json('{"a":2.5,"b":"12:00:00"}') | parse_json('{}')`)},
	binary: {split("BINARY"), split("X'61' | X'' | X'6162' | X'C3A9' | X'7F01' | X'6120'")},
	integers: {split("ARRAY<INT>"), split("array(1) | slice(array(1), 1, 0) | array(1, 2, 3) | array(3, NULL, 1) | array(2, 2) | " +
		"array(0, -1, 5, 0) | array(int(NULL))")},
	texts: {split("ARRAY<STRING>"), split("array('a') | slice(array('a'), 1, 0) | array('b', 'a') | array('', NULL) | " +
		"array('ab', 'c', 'ab')")},
	record: {split("STRUCT<a: INT, b: STRING>"), split("named_struct('a', 1, 'b', 'a') | named_struct('a', 1, 'b', '') | " +
		"named_struct('a', int(NULL), 'b', 'b') | named_struct('a', -2, 'b', string(NULL))")},

	dictionary:  {split("MAP<STRING, INT>"), split("map('a', 1) | map('b', 2, 'a', int(NULL), '', 0) | map_filter(map('a', 1), (k, v) -> false)")},
	calendar:    {split("INTERVAL"), split("make_interval(0, 0, 0, 1) | make_interval(0, 0, 0, 0, 24) | make_interval(0, -1, 0, 2, 1)")},
	likePattern: {split("STRING"), split("'a%' | '%b%' | '%c' | 'a_%' | '' | '%' | 'a' | '_'")},
	regex:       {split("STRING"), split("'^a' | '[0-9c]$' | '' | 'a|b' | ' +'")},
	timeUnit:    {split("STRING"), split("'day' | 'hour' | 'week' | 'month' | 'none'")},
	timeFormat:  {split("STRING"), split("'yyyy-MM' | 'HH:mm XXX' | 'D E'")},
	zoneName:    {split("STRING"), split("'UTC' | 'America/New_York' | '+05:30'")},
}

// extremes are the values that only one type of a family holds.
var extremes = map[string][]string{
	"SMALLINT":       split("32767S | -32768S"),
	"DOUBLE":         split("1.7976931348623157e308D | 4.9e-324D"),
	"DECIMAL(18,4)":  split("99999999999999.9999 | -99999999999999.9999"),
	"DECIMAL(19,0)":  split("9223372036854775808BD | -9999999999999999999BD"),
	"DECIMAL(25,6)":  split("9223372036854.775808 | -9999999999999999999.999999"),
	"DECIMAL(38,10)": split("922337203.6854775807 | 9999999999999999999999999999.9999999999"),
	"DECIMAL(38,2)":  split("184467440737095516.16 | -999999999999999999999999999999999999.99"),
}
