// Package types describes Spark SQL's data types and how their values are held in Go.
package types

import "slices"

// Unit is a field of an interval type.
type Unit uint8

// The interval fields, largest first.
const (
	Year Unit = iota
	Month
	Day
	Hour
	Minute
	Second
)

// Limits on a decimal's digits.
const (
	MaxPrecision      = 38
	MaxInt64Precision = 18
)

// MaxTimePrecision is the most digits that a TIME has after the point of its seconds.
const MaxTimePrecision = 6

// Type is a SQL type. It is immutable; compare two with [Type.Equal].
type Type struct {
	Kind Kind

	Precision, Scale int  // decimal; a TIME's Precision is its digits after the point
	From, To         Unit // year-month and day-time intervals

	// Length is the n of CHAR(n), which is Padded, or of VARCHAR(n). It is 0 for STRING.
	Length int
	Padded bool
	// Collation is the name of a string's collation as Spark normalises it, or empty for UTF8_BINARY.
	Collation string

	Key          *Type   // map
	Elem         *Type   // an array's element, a map's value
	ElemNullable bool    // whether Elem may be NULL
	Fields       []Field // struct
}

// Field is a named member of a struct, or a column of a table.
type Field struct {
	Name     string
	Type     *Type
	Nullable bool
}

// The types that take no parameters, and the widest interval of each kind.
var (
	Null         = &Type{Kind: NullKind}
	Boolean      = &Type{Kind: BooleanKind}
	TinyInt      = &Type{Kind: TinyIntKind}
	SmallInt     = &Type{Kind: SmallIntKind}
	Int          = &Type{Kind: IntKind}
	BigInt       = &Type{Kind: BigIntKind}
	Float        = &Type{Kind: FloatKind}
	Double       = &Type{Kind: DoubleKind}
	String       = &Type{Kind: StringKind}
	Binary       = &Type{Kind: BinaryKind}
	Date         = &Type{Kind: DateKind}
	Timestamp    = &Type{Kind: TimestampKind}
	TimestampNTZ = &Type{Kind: TimestampNTZKind}
	YearMonth    = &Type{Kind: YearMonthKind, From: Year, To: Month}
	DayTime      = &Type{Kind: DayTimeKind, From: Day, To: Second}
	Calendar     = &Type{Kind: CalendarKind}
	Variant      = &Type{Kind: VariantKind}
)

// Decimal returns DECIMAL(precision, scale).
func Decimal(precision, scale int) *Type {
	return &Type{Kind: DecimalKind, Precision: precision, Scale: scale}
}

// Time returns TIME(precision).
func Time(precision int) *Type { return &Type{Kind: TimeKind, Precision: precision} }

// Collated returns STRING COLLATE collation. See [Type.Collation] for the name.
func Collated(collation string) *Type {
	if collation == "" {
		return String
	}
	return &Type{Kind: StringKind, Collation: collation}
}

// Interval returns INTERVAL from TO to.
func Interval(from, to Unit) *Type {
	if from <= Month {
		return &Type{Kind: YearMonthKind, From: from, To: to}
	}
	return &Type{Kind: DayTimeKind, From: from, To: to}
}

// Array returns ARRAY<elem>.
func Array(elem *Type, nullable bool) *Type {
	return &Type{Kind: ArrayKind, Elem: elem, ElemNullable: nullable}
}

// Map returns MAP<key, elem>.
func Map(key, elem *Type, nullable bool) *Type {
	return &Type{Kind: MapKind, Key: key, Elem: elem, ElemNullable: nullable}
}

// Struct returns STRUCT<fields>.
func Struct(fields ...Field) *Type { return &Type{Kind: StructKind, Fields: fields} }

// Member returns the type of the i-th cell of a nested value. A map's cells are its keys and values in turn.
func (t *Type) Member(i int) *Type {
	switch {
	case t.Kind == StructKind:
		return t.Fields[i].Type
	case t.Kind == MapKind && i%2 == 0:
		return t.Key
	default:
		return t.Elem
	}
}

// Contains reports whether t, or a type nested in it, satisfies match.
func (t *Type) Contains(match func(*Type) bool) bool {
	return t != nil && (match(t) || t.Key.Contains(match) || t.Elem.Contains(match) ||
		slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Type.Contains(match) }))
}

// Equal reports whether t and u are the same type, apart from the nullability of their members.
func (t *Type) Equal(u *Type) bool {
	return t.matches(u, true)
}

// SameShape is Equal without regard to field names and collations: a value of one type is a value of the other.
func (t *Type) SameShape(u *Type) bool {
	return t.matches(u, false)
}

func (t *Type) matches(u *Type, exactly bool) bool {
	if t == u || t == nil || u == nil {
		return t == u
	}
	return t.Kind == u.Kind && t.Precision == u.Precision && t.Scale == u.Scale && t.From == u.From && t.To == u.To &&
		(t.Collation == u.Collation || !exactly) && t.Key.matches(u.Key, exactly) && t.Elem.matches(u.Elem, exactly) &&
		slices.EqualFunc(t.Fields, u.Fields, func(a, b Field) bool {
			return (a.Name == b.Name || !exactly) && a.Type.matches(b.Type, exactly)
		})
}
