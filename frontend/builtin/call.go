package builtin

import (
	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// call is a call being bound, and a macro's tools. The nodes that they make have the call's place in the SQL.
type call struct {
	Call
	binder *Binder
	// catching is set within a try_ function.
	catching bool
}

// refusal carries an error from any depth of a macro to [Binder.Bind], so that macros nest as the SQL they stand for does.
type refusal struct{ err *sqlerr.Error }

// must returns v, or refuses the call with err.
func must[T any](v T, err error) T {
	check(err)
	return v
}

// check refuses the call if err is not nil.
func check(err error) {
	if err != nil {
		panic(refusal{sqlerr.From(err, sqlerr.Internal)})
	}
}

// fail refuses the call. It never returns, but may be written as a macro's result.
func (c *call) fail(class sqlerr.Class, format string, args ...any) ir.Expr {
	panic(refusal{sqlerr.New(class, format, args...)})
}

// wrongType refuses the i-th argument, which should be as wanted says: "an array".
func (c *call) wrongType(i int, wanted string) ir.Expr {
	panic(refusal{errWrongType(c.Name, i, wanted, c.typeOf(i))})
}

// wrongCount refuses the number of arguments, which should be as wanted says: "an even number of".
func (c *call) wrongCount(wanted string) ir.Expr {
	panic(refusal{errWrongCount(c.Name, wanted, len(c.Args))})
}

// coercion returns the rules by which the dialect mixes types.
func (c *call) coercion() coerce.Rules { return coerce.For(c.binder.Dialect) }

// typeOf returns the type of the i-th argument.
func (c *call) typeOf(i int) *types.Type { return c.Args[i].Type() }

// arg returns the i-th argument as a t, if an implicit cast can make it one.
func (c *call) arg(i int, t *types.Type) ir.Expr {
	if !c.coercion().CanImplicitCast(c.typeOf(i), t) {
		c.wrongType(i, t.SQL())
	}
	return c.cast(c.Args[i], t)
}

// call applies the runtime's overloads of the name, never its macros. An aggregate gets c's DISTINCT and FILTER.
func (c *call) call(name string, args ...ir.Expr) ir.Expr { return c.apply(name, args, nil, nil) }

// callAs is call with the type of the result stated, as an overload whose result is ? needs.
func (c *call) callAs(result *types.Type, name string, args ...ir.Expr) ir.Expr {
	return c.apply(name, args, nil, result)
}

// bind calls the name as a query would, macros and operators included.
func (c *call) bind(name string, args ...ir.Expr) ir.Expr {
	inner := call{Call{Span: c.Span, Name: name, Args: args, Distinct: c.Distinct, Filter: c.Filter}, c.binder, c.catching}
	return inner.expand()
}

// try makes the errors of e's topmost call, arithmetic or cast NULL. Those of its arguments stay errors.
func try(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Call:
		return &ir.Call{Span: e.Span, Func: e.Func, Args: e.Args, T: e.T, Mode: ir.TryMode}
	case *ir.Arith:
		return &ir.Arith{Span: e.Span, Op: e.Op, Left: e.Left, Right: e.Right, T: e.T, Mode: ir.TryMode}
	case *ir.Cast:
		return &ir.Cast{Span: e.Span, Input: e.Input, T: e.T, Mode: ir.TryMode}
	}
	return e
}

// cast converts e to t without asking whether that is allowed.
func (c *call) cast(e ir.Expr, t *types.Type) ir.Expr { return c.coercion().Within(c.Span, e, t) }

// unify converts exprs to their wider type.
func (c *call) unify(exprs ...ir.Expr) []ir.Expr {
	return must(c.coercion().Unify(c.Span, c.Name, exprs...))
}

// compare returns left op right, in the type where they meet.
func (c *call) compare(op ir.CompareOp, left, right ir.Expr) ir.Expr {
	return must(c.coercion().Compare(c.Span, op, left, right))
}

// ifElse evaluates only the branch that cond picks. The branches are widened to one type; a nil one is NULL.
func (c *call) ifElse(cond, then, otherwise ir.Expr) ir.Expr {
	if then == nil {
		then = ir.Null(types.Null)
	}
	return must(c.coercion().Case(c.Span, []ir.When{{Cond: cond, Then: then}}, otherwise))
}

// coalesce returns the first of exprs that is not NULL.
func (c *call) coalesce(exprs ...ir.Expr) ir.Expr {
	return &ir.Coalesce{Span: c.Span, Args: c.unify(exprs...)}
}

// let lets body use e many times, though it is evaluated once.
func (c *call) let(e ir.Expr, body func(v ir.Expr) ir.Expr) ir.Expr {
	switch e.(type) {
	case *ir.Column, *ir.Literal, *ir.Param:
		return body(e)
	}
	v := ir.NewColumn("v", e.Type())
	return &ir.Let{Span: c.Span, Var: v, Value: e, Body: body(v)}
}

// constant returns the value of the i-th argument, which must not depend on the row.
func (c *call) constant(i int) *ir.Literal {
	if literal, ok := c.Args[i].(*ir.Literal); ok {
		return literal
	}
	if !ir.IsConstant(c.Args[i]) {
		check(errNotConstant(c.Name, i, c.Args[i]))
	}
	return must(c.binder.Evaluate(c.Args[i]))
}

// required is constant for an argument that must not be NULL either.
func (c *call) required(i int) *ir.Literal {
	literal := c.constant(i)
	if literal.Null {
		c.fail("DATATYPE_MISMATCH.UNEXPECTED_NULL", "argument %d of %s must not be NULL", i+1, c.Name)
	}
	return literal
}

// constantString returns the i-th argument, a constant STRING that is not NULL.
func (c *call) constantString(i int) string { return string(c.required(i).V) }

// constantInt returns the i-th argument, a constant integer that is not NULL.
func (c *call) constantInt(i int) int64 { return c.required(i).V.Int64() }

// constantBool returns the i-th argument, a constant BOOLEAN that is not NULL.
func (c *call) constantBool(i int) bool { return ir.IsTrue(c.required(i)) }

func errWrongType(name string, i int, wanted string, got *types.Type) *sqlerr.Error {
	return sqlerr.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "argument %d of %s must be %s, not %s", i+1, name, wanted, got.SQL())
}

func errWrongCount(name, wanted string, got int) *sqlerr.Error {
	return sqlerr.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "%s takes %s argument%s, not %d",
		name, wanted, ir.If(wanted != "1" && wanted != "at least 1", "s"), got)
}

func errNotConstant(name string, i int, arg ir.Expr) *sqlerr.Error {
	err := sqlerr.New("DATATYPE_MISMATCH.NON_FOLDABLE_INPUT", "argument %d of %s must be a constant", i+1, name)
	if ir.AwaitsParams(arg) {
		return err.Suggest("write the value in place of the parameter, since it decides how the query is compiled")
	}
	return err
}
