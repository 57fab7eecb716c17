package typed

import (
	"fmt"
	"go/token"
	gotypes "go/types"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Kind is how a method returns a query's rows. It is the name of the function of package prepared that does so.
type Kind string

// The kinds.
const (
	One  Kind = "One"
	Many Kind = "Many"
	Iter Kind = "Iter"
	Exec Kind = "Exec"
)

// Query is a query that gets a method.
type Query struct {
	ir.Span // of its name
	Name    string
	Kind    Kind
	Doc     []string // the lines of its comment
	SQL     string
	// Returns, if set, is the user's struct for its rows, named at ReturnsAt.
	Returns   *gotype.Shape
	ReturnsAt ir.Span

	Analysed ir.Plan
	Lowered  *pipeline.Query
	// Target is the table that a query of the kind Exec writes, as Insert says.
	Target string
	Insert assign.Insert
}

// As in sqlc, a lone parameter and a lone column need no struct.
func (q Query) hasParamsStruct() bool { return len(q.Lowered.Program.Params) > 1 }
func (q Query) mayHaveRowStruct() bool {
	return len(q.Lowered.Program.Output) != 1 && q.Returns == nil && q.Kind != Exec
}

func (p *Printer) claimMethod(q Query) bool {
	if !token.IsIdentifier(q.Name) || q.Name == "_" {
		p.fail(sqlerr.New(nameTaken, "%s cannot be the name of a Go method", q.Name).At(q.Span))
		return false
	}
	return p.claim("Queries."+q.Name, q.Span) &&
		(!q.hasParamsStruct() || p.claim(q.Name+"Params", q.Span)) && (!q.mayHaveRowStruct() || p.claim(q.Name+"Row", q.Span))
}

func (p *Printer) method(c compiled) {
	q, l, origins := c.Query, p.locals, p.originsOf(c.Analysed)
	p.codecs = newCodecs(q.Name, c.codecs)
	results, arguments := p.outcome(q, origins)
	inputs := []jen.Code{jen.Id(c.variable)}
	for _, name := range q.Lowered.Program.Tables {
		inputs = append(inputs, jen.Id(l.q).Dot("tables").Dot(p.tables[name].field))
	}
	param, binds := p.parameters(q, origins)
	comment(p.api, q.comment()).Func().Params(jen.Id(l.q).Op("*").Id("Queries")).Id(q.Name).
		Params(jen.Id(l.ctx).Qual("context", "Context"), param).Add(results).BlockFunc(func(body *jen.Group) {
		body.Id(l.call).Op(":=").Id(l.q).Dot("runner").Dot("Call").Call(inputs...)
		for _, bind := range binds {
			body.Add(bind)
		}
		body.Return(jen.Qual(preparedPath, string(q.Kind)).Call(jen.Id(l.ctx), jen.Id(l.call), jen.List(arguments...)))
	}).Line().Line()
}

// outcome returns a method's results, and the last arguments of the function that gives them.
func (p *Printer) outcome(q Query, origins origins) (results jen.Code, arguments []jen.Code) {
	l := p.locals
	if q.Kind == Exec {
		return jen.Error(), []jen.Code{jen.Id(l.q).Dot("tables").Dot(p.tables[q.Target].field), golang.Literal(q.Insert)}
	}
	row, reads := p.result(q, origins)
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

var summaries = map[Kind]string{
	One: " returns the first row of this query, or [prepared.ErrNoRows]:", Many: " returns the rows of this query:",
	Iter: " streams the rows of this query:", Exec: " runs this statement, which writes all of its rows or none:",
}

func (q Query) comment() []string {
	lines := []string{"// " + q.Name + summaries[q.Kind], "//"}
	for line := range strings.Lines(q.SQL) {
		line = sqlerr.Printable(strings.ReplaceAll(strings.TrimRight(line, " \t\n"), "\t", "    "))
		if strings.HasPrefix(strings.TrimSpace(line), "+build") {
			line = strings.Replace(line, "+", "+ ", 1) // gofmt would make it a build constraint
		}
		lines = append(lines, "//\t"+line)
	}
	if len(q.Doc) > 0 {
		lines = append(lines, "//")
	}
	for _, line := range q.Doc {
		lines = append(lines, gosyntax.CommentLines(line)...)
	}
	return lines
}

// parameters returns the method's parameter after the context, if any, and the statements that bind the query's.
func (p *Printer) parameters(q Query, origins origins) (param jen.Code, binds []jen.Code) {
	var members []member
	for _, f := range q.Lowered.Program.Params {
		members = append(members, member{f, origins.paramType(f, q.Name+fieldName(f.Name))})
	}
	bind := func(m member, v jen.Code) {
		binds = append(binds, jen.Qual(preparedPath, "Bind").Call(jen.Id(p.locals.call), p.codec(m.Name, m.goType, m.Type), v))
	}
	switch {
	case q.hasParamsStruct():
		params, names := p.declareStruct(q.Name+"Params", "are the parameters of [Queries."+q.Name+"].", members, false)
		for i, m := range members {
			bind(m, jen.Id(p.locals.arg).Dot(names[i]))
		}
		return jen.Id(p.locals.arg).Add(p.spell(params.Type)), binds
	case len(members) == 1:
		spelled := p.spell(members[0].goType.Type)
		p.codec(members[0].Name, members[0].goType, members[0].Type) // the last name that the parameter could hide
		name := (&gosyntax.Names{Outer: p.names}).Fresh(fieldName(members[0].Name))
		bind(members[0], jen.Id(name))
		return jen.Id(name).Add(spelled), binds
	default:
		return jen.Null(), nil
	}
}

// paramType gives an array plain elements, which is what callers have.
func (o origins) paramType(f types.Field, structName string) goType {
	if f.Type.Kind != types.ArrayKind || isOwn(o.params[f.Name]) {
		return o.typeOf(f, o.params[f.Name], structName)
	}
	elem := o.typeOf(types.Field{Type: f.Type.Elem}, o.elements[f.Name], structName)
	return goType{Type: gotypes.NewSlice(elem.Type), form: gotype.Slice}.orNull(f.Nullable)
}

// result returns the type of a query's rows, and the statements that fill one.
func (p *Printer) result(q Query, origins origins) (row gotypes.Type, reads []jen.Code) {
	if q.Returns != nil {
		return ofShape(q.Returns).Type, p.readUsersStruct(q)
	}
	whole := p.wholeRows(q)
	if whole == nil {
		whole = &table{}
		for i, f := range q.Lowered.Program.Output {
			origin := origins.columns[q.Analysed.Output()[i]]
			whole.members = append(whole.members, member{f, p.typeOf(f, origin, q.Name+fieldName(f.Name))})
		}
		if !q.mayHaveRowStruct() {
			only := whole.members[0]
			return only.goType.Type, []jen.Code{p.read(0, only, jen.Op("*").Id(p.locals.row), jen.Id(p.locals.row))}
		}
		whole.row, whole.names = p.declareStruct(q.Name+"Row", "is a row of [Queries."+q.Name+"].", whole.members, true)
	}
	for i, m := range whole.members {
		reads = append(reads, p.readField(i, m, whole.names[i]))
	}
	return whole.row.Type, reads
}

func (p *Printer) readUsersStruct(q Query) (reads []jen.Code) {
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

func (p *Printer) readField(column int, m member, path ...string) jen.Code {
	field := jen.Id(p.locals.row)
	for _, name := range path {
		field.Dot(name)
	}
	return p.read(column, m, field, jen.Op("&").Add(field))
}

// read spells the statement that copies a column to a variable, which is given with its address.
func (p *Printer) read(column int, m member, variable, address jen.Code) jen.Code {
	from := p.locals.from
	v := jen.Qual(preparedPath, "Value").Types(layoutOf(m.Type)).Call(jen.Id(from), jen.Lit(column))
	switch g := m.goType; {
	case g.isDirect(m.Type):
		return jen.Add(variable).Op("=").Add(p.fromLayout(from, v, m.Type, g))
	case g.elem != nil && g.elem.isDirect(m.Type):
		return jen.If(jen.Op("!").Id(from).Dot("IsNull").Call(jen.Lit(column))).
			Block(jen.Add(variable).Op("=").New(p.fromLayout(from, v, m.Type, *g.elem)))
	default:
		return jen.Qual(preparedPath, "Decode").Call(jen.Id(from), jen.Lit(column), p.codec(m.Name, g, m.Type), address)
	}
}
