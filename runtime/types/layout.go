package types

// Layout is the Go type that holds a SQL value. Operators see only layouts, so they need no case for each SQL type.
//
// A TIME is nanoseconds since midnight, which is what Spark hashes. A VARIANT is the metadata of Parquet's Variant
// encoding, which says its own length, followed by the value.
type Layout uint8

// The layouts.
const (
	BoolLayout    Layout = iota // BOOLEAN, and the NULL type
	Int8Layout                  // TINYINT
	Int16Layout                 // SMALLINT
	Int32Layout                 // INT; DATE in days since 1970; year-month intervals in months
	Int64Layout                 // BIGINT; TIME; timestamps and day-time intervals in microseconds; decimals of up to 18 digits, unscaled
	Float32Layout               // FLOAT
	Float64Layout               // DOUBLE
	Int128Layout                // wider decimals, unscaled; calendar intervals
	StringLayout                // STRING, BINARY and VARIANT; arrays, maps and structs as packed lists
)

// Layout returns how values of t are held.
func (t *Type) Layout() Layout {
	switch t.Kind {
	case NullKind, BooleanKind:
		return BoolLayout
	case TinyIntKind:
		return Int8Layout
	case SmallIntKind:
		return Int16Layout
	case IntKind, DateKind, YearMonthKind:
		return Int32Layout
	case BigIntKind, TimestampKind, TimestampNTZKind, TimeKind, DayTimeKind:
		return Int64Layout
	case FloatKind:
		return Float32Layout
	case DoubleKind:
		return Float64Layout
	case DecimalKind:
		if t.Precision <= MaxInt64Precision {
			return Int64Layout
		}
		return Int128Layout
	case CalendarKind:
		return Int128Layout
	case StringKind, BinaryKind, VariantKind, ArrayKind, MapKind, StructKind:
		return StringLayout
	}
	panic("a kind has no layout")
}

// layouts has a row for each layout.
var layouts = [...]struct {
	width   int
	integer bool
}{
	BoolLayout:    {width: 1},
	Int8Layout:    {width: 1, integer: true},
	Int16Layout:   {width: 2, integer: true},
	Int32Layout:   {width: 4, integer: true},
	Int64Layout:   {width: 8, integer: true},
	Float32Layout: {width: 4},
	Float64Layout: {width: 8},
	Int128Layout:  {width: 16},
	StringLayout:  {},
}

// Width returns the size of a value in bytes, or 0 if it varies.
func (l Layout) Width() int { return layouts[l].width }

// IsInteger reports whether l is one of Go's signed integers.
func (l Layout) IsInteger() bool { return layouts[l].integer }
