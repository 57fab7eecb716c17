package typed

import (
	gotypes "go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Style is what the user has said of the package's Go types.
type Style struct {
	Types TypeOverrides
	JSON  JSONStyle
}

// structPrinter picks the Go types of columns and parameters, and declares the structs among them.
type structPrinter struct {
	*packageScope
	style  Style
	to     *jen.Statement
	byType map[string]goType // by the SQL type and the origin
}

func newStructPrinter(scope *packageScope, style Style, to *jen.Statement) *structPrinter {
	return &structPrinter{packageScope: scope, style: style, to: to, byType: map[string]goType{}}
}

// under returns the printer for a query that may have overrides of its own, in which case it shares no struct.
func (p *structPrinter) under(own TypeOverrides) *structPrinter {
	if len(own) == 0 {
		return p
	}
	return newStructPrinter(p.packageScope, Style{Types: slices.Concat(own, p.style.Types), JSON: p.style.JSON}, p.to)
}

// typeOf returns the Go type of a column or a parameter: its origin's if that is the user's choice, and else its SQL type's.
// A struct in it that has no name yet is given name.
func (p *structPrinter) typeOf(f types.Field, from origin, name string) goType {
	if chosen, ok := p.usersType(f, from); ok {
		return chosen
	}
	return p.usualType(f.Type, from, name).orNull(f.Nullable)
}

// usersType returns the type that the user has chosen for a value as a whole, if there is one.
func (p *structPrinter) usersType(f types.Field, from origin) (goType, bool) {
	if from.override != nil {
		return p.overridden(from.override, f.Type, f.Nullable), true
	}
	if shape := stripNull(from.shape); isOwn(shape) && shape.Holds(f.Type) && p.pkg.CanName(shape) {
		return ofShape(shape).orNull(f.Nullable && !shape.Nullable()), true
	}
	if override := p.style.Types.find(f.Type); override != nil && !from.hasOverride() {
		return p.overridden(override, f.Type, f.Nullable), true
	}
	return goType{}, false
}

// showsHidden reports whether the JSON of a value would have a hidden one. Only a generated struct can leave out a part.
func (p *structPrinter) showsHidden(t *types.Type, from origin) bool {
	if _, isUsers := p.usersType(types.Field{Type: t}, from); isUsers || from.isHidden {
		return from.hides()
	}
	switch t.Kind {
	case types.ArrayKind:
		return p.showsHidden(t.Elem, from.part(elementPart))
	case types.MapKind:
		return from.part(keyPart).hides() || p.showsHidden(t.Elem, from.part(valuePart))
	default:
		return false
	}
}

func elementOf(t *types.Type) types.Field { return types.Field{Type: t.Elem, Nullable: t.ElemNullable} }

// usualType is typeOf for a value that the user has chosen no type for, though its parts may have one.
func (p *structPrinter) usualType(t *types.Type, from origin, name string) goType {
	from = origin{parts: from.parts} // a value that is hidden as a whole needs no struct of its own
	switch t.Kind {
	case types.ArrayKind:
		return sliceOf(p.typeOf(elementOf(t), from.part(elementPart), name))
	case types.MapKind:
		return p.mapType(t, from.part(valuePart), name)
	case types.StructKind:
		key := jen.Add(golang.TypeLiteral(t)).GoString() + from.key()
		if _, known := p.byType[key]; !known {
			name = unique(p.names, name)
			p.byType[key] = p.declareStruct(name, "is a value of "+t.SQL()+".", p.membersOf(name, t.Fields, from), ofColumns).goType
		}
		return p.byType[key]
	case types.NullKind, types.BooleanKind, types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind,
		types.DecimalKind, types.FloatKind, types.DoubleKind, types.StringKind, types.BinaryKind, types.DateKind,
		types.TimestampKind, types.TimestampNTZKind, types.YearMonthKind, types.DayTimeKind, types.CalendarKind,
		types.TimeKind, types.VariantKind:
	}
	return scalarTypes[t.Kind]
}

// mapType leaves the keys as usual, since equal values of a user's type need not be ==.
func (p *structPrinter) mapType(t *types.Type, values origin, name string) goType {
	keys := p
	if p.style.Types.touches(t.Key) {
		keys = newStructPrinter(p.packageScope, Style{JSON: p.style.JSON}, p.to)
	}
	key := keys.usualType(t.Key, origin{}, name+"Key")
	elem := p.typeOf(elementOf(t), values, name)
	m := gotypes.NewMap(key.Type, elem.Type)
	if t.Key.IsNested() || t.Key.Kind == types.BinaryKind {
		return goType{Type: gotypes.NewSlice(entry{m}), form: gotype.Entries, users: elem.users}
	}
	return goType{Type: m, form: gotype.Map, users: elem.users}
}

// member is a field of a struct that is to be generated.
type member struct {
	types.Field
	goType goType
	// jsonName, if set, is what the user has chosen.
	jsonName string
}

// memberFor returns the member that holds a value in the struct whose name starts with owner.
func (p *structPrinter) memberFor(owner string, f types.Field, from origin) member {
	m := member{Field: f, goType: p.typeOf(f, from, owner+fieldName(f.Name)), jsonName: from.jsonName(f.Name)}
	if p.showsHidden(f.Type, from) {
		m.jsonName = hidden
	}
	return m
}

func (p *structPrinter) membersOf(owner string, fields []types.Field, whole origin) []member {
	members := make([]member, len(fields))
	for i, f := range fields {
		members[i] = p.memberFor(owner, f, whole.part(i))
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

// record is a struct with a field for each of some columns or parameters, in their order.
type record struct {
	goType
	name   string
	fields []recordField
}

type recordField struct {
	goType goType
	// path is the names that lead to it.
	path []string
}

// contents is what a struct holds.
type contents bool

const (
	ofColumns contents = true
	ofParams  contents = false
)

// declareStruct declares a struct. Tags make one that holds columns fit for source.Slice and for JSON.
func (p *structPrinter) declareStruct(name, doc string, members []member, holds contents) *record {
	declared := &record{goType: named(p.pkg.Path, name, gotype.Struct), name: name}
	var fields []jen.Code
	var goNames, jsonNames gosyntax.Names
	for _, m := range members {
		goName, tags := unique(&goNames, fieldName(m.Name)), map[string]string{}
		if holds == ofColumns {
			tags["sqltype"] = m.choice()
		}
		if holds == ofColumns && gotype.SQLName(goName) != m.Name && m.Name != "-" {
			tags["sql"] = m.Name
		}
		if holds == ofColumns || p.style.JSON.Case != "" {
			tags["json"] = p.style.JSON.tag(m, goName, &jsonNames)
		}
		maps.DeleteFunc(tags, func(_, text string) bool { return text == "" })
		declared.fields = append(declared.fields, recordField{m.goType, []string{goName}})
		fields = append(fields, jen.Id(goName).Add(p.spell(m.goType.Type)).Tag(tags))
	}
	declare(p.to, jen.Type().Id(name).Struct(fields...), name+" "+doc)
	return declared
}

// choice returns the sqltype tag that the field needs, if any.
func (m member) choice() string {
	kind := m.Type.Kind
	switch {
	case m.goType.holdsDirectly() && (kind == types.DateKind || kind == types.TimestampNTZKind || kind == types.DecimalKind):
		return m.Type.String()
	case m.goType.users == nil && (kind == types.VariantKind || kind == types.TimeKind && m.Type.Precision < types.MaxTimePrecision):
		return m.Type.String()
	case m.goType.users != nil:
		return m.goType.users.Choice()
	default:
		return ""
	}
}

// holdsDirectly reports whether g is a time or a decimal, or a pointer to one.
func (g goType) holdsDirectly() bool {
	return g.form == gotype.Time || g.form == gotype.Decimal || g.elem != nil && g.elem.holdsDirectly()
}
