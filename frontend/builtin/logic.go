package builtin

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func init() {
	defineComparison("=|==", ir.Equal, "Returns whether a equals b.")
	defineComparison("!=|<>", ir.NotEqual, "Returns whether a differs from b.")
	defineComparison("<", ir.Less, "Returns whether a is less than b.")
	defineComparison("<=", ir.LessOrEqual, "Returns whether a is at most b.")
	defineComparison(">", ir.Greater, "Returns whether a is greater than b.")
	defineComparison(">=", ir.GreaterOrEqual, "Returns whether a is at least b.")
	defineComparison("<=>|equal_null", ir.Same, "Returns whether a equals b or both are NULL. It is never NULL.")
	define("between(x any, low any, high any)", "Returns whether x is at least low and at most high.", between)
	define("in(x any, first any, rest ...any)", "Returns whether x equals one of the other arguments.",
		func(c *call) ir.Expr { return must(c.coercion().In(c.Span, c.Args[0], c.Args[1:])) })
	define("and(a any, b any)", "Returns whether a and b are both true.",
		func(c *call) ir.Expr { return &ir.And{Span: c.Span, Terms: c.conditions()} })
	define("or(a any, b any)", "Returns whether a or b is true.",
		func(c *call) ir.Expr { return &ir.Or{Span: c.Span, Terms: c.conditions()} })
	define("not|!(condition boolean)", "Returns whether condition is false.",
		func(c *call) ir.Expr { return &ir.Not{Span: c.Span, Input: c.Args[0]} })
	define("isnull(x any)", "Returns whether x is NULL.",
		func(c *call) ir.Expr { return &ir.IsNull{Span: c.Span, Input: c.Args[0]} })
	define("isnotnull(x any)", "Returns whether x is not NULL.", func(c *call) ir.Expr { return ir.IsNotNull(c.Args[0]) })
}

func defineComparison(name string, op ir.CompareOp, doc string) {
	define(name+"(a any, b any)", doc, func(c *call) ir.Expr { return c.compare(op, c.Args[0], c.Args[1]) })
}

// between repeats an operand that is safe to repeat, so that the optimizer sees two plain comparisons.
func between(c *call) ir.Expr {
	both := func(x ir.Expr) ir.Expr {
		above, below := c.compare(ir.GreaterOrEqual, x, c.Args[1]), c.compare(ir.LessOrEqual, x, c.Args[2])
		return &ir.And{Span: c.Span, Terms: []ir.Expr{above, below}}
	}
	if isRepeatable(c.Args[0]) {
		return both(c.Args[0])
	}
	return c.let(c.Args[0], both)
}

// isRepeatable reports whether e is a short chain of casts and field reads over a column or a constant.
func isRepeatable(e ir.Expr) bool {
	switch e.(type) {
	case *ir.Column, *ir.Literal, *ir.Param:
		return true
	case *ir.Cast, *ir.GetField:
		return isRepeatable(e.Children()[0])
	}
	return false
}

func (c *call) conditions() []ir.Expr {
	a, b := c.operands(c.Args[0], c.Args[1], types.Boolean)
	if a.Type().Kind != types.BooleanKind {
		c.wrongOperands("booleans", a.Type())
	}
	return []ir.Expr{a, b}
}
