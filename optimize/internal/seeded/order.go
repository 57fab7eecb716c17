package seeded

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// sorter is one pass that adds sorts, or keys to those that there are.
type sorter struct {
	skipped ir.ColumnSet     // columns that are no keys in this pass
	fixed   map[ir.Plan]bool // operators whose order this pass has fixed
}

// inFixedOrder sorts the rows of each operator whose order can vary with threads, hashes, memory or estimates.
func (s sorter) inFixedOrder(plan ir.Plan) ir.Plan {
	if s.fixed[plan] {
		return plan
	}
	switch n := plan.(type) {
	case *ir.Sort:
		return s.sorted(n.Input, n.Keys)
	case *ir.Barrier: // a sort below it would show the order of columns that it hides
		if s.inFixedOrder(n.Input) != n.Input {
			return s.sortedAsAsked(n)
		}
		return n
	case *ir.Limit:
		if streamsFromJoin(n.Input) { // it may keep any rows, so the join need not make them all
			return s.sorted(n, nil)
		}
	case *ir.Recursive: // each round is sorted, since the whole may have no end
		return tree.MapChildren(plan, func(round ir.Plan) ir.Plan {
			if sort, ok := round.(*ir.Sort); ok {
				return s.sorted(sort.Input, sort.Keys)
			}
			return s.sorted(round, nil)
		})
	}
	if !ir.KeepsOrder(plan) {
		return s.sortedAsAsked(plan)
	}
	return tree.MapChildren(plan, s.inFixedOrder)
}

// sortedAsAsked sorts first by the keys of an ORDER BY whose order the plan keeps.
func (s sorter) sortedAsAsked(plan ir.Plan) ir.Plan {
	if !hasAskedOrder(plan) {
		return s.sorted(plan, nil)
	}
	wider, keys := withSortKeys(plan)
	return build.Keep(s.sorted(wider, keys), plan.Output())
}

// hasAskedOrder is [derive.Sorted], also through the inner join that a scalar subquery without outer columns becomes.
func hasAskedOrder(plan ir.Plan) bool {
	switch n := plan.(type) {
	case *ir.Project, *ir.Filter, *ir.Generate, *ir.Limit, *ir.Barrier:
		return hasAskedOrder(n.Children()[0])
	case *ir.Join:
		return !n.Kind.PadsLeft() && (n.Kind != ir.Inner || derive.ExactlyOneRow(n.Right)) && hasAskedOrder(n.Left)
	}
	return derive.Sorted(plan)
}

// withSortKeys makes a plan that [hasAskedOrder] give the keys of its sort as columns too.
func withSortKeys(plan ir.Plan) (ir.Plan, []ir.SortKey) {
	if sort, ok := plan.(*ir.Sort); ok {
		var defined []ir.Named
		keys := slices.Clone(sort.Keys)
		for i, key := range keys {
			if _, isColumn := key.Expr.(*ir.Column); !isColumn {
				item := ir.Define("key", key.Expr)
				defined = append(defined, item)
				keys[i].Expr = item.Column
			}
		}
		return &ir.Sort{Input: build.Extend(sort.Input, defined...), Keys: keys}, keys
	}
	inputs := slices.Clone(plan.Children())
	var keys []ir.SortKey
	inputs[0], keys = withSortKeys(inputs[0])
	project, ok := plan.(*ir.Project)
	if !ok {
		return plan.WithChildren(inputs), keys
	}
	items := slices.Clone(project.Items)
	for _, key := range keys {
		if column := key.Expr.(*ir.Column); !slices.Contains(ir.ColumnsOf(items), column) {
			items = append(items, ir.Pass(column)...)
		}
	}
	return &ir.Project{Input: inputs[0], Items: items}, keys
}

// sorted orders rows by the first keys, and then by columns that tell them apart. Rows that tie are alike, so their order has no effect.
func (s sorter) sorted(plan ir.Plan, first []ir.SortKey) ir.Plan {
	columns := plan.Output()
	if aggregate, ok := plan.(*ir.Aggregate); ok {
		columns = ir.ColumnsOf(aggregate.Keys)
	}
	keys := slices.Clone(first)
	for _, column := range columns {
		isKey := func(key ir.SortKey) bool { return key.Expr == ir.Expr(column) }
		if !s.skipped[column] && !slices.ContainsFunc(first, isKey) {
			keys = append(keys, keyOf(column))
		}
	}
	if len(keys) == 0 {
		return plan
	}
	return &ir.Sort{Input: plan, Keys: keys}
}

func keyOf(c *ir.Column) ir.SortKey {
	if !c.T.IsOrderable() {
		return ir.SortKey{Expr: &ir.Cast{Input: c, T: types.String}, NullsFirst: true}
	}
	return ir.SortKey{Expr: c, NullsFirst: true}
}
