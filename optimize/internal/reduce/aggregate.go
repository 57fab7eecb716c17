package reduce

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// ShareAggregateCalls computes identical calls once, as sum(x) and avg(x) both need the sum.
func ShareAggregateCalls(agg *ir.Aggregate) ir.Plan {
	if len(agg.Calls) < 2 {
		return agg
	}
	first := map[string]*ir.Column{}
	repeats := map[*ir.Column]ir.Expr{}
	calls := build.Select(agg.Calls, func(call ir.Named) bool {
		key := ir.Key(call.Expr)
		if first[key] != nil && ir.Deterministic(call.Expr) {
			repeats[call.Column] = first[key]
			return false
		}
		first[key] = call.Column
		return true
	})
	if len(repeats) == 0 {
		return agg
	}
	shared := &ir.Aggregate{Input: agg.Input, Keys: agg.Keys, Calls: calls}
	return build.Project(shared, agg.Output(), build.Substitute(ir.Refs(agg.Output()), repeats))
}

// DropIdempotentDistinct makes max(DISTINCT x) max(x).
func DropIdempotentDistinct(call *ir.AggregateCall) ir.Expr {
	if !call.Distinct || !call.Func.Has(ir.Idempotent) {
		return call
	}
	plain := *call
	plain.Distinct = false
	return &plain
}

// DropRedundantDistinct removes a DISTINCT of rows that are distinct already.
func DropRedundantDistinct(agg *ir.Aggregate) ir.Plan {
	if len(agg.Calls) > 0 || len(agg.Keys) == 0 || !derive.Unique(agg.Input, derive.Outputs(agg)) {
		return agg
	}
	return &ir.Project{Input: agg.Input, Items: agg.Keys}
}

// DropConstantKeys takes literals out of an aggregate's keys. One key must stay, or an empty input would give a row.
func DropConstantKeys(agg *ir.Aggregate) ir.Plan {
	constant, keys := build.Partition(agg.Keys, func(key ir.Named) bool {
		_, ok := key.Expr.(*ir.Literal)
		return ok && !key.Column.T.IsFloating()
	})
	if len(constant) == 0 || len(keys) == 0 {
		return agg
	}
	values := build.Substitute(ir.Refs(agg.Output()), build.Definitions(constant))
	return build.Project(&ir.Aggregate{Input: agg.Input, Keys: keys, Calls: agg.Calls}, agg.Output(), values)
}

// DropUnobservedSort removes a sort beneath a join, another sort, or an aggregate that cannot see the order.
// first, collect_list and sums of floats can. A scalar subquery's join keeps the order of its left side.
func DropUnobservedSort(plan ir.Plan) ir.Plan {
	children := plan.Children()
	switch n := plan.(type) {
	case *ir.Sort:
		children[0] = unsorted(n.Input)
	case *ir.Join:
		children[1] = unsorted(n.Right)
	case *ir.Aggregate:
		if !slices.ContainsFunc(n.Calls, observesOrder) {
			children[0] = unsorted(n.Input)
		}
	default:
		return plan
	}
	if slices.Equal(children, plan.Children()) || ir.DrawsFromSeed(plan) {
		return plan
	}
	return plan.WithChildren(children)
}

// DropConstantSortKeys removes the keys on which all rows tie, such as those of a sqlc.order that were not chosen.
func DropConstantSortKeys(sort *ir.Sort) ir.Plan {
	_, keys := build.Partition(sort.Keys, func(key ir.SortKey) bool {
		_, isLiteral := key.Expr.(*ir.Literal)
		return isLiteral
	})
	if len(keys) == 0 || len(keys) == len(sort.Keys) {
		return sort
	}
	return &ir.Sort{Input: sort.Input, Keys: keys}
}

func observesOrder(item ir.Named) bool {
	call := build.CallOf(item)
	return call.Func.Has(ir.OrderSensitive) || call.T.IsFloating() || !ir.Deterministic(call)
}

func unsorted(plan ir.Plan) ir.Plan {
	switch n := plan.(type) {
	case *ir.Sort:
		return unsorted(n.Input)
	case *ir.Project, *ir.Filter:
		input := n.Children()[0]
		if next := unsorted(input); next != input && derive.Deterministic(n.Exprs()...) {
			return n.WithChildren([]ir.Plan{next})
		}
	}
	return plan
}
