package eager

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// ComputeBeforeJoins computes a value such as upper(item.name) once for each row of a join's small side,
// and not for each of its matches. The value must not be able to fail, since it now meets rows that have none.
func ComputeBeforeJoins(root ir.Plan) ir.Plan {
	const leastRepeats = 4
	estimates := estimate.New(root)
	return tree.TransformDown(root, func(plan ir.Plan) ir.Plan {
		switch plan.(type) {
		case *ir.Project, *ir.Aggregate:
		default:
			return plan
		}
		input := plan.Children()[0]
		if _, isJoin := input.(*ir.Join); !isJoin || estimates.Of(input).Rows < leastRows {
			return plan
		}
		h := hoister{estimates: estimates, input: input, mostRows: estimates.Of(input).Rows / leastRepeats}
		next := ir.MapExprs(plan, func(e ir.Expr) ir.Expr { return tree.TransformDown(e, h.hoist) })
		if next == plan {
			return plan
		}
		return next.WithChildren([]ir.Plan{h.input})
	})
}

type hoister struct {
	estimates *estimate.Estimator
	input     ir.Plan
	mostRows  float64 // of a side that is worth it
	hoisted   []ir.Named
}

// hoist returns a new column of the input in place of e, if it can.
func (h *hoister) hoist(e ir.Expr) ir.Expr {
	if _, isLambda := e.(*ir.Lambda); isLambda || derive.Trivial(e) {
		return e
	}
	if at := slices.IndexFunc(h.hoisted, func(item ir.Named) bool { return ir.Equivalent(item.Expr, e) }); at >= 0 {
		return h.hoisted[at].Column
	}
	if ir.MayFail(e) || !ir.Deterministic(e) || !tree.Exists(e, isCostly) || tree.Exists(e, isUsersFunction) {
		return e
	}
	item := ir.Define("early", e)
	input := h.extend(h.input, item)
	if input == nil {
		return e
	}
	h.input = input
	h.hoisted = append(h.hoisted, item)
	return item.Column
}

func isCostly(e ir.Expr) bool {
	_, isCall := e.(*ir.Call)
	_, isColumn := e.(*ir.Column)
	return isCall || isColumn && e.Type().Layout() == types.StringLayout
}

// isUsersFunction finds a call that may count on seeing only the rows that the query gives it.
func isUsersFunction(e ir.Expr) bool {
	call, ok := e.(*ir.Call)
	return ok && call.Func.Exact != nil
}

// extend returns plan with item defined in the right side of one of its inner joins, or nil if none will do.
// No join above may pad that side, as the item need not be NULL where its columns are.
func (h *hoister) extend(plan ir.Plan, item ir.Named) ir.Plan {
	join, ok := plan.(*ir.Join)
	if !ok || join.Kind.PadsLeft() {
		return nil
	}
	if join.Kind == ir.Inner && derive.ReadsOnly(item.Expr, derive.Outputs(join.Right)) {
		if h.estimates.Of(join.Right).Rows > h.mostRows {
			return nil
		}
		return join.WithChildren([]ir.Plan{join.Left, build.Extend(join.Right, item)})
	}
	if left := h.extend(join.Left, item); left != nil {
		return join.WithChildren([]ir.Plan{left, join.Right})
	}
	return nil
}
