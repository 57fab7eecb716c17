// Package gotype defines how Go types hold SQL values, and moves values between the two.
//
//	bool                          BOOLEAN
//	int8 int16 int32 int64, int   TINYINT SMALLINT INT BIGINT; unsigned types take the next wider, or DECIMAL(20,0)
//	float32 float64               FLOAT DOUBLE
//	string; []byte, [N]byte       STRING; BINARY
//	decimal.Decimal               DECIMAL(38,18), or any other precision and scale
//	time.Time                     TIMESTAMP, or DATE or TIMESTAMP_NTZ
//	Date                          DATE
//	TimeOfDay                     TIME, which a time.Duration since midnight can hold too
//	time.Duration, Months         INTERVAL DAY TO SECOND, INTERVAL YEAR TO MONTH
//	value.Calendar                INTERVAL
//	[]T, map[K]V, struct          ARRAY, MAP, STRUCT; a slice of [Entry] is a MAP too
//	*T, sql.Null[T] and its kin   T or NULL
//
// A struct's exported fields are its columns, named by [SQLName], and an embedded struct adds its own. The tag
// `sql:"name"` renames a field, `sql:"-"` leaves it out, and `sqltype:"date"`, "string", "decimal(12,2)" and so on
// chooses among the types that it can hold.
//
// A string, a []byte or a json.RawMessage also holds a VARIANT, as JSON.
//
// A user-defined type T stands for any of these, B, if it has the methods
//
//	func (T) ToSQL() B
//	func (*T) FromSQL(B) error
//
// A type that is a sql.Scanner and a driver.Valuer, or an encoding.TextUnmarshaler and TextMarshaler, holds through
// those methods the SQL types that it cannot hold as it is. So a uuid.UUID is a BINARY and also holds a STRING, as a
// json.RawMessage does. The tag `sqltype:"methods"`, or "string methods", has them called for every type.
//
// The rules are written against [Type], so that the same ones serve reflection and go/types.
package gotype

import (
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Months is a value of a year-month interval.
type Months int32

// Entry is a key and its value. A slice of them holds a MAP in its order, and with keys that a Go map cannot have.
type Entry[K, V any] struct {
	Key   K
	Value V
}

// Type is what the rules need to know of a Go type. Two are == if they are the same named type.
type Type interface {
	String() string
	// Name returns the import path and the name, without type arguments, of a named type.
	Name() (path, name string)
	Kind() reflect.Kind
	Elem() Type
	Key() Type
	Fields() []StructField
	// Method returns the parameters and results of a method of the pointer to the type.
	Method(name string) (params, results []Type, ok bool)
}

// StructField is a field as it is declared.
type StructField struct {
	Name               string
	Type               Type
	Tag                reflect.StructTag
	Exported, Embedded bool
}

// Form is a class of Go types that hold values in the same way.
type Form uint8

// The forms.
const (
	Bool Form = iota
	Integer
	Float
	String
	Bytes
	ByteArray
	Decimal
	Time
	Duration
	YearMonth
	Calendar
	Slice
	Map
	Entries // a slice of Entry
	Struct
	Pointer
	Optional // a struct of a value and a flag that says it is valid
	Defined  // a type with ToSQL and FromSQL
	Day      // a Date
	Opaque   // a type that is reached through its [Methods] alone
)

// Shape is how a Go type holds SQL values.
type Shape struct {
	Go   Type
	Form Form
	// SQL is the type that it has unless a query says otherwise.
	SQL *types.Type

	Key    *Shape
	Elem   *Shape // also what a Pointer, an Optional or a Defined type stands for
	Fields []Field

	Methods   Methods
	mayBeNull bool // of an Opaque type
	choice    string
}

// Field is a column of a struct.
type Field struct {
	Name string
	*Shape
	// Path leads to it through embedded structs, by the index of each field.
	Path []int
	// Indirect says that one of those is embedded by a pointer, whose being nil makes the column NULL.
	Indirect bool
}

// Nullable reports whether a value of the Go type can be NULL.
func (s *Shape) Nullable() bool {
	return s.mayBeNull || s.Form == Pointer || s.Form == Optional || s.Form == Defined && s.Elem.Nullable()
}

// TakesNull reports whether a NULL can be read into the Go type. A slice or a map takes it as nil.
func (s *Shape) TakesNull() bool {
	return s.Nullable() || s.Form == Bytes || s.Form == Slice || s.Form == Map || s.Form == Entries
}

// Columns returns the SQL view of a struct's fields.
func Columns(fields []Field) []types.Field {
	columns := make([]types.Field, len(fields))
	for i, f := range fields {
		columns[i] = types.Field{Name: f.Name, Type: f.SQL, Nullable: f.Indirect || f.Nullable()}
	}
	return columns
}

// Holds reports whether the Go type can stand for t. A single value may still be out of range, or NULL.
func (s *Shape) Holds(t *types.Type) bool { return s.FormHolds(t) || s.MethodsHold(t) }

func (s *Shape) wrapsElem() bool { return s.Form == Pointer || s.Form == Optional || s.Form == Defined }

// FormHolds reports whether the Go type can stand for t without its [Methods].
func (s *Shape) FormHolds(t *types.Type) bool {
	switch {
	case t.Kind == types.NullKind:
		return true
	case s.wrapsElem():
		return s.Elem.Holds(t)
	}
	switch s.Form {
	case Opaque:
		return false
	case Integer:
		return t.IsIntegral() || t.Kind == types.DecimalKind && t.Scale == 0
	case Float:
		return t.IsFloating()
	case Time:
		return t.Kind == types.DateKind || t.Kind == types.TimestampKind || t.Kind == types.TimestampNTZKind
	case Duration: // a TimeOfDay too, which is no interval
		return t.Kind == types.TimeKind || t.Kind == s.SQL.Kind
	case String:
		return t.Kind == types.StringKind || t.Kind == types.VariantKind
	case Bytes: // one that has methods knows better what its bytes mean
		return t.Kind == types.BinaryKind || t.Kind == types.VariantKind && s.Methods == 0
	case Slice:
		return t.Kind == types.ArrayKind && s.Elem.Holds(t.Elem)
	case Map, Entries:
		return t.Kind == types.MapKind && s.Key.Holds(t.Key) && s.Elem.Holds(t.Elem)
	case Struct:
		return t.Kind == types.StructKind && !slices.ContainsFunc(t.Fields, func(member types.Field) bool {
			i := FindField(s.Fields, member.Name)
			return i < 0 || !s.Fields[i].Holds(member.Type)
		})
	default:
		return t.Kind == s.SQL.Kind
	}
}
