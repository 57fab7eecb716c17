package typed

import (
	gotypes "go/types"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/godecl"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// adapter gives a user's function the signature of a built-in one. It is printed if a query calls it.
type adapter struct {
	*Printer
	*godecl.Function
	function *ir.Function
}

// Function returns the function that stands for a user's in queries. Since that may panic, it always counts as one
// that can fail, which keeps it behind the conditions that guard it.
func (p *Printer) Function(f *godecl.Function) *ir.Function {
	g := &ir.GoFunc{
		Package: p.pkg.Path, Aggregate: f.Kind == godecl.Aggregate, Variadic: f.Variadic, MayFail: true,
		Params: []ir.GoParam{{Role: ir.Context}}, Result: ir.GoPacked, MayBeNull: f.Kind != godecl.Rows && f.Result.Nullable(),
	}
	if g.Aggregate {
		g.Name = p.names.Fresh(f.Name + " state")
	} else {
		g.Name = p.names.Fresh("call " + f.Name)
	}
	function := &ir.Function{Name: f.Name, Exact: &ir.ExactSignature{Result: f.Result.SQL}, Traits: f.Traits | ir.Stable, Go: g}
	for _, param := range f.Params {
		held := ir.GoPacked
		if pointee(ofShape(param.Shape)).isDirect(param.SQL) {
			held = ir.GoType(param.SQL.Layout())
		}
		g.Params = append(g.Params, ir.GoParam{Type: held, Optional: param.Nullable()})
		function.Exact.Params = append(function.Exact.Params,
			types.Field{Name: param.Name, Type: types.WithNullableMembers(param.SQL)})
	}
	switch {
	case f.Kind == godecl.Rows && f.Result.SQL.Kind == types.StructKind:
		function.Exact.Result = types.Array(f.Result.SQL, f.Result.Nullable())
	case f.Kind == godecl.Rows:
		only := types.Field{Name: "value", Type: f.Result.SQL, Nullable: f.Result.Nullable()}
		function.Exact.Result = types.Array(types.Struct(only), false)
	case pointee(ofShape(f.Result)).isLayout(f.Result.SQL):
		g.Result = ir.GoType(f.Result.SQL.Layout())
	}
	if f.Kind == godecl.Rows {
		function.Traits |= ir.YieldsRows
	}
	p.adapters[g] = &adapter{Printer: p, Function: f, function: function}
	return function
}

// pointee returns what g points to, or else g.
func pointee(g goType) goType {
	if g.elem != nil {
		return *g.elem
	}
	return g
}

// printAdapters prints those that the queries call, in the order of their names, and spells their prepared.Adapters.
func (p *Printer) printAdapters(queries []*pipeline.Query) jen.Code {
	if len(p.adapters) == 0 {
		return jen.Nil()
	}
	called := map[string]*adapter{}
	for _, q := range queries {
		for _, f := range q.Functions() {
			if a := p.adapters[f.Go]; a != nil {
				called[f.Go.Name] = a
			}
		}
	}
	var labels []jen.Code
	for _, name := range slices.Sorted(maps.Keys(called)) {
		declarations := jen.Null()
		p.codecs = newCodecs(name, declarations)
		called[name].print()
		p.support.Add(declarations).Line()
		labels = append(labels, jen.Lit(name).Op(":").Add(called[name].label()))
	}
	table := p.names.Fresh("function adapters")
	declare(p.support, jen.Var().Id(table).Op("=").Qual(preparedPath, "Adapters").Add(gosyntax.Lines(labels...)),
		table+" tells whose function has panicked.")
	return jen.Id(table)
}

// label is how errors name the function.
func (a *adapter) label() jen.Code {
	return jen.Lit(a.Name + " (" + a.Object.Pkg().Name() + "." + a.Object.Name() + ")")
}

func (a *adapter) print() {
	g, l, user := a.function.Go, a.locals, a.object(a.Object)
	if a.Kind == godecl.Aggregate {
		a.printAggregate(user)
		return
	}
	results := []jen.Code{gosyntax.Type(g.Result), jen.Error()}
	if g.MayBeNull {
		results = []jen.Code{gosyntax.Type(g.Result), jen.Bool(), jen.Error()}
	}
	params, body, args := a.arguments(a.noResult(g.MayBeNull))
	if a.Kind == godecl.Rows {
		rows := jen.Id(l.out)
		if !a.ResultFails {
			rows = jen.Qual(preparedPath, "Infallible").Call(rows)
		}
		stream := jen.Qual(preparedPath, "Stream").Call(
			a.label(), a.codec("result", ofShape(a.Result), a.Result.SQL), jen.Lit(a.Result.SQL.Kind == types.StructKind),
			rows, jen.Id(l.yield))
		yield := jen.Id(l.yield).Func().Params(jen.Qual(gosyntax.Value, "Cell")).Bool()
		body = append(append(body, a.receive(user.Call(args...), a.Fails, false)...),
			jen.Return(jen.Id(l.cx).Dot("OpenStream").Call(jen.Func().Params(yield).Error().Block(jen.Return(stream))), jen.Nil()))
	} else {
		body = append(body, a.give(user.Call(args...), a.Fails, g.MayBeNull)...)
	}
	declare(a.support, jen.Func().Id(g.Name).Params(params...).Params(results...).Block(body...), g.Name+" is "+a.Name+" in SQL.")
}

// canMove reports whether a value of type t cannot point into itself, as a strings.Builder does.
func canMove(t gotypes.Type) bool {
	switch t := t.Underlying().(type) {
	case *gotypes.Basic:
		return t.Kind() != gotypes.UnsafePointer
	case *gotypes.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(f *gotypes.Var) bool { return !canMove(f.Type()) })
	case *gotypes.Slice, *gotypes.Map:
		return true
	default:
		return false
	}
}

// printAggregate puts the user's state in its group's own, which moves when its table grows and can go to disk.
// One that cannot move is held by a pointer.
func (a *adapter) printAggregate(user jen.Code) {
	g, l := a.function.Go, a.locals
	method := func(name string, params []jen.Code, results jen.Code, body ...jen.Code) {
		a.support.Func().Params(jen.Id(l.s).Op("*").Id(g.Name)).Id(name).Params(params...).Add(results).Block(body...).Line().Line()
	}
	state := func(of string) *jen.Statement { return jen.Id(of).Dot("user").Call() }
	finish := func(call jen.Code, fails bool) []jen.Code {
		if fails {
			return []jen.Code{jen.Return(a.failed(call))}
		}
		return []jen.Code{call, jen.Return(jen.Nil())}
	}
	held, started := jen.Id(l.s).Dot("state"), jen.Id(l.s).Dot("started")
	heldType, start := jen.Add(user), []jen.Code{jen.Add(started).Op("=").True(), jen.Return(jen.Op("&").Add(held))}
	if !canMove(a.Object.Type()) {
		heldType = jen.Op("*").Add(user)
		start = []jen.Code{jen.If(jen.Op("!").Add(started)).Block(start[0], jen.Add(held).Op("=").New(user)), jen.Return(held)}
	}
	declare(a.support, jen.Type().Id(g.Name).Struct(jen.Id("state").Add(heldType), jen.Id("started").Bool()),
		g.Name+" is a group of "+a.Name+" in SQL.")
	method("user", nil, jen.Op("*").Add(user), start...)
	params, body, args := a.arguments(nil)
	method("Add", params, jen.Error(), append(body, finish(state(l.s).Dot("Add").Call(args...), a.Fails)...)...)
	method("Merge", []jen.Code{jen.Id("_").Op("*").Qual(gosyntax.Fn, "Context"), jen.Id(l.later).Op("*").Id(g.Name)}, jen.Error(), append([]jen.Code{
		jen.If(jen.Op("!").Id(l.later).Dot("started")).Block(jen.Return(jen.Nil())),
	}, finish(state(l.s).Dot("Merge").Call(state(l.later)), a.MergeFails)...)...)
	method("Result", []jen.Code{a.context(), jen.Id("_").Op("*").Qual(gosyntax.Types, "Type")},
		jen.Params(gosyntax.Type(g.Result), jen.Bool(), jen.Error()),
		a.give(state(l.s).Dot("Result").Call(), a.ResultFails, true)...)
}

func (a *adapter) context() jen.Code { return jen.Id(a.locals.cx).Op("*").Qual(gosyntax.Fn, "Context") }

func (a *adapter) failed(err jen.Code) jen.Code {
	return jen.Qual(preparedPath, "Failed").Call(a.label(), err)
}
