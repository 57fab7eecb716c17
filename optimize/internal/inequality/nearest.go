package inequality

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// TakeNearestInOrder returns the rule for a correlated WHERE b < a ORDER BY b DESC LIMIT 1, which is an as-of join.
// With both sides sorted together, that match is the last right row before each left one.
func TakeNearestInOrder(aggregates build.Aggregates) func(ir.Plan) ir.Plan {
	return withEstimates(func(filter *ir.Filter, estimates *estimate.Estimator) ir.Plan {
		window, ok := filter.Input.(*ir.Window)
		if !ok || !keepsFirstRow(filter, window) {
			return filter
		}
		if join, _, ok := nearestOf(window); !ok || !estimates.MayPairMany(join) {
			return filter
		}
		fresh := ir.Refresh(window).(*ir.Window)
		join, c, _ := nearestOf(fresh)
		m := merge(aggregates, join, c)
		values := m.nearest(fresh)
		return build.Filter(build.Project(m.plan, window.Output(), append(values, ir.Int(1))), filter.Cond)
	})
}

// keepsFirstRow reports whether a window only numbers its rows, and the filter starts by dropping all but the first.
func keepsFirstRow(filter *ir.Filter, window *ir.Window) bool {
	conds := ir.Conjuncts(filter.Cond)
	if len(conds) == 0 || len(window.Calls) != 1 || window.Calls[0].Expr.(*ir.WindowCall).Func != ir.RowNumber {
		return false
	}
	test, ok := conds[0].(*ir.Compare)
	if !ok || test.Left != ir.Expr(window.Calls[0].Column) {
		return false
	}
	most, _ := derive.Integer(test.Right)
	return most == 1 && (test.Op == ir.LessOrEqual || test.Op == ir.Equal)
}

// nearestOf returns the join below a window that has a partition for each left row, with the nearest match first.
func nearestOf(window *ir.Window) (*ir.Join, condition, bool) {
	input := window.Input
	if project, ok := input.(*ir.Project); ok && !slices.ContainsFunc(project.Items, ir.Named.Computes) {
		input = project.Input
	}
	join, ok := input.(*ir.Join)
	if !ok || join.Kind != ir.Inner || len(window.OrderBy) == 0 || !derive.All(window.PartitionBy, derive.Trivial) {
		return nil, condition{}, false
	}
	partition := ir.Uses(window.PartitionBy...)
	if !partition.SubsetOf(derive.Outputs(join.Left)) {
		join = join.Mirrored(ir.Inner)
	}
	c, ok := conditionOf(join)
	if !ok || !partition.SubsetOf(derive.Outputs(join.Left)) || !derive.Unique(join.Left, partition) {
		return nil, condition{}, false
	}
	first := window.OrderBy[0]
	right := derive.Outputs(join.Right)
	breaksTies := func(key ir.SortKey) bool { return derive.Trivial(key.Expr) && derive.ReadsOnly(key.Expr, right) }
	return join, c, ir.Equivalent(first.Expr, c.value) && first.Descending != c.descending() && derive.All(window.OrderBy[1:], breaksTies)
}

// nearest leaves the left rows that have a match, and returns the values of the window's input for the nearest one.
func (m *merged) nearest(window *ir.Window) []ir.Expr {
	place := m.place()
	order := m.order(place)
	for _, key := range window.OrderBy[1:] {
		order = append(order, ir.SortKey{Expr: ir.Substitute(key.Expr, m.columns), Descending: !key.Descending, NullsFirst: !key.NullsFirst})
	}
	columns := window.Input.Output()
	right := derive.Outputs(m.join.Right)
	values := build.Substitute(ir.Refs(columns), m.columns)
	calls := []*ir.AggregateCall{m.CountRows(m.isRight)}
	for i, column := range columns {
		if right[column] {
			calls = append(calls, build.Restrict(m.Last(values[i]), m.isRight))
		}
	}
	running := m.over(order, calls...)
	m.plan = build.Filter(m.plan, m.isLeft, hasMatch(running[0], place))
	lasts := running[1:]
	for i, column := range columns {
		if right[column] {
			values[i] = lasts[0]
			lasts = lasts[1:]
		}
	}
	return values
}
