// Package sparktype reads and writes the JSON in which Spark keeps a schema beside data: in a footer, or in a metastore.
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

// Type is a name, or else a description of members.
type Type struct {
	Name string
	Members
}

// Members describes an array, a map, a struct, or a user-defined type.
type Members struct {
	Kind              string  `json:"type"`
	ElementType       *Type   `json:"elementType,omitempty"`
	ContainsNull      bool    `json:"containsNull,omitempty"`
	KeyType           *Type   `json:"keyType,omitempty"`
	ValueType         *Type   `json:"valueType,omitempty"`
	ValueContainsNull bool    `json:"valueContainsNull,omitempty"`
	Fields            []Field `json:"fields,omitzero"`
}

// Field is a column, or a field of a struct.
type Field struct {
	Name     string   `json:"name"`
	Type     *Type    `json:"type"`
	Nullable bool     `json:"nullable"`
	Metadata Metadata `json:"metadata"`
}

// Metadata is what Spark notes about a field.
type Metadata struct {
	Comment string `json:"comment,omitempty"`
	// Default is the SQL of what an INSERT leaves out. Missing is that of the value in files which lack the column.
	Default string `json:"CURRENT_DEFAULT,omitempty"`
	Missing string `json:"EXISTS_DEFAULT,omitempty"`
	// WithLengths is the type as it was declared, if that holds a CHAR or a VARCHAR.
	WithLengths string          `json:"__CHAR_VARCHAR_TYPE_STRING,omitempty"`
	Collations  json.RawMessage `json:"__COLLATIONS,omitempty"`
}

// UnmarshalJSON takes a string or an object.
func (t *Type) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, &t.Name) == nil {
		return nil
	}
	return json.Unmarshal(text, &t.Members)
}

// MarshalJSON gives a string or an object.
func (t *Type) MarshalJSON() ([]byte, error) {
	if t.Name != "" {
		return json.Marshal(t.Name)
	}
	return json.Marshal(t.Members)
}

var sparkNames = map[types.Kind]string{
	types.TinyIntKind: "byte", types.SmallIntKind: "short", types.IntKind: "integer", types.BigIntKind: "long", types.StringKind: "string",
}

// Of describes a type, as one in which everything may be NULL.
func Of(t *types.Type) *Type {
	switch t.Kind {
	case types.ArrayKind:
		return &Type{Members: Members{Kind: "array", ElementType: Of(t.Elem), ContainsNull: true}}
	case types.MapKind:
		return &Type{Members: Members{Kind: "map", KeyType: Of(t.Key), ValueType: Of(t.Elem), ValueContainsNull: true}}
	case types.StructKind:
		fields := []Field{}
		for _, f := range t.Fields {
			fields = append(fields, Field{Name: f.Name, Type: Of(f.Type), Nullable: true})
		}
		return &Type{Members: Members{Kind: "struct", Fields: fields}}
	case types.NullKind, types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind,
		types.DecimalKind, types.FloatKind, types.DoubleKind, types.StringKind, types.BinaryKind, types.DateKind,
		types.TimestampKind, types.TimestampNTZKind, types.YearMonthKind, types.DayTimeKind, types.CalendarKind:
		// These are only a name.
	}
	if name, differs := sparkNames[t.Kind]; differs {
		return &Type{Name: name}
	}
	return &Type{Name: t.String()}
}

// Resolve is the inverse of [Of]. Its error is the name of a type that cannot be held.
func (t *Type) Resolve() (_ *types.Type, err error) {
	member := func(m *Type) (resolved *types.Type) {
		if err == nil {
			resolved, err = m.Resolve()
		}
		return resolved
	}
	var resolved *types.Type
	switch {
	case t == nil:
		err = Unsupported("null")
	case t.Kind == "array":
		resolved = types.Array(member(t.ElementType), true)
	case t.Kind == "map":
		resolved = types.Map(member(t.KeyType), member(t.ValueType), true)
	case t.Kind == "struct":
		resolved = types.Struct()
		for _, f := range t.Fields {
			if f.Metadata.Collations != nil {
				return nil, Unsupported("string with a collation")
			}
			resolved.Fields = append(resolved.Fields, types.Field{Name: f.Name, Type: member(f.Type), Nullable: true})
		}
	default:
		if resolved = Named(t.Name); resolved == nil {
			err = Unsupported(t.Name + t.Kind)
		}
	}
	return resolved, err
}

// Unsupported is the name of a type that cannot be held.
type Unsupported string

func (u Unsupported) Error() string { return "the type " + string(u) + " is not supported" }

var plainTypes = func() map[string]*types.Type {
	all := []*types.Type{
		types.Null, types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double,
		types.String, types.Binary, types.Date, types.Timestamp, types.TimestampNTZ,
	}
	for from := types.Year; from <= types.Second; from++ {
		for to := from; to <= types.Second && (to <= types.Month || from > types.Month); to++ {
			all = append(all, types.Interval(from, to))
		}
	}
	named := map[string]*types.Type{"decimal": types.Decimal(10, 0)}
	for _, t := range all {
		named[t.String()], named[Of(t).Name] = t, t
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
		return nil
	}
}
