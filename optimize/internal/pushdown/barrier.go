package pushdown

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// SinkBarrier moves a barrier below the operators that keep every row, and drops one that reaches a whole table.
// A condition on a column that the view computes then meets the barrier with that computation in it.
func SinkBarrier(barrier *ir.Barrier) ir.Plan {
	if barrier.Open || barrier.Sealed {
		return barrier
	}
	switch input := barrier.Input.(type) {
	case *ir.Project, *ir.Sort, *ir.Union:
		return tree.MapChildren(input, func(child ir.Plan) ir.Plan {
			return SinkBarrier(&ir.Barrier{Input: child, Name: barrier.Name, Texts: barrier.Texts})
		})
	case *ir.Scan:
		if len(input.Filters) == 0 {
			return input
		}
	}
	return barrier
}

// OpenBarrier lets conditions pass a barrier unless a hidden row could make the view itself fail.
// Whether it still fails under `name < 'm'` would tell of that row's name.
func OpenBarrier(barrier *ir.Barrier) ir.Plan {
	hiding := barrier.Input
	if agg, ok := hiding.(*ir.Aggregate); ok {
		hiding = &ir.Aggregate{Input: agg.Input, Keys: agg.Keys} // the calls see only rows that count in the result
	}
	if barrier.Open || barrier.Sealed || tree.Exists(hiding, canFailOnRow) {
		return barrier
	}
	opened := *barrier
	opened.Open = true
	return &opened
}

func canFailOnRow(plan ir.Plan) bool {
	if join, ok := plan.(*ir.Join); ok && join.Kind == ir.Single && !derive.ExactlyOneRow(join.Left) {
		return true
	}
	return slices.ContainsFunc(plan.Exprs(), func(e ir.Expr) bool { return tree.Exists(e, ir.FailsByValue) })
}

// Barriers holds the rule that moves conditions past a barrier.
type Barriers struct {
	// Evaluate may be nil.
	Evaluate ir.Evaluator
}

// PushFilterBelowBarrier moves the conditions that tell nothing of the rows that they drop, as PostgreSQL does
// for a view with security_barrier.
func (bs Barriers) PushFilterBelowBarrier(filter *ir.Filter) ir.Plan {
	barrier, ok := filter.Input.(*ir.Barrier)
	if !ok || !barrier.Open {
		return filter
	}
	sink, stay := movable(filter, func(cond ir.Expr) bool { return ir.Leakproof(tree.TransformUp(cond, bs.readTimestamp)) })
	if len(sink) == 0 {
		return filter
	}
	return build.Filter(barrier.WithChildren([]ir.Plan{build.Filter(barrier.Input, sink...)}), stay...)
}

// readTimestamp returns the value of a valid timestamp literal, whose cast is otherwise left for the time zone of the run.
func (bs Barriers) readTimestamp(e ir.Expr) ir.Expr {
	cast, ok := e.(*ir.Cast)
	if !ok || bs.Evaluate == nil || cast.T.Kind != types.TimestampKind {
		return e
	}
	if _, isLiteral := cast.Input.(*ir.Literal); !isLiteral {
		return e
	}
	value, err := bs.Evaluate(cast)
	if err != nil {
		return e
	}
	return value
}
