package sqlcgo

import (
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/caller"
	"github.com/sqlc-go/sqlc-go/ir"
)

// Eq is c = other.
func (c Column) Eq(other ColumnOrValue) Column { return c.compare(ir.Equal, other) }

// NotEq is c != other.
func (c Column) NotEq(other ColumnOrValue) Column { return c.compare(ir.NotEqual, other) }

// Lt is c < other.
func (c Column) Lt(other ColumnOrValue) Column { return c.compare(ir.Less, other) }

// Leq is c <= other.
func (c Column) Leq(other ColumnOrValue) Column { return c.compare(ir.LessOrEqual, other) }

// Gt is c > other.
func (c Column) Gt(other ColumnOrValue) Column { return c.compare(ir.Greater, other) }

// Geq is c >= other.
func (c Column) Geq(other ColumnOrValue) Column { return c.compare(ir.GreaterOrEqual, other) }

// EqNullSafe is c <=> other, under which NULL equals NULL.
func (c Column) EqNullSafe(other ColumnOrValue) Column { return c.compare(ir.Same, other) }

func (c Column) compare(op ir.CompareOp, other ColumnOrValue) Column {
	return Column{node: &ir.Compare{Span: caller.Span(), Op: op, Left: c.expr(), Right: Lit(other).expr()}}
}

// Plus is c + other.
func (c Column) Plus(other ColumnOrValue) Column { return operator(syntax.Infix, "+", c, other) }

// Minus is c - other.
func (c Column) Minus(other ColumnOrValue) Column { return operator(syntax.Infix, "-", c, other) }

// Multiply is c * other.
func (c Column) Multiply(other ColumnOrValue) Column { return operator(syntax.Infix, "*", c, other) }

// Divide is c / other.
func (c Column) Divide(other ColumnOrValue) Column { return operator(syntax.Infix, "/", c, other) }

// Mod is c % other.
func (c Column) Mod(other ColumnOrValue) Column { return operator(syntax.Infix, "%", c, other) }

// BitwiseAnd is c & other.
func (c Column) BitwiseAnd(other ColumnOrValue) Column { return operator(syntax.Infix, "&", c, other) }

// BitwiseOr is c | other.
func (c Column) BitwiseOr(other ColumnOrValue) Column { return operator(syntax.Infix, "|", c, other) }

// BitwiseXor is c ^ other.
func (c Column) BitwiseXor(other ColumnOrValue) Column { return operator(syntax.Infix, "^", c, other) }

// Like is c LIKE other.
func (c Column) Like(other ColumnOrValue) Column { return operator(syntax.Infix, "like", c, other) }

// ILike is c ILIKE other, which ignores case.
func (c Column) ILike(other ColumnOrValue) Column { return operator(syntax.Infix, "ilike", c, other) }

// RLike is c RLIKE other, for a regular expression.
func (c Column) RLike(other ColumnOrValue) Column { return operator(syntax.Infix, "rlike", c, other) }

// Negate is -c.
func (c Column) Negate() Column { return operator(syntax.Prefix, "negative", c) }

// Between is c BETWEEN low AND high, which includes both.
func (c Column) Between(low, high ColumnOrValue) Column {
	return operator(syntax.Infix, "between", c, low, high)
}

func operator(form syntax.Form, name string, args ...ColumnOrValue) Column {
	return Column{node: &syntax.Call{Span: caller.Span(), Name: name, Args: exprsOf(args, Lit), Form: form}}
}

// And is c AND other.
func (c Column) And(other Column) Column {
	return Column{node: &ir.And{Span: caller.Span(), Terms: []ir.Expr{c.expr(), other.expr()}}}
}

// Or is c OR other.
func (c Column) Or(other Column) Column {
	return Column{node: &ir.Or{Span: caller.Span(), Terms: []ir.Expr{c.expr(), other.expr()}}}
}

// Not is NOT cond.
func Not(cond Column) Column { return Column{node: &ir.Not{Span: caller.Span(), Input: cond.expr()}} }

// IsNull is c IS NULL.
func (c Column) IsNull() Column {
	return Column{node: &ir.IsNull{Span: caller.Span(), Input: c.expr()}}
}

// IsNotNull is c IS NOT NULL.
func (c Column) IsNotNull() Column { return Not(c.IsNull()) }

// IsNaN tests for the floating-point value that is not a number.
func (c Column) IsNaN() Column { return Call("isnan", c) }

// IsIn is c IN (values), and false if there are none.
func (c Column) IsIn(values ...ColumnOrValue) Column {
	if len(values) == 0 {
		return c.IsNull().And(Lit(false))
	}
	return Column{node: &ir.In{Span: caller.Span(), Input: c.expr(), List: exprsOf(values, Lit)}}
}

// Contains tests for a part of a string.
func (c Column) Contains(part ColumnOrValue) Column { return Call("contains", c, part) }

// StartsWith tests the start of a string.
func (c Column) StartsWith(prefix ColumnOrValue) Column { return Call("startswith", c, prefix) }

// EndsWith tests the end of a string.
func (c Column) EndsWith(suffix ColumnOrValue) Column { return Call("endswith", c, suffix) }

// Substr returns length characters from start, which counts from 1.
func (c Column) Substr(start, length ColumnOrValue) Column {
	return Call("substring", c, start, length)
}
