package typed

import (
	"go/token"
	gotypes "go/types"
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/godecl"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// goType is a Go type that holds SQL values: the user's, or one that the generated package brings.
type goType struct {
	gotypes.Type
	form gotype.Form
	elem *goType // what a pointer points to
}

func ofShape(shape *gotype.Shape) goType {
	g := goType{Type: godecl.TypeOf(shape), form: shape.Form}
	if _, plain := g.Type.(*gotypes.Pointer); plain {
		g.elem = new(ofShape(shape.Elem))
	}
	return g
}

// orNull returns the pointer to g if nullable, and otherwise g.
func (g goType) orNull(nullable bool) goType {
	if !nullable {
		return g
	}
	return goType{gotypes.NewPointer(g.Type), gotype.Pointer, &g}
}

func basic(kind gotypes.BasicKind, form gotype.Form) goType {
	return goType{Type: gotypes.Typ[kind], form: form}
}

func named(importPath, name string, form gotype.Form) goType {
	object := gotypes.NewTypeName(token.NoPos, gotypes.NewPackage(importPath, path.Base(importPath)), name, nil)
	return goType{Type: gotypes.NewNamed(object, gotypes.NewStruct(nil, nil), nil), form: form}
}

var scalarTypes = map[types.Kind]goType{
	types.NullKind:         basic(gotypes.String, gotype.String),
	types.BooleanKind:      basic(gotypes.Bool, gotype.Bool),
	types.TinyIntKind:      basic(gotypes.Int8, gotype.Integer),
	types.SmallIntKind:     basic(gotypes.Int16, gotype.Integer),
	types.IntKind:          basic(gotypes.Int32, gotype.Integer),
	types.BigIntKind:       basic(gotypes.Int64, gotype.Integer),
	types.FloatKind:        basic(gotypes.Float32, gotype.Float),
	types.DoubleKind:       basic(gotypes.Float64, gotype.Float),
	types.StringKind:       basic(gotypes.String, gotype.String),
	types.BinaryKind:       {Type: gotypes.NewSlice(gotypes.Universe.Lookup("byte").Type()), form: gotype.Bytes},
	types.DecimalKind:      named(gosyntax.Decimal, "Decimal", gotype.Decimal),
	types.DateKind:         named("time", "Time", gotype.Time),
	types.TimestampKind:    named("time", "Time", gotype.Time),
	types.TimestampNTZKind: named("time", "Time", gotype.Time),
	types.DayTimeKind:      named("time", "Duration", gotype.Duration),
	types.YearMonthKind:    named(gotypePath, "Months", gotype.YearMonth),
	types.CalendarKind:     named(gosyntax.Value, "Calendar", gotype.Calendar),
}

// entry is gotype.Entry[K, V].
type entry struct{ *gotypes.Map }

func (e entry) String() string { return "entry of " + e.Map.String() }

// typeFor returns the Go type that holds t by default. A struct in it that has no name yet is given name.
func (p *Printer) typeFor(t *types.Type, name string) goType {
	switch t.Kind {
	case types.ArrayKind:
		return goType{Type: gotypes.NewSlice(p.typeFor(t.Elem, name).orNull(t.ElemNullable).Type), form: gotype.Slice}
	case types.MapKind:
		m := gotypes.NewMap(p.typeFor(t.Key, name+"Key").Type, p.typeFor(t.Elem, name).orNull(t.ElemNullable).Type)
		if t.Key.IsNested() || t.Key.Kind == types.BinaryKind {
			return goType{Type: gotypes.NewSlice(entry{m}), form: gotype.Entries}
		}
		return goType{Type: m, form: gotype.Map}
	case types.StructKind:
		key := jen.Add(golang.TypeLiteral(t)).GoString()
		if _, known := p.structs[key]; !known {
			name = unique(p.names, name)
			p.structs[key], _ = p.declareStruct(name, "is a value of "+t.SQL()+".", p.membersOf(name, t.Fields), true)
		}
		return p.structs[key]
	default:
		return scalarTypes[t.Kind]
	}
}

// member is a field of a generated struct.
type member struct {
	types.Field
	goType goType
}

func (p *Printer) membersOf(owner string, fields []types.Field) []member {
	members := make([]member, len(fields))
	for i, f := range fields {
		members[i] = member{f, p.typeFor(f.Type, owner+fieldName(f.Name)).orNull(f.Nullable)}
	}
	return members
}

// fieldName is gotype.GoName, with better names for count(*) and for a question mark.
func fieldName(sqlName string) string {
	if sqlName == "count(1)" {
		return "Count"
	}
	if _, err := strconv.Atoi(sqlName); err == nil {
		return "Arg" + strings.TrimLeft(sqlName, "+-")
	}
	const longest = 48
	name := []rune(gotype.GoName(sqlName))
	return string(name[:min(len(name), longest)])
}

// declareStruct declares a struct, and returns it with the names of its fields. Tags make one that holds columns
// fit for source.Slice and for JSON.
func (p *Printer) declareStruct(name, doc string, members []member, tagged bool) (_ goType, names []string) {
	var fields []jen.Code
	var goNames, jsonNames gosyntax.Names
	for _, m := range members {
		goName, tags := unique(&goNames, fieldName(m.Name)), map[string]string{}
		if tagged && gotype.SQLName(goName) != m.Name && m.Name != "-" {
			tags["sql"] = m.Name
		}
		if tagged && (m.Type.Kind == types.DateKind || m.Type.Kind == types.TimestampNTZKind || m.Type.Kind == types.DecimalKind) &&
			m.goType.holdsDirectly() {
			tags["sqltype"] = m.Type.String()
		}
		if tagged {
			tags["json"] = unique(&jsonNames, jsonName(m.Name, goName))
		}
		names, fields = append(names, goName), append(fields, jen.Id(goName).Add(p.spell(m.goType.Type)).Tag(tags))
	}
	declare(p.api, jen.Type().Id(name).Struct(fields...), name+" "+doc)
	return named(p.pkg.Path, name, gotype.Struct), names
}

// holdsDirectly reports whether g is a time or a decimal, or a pointer to one.
func (g goType) holdsDirectly() bool {
	return g.form == gotype.Time || g.form == gotype.Decimal || g.elem != nil && g.elem.holdsDirectly()
}

func jsonName(sqlName, goName string) string {
	odd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if sqlName == "" || strings.ContainsFunc(sqlName, odd) {
		return gotype.SQLName(goName)
	}
	return sqlName
}

// spell spells a type that the package can name.
func (p *Printer) spell(t gotypes.Type) *jen.Statement {
	switch t := t.(type) {
	case entry:
		return jen.Qual(gotypePath, "Entry").Types(p.spell(t.Key()), p.spell(t.Elem()))
	case *gotypes.Pointer:
		return jen.Op("*").Add(p.spell(t.Elem()))
	case *gotypes.Slice:
		return jen.Index().Add(p.spell(t.Elem()))
	case *gotypes.Array:
		return jen.Index(jen.Lit(int(t.Len()))).Add(p.spell(t.Elem()))
	case *gotypes.Map:
		return jen.Map(p.spell(t.Key())).Add(p.spell(t.Elem()))
	case *gotypes.Struct:
		return p.spellStruct(t)
	case interface {
		Obj() *gotypes.TypeName
		TypeArgs() *gotypes.TypeList
	}:
		return p.object(t.Obj()).TypesFunc(func(args *jen.Group) {
			for arg := range t.TypeArgs().Types() {
				args.Add(p.spell(arg))
			}
		})
	default:
		return jen.Id(t.String())
	}
}

func (p *Printer) spellStruct(t *gotypes.Struct) *jen.Statement {
	return jen.StructFunc(func(fields *jen.Group) {
		for i := range t.NumFields() {
			field := fields.Null()
			if !t.Field(i).Embedded() {
				field.Id(t.Field(i).Name())
			}
			field.Add(p.spell(t.Field(i).Type()))
			if t.Tag(i) != "" {
				field.Lit(t.Tag(i))
			}
		}
	})
}

func (p *Printer) object(object gotypes.Object) *jen.Statement {
	if object.Pkg() == nil {
		return jen.Id(object.Name())
	}
	p.gen.Use(object.Pkg().Path(), object.Pkg().Name())
	return jen.Qual(object.Pkg().Path(), object.Name())
}
