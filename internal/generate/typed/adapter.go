package typed

import (
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/godecl"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/internal/udf"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// adapterPrinter prints the adapters of the user's functions that queries call.
type adapterPrinter struct {
	*packageScope
	byFunc map[*ir.GoFunc]*adapter
	body   *jen.Statement
}

func newAdapterPrinter(scope *packageScope) *adapterPrinter {
	return &adapterPrinter{packageScope: scope, byFunc: map[*ir.GoFunc]*adapter{}, body: jen.Null()}
}

// adapter gives a user's function the signature of a built-in one.
type adapter struct {
	*packageScope
	user   *godecl.Function
	goFunc *ir.GoFunc
	codecs *codecs // set while it is printed
}

// add returns the function that stands for f in queries.
func (p *adapterPrinter) add(f *godecl.Function) *ir.Function {
	function := f.Declare(f.Name)
	function.Exact = &ir.ExactSignature{Result: f.ResultType()}
	g := function.Go
	g.Package = p.pkg.Path
	if f.Kind == udf.Aggregate {
		g.Name = p.names.Fresh(f.Name + " state")
	} else {
		g.Name = p.names.Fresh("call " + f.Name)
	}
	for _, param := range f.Params {
		held := ir.GoPacked
		if pointee(ofShape(param.Shape)).isDirect(param.SQL) {
			held = ir.GoType(param.SQL.Layout())
		}
		g.Params = append(g.Params, ir.GoParam{Type: held, Optional: !param.SkipsNull()})
		function.Exact.Params = append(function.Exact.Params, types.Field{Name: param.Name, Type: param.Type()})
	}
	if f.Kind == udf.Table {
		function.Traits |= ir.YieldsRows
		if f.Result.SQL.Kind != types.StructKind { // a stream's rows are always structs
			only := types.Field{Name: udf.RowColumn, Type: f.Result.SQL, Nullable: f.Result.Nullable()}
			function.Exact.Result = types.Array(types.Struct(only), false)
		}
	} else {
		g.MayBeNull = f.Result.Nullable()
		if pointee(ofShape(f.Result)).isLayout(f.Result.SQL) {
			g.Result = ir.GoType(f.Result.SQL.Layout())
		}
	}
	p.byFunc[g] = &adapter{packageScope: p.packageScope, user: f, goFunc: g}
	return function
}

// pointee returns what g points to, or else g.
func pointee(g goType) goType {
	if g.elem != nil {
		return *g.elem
	}
	return g
}

// print prints the adapters that the queries call, in the order of their names, and spells their prepared.Adapters.
func (p *adapterPrinter) print(queries []*pipeline.Query) jen.Code {
	if len(p.byFunc) == 0 {
		return jen.Nil()
	}
	called := map[string]*adapter{}
	for _, q := range queries {
		for _, f := range q.Functions() {
			if a := p.byFunc[f.Go]; a != nil {
				called[f.Go.Name] = a
			}
		}
	}
	var labels []jen.Code
	for _, name := range slices.Sorted(maps.Keys(called)) {
		declarations := jen.Null()
		a := called[name]
		a.codecs = newCodecs(p.packageScope, name, declarations)
		if a.user.Kind == udf.Aggregate {
			a.printAggregate(p.body)
		} else {
			a.printFunction(p.body)
		}
		p.body.Add(declarations).Line()
		labels = append(labels, jen.Lit(name).Op(":").Add(a.label()))
	}
	table := p.names.Fresh("function adapters")
	declare(p.body, jen.Var().Id(table).Op("=").Qual(preparedPath, "Adapters").Add(gosyntax.Lines(labels...)),
		table+" tells whose function has panicked.")
	return jen.Id(table)
}

// label is how errors name the function.
func (a *adapter) label() jen.Code {
	return jen.Lit(a.user.Name + " (" + a.user.Object.Pkg().Name() + "." + a.user.Object.Name() + ")")
}

// printFunction prints the adapter of a scalar or a table function.
func (a *adapter) printFunction(to *jen.Statement) {
	g := a.goFunc
	userFunc := a.object(a.user.Object)
	params, body, args := a.arguments(a.noResult(g.MayBeNull))
	call := userFunc.Call(args...)
	if a.user.Kind == udf.Table {
		body = append(body, a.returnStream(call)...)
	} else {
		body = append(body, a.returnValue(call, a.user.Fails, g.MayBeNull)...)
	}
	declare(to, jen.Func().Id(g.Name).Params(params...).Add(a.results(g.MayBeNull)).Block(body...),
		g.Name+" is "+a.user.Name+" in SQL.")
}

// results spells an adapter's results. With a flag, they say too whether the value is not NULL.
func (a *adapter) results(withFlag bool) jen.Code {
	if withFlag {
		return jen.Params(gosyntax.Type(a.goFunc.Result), jen.Bool(), jen.Error())
	}
	return jen.Params(gosyntax.Type(a.goFunc.Result), jen.Error())
}

// returnStream spells the statements that call a table function and return the handle of its rows.
func (a *adapter) returnStream(call jen.Code) []jen.Code {
	l, row := a.locals, a.user.Result
	rows := jen.Id(l.out)
	if !a.user.ResultFails {
		rows = jen.Qual(preparedPath, "Infallible").Call(rows)
	}
	codec := a.codecs.variable("result", ofShape(row), row.SQL)
	isStruct := jen.Lit(row.SQL.Kind == types.StructKind)
	stream := jen.Qual(preparedPath, "Stream").Call(a.label(), codec, isStruct, rows, jen.Id(l.yield))
	yield := jen.Id(l.yield).Func().Params(jen.Qual(gosyntax.Value, "Cell")).Bool()
	open := jen.Id(l.cx).Dot("OpenStream").Call(jen.Func().Params(yield).Error().Block(jen.Return(stream)))
	return append(a.receive(call, a.user.Fails, false), jen.Return(open, jen.Nil()))
}

func (a *adapter) context() jen.Code { return jen.Id(a.locals.cx).Op("*").Qual(gosyntax.Fn, "Context") }

func (a *adapter) failed(err jen.Code) jen.Code {
	return jen.Qual(preparedPath, "Failed").Call(a.label(), err)
}
