package cte

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// ScanOnceForOwnGroups reads a table once where its rows are joined with their own groups, as a correlated aggregate
// leaves them, and another join keeps very few of those. A window over the rows that pass that join's run-time filter
// then costs less than a second scan. See Zuzarte et al., "WinMagic" (SIGMOD 2003).
func ScanOnceForOwnGroups(plan ir.Plan) ir.Plan {
	const mostPassing = 0.01
	estimates := estimate.New(plan)
	return tree.TransformUp(plan, func(node ir.Plan) ir.Plan {
		own, ok := ownGroupsOf(node)
		if !ok {
			return node
		}
		if match, _, _ := estimates.Sides(own.picking); match.LeftPassing > mostPassing {
			return node
		}
		if once := own.withWindow(); once != nil {
			return build.Keep(once, node.Output())
		}
		return node
	})
}

// ownGroups is a join of rows with a join of groups, in which the right side picks some of the groups.
type ownGroups struct {
	outer, picking *ir.Join
	rows, grouped  *ir.Scan
	agg            *ir.Aggregate
	key            *ir.Column // of grouped
}

func ownGroupsOf(plan ir.Plan) (g ownGroups, ok bool) {
	g.outer, ok = plan.(*ir.Join)
	if !ok || !isPlainInner(g.outer) {
		return g, false
	}
	g.picking, ok = withoutPruning(g.outer.Right).(*ir.Join)
	if !ok || !isPlainInner(g.picking) {
		return g, false
	}
	g.agg, ok = withoutPruning(g.picking.Left).(*ir.Aggregate)
	if !ok || len(g.agg.Keys) != 1 || g.agg.Keys[0].Computes() {
		return g, false
	}
	g.key = g.agg.Keys[0].Column
	g.rows, _ = withoutPruning(g.outer.Left).(*ir.Scan)
	g.grouped, _ = withoutPruning(g.agg.Input).(*ir.Scan)
	return g, g.rows != nil && g.grouped != nil && sameOperator(g.rows, g.grouped) && !derive.HasFloats(g.key) &&
		derive.Deterministic(slices.Concat(g.agg.Exprs(), g.rows.Filters, g.grouped.Filters)...)
}

func isPlainInner(join *ir.Join) bool {
	return join.Kind == ir.Inner && join.Hints == ir.JoinHints{} && ir.Deterministic(join.Cond)
}

// withoutPruning returns what is below the projections that only drop columns.
func withoutPruning(plan ir.Plan) ir.Plan {
	if project, ok := plan.(*ir.Project); ok && !slices.ContainsFunc(project.Items, ir.Named.Computes) {
		return withoutPruning(project.Input)
	}
	return plan
}

// withWindow returns nil unless each row is joined with the one group that it is in.
func (g ownGroups) withWindow() ir.Plan {
	r := renaming{}
	scan := r.uniteScans(g.rows, g.grouped).(*ir.Scan)
	key := r[g.key].(*ir.Column)
	picked := equatedWith(g.key, g.picking.Cond)
	isKey := func(c *ir.Column) bool { return c == g.key || slices.Contains(picked, c) }
	if len(picked) == 0 || !slices.ContainsFunc(equatedWith(key, g.outer.Cond), isKey) {
		return nil
	}
	scan.Filters = build.Substitute(g.grouped.Filters, r)
	// Every row that is joined must be among those that are grouped. The joins drop a NULL key.
	given := append(slices.Clip(g.rows.Filters), &ir.Not{Input: &ir.IsNull{Input: key}})
	if !derive.All(scan.Filters, func(cond ir.Expr) bool { return indexOf(given, cond) >= 0 }) {
		return nil
	}
	window := &ir.Window{Input: scan, PartitionBy: []ir.Expr{key}}
	for _, item := range g.agg.Calls {
		call := &ir.WindowCall{Func: ir.OverFrame, Args: []ir.Expr{ir.Substitute(item.Expr, r)}, T: item.Expr.Type()}
		window.Calls = append(window.Calls, ir.Named{Column: item.Column, Expr: call})
	}
	further := build.Select(g.rows.Filters, func(cond ir.Expr) bool { return indexOf(scan.Filters, cond) < 0 })
	beside := build.Extend(build.Filter(window, further...), ir.Named{Column: g.key, Expr: key})
	// A join tests its keys first, so the rest may rely on them not to fail.
	_, residual := derive.JoinKeys(g.outer)
	keys := build.Select(ir.Conjuncts(g.outer.Cond), func(cond ir.Expr) bool { return !slices.Contains(residual, cond) })
	return build.Filter(g.picking.WithChildren([]ir.Plan{beside, g.picking.Right}), append(keys, residual...)...)
}

// equatedWith returns the columns that cond says are equal to one.
func equatedWith(column *ir.Column, cond ir.Expr) (others []*ir.Column) {
	for _, term := range ir.Conjuncts(cond) {
		switch a, b, ok := derive.EqualColumns(term); {
		case ok && a == column:
			others = append(others, b)
		case ok && b == column:
			others = append(others, a)
		}
	}
	return others
}
