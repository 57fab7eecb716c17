package types

// Kind is a type without its parameters.
type Kind uint8

// The kinds. Their numbers reach other processes, so a new one goes last, and their order means nothing.
const (
	NullKind Kind = iota
	BooleanKind
	TinyIntKind
	SmallIntKind
	IntKind
	BigIntKind
	DecimalKind
	FloatKind
	DoubleKind
	StringKind
	BinaryKind
	DateKind
	TimestampKind
	TimestampNTZKind
	YearMonthKind
	DayTimeKind
	CalendarKind
	ArrayKind
	MapKind
	StructKind
	TimeKind
	VariantKind
)

// trait is a set of the classes that a kind belongs to. A predicate of [Type] describes each.
type trait uint16

const (
	atomic trait = 1 << iota
	orderable
	integral
	exact
	floating
	datetime
	timestamp
	interval
	nested
)

// kinds has a row for each kind. One that lacks its row panics at its first use, and so joins no class by accident.
var kinds = [...]struct {
	name   string
	traits trait
	wider  Kind // the next in order of precedence, or NullKind if there is none
}{
	NullKind:         {name: "void", traits: orderable},
	BooleanKind:      {name: "boolean", traits: atomic | orderable},
	TinyIntKind:      {name: "tinyint", traits: atomic | orderable | exact | integral, wider: SmallIntKind},
	SmallIntKind:     {name: "smallint", traits: atomic | orderable | exact | integral, wider: IntKind},
	IntKind:          {name: "int", traits: atomic | orderable | exact | integral, wider: BigIntKind},
	BigIntKind:       {name: "bigint", traits: atomic | orderable | exact | integral, wider: DecimalKind},
	DecimalKind:      {name: "decimal", traits: atomic | orderable | exact, wider: FloatKind},
	FloatKind:        {name: "float", traits: atomic | orderable | floating, wider: DoubleKind},
	DoubleKind:       {name: "double", traits: atomic | orderable | floating},
	StringKind:       {name: "string", traits: atomic | orderable, wider: BinaryKind},
	BinaryKind:       {name: "binary", traits: atomic | orderable},
	DateKind:         {name: "date", traits: atomic | orderable | datetime, wider: TimestampNTZKind},
	TimestampKind:    {name: "timestamp", traits: atomic | orderable | datetime | timestamp},
	TimestampNTZKind: {name: "timestamp_ntz", traits: atomic | orderable | datetime | timestamp, wider: TimestampKind},
	YearMonthKind:    {name: "year_month", traits: atomic | orderable | interval},
	DayTimeKind:      {name: "day_time", traits: atomic | orderable | interval},
	CalendarKind:     {name: "interval"},
	ArrayKind:        {name: "array", traits: nested | orderable},
	MapKind:          {name: "map", traits: nested},
	StructKind:       {name: "struct", traits: nested | orderable},
	TimeKind:         {name: "time", traits: atomic | orderable},
	VariantKind:      {name: "variant", traits: atomic},
}

func (k Kind) String() string { return kinds[k].name }

// hasAny reports whether k has one of the traits.
func (k Kind) hasAny(traits trait) bool { return kinds[k].traits&traits != 0 }

// Precedes reports whether k is the narrower of two kinds of one family. The NULL kind precedes all others. The families are:
//
//	TINYINT, SMALLINT, INT, BIGINT, DECIMAL, FLOAT, DOUBLE
//	DATE, TIMESTAMP_NTZ, TIMESTAMP
//	STRING, BINARY
//
// It does not say that every value of k fits the other.
func (k Kind) Precedes(other Kind) bool {
	if k == NullKind {
		return other != NullKind
	}
	for wider := kinds[k].wider; wider != NullKind; wider = kinds[wider].wider {
		if wider == other {
			return true
		}
	}
	return false
}

// IsAtomic reports whether t is a single value: not nested, not a calendar interval and not the NULL type.
func (t *Type) IsAtomic() bool { return t.Kind.hasAny(atomic) }

// IsIntegral reports whether t is one of the four integer types.
func (t *Type) IsIntegral() bool { return t.Kind.hasAny(integral) }

// IsExact reports whether t is an integer or a decimal.
func (t *Type) IsExact() bool { return t.Kind.hasAny(exact) }

// IsFloating reports whether t is FLOAT or DOUBLE.
func (t *Type) IsFloating() bool { return t.Kind.hasAny(floating) }

// IsNumeric reports whether t is an integer, a decimal or a float.
func (t *Type) IsNumeric() bool { return t.Kind.hasAny(exact | floating) }

// IsDatetime reports whether t is DATE or a timestamp. TIME is neither.
func (t *Type) IsDatetime() bool { return t.Kind.hasAny(datetime) }

// IsTimestamp reports whether t is TIMESTAMP or TIMESTAMP_NTZ.
func (t *Type) IsTimestamp() bool { return t.Kind.hasAny(timestamp) }

// IsInterval reports whether t is a year-month or a day-time interval. A calendar interval is neither.
func (t *Type) IsInterval() bool { return t.Kind.hasAny(interval) }

// IsNested reports whether t is an array, a map or a struct.
func (t *Type) IsNested() bool { return t.Kind.hasAny(nested) }

// IsOrderable reports whether values of t can be compared and sorted.
func (t *Type) IsOrderable() bool {
	return !t.Contains(func(t *Type) bool { return !t.Kind.hasAny(orderable) })
}
