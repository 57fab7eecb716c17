package derive

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Outputs returns the set of plan's columns.
func Outputs(plan ir.Plan) ir.ColumnSet { return ir.SetOf(plan.Output()...) }

// JoinKeys splits a join's condition into equalities between its sides, and the rest.
func JoinKeys(join *ir.Join) (keys []physical.JoinKey, residual []ir.Expr) {
	left, right := Outputs(join.Left), Outputs(join.Right)
	for _, cond := range ir.Conjuncts(join.Cond) {
		if key, ok := JoinKey(cond, left, right); ok {
			keys = append(keys, key)
		} else {
			residual = append(residual, cond)
		}
	}
	return keys, residual
}

// JoinKey reads cond as an equality between an expression of the left columns and one of the right.
func JoinKey(cond ir.Expr, left, right ir.ColumnSet) (physical.JoinKey, bool) {
	equal, ok := Equality(cond)
	if !ok {
		return physical.JoinKey{}, false
	}
	key := physical.JoinKey{Left: equal.Left, Right: equal.Right, NullSafe: equal.Op == ir.Same}
	if !ReadsOnly(key.Left, left) {
		key.Left, key.Right = key.Right, key.Left
	}
	return key, ReadsOnly(key.Left, left) && ReadsOnly(key.Right, right)
}

// Equality returns cond if it is a deterministic = or <=>.
func Equality(cond ir.Expr) (*ir.Compare, bool) {
	equal, ok := cond.(*ir.Compare)
	return equal, ok && (equal.Op == ir.Equal || equal.Op == ir.Same) && ir.Deterministic(equal)
}

// IsInequality reports whether cond is a <, <=, > or >=.
func IsInequality(cond ir.Expr) bool {
	compare, ok := cond.(*ir.Compare)
	return ok && compare.Op.Flip() != compare.Op
}

// EqualColumns returns the operands of cond if it is column = column.
func EqualColumns(cond ir.Expr) (left, right *ir.Column, ok bool) {
	if equal, isCompare := cond.(*ir.Compare); isCompare && equal.Op == ir.Equal {
		left, _ = equal.Left.(*ir.Column)
		right, _ = equal.Right.(*ir.Column)
	}
	return left, right, left != nil && right != nil
}

// ReadsOnly reports whether e reads some of the columns and no others.
func ReadsOnly(e ir.Expr, columns ir.ColumnSet) bool {
	if column, ok := e.(*ir.Column); ok {
		return columns[column]
	}
	uses := ir.Uses(e)
	return len(uses) > 0 && uses.SubsetOf(columns)
}

// Deterministic reports whether all the expressions are.
func Deterministic(exprs ...ir.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e ir.Expr) bool { return !ir.Deterministic(e) })
}

// Trivial reports whether e costs nothing to evaluate again.
func Trivial(e ir.Expr) bool {
	switch e.(type) {
	case *ir.Column, *ir.Literal, *ir.Param:
		return true
	}
	return false
}

// NullWhen reports whether e is NULL in every row in which all the columns are.
func NullWhen(e ir.Expr, null ir.ColumnSet) bool {
	isNull := func(e ir.Expr) bool { return NullWhen(e, null) }
	switch e := e.(type) {
	case *ir.Column:
		return null[e]
	case *ir.Literal:
		return e.Null
	case *ir.Coalesce, *ir.And, *ir.Or:
		return All(e.Children(), isNull)
	case *ir.Case:
		return isNull(e.Else) && All(e.Whens, func(w ir.When) bool { return isNull(w.Then) || FailsWhenNull(w.Cond, null) })
	case *ir.Let:
		return isNull(e.Body) || isNull(e.Value) && NullWhen(e.Body, ir.SetOf(e.Var))
	}
	return slices.ContainsFunc(ir.StrictOperands(e), isNull)
}

// FailsWhenNull reports whether cond is false or NULL in every row in which all the columns are NULL.
func FailsWhenNull(cond ir.Expr, null ir.ColumnSet) bool {
	fails := func(e ir.Expr) bool { return FailsWhenNull(e, null) }
	switch e := cond.(type) {
	case *ir.And:
		return slices.ContainsFunc(e.Terms, fails)
	case *ir.Or:
		return All(e.Terms, fails)
	case *ir.Not:
		if test, ok := e.Input.(*ir.IsNull); ok {
			return NullWhen(test.Input, null)
		}
	}
	return NullWhen(cond, null)
}

// All reports whether every item matches.
func All[T any](items []T, match func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !match(item) })
}

// Implied returns a condition on the columns that is true whenever cond is, and cannot fail.
func Implied(cond ir.Expr, columns ir.ColumnSet) ir.Expr {
	return ir.Weakened(cond, func(term ir.Expr) bool { return ReadsOnly(term, columns) && !ir.MayFail(term) })
}

// HasFloats finds the keys whose equal values can still be told apart, as 0.0 and -0.0 can.
func HasFloats(c *ir.Column) bool { return c.T.Contains((*types.Type).IsFloating) }
