package typed

import (
	"go/token"
	gotypes "go/types"
	"path"

	"github.com/dave/jennifer/jen"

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
	// users, if set, is the user's type that it is or that its elements are, which may call for a sqltype tag.
	users *gotype.Shape
}

func ofShape(shape *gotype.Shape) goType {
	g := goType{Type: godecl.TypeOf(shape), form: shape.Form, users: shape}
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
	return goType{gotypes.NewPointer(g.Type), gotype.Pointer, &g, g.users}
}

func sliceOf(elem goType) goType {
	return goType{Type: gotypes.NewSlice(elem.Type), form: gotype.Slice, users: elem.users}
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
	types.TimeKind:         named(gotypePath, "TimeOfDay", gotype.Duration),
	types.VariantKind:      named("encoding/json", "RawMessage", gotype.Bytes),
	types.DayTimeKind:      named("time", "Duration", gotype.Duration),
	types.YearMonthKind:    named(gotypePath, "Months", gotype.YearMonth),
	types.CalendarKind:     named(gosyntax.Value, "Calendar", gotype.Calendar),
}

// entry is gotype.Entry[K, V].
type entry struct{ *gotypes.Map }

func (e entry) String() string { return "entry of " + e.Map.String() }

// spell spells a type that the package can name.
func (p *packageScope) spell(t gotypes.Type) *jen.Statement {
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

func (p *packageScope) spellStruct(t *gotypes.Struct) *jen.Statement {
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

func (p *packageScope) object(object gotypes.Object) *jen.Statement {
	if object.Pkg() == nil {
		return jen.Id(object.Name())
	}
	p.gen.Use(object.Pkg().Path(), object.Pkg().Name())
	return jen.Qual(object.Pkg().Path(), object.Name())
}

// stripNull returns what a pointer or the like stands for.
func stripNull(shape *gotype.Shape) *gotype.Shape {
	for shape != nil && (shape.Form == gotype.Pointer || shape.Form == gotype.Optional) {
		shape = shape.Elem
	}
	return shape
}

// isOwn reports whether a shape is, or is made of, a type of the user's.
func isOwn(shape *gotype.Shape) bool {
	shape = stripNull(shape)
	if shape == nil {
		return false
	}
	switch path, _ := shape.Go.Name(); shape.Form {
	case gotype.Time, gotype.Duration, gotype.Decimal, gotype.YearMonth, gotype.Calendar:
		return false
	case gotype.Struct, gotype.ByteArray:
		return true
	default:
		return path != "" || isOwn(shape.Elem) || isOwn(shape.Key)
	}
}
