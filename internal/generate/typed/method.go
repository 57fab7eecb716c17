package typed

import (
	"fmt"
	gotypes "go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// methodPrinter prints the method of one query.
type methodPrinter struct {
	*packageScope
	query   compiled
	structs *structPrinter
	tables  map[string]*table
	codecs  *codecs
	origins origins
}

func newMethodPrinter(q compiled, structs *structPrinter, tables map[string]*table, adapters *adapterPrinter) *methodPrinter {
	return &methodPrinter{
		packageScope: structs.packageScope,
		query:        q,
		structs:      structs,
		tables:       tables,
		codecs:       newCodecs(structs.packageScope, q.Name, q.codecs),
		origins:      originsOf(q.Analysed, tables, adapters.byFunc),
	}
}

func (p *methodPrinter) print(to *jen.Statement) {
	q, l := p.query, p.locals
	results, arguments := p.outcome()
	inputs := []jen.Code{jen.Id(q.variable)}
	for _, name := range q.Lowered.Program.Tables {
		inputs = append(inputs, jen.Id(l.q).Dot("tables").Dot(p.tables[name].field))
	}
	param, binds := p.parameters()
	comment(to, q.comment()).Func().Params(jen.Id(l.q).Op("*").Id("Queries")).Id(q.Name).
		Params(jen.Id(l.ctx).Qual("context", "Context"), param).Add(results).BlockFunc(func(body *jen.Group) {
		body.Id(l.call).Op(":=").Id(l.q).Dot("runner").Dot("Call").Call(inputs...)
		for _, bind := range binds {
			body.Add(bind)
		}
		body.Return(jen.Qual(preparedPath, string(q.Kind)).Call(jen.Id(l.ctx), jen.Id(l.call), jen.List(arguments...)))
	}).Line().Line()
}

// outcome returns a method's results, and the last arguments of the function that gives them.
func (p *methodPrinter) outcome() (results jen.Code, arguments []jen.Code) {
	q, l := p.query, p.locals
	if q.Kind == Exec {
		return jen.Error(), []jen.Code{jen.Id(l.q).Dot("tables").Dot(p.tables[q.Target].field), golang.Literal(q.Insert)}
	}
	row, reads := p.result()
	switch q.Kind {
	case Many:
		results = jen.Params(jen.Index().Add(p.spell(row)), jen.Error())
	case Iter:
		results = jen.Qual("iter", "Seq2").Types(p.spell(row), jen.Error())
	default:
		results = jen.Params(p.spell(row), jen.Error())
	}
	read := jen.Func().Params(jen.Id(l.from).Op("*").Qual(preparedPath, "Row"), jen.Id(l.row).Op("*").Add(p.spell(row))).
		Block(reads...)
	return results, []jen.Code{read}
}

// parameters returns the method's parameter after the context, if any, and the statements that bind the query's.
func (p *methodPrinter) parameters() (param jen.Code, binds []jen.Code) {
	q := p.query
	var members []member
	for _, param := range q.Lowered.Program.Params {
		f := param.Field()
		members = append(members, member{f, p.paramType(f, q.Name+fieldName(f.Name))})
	}
	bind := func(m member, v jen.Code) {
		binds = append(binds, jen.Qual(preparedPath, "Bind").Call(jen.Id(p.locals.call), p.codecs.variable(m.Name, m.goType, m.Type), v))
	}
	switch {
	case q.hasParamsStruct():
		params, names := p.structs.declareStruct(q.Name+"Params", "are the parameters of [Queries."+q.Name+"].", members, false)
		for i, m := range members {
			bind(m, jen.Id(p.locals.arg).Dot(names[i]))
		}
		return jen.Id(p.locals.arg).Add(p.spell(params.Type)), binds
	case len(members) == 1:
		spelled := p.spell(members[0].goType.Type)
		p.codecs.variable(members[0].Name, members[0].goType, members[0].Type) // the last name that the parameter could hide
		name := (&gosyntax.Names{Outer: p.names}).Fresh(fieldName(members[0].Name))
		bind(members[0], jen.Id(name))
		return jen.Id(name).Add(spelled), binds
	default:
		return jen.Null(), nil
	}
}

// paramType gives an array plain elements, which is what callers have.
func (p *methodPrinter) paramType(f types.Field, structName string) goType {
	if f.Type.Kind != types.ArrayKind || isOwn(p.origins.params[f.Name]) {
		return p.structs.typeOf(f, p.origins.params[f.Name], structName)
	}
	elem := p.structs.typeOf(types.Field{Type: f.Type.Elem}, p.origins.elements[f.Name], structName)
	return goType{Type: gotypes.NewSlice(elem.Type), form: gotype.Slice}.orNull(f.Nullable)
}

// result returns the type of a query's rows, and the statements that fill one.
func (p *methodPrinter) result() (row gotypes.Type, reads []jen.Code) {
	q := p.query
	if q.Returns != nil {
		return ofShape(q.Returns).Type, p.readUsersStruct()
	}
	whole := wholeRows(q.Query, p.tables)
	if whole == nil {
		whole = &table{}
		for i, f := range q.Lowered.Program.Output {
			origin := p.origins.columns[q.Analysed.Output()[i]]
			whole.members = append(whole.members, member{f, p.structs.typeOf(f, origin, q.Name+fieldName(f.Name))})
		}
		if !q.mayHaveRowStruct() {
			only := whole.members[0]
			return only.goType.Type, []jen.Code{p.read(0, only, jen.Op("*").Id(p.locals.row), jen.Id(p.locals.row))}
		}
		whole.row, whole.names = p.structs.declareStruct(q.Name+"Row", "is a row of [Queries."+q.Name+"].", whole.members, true)
	}
	for i, m := range whole.members {
		reads = append(reads, p.readField(i, m, whole.names[i]))
	}
	return whole.row.Type, reads
}

func (p *methodPrinter) readUsersStruct() (reads []jen.Code) {
	q := p.query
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
			reads = append(reads, p.readField(i, member{column, ofShape(field.Shape)}, path...))
		}
		taken = append(taken, at)
	}
	return reads
}

func (p *methodPrinter) readField(column int, m member, path ...string) jen.Code {
	field := jen.Id(p.locals.row)
	for _, name := range path {
		field.Dot(name)
	}
	return p.read(column, m, field, jen.Op("&").Add(field))
}

// read spells the statement that copies a column to a variable, which is given with its address.
func (p *methodPrinter) read(column int, m member, variable, address jen.Code) jen.Code {
	from := p.locals.from
	v := jen.Qual(preparedPath, "Value").Types(layoutOf(m.Type)).Call(jen.Id(from), jen.Lit(column))
	switch g := m.goType; {
	case g.isDirect(m.Type):
		return jen.Add(variable).Op("=").Add(p.fromLayout(from, v, m.Type, g))
	case g.elem != nil && g.elem.isDirect(m.Type):
		return jen.If(jen.Op("!").Id(from).Dot("IsNull").Call(jen.Lit(column))).
			Block(jen.Add(variable).Op("=").New(p.fromLayout(from, v, m.Type, *g.elem)))
	default:
		return jen.Qual(preparedPath, "Decode").Call(jen.Id(from), jen.Lit(column), p.codecs.variable(m.Name, g, m.Type), address)
	}
}
