package builtin

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func init() {
	defineArithmetic("+", "try_add", "Returns a plus b", (*call).add)
	defineArithmetic("-", "try_subtract", "Returns a minus b", (*call).subtract)
	defineArithmetic("*", "try_multiply", "Returns a times b", (*call).multiply)
	defineArithmetic("/", "try_divide", "Returns a divided by b, with its fraction", (*call).divide)
	defineArithmetic("%|mod", "try_mod", "Returns the remainder of a / b, which takes the sign of a",
		func(c *call, a, b ir.Expr) ir.Expr { return c.arith(ir.Remainder, a, b) })
	define("div(a any, b any)", "Returns the whole part of a / b, as a BIGINT.", intDivide)
	define("pmod(a any, b any)", "Returns the remainder of a / b, which is not negative if b is positive.", pmod)
	define("negative(x any)", "Returns -x.", func(c *call) ir.Expr { return c.unary("$negate", true) })
	define("positive(x any)", "Returns x.", func(c *call) ir.Expr { return c.signed(true) })
	define("abs(x any)", "Returns the size of a number or an interval.", func(c *call) ir.Expr { return c.unary("$abs", false) })
}

// defineArithmetic defines an operator and the function that gives NULL where it fails.
func defineArithmetic(name, tryName, doc string, apply func(c *call, a, b ir.Expr) ir.Expr) {
	define(name+"(a any, b any)", doc+".", func(c *call) ir.Expr { return apply(c, c.Args[0], c.Args[1]) })
	define(tryName+"(a any, b any)", doc+", or NULL if that fails.",
		func(c *call) ir.Expr { return tryAbove(apply(c.catchingErrors(), c.Args[0], c.Args[1]), c.Args) })
}

// tryAbove makes NULL the errors of all of e but its operands, so those of the conversions too.
func tryAbove(e ir.Expr, operands []ir.Expr) ir.Expr {
	if slices.Contains(operands, e) {
		return e
	}
	e = tree.MapChildren(e, func(child ir.Expr) ir.Expr { return tryAbove(child, operands) })
	if cast, ok := e.(*ir.Cast); ok && ir.CastCannotFail(cast.Input.Type(), cast.T) {
		return e
	}
	return try(e)
}

// operands converts the sides of an operator so that they mix. Two untyped NULLs become the usual type.
func (c *call) operands(a, b ir.Expr, usual *types.Type) (ir.Expr, ir.Expr) {
	left, right, err := c.coercion().Operands(c.Span, c.Name, a, b)
	check(err)
	if left.Type().Kind == types.NullKind {
		return c.cast(a, usual), c.cast(b, usual)
	}
	return left, right
}

func (c *call) wrongOperands(wanted string, got *types.Type) ir.Expr {
	return c.fail("DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE", "%s works on %s, not on %s", c.Name, wanted, got.SQL())
}

// arith applies an operator other than div to numbers.
func (c *call) arith(op ir.ArithOp, a, b ir.Expr) ir.Expr {
	a, b = c.operands(a, b, types.Double)
	t := a.Type()
	switch {
	case !t.IsNumeric():
		c.wrongOperands("numbers", t)
	case t.Kind == types.DecimalKind:
		t = c.coercion().DecimalResult(op, t, b.Type())
	case op == ir.Divide:
		a, b, t = c.cast(a, types.Double), c.cast(b, types.Double), types.Double
	}
	return c.newArith(op, a, b, t)
}

func (c *call) multiply(a, b ir.Expr) ir.Expr {
	switch {
	case isAnyInterval(a.Type()):
		return c.scaleInterval("*", a, b)
	case isAnyInterval(b.Type()):
		return c.scaleInterval("*", b, a)
	default:
		return c.arith(ir.Multiply, a, b)
	}
}

func (c *call) divide(a, b ir.Expr) ir.Expr {
	if isAnyInterval(a.Type()) {
		return c.scaleInterval("/", a, b)
	}
	if a.Type().Kind == types.NullKind && b.Type().IsNumeric() {
		a = c.cast(a, types.Double)
	}
	if x, y := a.Type(), b.Type(); x.IsIntegral() && y.IsFloating() || x.IsFloating() && y.IsIntegral() {
		a, b = c.cast(a, types.Double), c.cast(b, types.Double) // not by way of FLOAT, in which they meet in non-ANSI mode
	}
	return c.arith(ir.Divide, a, b)
}

func intDivide(c *call) ir.Expr {
	a, b := c.operands(c.widenInteger(c.Args[0]), c.widenInteger(c.Args[1]), types.BigInt)
	switch t := a.Type(); {
	case t.IsInterval():
		return c.call("div", a, b)
	case t.Kind != types.BigIntKind && t.Kind != types.DecimalKind:
		c.wrongOperands("integers, decimals and intervals", t)
	}
	return c.newArith(ir.IntDivide, a, b, types.BigInt)
}

func (c *call) widenInteger(e ir.Expr) ir.Expr {
	if e.Type().IsIntegral() {
		return c.cast(e, types.BigInt)
	}
	return e
}

func pmod(c *call) ir.Expr {
	remainder := c.arith(ir.Remainder, c.Args[0], c.Args[1])
	return c.callAs(remainder.Type(), "$pmod", remainder.Children()...)
}

// signed returns the only argument as a number or an interval, which may be a calendar one if the function takes that.
func (c *call) signed(calendar bool) ir.Expr {
	if t := c.typeOf(0); t.IsNumeric() || t.IsInterval() || calendar && t.Kind == types.CalendarKind {
		return c.Args[0]
	}
	if !c.coercion().CanImplicitCast(c.typeOf(0), types.Double) {
		c.wrongType(0, "a number or an interval")
	}
	return c.cast(c.Args[0], types.Double)
}

// unary applies one function to a number, and the overload of c's own name to an interval.
func (c *call) unary(ofNumber string, calendar bool) ir.Expr {
	x := c.signed(calendar)
	if x.Type().IsNumeric() {
		return c.call(ofNumber, x)
	}
	return c.call(c.Name, x)
}
