// Package hints moves join hints from relations to their joins, so that no other rule has to look past one.
package hints

import (
	"cmp"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// Attach removes every Hinted. As in Spark, a hint rises through operators with one input, to a join or to the top of a
// subquery. An outer hint overrides an inner one, and one that reaches no join is dropped.
func Attach(plan ir.Plan) ir.Plan {
	plan, _ = attacher{}.take(plan)
	return plan
}

// attacher has the hint that rose to the top of each CTE.
type attacher map[*ir.CTE]ir.JoinHint

// take returns plan without its hints, and the one that rises out of it.
func (a attacher) take(plan ir.Plan) (ir.Plan, ir.JoinHint) {
	var below []ir.JoinHint
	with, _ := plan.(*ir.With)
	plan = tree.MapChildren(plan, func(child ir.Plan) ir.Plan {
		child, hint := a.take(child)
		below = append(below, hint)
		if with != nil && len(below) == 1 {
			a[with.CTE] = hint
		}
		return child
	})
	switch n := ir.TransformExprs(plan, a.inSubquery).(type) {
	case *ir.Hinted:
		return n.Input, n.Hint
	case *ir.Join:
		return withHints(n, below[0], below[1]), ir.NoHint
	case *ir.CTERef:
		return n, a[n.CTE]
	case *ir.With:
		return n, below[1]
	case *ir.Union, *ir.Recursive:
		return n, ir.NoHint
	case *ir.SetOp:
		return n, below[0]
	default:
		return n, cmp.Or(below...)
	}
}

func withHints(join *ir.Join, left, right ir.JoinHint) ir.Plan {
	if left == ir.NoHint && right == ir.NoHint {
		return join
	}
	hinted := *join
	hinted.Hints = ir.JoinHints{Left: left, Right: right}
	return &hinted
}

func (a attacher) inSubquery(e ir.Expr) ir.Expr {
	subquery, ok := e.(*ir.Subquery)
	if !ok {
		return e
	}
	plan, hint := a.take(subquery.Plan)
	if plan == subquery.Plan && hint == ir.NoHint {
		return e
	}
	hinted := *subquery
	hinted.Plan, hinted.Hint = plan, hint
	return &hinted
}
