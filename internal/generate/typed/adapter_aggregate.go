package typed

import (
	gotypes "go/types"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
)

// printAggregate puts the user's state in its group's own, which moves when its table grows and can go to disk.
func (a *adapter) printAggregate(to *jen.Statement) {
	name, l := a.goFunc.Name, a.locals
	method := func(method string, params []jen.Code, results jen.Code, body []jen.Code) {
		to.Func().Params(jen.Id(l.s).Op("*").Id(name)).Id(method).Params(params...).Add(results).Block(body...).Line().Line()
	}
	stateOf := func(group string) *jen.Statement { return jen.Id(group).Dot("user").Call() }

	userType := a.object(a.user.Object)
	heldType, start := a.heldState(userType)
	declare(to, jen.Type().Id(name).Struct(jen.Id("state").Add(heldType), jen.Id("started").Bool()),
		name+" is a group of "+a.user.Name+" in SQL.")
	method("user", nil, jen.Op("*").Add(userType), start)

	params, body, args := a.arguments(nil)
	body = append(body, a.returnError(stateOf(l.s).Dot("Add").Call(args...), a.user.Fails)...)
	method("Add", params, jen.Error(), body)

	params = []jen.Code{jen.Id("_").Op("*").Qual(gosyntax.Fn, "Context"), jen.Id(l.later).Op("*").Id(name)}
	body = []jen.Code{jen.If(jen.Op("!").Id(l.later).Dot("started")).Block(jen.Return(jen.Nil()))}
	body = append(body, a.returnError(stateOf(l.s).Dot("Merge").Call(stateOf(l.later)), a.user.MergeFails)...)
	method("Merge", params, jen.Error(), body)

	params = []jen.Code{a.context(), jen.Id("_").Op("*").Qual(gosyntax.Types, "Type")}
	body = a.returnValue(stateOf(l.s).Dot("Result").Call(), a.user.ResultFails, true)
	method("Result", params, a.results(true), body)
}

// heldState returns the type in which a group holds the user's state, and the statements that start it and return its
// address. A state that cannot move is held by a pointer.
func (a *adapter) heldState(userType jen.Code) (heldType jen.Code, start []jen.Code) {
	held := jen.Id(a.locals.s).Dot("state")
	started := jen.Id(a.locals.s).Dot("started")
	markStarted := jen.Add(started).Op("=").True()
	if canMove(a.user.Object.Type()) {
		return userType, []jen.Code{markStarted, jen.Return(jen.Op("&").Add(held))}
	}
	allocate := jen.If(jen.Op("!").Add(started)).Block(markStarted, jen.Add(held).Op("=").New(userType))
	return jen.Op("*").Add(userType), []jen.Code{allocate, jen.Return(held)}
}

// returnError spells the statements that make a call which has no value, and return its error if it can fail.
func (a *adapter) returnError(call jen.Code, fails bool) []jen.Code {
	if fails {
		return []jen.Code{jen.Return(a.failed(call))}
	}
	return []jen.Code{call, jen.Return(jen.Nil())}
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
