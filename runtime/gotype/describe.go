package gotype

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

const runtimePath = "github.com/sqlc-go/sqlc-go/runtime/"

var (
	usualDecimal = types.Decimal(types.MaxPrecision, 18)
	usualTime    = types.Time(types.MaxTimePrecision)
)

var namedShapes = map[string]Shape{
	"time.Time":                      {Form: Time, SQL: types.Timestamp},
	"time.Duration":                  {Form: Duration, SQL: types.DayTime},
	runtimePath + "decimal.Decimal":  {Form: Decimal, SQL: usualDecimal},
	runtimePath + "gotype.Date":      {Form: Day, SQL: types.Date},
	runtimePath + "gotype.TimeOfDay": {Form: Duration, SQL: usualTime},
	runtimePath + "gotype.Months":    {Form: YearMonth, SQL: types.YearMonth},
	runtimePath + "value.Calendar":   {Form: Calendar, SQL: types.Calendar},
}

var basicShapes = map[reflect.Kind]Shape{
	reflect.Bool:    {Form: Bool, SQL: types.Boolean},
	reflect.Int8:    {Form: Integer, SQL: types.TinyInt},
	reflect.Int16:   {Form: Integer, SQL: types.SmallInt},
	reflect.Int32:   {Form: Integer, SQL: types.Int},
	reflect.Int64:   {Form: Integer, SQL: types.BigInt},
	reflect.Int:     {Form: Integer, SQL: types.BigInt},
	reflect.Uint8:   {Form: Integer, SQL: types.SmallInt},
	reflect.Uint16:  {Form: Integer, SQL: types.Int},
	reflect.Uint32:  {Form: Integer, SQL: types.BigInt},
	reflect.Uint64:  {Form: Integer, SQL: types.Decimal(20, 0)},
	reflect.Uint:    {Form: Integer, SQL: types.Decimal(20, 0)},
	reflect.Float32: {Form: Float, SQL: types.Float},
	reflect.Float64: {Form: Float, SQL: types.Double},
	reflect.String:  {Form: String, SQL: types.String},
}

// Describe returns the shape of a Go type. choice is empty, or what a sqltype tag would say.
func Describe(t Type, choice string) (*Shape, error) { return enclosing(nil).describe(t, choice) }

// DescribeRow returns the columns of a row type: the fields of a struct or of a pointer to one, or else the one
// column "value".
func DescribeRow(t Type) ([]Field, error) {
	shape, err := Describe(t, "")
	switch {
	case err != nil:
		return nil, err
	case shape.Form == Struct:
		return shape.Fields, nil
	case shape.Form == Pointer && shape.Elem.Form == Struct:
		return shape.Elem.Fields, nil
	default:
		return []Field{{Name: "value", Shape: shape}}, nil
	}
}

// enclosing is the types whose description is under way.
type enclosing []Type

func (outer enclosing) enter(t Type) (enclosing, error) {
	if slices.Contains(outer, t) {
		return nil, fmt.Errorf("%s contains itself, which no SQL type does", t)
	}
	return append(outer, t), nil
}

// describe goes by the form of t if it can, and else by its methods.
func (outer enclosing) describe(t Type, choice string) (*Shape, error) {
	methods := conversionsOf(t)
	if methods == 0 {
		return outer.describeForm(t, choice)
	}
	s, err := outer.describeForm(t, "")
	if err != nil || s.Form == Struct && wrapsNull(t) {
		s = opaque(t, methods)
	}
	s.Methods = methods
	if choice == "" {
		return s, nil
	}
	if s.Form != Optional && s.choose(choice) == nil {
		return s, nil
	}
	// The choice may be for what the type is made of.
	if chosen, err := outer.describeForm(t, choice); err == nil && chosen.Elem != nil {
		chosen.Methods = methods
		return chosen, nil
	}
	return s, s.choose(choice)
}

// conversionsOf returns the standard methods of t, unless this package knows better what it stands for.
func conversionsOf(t Type) Methods {
	path, name := t.Name()
	if _, isKnown := namedShapes[path+"."+name]; isKnown || path == "database/sql" {
		return 0
	}
	if builtin, err := builtinOf(t); builtin != nil || err != nil {
		return 0
	}
	return standardMethodsOf(t)
}

func (outer enclosing) describeForm(t Type, choice string) (*Shape, error) {
	outer, err := outer.enter(t)
	if err != nil {
		return nil, err
	}
	s, elem, err := classify(t)
	if err != nil {
		return nil, err
	}
	s.Go = t
	if elem != nil {
		if s.Elem, err = outer.describe(elem, choice); err != nil {
			return nil, err
		}
		s.SQL = s.Elem.SQL
	}
	switch s.Form {
	case Slice:
		s.SQL = types.Array(s.Elem.SQL, s.Elem.Nullable())
	case Map:
		err = outer.describeKey(&s, t.Key())
	case Entries:
		err = outer.describeKey(&s, t.Elem().Fields()[0].Type)
	case Struct:
		s.Fields, err = outer.describeStruct(t)
		s.SQL = types.Struct(Columns(s.Fields)...)
	default:
	}
	if err == nil && elem == nil && choice != "" {
		err = s.choose(choice)
	}
	return &s, err
}

// classify returns the form of t, and the type that it is made of, if any.
func classify(t Type) (s Shape, elem Type, err error) {
	path, name := t.Name()
	if named, ok := namedShapes[path+"."+name]; ok {
		return named, nil, nil
	}
	if builtin, err := builtinOf(t); builtin != nil || err != nil {
		return Shape{Form: Defined}, builtin, err
	}
	switch kind := t.Kind(); kind {
	case reflect.Pointer:
		return Shape{Form: Pointer}, t.Elem(), nil
	case reflect.Map:
		return Shape{Form: Map}, t.Elem(), nil
	case reflect.Struct:
		if path == "database/sql" && strings.HasPrefix(name, "Null") || isLikeNull(t) {
			return Shape{Form: Optional}, t.Fields()[0].Type, nil
		}
		return Shape{Form: Struct}, nil, nil
	case reflect.Slice:
		if path, name := t.Elem().Name(); path+"."+name == runtimePath+"gotype.Entry" {
			return Shape{Form: Entries}, t.Elem().Fields()[1].Type, nil
		}
		if isByte(t.Elem()) {
			return Shape{Form: Bytes, SQL: types.Binary}, nil, nil
		}
		return Shape{Form: Slice}, t.Elem(), nil
	default:
		if basic, ok := basicShapes[kind]; ok {
			return basic, nil, nil
		}
		if kind == reflect.Array && isByte(t.Elem()) {
			return Shape{Form: ByteArray, SQL: types.Binary}, nil, nil
		}
		return s, nil, fmt.Errorf("no SQL type matches %s", t)
	}
}

// isLikeNull reports whether a struct is made as sql.Null is, as uuid.NullUUID is.
func isLikeNull(t Type) bool {
	fields := t.Fields()
	return len(fields) == 2 && fields[0].Exported && isValidField(fields[1]) && wrapsNull(t)
}

func isByte(t Type) bool {
	path, _ := t.Name()
	return path == "" && t.Kind() == reflect.Uint8
}

// builtinOf returns the type that a user-defined type stands for, or nil if t is not one.
func builtinOf(t Type) (Type, error) {
	none, gives, hasTo := t.Method("ToSQL")
	takes, fails, hasFrom := t.Method("FromSQL")
	if !hasTo || !hasFrom {
		return nil, nil
	}
	if len(none) != 0 || len(gives) != 1 || len(takes) != 1 || len(fails) != 1 ||
		takes[0].String() != gives[0].String() || fails[0].String() != "error" {
		return nil, fmt.Errorf("the methods of %s must be ToSQL() B and FromSQL(B) error, for one type B", t)
	}
	return gives[0], nil
}

func (outer enclosing) describeKey(s *Shape, key Type) (err error) {
	if s.Key, err = outer.describe(key, ""); err != nil {
		return err
	}
	if s.Key.Nullable() {
		return fmt.Errorf("the keys of %s could be NULL", s.Go)
	}
	s.SQL = types.Map(s.Key.SQL, s.Elem.SQL, s.Elem.Nullable())
	return nil
}

// describeStruct returns a struct's columns. As in Go, a field hides those of its name that are embedded deeper.
func (outer enclosing) describeStruct(t Type) ([]Field, error) {
	all, err := outer.fields(t)
	if err != nil {
		return nil, err
	}
	var visible []Field
	for _, f := range all {
		sameName := func(other Field) bool { return strings.EqualFold(f.Name, other.Name) }
		if slices.ContainsFunc(all, func(other Field) bool { return sameName(other) && len(other.Path) < len(f.Path) }) {
			continue
		}
		if slices.ContainsFunc(visible, sameName) {
			return nil, fmt.Errorf("two fields of %s are named %s in SQL", t, types.QuoteName(f.Name))
		}
		visible = append(visible, f)
	}
	if len(visible) == 0 && len(t.Fields()) > 0 {
		return nil, fmt.Errorf("%s has no exported fields, nor the methods ToSQL and FromSQL, Scan and Value, or MarshalText and UnmarshalText", t)
	}
	return visible, nil
}

func (outer enclosing) fields(t Type) (all []Field, err error) {
	for i, declared := range t.Fields() {
		fields, err := outer.field(declared)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", declared.Name, err)
		}
		for _, f := range fields {
			f.Path = append([]int{i}, f.Path...)
			all = append(all, f)
		}
	}
	return all, nil
}

// field returns the columns that one declared field adds.
func (outer enclosing) field(declared StructField) ([]Field, error) {
	name, inner := declared.Tag.Get("sql"), declared.Type
	if inner.Kind() == reflect.Pointer {
		inner = inner.Elem()
	}
	if form, _, err := classify(inner); err == nil && form.Form == Struct && declared.Embedded && name == "" {
		if outer, err = outer.enter(inner); err != nil {
			return nil, err
		}
		promoted, err := outer.fields(inner)
		for i := range promoted {
			promoted[i].Indirect = promoted[i].Indirect || declared.Type.Kind() == reflect.Pointer
		}
		return promoted, err
	}
	if name == "-" || !declared.Exported {
		return nil, nil
	}
	if name == "" {
		name = SQLName(declared.Name)
	}
	shape, err := outer.describe(declared.Type, declared.Tag.Get("sqltype"))
	return []Field{{Name: name, Shape: shape}}, err
}
