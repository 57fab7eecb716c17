// Package sparktype reads and writes the JSON in which Spark spells a schema: in a footer, a metastore or from_json.
package sparktype

import (
	"encoding/json"
	"fmt"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Version is what a file has under VersionKey in order to say that its dates are in the proleptic Gregorian calendar.
// Without one, Spark goes by a setting, and may shift or refuse early dates.
const (
	VersionKey = "org.apache.spark.version"
	Version    = "4.1.0"
)

// Type is a type as Spark describes it. It has either a Name, or a Kind and the members of that.
type Type struct {
	Name string
	// Kind is Array, Map or Struct, or else one that cannot be held, such as udt.
	Kind string

	ElementType  *Type
	ContainsNull bool

	KeyType, ValueType *Type
	ValueContainsNull  bool

	Fields []Field
}

// The kinds of types that have members.
const (
	Array  = "array"
	Map    = "map"
	Struct = "struct"
)

// Field is a column, or a field of a struct.
type Field struct {
	Name     string
	Type     *Type
	Nullable bool
	Metadata Metadata
}

// Metadata is what Spark, or a table format, notes about a field.
type Metadata struct {
	Comment string
	// Default is the SQL of what an INSERT leaves out. Missing is that of the value in files which lack the column.
	Default, Missing string
	// WithLengths is the type as it was declared, if that holds a CHAR or a VARCHAR.
	WithLengths string
	// Other has all the rest by key, such as delta.columnMapping.id.
	Other map[string]json.RawMessage
}

var sparkNames = map[types.Kind]string{
	types.TinyIntKind: "byte", types.SmallIntKind: "short", types.IntKind: "integer", types.BigIntKind: "long", types.StringKind: "string",
}

// Of describes a type, as one in which everything may be NULL.
func Of(t *types.Type) *Type {
	switch t.Kind {
	case types.ArrayKind:
		return &Type{Kind: Array, ElementType: Of(t.Elem), ContainsNull: true}
	case types.MapKind:
		return &Type{Kind: Map, KeyType: Of(t.Key), ValueType: Of(t.Elem), ValueContainsNull: true}
	case types.StructKind:
		var fields []Field
		for _, f := range t.Fields {
			fields = append(fields, Field{Name: f.Name, Type: Of(f.Type), Nullable: true})
		}
		return &Type{Kind: Struct, Fields: fields}
	case types.NullKind, types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind,
		types.DecimalKind, types.FloatKind, types.DoubleKind, types.StringKind, types.BinaryKind, types.DateKind,
		types.TimestampKind, types.TimestampNTZKind, types.YearMonthKind, types.DayTimeKind, types.CalendarKind,
		types.TimeKind, types.VariantKind:
		// These are only a name.
	}
	if name, differs := sparkNames[t.Kind]; differs && !t.IsCollated() {
		return &Type{Name: name}
	}
	return &Type{Name: t.String()}
}

// Resolve is the inverse of [Of], so every member may be NULL. Its error is the name of a type that cannot be held.
func (t *Type) Resolve() (*types.Type, error) {
	return t.ResolveWith(func(name string) (*types.Type, error) {
		if named := Named(name); named != nil {
			return named, nil
		}
		return nil, Unsupported(name)
	})
}

// ResolveWith is [Type.Resolve] with another reader for the names of types.
func (t *Type) ResolveWith(named func(string) (*types.Type, error)) (*types.Type, error) {
	switch t.Kind {
	case "":
		return named(t.Name)
	case Array:
		element, err := t.ElementType.ResolveWith(named)
		if err != nil {
			return nil, err
		}
		return types.Array(element, true), nil
	case Map:
		key, err := t.KeyType.ResolveWith(named)
		if err != nil {
			return nil, err
		}
		value, err := t.ValueType.ResolveWith(named)
		if err != nil {
			return nil, err
		}
		return types.Map(key, value, true), nil
	case Struct:
		return resolveFields(t.Fields, named)
	default:
		return nil, Unsupported(t.Kind)
	}
}

func resolveFields(fields []Field, named func(string) (*types.Type, error)) (*types.Type, error) {
	var resolved []types.Field
	for _, f := range fields {
		member, err := f.Type.ResolveWith(named)
		if err != nil {
			return nil, err
		}
		resolved = append(resolved, types.Field{Name: f.Name, Type: member, Nullable: true})
	}
	return types.Struct(resolved...), nil
}

// Unsupported is the name of a type that cannot be held.
type Unsupported string

func (u Unsupported) Error() string { return "the type " + string(u) + " is not supported" }

var plainTypes = func() map[string]*types.Type {
	all := []*types.Type{
		types.Null, types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double,
		types.String, types.Binary, types.Date, types.Timestamp, types.TimestampNTZ, types.Variant,
	}
	for precision := range types.MaxTimePrecision + 1 {
		all = append(all, types.Time(precision))
	}
	for from := types.Year; from <= types.Second; from++ {
		for to := from; to <= types.Second && (to <= types.Month || from > types.Month); to++ {
			all = append(all, types.Interval(from, to))
		}
	}
	named := map[string]*types.Type{"decimal": types.Decimal(10, 0)}
	for _, t := range all {
		named[t.String()] = t
		named[Of(t).Name] = t
	}
	return named
}()

// Named returns the type without members that has that name in Spark's JSON or in Hive, or nil.
func Named(name string) *types.Type {
	var n, scale int
	reads := func(format string, into ...any) bool {
		_, err := fmt.Sscanf(name, format, into...)
		return err == nil && n > 0
	}
	switch {
	case plainTypes[name] != nil:
		return plainTypes[name]
	case (reads("decimal(%d,%d)", &n, &scale) || reads("decimal(%d)", &n)) && n <= types.MaxPrecision && scale >= 0 && scale <= n:
		return types.Decimal(n, scale)
	case reads("varchar(%d)", &n), reads("char(%d)", &n):
		return &types.Type{Kind: types.StringKind, Length: n, Padded: name[0] == 'c'}
	default:
		return collatedNamed(name)
	}
}
