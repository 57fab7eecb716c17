package typed

import (
	"cmp"
	"fmt"
	gotypes "go/types"
	"reflect"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// result returns the type of a query's rows, and the statements that fill one.
func (p *methodPrinter) result() (row gotypes.Type, reads []jen.Code) {
	q := p.query
	if q.Returns != nil {
		return ofShape(q.Returns).Type, p.readUsersStruct()
	}
	if !q.mayHaveRowStruct() {
		only := p.column(0)
		return only.goType.Type, []jen.Code{p.read(0, only.goType, jen.Op("*").Id(p.locals.row), jen.Id(p.locals.row))}
	}
	if whole := p.wholeRows(); whole != nil {
		for i, field := range whole.fields {
			reads = append(reads, p.readField(i, field.goType, field.path...))
		}
		return whole.Type, reads
	}
	return p.declareRow()
}

// column returns the member that holds a column of the result.
func (p *methodPrinter) column(index int) member {
	return p.structs.memberFor(p.query.Name, p.query.Lowered.Program.Output[index], p.originOfColumn(index))
}

func (p *methodPrinter) originOfColumn(index int) origin {
	q := p.query
	return q.preferOwn(p.origins.columns[q.Analysed.Output()[index]], q.columnOverrides[index], q.Lowered.Program.Output[index].Type)
}

// declareRow declares the query's own struct, which has a field for each column or sqlc.embed.
func (p *methodPrinter) declareRow() (row gotypes.Type, reads []jen.Code) {
	q := p.query
	var members []member
	var readers []func(field string) []jen.Code
	for index := 0; index < len(q.Lowered.Program.Output); {
		if at := slices.IndexFunc(q.Embeds, func(e Embed) bool { return e.Start == index }); at >= 0 {
			if e := p.embedded(q.Embeds[at]); e != nil {
				members = append(members, e.member)
				readers = append(readers, e.read)
			}
			index = q.Embeds[at].End
			continue
		}
		column, m := index, p.column(index)
		members = append(members, m)
		readers = append(readers, func(field string) []jen.Code { return []jen.Code{p.readField(column, m.goType, field)} })
		index++
	}
	declared := p.structs.declareStruct(q.Name+"Row", "is a row of [Queries."+q.Name+"].", members, ofColumns)
	for i, read := range readers {
		reads = append(reads, read(declared.fields[i].path[0])...)
	}
	return declared.Type, reads
}

// wholeRows returns the struct of the table whose very rows the query gives, if there is one.
func (p *methodPrinter) wholeRows() *record {
	program := p.query.Lowered.Program
	if len(p.query.Embeds) > 0 {
		return nil
	}
	for _, name := range program.Tables {
		t := p.tables[name]
		fits := t.row != nil && len(t.Schema) == len(program.Output)
		for i := 0; fits && i < len(t.Schema); i++ {
			fits = p.isColumnOf(t, i)
		}
		if fits {
			return t.row
		}
	}
	return nil
}

// isColumnOf reports whether a column of the result is as the table's at the same position, in SQL and in Go.
func (p *methodPrinter) isColumnOf(t *table, index int) bool {
	declared, given := t.Schema[index], p.query.Lowered.Program.Output[index]
	from := p.originOfColumn(index)
	if p.query.Types.touches(given.Type) || !from.override.agrees(t.overrides[index]) || from.override == nil && from.hasOverride() {
		return false
	}
	if t.Go != nil {
		return from.table == t && from.index == index && given.Name == declared.Name && (declared.Nullable || !given.Nullable)
	}
	declared.Type = types.WithoutLengths(declared.Type)
	return reflect.DeepEqual(declared, given) && (!from.hides() || t.JSONNames[index] == hidden)
}

func (p *methodPrinter) readUsersStruct() (reads []jen.Code) {
	q := p.query
	if len(q.Embeds) > 0 {
		p.fail(sqlerr.New(invalidAnnotation, "a query with sqlc.embed has a generated struct for its rows").At(q.ReturnsAt))
		return nil
	}
	var taken []int
	for i, column := range q.Lowered.Program.Output {
		refuse := func(format string, args ...any) {
			p.fail(sqlerr.New(gotype.Mismatch, "column %s: %s", types.QuoteName(column.Name), fmt.Sprintf(format, args...)).
				At(q.ReturnsAt))
		}
		at := gotype.FindField(q.Returns.Fields, column.Name)
		if at < 0 {
			refuse("%s has no field for it", q.Returns.Go)
			continue
		}
		field := q.Returns.Fields[at]
		path, canSelect := p.pkg.CanSelect(q.Returns, field)
		switch {
		case slices.Contains(taken, at):
			refuse("an earlier column has the same field of %s", q.Returns.Go)
		case !canSelect:
			refuse("its field is embedded by a pointer, or has a type that package %s cannot name", p.pkg.Name)
		case !field.Holds(column.Type):
			refuse("it is %s, which the field's type %s cannot hold", column.Type.SQL(), field.Go)
		case column.Nullable && !field.TakesNull():
			refuse("it may be NULL, so the field's type must be *%s", field.Go)
		default:
			reads = append(reads, p.readField(i, p.usersField(i, field.Shape), path...))
		}
		taken = append(taken, at)
	}
	return reads
}

// usersField returns how a field of the user's holds a column: as an override does, if one gives the column the same type.
func (p *methodPrinter) usersField(index int, field *gotype.Shape) goType {
	t := p.query.Lowered.Program.Output[index].Type
	override := p.overrideLike(field, t, p.originOfColumn(index))
	if override == nil {
		return ofShape(field)
	}
	return p.overridden(&Override{Span: override.Span, Go: ofShape(field).Type}, t, field.Nullable())
}

// overrideLike returns the override that gives a value, or the elements of an array, the type that they have in field, or nil.
func (p *methodPrinter) overrideLike(field *gotype.Shape, t *types.Type, from origin) *Override {
	field = stripNull(field)
	override := cmp.Or(from.override, p.structs.style.Types.find(t))
	if override != nil {
		if chosen, err := override.shapeFor(t); err == nil && gotypes.Identical(ofShape(stripNull(chosen)).Type, ofShape(field).Type) {
			return override
		}
	}
	switch {
	case field.Form == gotype.Slice && t.Kind == types.ArrayKind:
		return p.overrideLike(field.Elem, t.Elem, from.part(elementPart))
	case field.Form == gotype.Map && t.Kind == types.MapKind:
		return p.overrideLike(field.Elem, t.Elem, from.part(valuePart))
	default:
		return nil
	}
}

func (p *methodPrinter) rowField(path ...string) *jen.Statement {
	field := jen.Id(p.locals.row)
	for _, name := range path {
		field.Dot(name)
	}
	return field
}

func (p *methodPrinter) readField(column int, g goType, path ...string) jen.Code {
	field := p.rowField(path...)
	return p.read(column, g, field, jen.Op("&").Add(field))
}

// read spells the statement that copies a column to a variable, which is given with its address.
func (p *methodPrinter) read(column int, g goType, variable, address jen.Code) jen.Code {
	f, from := p.query.Lowered.Program.Output[column], p.locals.from
	v := jen.Qual(preparedPath, "Value").Types(layoutOf(f.Type)).Call(jen.Id(from), jen.Lit(column))
	switch {
	case g.isDirect(f.Type) && !f.Nullable:
		return jen.Add(variable).Op("=").Add(p.fromLayout(from, v, f.Type, g))
	case g.elem != nil && g.elem.isDirect(f.Type):
		return p.ifNotNull(column, jen.Add(variable).Op("=").New(p.fromLayout(from, v, f.Type, *g.elem)))
	default:
		return jen.Qual(preparedPath, "Decode").Call(jen.Id(from), jen.Lit(column), p.codecs.variable(f.Name, g, f.Type), address)
	}
}

func (p *methodPrinter) ifNotNull(column int, statements ...jen.Code) jen.Code {
	return jen.If(jen.Op("!").Id(p.locals.from).Dot("IsNull").Call(jen.Lit(column))).Block(statements...)
}
