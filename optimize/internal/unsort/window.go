// Package unsort holds the rules that spare a sort, or keep rows and columns out of one.
package unsort

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// leastJoinedRows is the size below which one sort costs less than a buffer, a table of groups and a join.
const leastJoinedRows = 10_000

// mostJoins bounds the windows that are replaced in one plan, since each copies all that is below it.
const mostJoins = 16

// AggregateWholePartitions replaces a window whose frames are all its whole partitions by a join with their aggregates.
// The input is kept, and not read twice, since a table need not give the same rows again.
func AggregateWholePartitions(plan ir.Plan) ir.Plan {
	if !tree.Has[*ir.Window](plan) {
		return plan
	}
	estimates := estimate.New(plan)
	joins := 0
	return tree.TransformUp(plan, func(node ir.Plan) ir.Plan {
		window, ok := node.(*ir.Window)
		if !ok || joins == mostJoins || !needsNoOrder(window) || estimates.Of(window.Input).Rows < leastJoinedRows {
			return node
		}
		joins++
		with := joinWithGroups(window)
		estimates.Declare(with)
		return with
	})
}

// needsNoOrder leaves alone the rows of a sorted input, which a window without partitions passes on in their order.
func needsNoOrder(window *ir.Window) bool {
	return derive.Deterministic(window.Exprs()...) && !slices.ContainsFunc(ir.KeyExprs(window.OrderBy), ir.MayFail) &&
		!isSorted(window.Input) && derive.All(window.Calls, aggregatesWholePartition)
}

func aggregatesWholePartition(item ir.Named) bool {
	call := item.Expr.(*ir.WindowCall)
	if call.Func != ir.OverFrame || call.Frame.Start.Kind != ir.Unbounded || call.Frame.End.Kind != ir.Unbounded {
		return false
	}
	return !call.Args[0].(*ir.AggregateCall).Func.Has(ir.OrderSensitive)
}

func isSorted(plan ir.Plan) bool {
	switch plan.(type) {
	case *ir.Sort:
		return true
	case *ir.Project, *ir.Filter, *ir.Generate, *ir.Limit, *ir.Barrier:
		return isSorted(plan.Children()[0])
	default:
		return false
	}
}

func joinWithGroups(window *ir.Window) *ir.With {
	columns := window.Input.Output()
	kept := &ir.CTE{Name: "window"}
	stored := ir.Refresh(window.Input)
	grouped := build.ReadAll(kept, build.Fresh(columns))
	inGroups := build.Bindings(columns, ir.Refs(grouped.Columns))
	groups := &ir.Aggregate{Input: grouped}
	for _, key := range window.PartitionBy {
		groups.Keys = append(groups.Keys, ir.Define("partition", ir.Substitute(key, inGroups)))
	}
	for _, item := range window.Calls {
		aggregate := item.Expr.(*ir.WindowCall).Args[0]
		groups.Calls = append(groups.Calls, ir.Named{Column: item.Column, Expr: ir.Substitute(aggregate, inGroups)})
	}
	samePartition := build.Pairwise(window.PartitionBy, ir.Same, ir.Refs(ir.ColumnsOf(groups.Keys)))
	joined := build.Join(ir.Inner, build.ReadAll(kept, columns), groups, samePartition...)
	return &ir.With{CTE: kept, Definition: stored, Body: build.Keep(joined, window.Output())}
}

// NumberTopRows gives a window that numbers all rows as one partition only those that it is limited to.
// A rank would need their ties too.
func NumberTopRows(filter *ir.Filter) ir.Plan {
	window, ok := filter.Input.(*ir.Window)
	if !ok || window.Top == 0 || len(window.PartitionBy) > 0 || !derive.Deterministic(window.Exprs()...) {
		return filter
	}
	if !derive.All(window.Calls, func(item ir.Named) bool { return item.Expr.(*ir.WindowCall).Func == ir.RowNumber }) {
		return filter
	}
	top := &ir.Limit{Input: &ir.Sort{Input: window.Input, Keys: window.OrderBy}, Count: ir.BigInt(int64(window.Top))}
	return filter.WithChildren([]ir.Plan{&ir.Window{Input: top, OrderBy: window.OrderBy, Calls: window.Calls}})
}
