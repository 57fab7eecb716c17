package typed

import (
	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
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
		structs:      structs.under(q.Types),
		tables:       tables,
		codecs:       newCodecs(structs.packageScope, q.Name, q.codecs),
		origins:      originsOf(q.Query, tables, adapters.byFunc),
	}
}

// print returns the method's name and signature.
func (p *methodPrinter) print(to *jen.Statement) (signature jen.Code) {
	q, l := p.query, p.locals
	results, arguments := p.outcome()
	inputs := []jen.Code{jen.Lit(q.Name), jen.Id(q.variable)}
	for _, name := range q.Lowered.Program.Tables {
		inputs = append(inputs, jen.Id(l.q).Dot("tables").Dot(p.tables[name].field))
	}
	param, binds := p.parameters()
	signature = jen.Id(q.Name).Params(jen.Id(l.ctx).Qual("context", "Context"), param).Add(results)
	comment(to, q.comment()).Func().Params(jen.Id(l.q).Op("*").Id("Queries")).Add(signature).BlockFunc(func(body *jen.Group) {
		body.Id(l.call).Op(":=").Id(l.q).Dot("runner").Dot("Call").Call(inputs...)
		for _, bind := range binds {
			body.Add(bind)
		}
		body.Return(jen.Qual(preparedPath, string(q.Kind)).Call(jen.Id(l.ctx), jen.Id(l.call), jen.List(arguments...)))
	}).Line().Line()
	return signature
}

// outcome returns a method's results, and the last arguments of the function that gives them.
func (p *methodPrinter) outcome() (results jen.Code, arguments []jen.Code) {
	q, l := p.query, p.locals
	if q.Kind.Writes() {
		arguments = []jen.Code{jen.Id(l.q).Dot("tables").Dot(p.tables[q.Target].field), golang.Literal(q.Insert)}
		if q.Kind == ExecRows {
			return jen.Params(jen.Int64(), jen.Error()), arguments
		}
		return jen.Error(), arguments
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
	for i, param := range q.Lowered.Program.Params {
		members = append(members, member{Field: param.Field(), goType: p.paramType(i)})
	}
	bind := func(m member, v jen.Code) {
		binds = append(binds, jen.Qual(preparedPath, "Bind").Call(jen.Id(p.locals.call), p.codecs.variable(m.Name, m.goType, m.Type), v))
	}
	switch {
	case q.hasParamsStruct():
		params := p.structs.declareStruct(q.Name+"Params", "are the parameters of [Queries."+q.Name+"].", members, ofParams)
		for i, m := range members {
			bind(m, jen.Id(p.locals.arg).Dot(params.fields[i].path[0]))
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
func (p *methodPrinter) paramType(index int) goType {
	q := p.query
	f := q.Lowered.Program.Params[index].Field()
	for _, o := range q.orders() {
		if o.param.Name == f.Name {
			return p.declareOrder(o)
		}
	}
	structName := q.Name + fieldName(f.Name)
	from := q.preferOwn(p.origins.params[f.Name], q.paramOverrides[index], f.Type)
	if f.Type.Kind != types.ArrayKind || from.override != nil || isOwn(from.shape) || p.structs.style.Types.find(f.Type) != nil {
		return p.structs.typeOf(f, from, structName)
	}
	from = q.preferOwn(from.part(elementPart), nil, f.Type.Elem)
	return sliceOf(p.structs.typeOf(types.Field{Type: f.Type.Elem}, from, structName)).orNull(f.Nullable)
}
