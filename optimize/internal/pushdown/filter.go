// Package pushdown moves conditions and limits toward the scans, and derives more of them.
//
// As in Spark, a deterministic condition sinks as far as its columns allow, even if it can fail.
// Conditions that meet in one place keep their order, so there one still guards the next.
package pushdown

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/simplify"
)

// movable splits a filter's conditions into those that may sink and the rest. None passes a non-deterministic one,
// which would then be drawn for other rows.
func movable(filter *ir.Filter, may func(ir.Expr) bool) (sink, stay []ir.Expr) {
	blocked := false
	return build.Partition(ir.Conjuncts(filter.Cond), func(cond ir.Expr) bool {
		blocked = blocked || !ir.Deterministic(cond)
		return !blocked && may(cond)
	})
}

func always(ir.Expr) bool { return true }

func within(columns ir.ColumnSet) func(ir.Expr) bool {
	return func(cond ir.Expr) bool { return ir.Uses(cond).SubsetOf(columns) }
}

// sinkBelow moves conditions below the filter's input, if they read only the given items of it.
func sinkBelow(filter *ir.Filter, items []ir.Named) ir.Plan {
	operator := filter.Input
	read := ir.Uses(filter.Cond)
	definitions := make(map[*ir.Column]ir.Expr, len(read))
	for _, item := range items {
		if read[item.Column] {
			definitions[item.Column] = item.Expr
		}
	}
	sink, stay := movable(filter, func(cond ir.Expr) bool {
		return staysSmall(cond, operator, definitions) && isDefined(cond, read, definitions)
	})
	if len(sink) == 0 || !derive.Deterministic(operator.Exprs()...) {
		return filter
	}
	below := build.Filter(operator.Children()[0], build.Substitute(sink, definitions)...)
	return build.Filter(operator.WithChildren([]ir.Plan{below}), stay...)
}

// isDefined reports whether a condition, whose columns are among those read, has a definition for each.
func isDefined(cond ir.Expr, read ir.ColumnSet, definitions map[*ir.Column]ir.Expr) bool {
	return len(definitions) == len(read) || derive.All(ir.Uses(cond).Sorted(), func(c *ir.Column) bool { return definitions[c] != nil })
}

// staysSmall keeps a condition from doubling at each of many projections, and from growing to repeat a whole chain of them.
// But a deep condition may be what keeps the operator's other values from failing.
func staysSmall(cond ir.Expr, operator ir.Plan, definitions map[*ir.Column]ir.Expr) bool {
	const maxGrowth, maxDepth = 64, 16
	growth, deepest := 0, 0
	var visit func(e ir.Expr, depth int)
	visit = func(e ir.Expr, depth int) {
		if column, ok := e.(*ir.Column); ok && definitions[column] != nil && !derive.Trivial(definitions[column]) {
			growth += len(tree.Collect[ir.Expr](definitions[column])) - 1
			deepest = max(deepest, depth)
		}
		for _, child := range e.Children() {
			visit(child, depth+1)
		}
	}
	visit(cond, 0)
	return growth <= maxGrowth && (deepest <= maxDepth || guardsOthers(cond, operator))
}

func guardsOthers(cond ir.Expr, operator ir.Plan) bool {
	project, ok := operator.(*ir.Project)
	if !ok {
		return true
	}
	used := ir.Uses(cond)
	return slices.ContainsFunc(project.Items, func(item ir.Named) bool { return !used[item.Column] && ir.MayFail(item.Expr) })
}

// DropTrueFilter removes a filter that keeps every row.
func DropTrueFilter(filter *ir.Filter) ir.Plan {
	if ir.IsTrue(filter.Cond) {
		return filter.Input
	}
	return filter
}

// MergeFilters makes two filters one, in which the lower one's conditions come first.
func MergeFilters(filter *ir.Filter) ir.Plan {
	lower, ok := filter.Input.(*ir.Filter)
	if !ok {
		return filter
	}
	return build.Filter(lower.Input, slices.Concat(ir.Conjuncts(lower.Cond), ir.Conjuncts(filter.Cond))...)
}

// PushFilterIntoScan lets the scan test rows before it decodes their other columns.
func PushFilterIntoScan(filter *ir.Filter) ir.Plan {
	scan, ok := filter.Input.(*ir.Scan)
	if !ok {
		return filter
	}
	sink, stay := movable(filter, always)
	if len(sink) == 0 {
		return filter
	}
	return build.Filter(scan.WithExprs(simplify.WithoutRepeats(slices.Concat(scan.Filters, sink))), stay...)
}

// FlattenScanFilters keeps one condition in each of a scan's filters after they have been simplified.
func FlattenScanFilters(scan *ir.Scan) ir.Plan {
	if conds := ir.Conjuncts(ir.AllOf(scan.Filters...)); !slices.Equal(conds, scan.Filters) {
		return scan.WithExprs(conds)
	}
	return scan
}

// PushFilterBelowProject would be wrong for a non-deterministic projection, which must see every row once.
func PushFilterBelowProject(filter *ir.Filter) ir.Plan {
	if project, ok := filter.Input.(*ir.Project); ok {
		return sinkBelow(filter, project.Items)
	}
	return filter
}

// PushFilterBelowAggregate moves conditions on the keys. Without keys there is a row even if none passes.
func PushFilterBelowAggregate(filter *ir.Filter) ir.Plan {
	if agg, ok := filter.Input.(*ir.Aggregate); ok && len(agg.Keys) > 0 {
		return sinkBelow(filter, agg.Keys)
	}
	return filter
}

// PushFilterBelowWindow moves conditions that keep or drop whole partitions. Any other would change the frames.
func PushFilterBelowWindow(filter *ir.Filter) ir.Plan {
	window, ok := filter.Input.(*ir.Window)
	if !ok {
		return filter
	}
	return sinkBelow(filter, ir.Pass(build.Select(window.Input.Output(), func(c *ir.Column) bool {
		return slices.Contains(window.PartitionBy, ir.Expr(c))
	})...))
}

// PushFilterBelowExpand moves conditions on columns that are the same in every copy.
// One that a grouping set makes NULL is not.
func PushFilterBelowExpand(filter *ir.Filter) ir.Plan {
	if expand, ok := filter.Input.(*ir.Expand); ok {
		return sinkBelow(filter, derive.SameInEveryCopy(expand))
	}
	return filter
}

// PushFilterBelowRowOperator moves conditions below a Sort or a Generate, which leave their input's columns alone.
// Below a Limit, other rows would take the place of those dropped.
func PushFilterBelowRowOperator(filter *ir.Filter) ir.Plan {
	switch filter.Input.(type) {
	case *ir.Sort, *ir.Generate:
		return sinkBelow(filter, ir.Pass(filter.Input.Children()[0].Output()...))
	}
	return filter
}

// PushFilterIntoUnion gives each input a copy of the conditions.
func PushFilterIntoUnion(filter *ir.Filter) ir.Plan {
	union, ok := filter.Input.(*ir.Union)
	if !ok {
		return filter
	}
	sink, stay := movable(filter, always)
	if len(sink) == 0 {
		return filter
	}
	return build.Filter(union.WithChildren(build.Map(union.Inputs, func(input ir.Plan) ir.Plan {
		return build.Filter(input, build.Substitute(sink, build.Bindings(union.Columns, ir.Refs(input.Output())))...)
	})), stay...)
}

// PushFilterIntoWith moves a filter into the body.
func PushFilterIntoWith(filter *ir.Filter) ir.Plan {
	if with, ok := filter.Input.(*ir.With); ok {
		return with.WithChildren([]ir.Plan{with.Definition, build.Filter(with.Body, filter.Cond)})
	}
	return filter
}
