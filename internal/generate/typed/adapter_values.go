package typed

import (
	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/internal/udf"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// arguments returns an adapter's parameters, the statements that convert them, and the arguments of the user's function.
// none is what the adapter returns before an error.
func (a *adapter) arguments(none []jen.Code) (params, body, args []jen.Code) {
	scope := a.paramNames()
	params = []jen.Code{a.context()}
	for i, param := range a.user.Params {
		held := a.goFunc.Params[i+1]
		name := scope.Fresh(param.Name)
		heldType := gosyntax.Type(held.Type)
		if held.Optional {
			heldType = jen.Qual(gosyntax.Value, "Opt").Types(heldType)
		}
		if !a.user.Variadic || i < len(a.user.Params)-1 {
			statements, arg := a.argument(scope, name, param, none)
			params = append(params, jen.Id(name).Add(heldType))
			body = append(body, statements...)
			args = append(args, arg)
			continue
		}
		each := scope.Fresh("each")
		all := scope.Fresh(name + " values")
		index := jen.Id(a.locals.i)
		statements, arg := a.argument(scope, each, param, none)
		params = append(params, jen.Id(name).Op("...").Add(heldType))
		args = append(args, jen.Id(all).Op("..."))
		body = append(body, jen.Id(all).Op(":=").Make(jen.Index().Add(a.spell(ofShape(param.Shape).Type)), jen.Len(jen.Id(name))),
			jen.For(jen.List(index, jen.Id(each)).Op(":=").Range().Id(name)).
				Block(append(statements, jen.Id(all).Index(index).Op("=").Add(arg))...))
	}
	return params, body, args
}

// paramNames returns the names for an adapter's parameters, having taken those of every package and codec that it uses.
func (a *adapter) paramNames() *gosyntax.Names {
	for _, param := range a.user.Params {
		g := ofShape(param.Shape)
		a.spell(g.Type)
		if !pointee(g).isDirect(param.SQL) {
			a.codecs.variable(param.Name, g, param.Type())
		}
	}
	if g := ofShape(a.user.Result); a.goFunc.Result == ir.GoPacked {
		a.codecs.variable("result", g, a.user.Result.SQL)
	}
	return &gosyntax.Names{Outer: a.names}
}

func (a *adapter) argument(scope *gosyntax.Names, name string, param udf.Param, none []jen.Code) (body []jen.Code, arg jen.Code) {
	g, l := ofShape(param.Shape), a.locals
	if g.isDirect(param.SQL) {
		return nil, a.fromLayout(l.cx, jen.Id(name), param.SQL, g)
	}
	arg = jen.Id(scope.Fresh(name + " value"))
	declaration := jen.Var().Add(arg, a.spell(g.Type))
	if pointee(g).isDirect(param.SQL) {
		present := a.fromLayout(l.cx, jen.Id(name).Dot("V"), param.SQL, *g.elem)
		return []jen.Code{declaration, jen.If(jen.Op("!").Id(name).Dot("Null")).Block(jen.Add(arg).Op("=").New(present))}, arg
	}
	cell := jen.Id(name)
	if param.SkipsNull() {
		cell = jen.Qual(gosyntax.Value, "Some").Call(cell)
	}
	decode := a.codecs.variable(name, g, param.Type()).Dot("Decode").Call(jen.Id(l.cx), cell, jen.Op("&").Add(arg))
	checked := jen.If(jen.Id(l.err).Op(":=").Add(decode), jen.Id(l.err).Op("!=").Nil()).Block(a.returnFailure(none))
	return []jen.Code{declaration, checked}, arg
}

func (a *adapter) returnFailure(none []jen.Code) jen.Code {
	return jen.Return(append(none[:len(none):len(none)], a.failed(jen.Id(a.locals.err)))...)
}

// noResult spells the results before the error of a call that has no value.
func (a *adapter) noResult(withFlag bool) []jen.Code {
	zero := jen.Lit(0)
	switch a.goFunc.Result.Layout() {
	case types.BoolLayout:
		zero = jen.False()
	case types.StringLayout:
		zero = jen.Lit("")
	default:
	}
	if withFlag {
		return []jen.Code{zero, jen.False()}
	}
	return []jen.Code{zero}
}

// receive spells the statements that make a call and leave its value in the variable out.
func (a *adapter) receive(call jen.Code, fails, withFlag bool) []jen.Code {
	out, err := jen.Id(a.locals.out), jen.Id(a.locals.err)
	if !fails {
		return []jen.Code{out.Op(":=").Add(call)}
	}
	checked := jen.If(jen.Add(err).Op("!=").Nil()).Block(a.returnFailure(a.noResult(withFlag)))
	return []jen.Code{jen.List(out, err).Op(":=").Add(call), checked}
}

// returnValue spells the statements that make a call and return its value. With a flag, they say too whether it is not NULL.
func (a *adapter) returnValue(call jen.Code, fails, withFlag bool) []jen.Code {
	g, t, l := ofShape(a.user.Result), a.user.Result.SQL, a.locals
	finish := func(v, present, err jen.Code) jen.Code {
		if withFlag {
			return jen.Return(v, present, err)
		}
		return jen.Return(v, err)
	}
	body := a.receive(call, fails, withFlag)
	switch {
	case g.isLayout(t) && !fails:
		return []jen.Code{finish(toLayout(call, t, g), jen.True(), jen.Nil())}
	case g.isLayout(t):
		return append(body, finish(toLayout(jen.Id(l.out), t, g), jen.True(), jen.Nil()))
	case pointee(g).isLayout(t):
		return append(body, jen.If(jen.Id(l.out).Op("==").Nil()).Block(jen.Return(append(a.noResult(true), jen.Nil())...)),
			finish(toLayout(jen.Op("*").Id(l.out), t, *g.elem), jen.True(), jen.Nil()))
	default:
		encode := a.codecs.variable("result", g, t).Dot("Encode").Call(jen.Id(l.cx), jen.Op("&").Id(l.out))
		return append(body, jen.List(jen.Id(l.cell), jen.Id(l.err)).Op(":=").Add(encode),
			finish(jen.Id(l.cell).Dot("V"), jen.Op("!").Id(l.cell).Dot("Null"), a.failed(jen.Id(l.err))))
	}
}
