package derive

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// FixedBy returns the value of each column that one of the conditions equates with a literal.
// Floats are left out, since 0.0 equals -0.0.
func FixedBy(conds []ir.Expr) map[*ir.Column]*ir.Literal {
	fixed := map[*ir.Column]*ir.Literal{}
	for _, cond := range conds {
		equal, ok := cond.(*ir.Compare)
		if !ok || equal.Op != ir.Equal {
			continue
		}
		column, isColumn := equal.Left.(*ir.Column)
		literal, isLiteral := equal.Right.(*ir.Literal)
		if isColumn && isLiteral && !literal.Null && literal.T.Equal(column.T) && hasOneForm(column.T) {
			fixed[column] = literal
		}
	}
	return fixed
}

// hasOneForm reports whether equal values of a type cannot be told apart.
func hasOneForm(t *types.Type) bool { return t.Layout().IsInteger() || t.Kind == types.StringKind }

// Fixed returns the value that a column has in every row of plan, if that is known and not NULL.
func Fixed(plan ir.Plan, column *ir.Column) *ir.Literal {
	const maxDepth = 32 // which keeps a long chain of operators from costing the square of its length
	return fixed(plan, column, maxDepth)
}

func fixed(plan ir.Plan, column *ir.Column, depth int) *ir.Literal {
	if depth == 0 {
		return nil
	}
	switch n := plan.(type) {
	case *ir.Scan:
		return FixedBy(n.Filters)[column]
	case *ir.Filter:
		if literal := FixedBy(ir.Conjuncts(n.Cond))[column]; literal != nil {
			return literal
		}
		return fixed(n.Input, column, depth-1)
	case *ir.Project:
		return fixedItem(n.Input, n.Items, column, depth)
	case *ir.Aggregate:
		return fixedItem(n.Input, n.Keys, column, depth)
	case *ir.Join:
		if !n.Kind.PadsLeft() {
			if literal := fixed(n.Left, column, depth-1); literal != nil {
				return literal
			}
		}
		if !n.Kind.PadsRight() {
			return fixed(n.Right, column, depth-1)
		}
	}
	return nil
}

func fixedItem(input ir.Plan, items []ir.Named, column *ir.Column, depth int) *ir.Literal {
	for _, item := range items {
		if item.Column != column {
			continue
		}
		switch e := item.Expr.(type) {
		case *ir.Column:
			return fixed(input, e, depth-1)
		case *ir.Literal:
			if !e.Null && e.T.Equal(column.T) && hasOneForm(e.T) {
				return e
			}
		}
	}
	return nil
}

// PicksLiteral reports whether every result of a CASE is a literal.
func PicksLiteral(choice *ir.Case) bool {
	_, isLiteral := choice.Else.(*ir.Literal)
	return isLiteral && All(choice.Whens, func(when ir.When) bool {
		_, isLiteral := when.Then.(*ir.Literal)
		return isLiteral
	})
}
