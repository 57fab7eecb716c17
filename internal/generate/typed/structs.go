package typed

import (
	gotypes "go/types"
	"strconv"
	"strings"
	"unicode"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// structPrinter picks the Go types of columns and parameters, and declares the structs among them.
type structPrinter struct {
	*packageScope
	to     *jen.Statement
	byType map[string]goType // by the SQL type
}

func newStructPrinter(scope *packageScope, to *jen.Statement) *structPrinter {
	return &structPrinter{packageScope: scope, to: to, byType: map[string]goType{}}
}

// typeFor returns the Go type that holds t by default. A struct in it that has no name yet is given name.
func (p *structPrinter) typeFor(t *types.Type, name string) goType {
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
		if _, known := p.byType[key]; !known {
			name = unique(p.names, name)
			p.byType[key], _ = p.declareStruct(name, "is a value of "+t.SQL()+".", p.membersOf(name, t.Fields), true)
		}
		return p.byType[key]
	case types.NullKind, types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind,
		types.DecimalKind, types.FloatKind, types.DoubleKind, types.StringKind, types.BinaryKind, types.DateKind,
		types.TimestampKind, types.TimestampNTZKind, types.YearMonthKind, types.DayTimeKind, types.CalendarKind:
	}
	return scalarTypes[t.Kind]
}

// typeOf returns the Go type of a column or a parameter: its origin's if that is the user's own, and else the default.
func (p *structPrinter) typeOf(f types.Field, origin *gotype.Shape, structName string) goType {
	origin = stripNull(origin)
	if isOwn(origin) && origin.Holds(f.Type) && p.pkg.CanName(origin) {
		return ofShape(origin).orNull(f.Nullable && !origin.Nullable())
	}
	return p.typeFor(f.Type, structName).orNull(f.Nullable)
}

// member is a field of a generated struct.
type member struct {
	types.Field
	goType goType
}

func (p *structPrinter) membersOf(owner string, fields []types.Field) []member {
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
func (p *structPrinter) declareStruct(name, doc string, members []member, tagged bool) (_ goType, names []string) {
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
		names = append(names, goName)
		fields = append(fields, jen.Id(goName).Add(p.spell(m.goType.Type)).Tag(tags))
	}
	declare(p.to, jen.Type().Id(name).Struct(fields...), name+" "+doc)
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
