package cte

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// ShareFilteredTotals computes in one pass the aggregates without keys that join the same tables and differ in their
// filters. The pass groups by the columns in which those differ, and each total filters the groups.
// Every call then meets the rows of all the totals, so nothing in them may be able to fail.
func (s Sharer) ShareFilteredTotals(plan ir.Plan) ir.Plan {
	var totals []total
	for _, agg := range tree.Collect[*ir.Aggregate](plan) {
		if t, ok := totalOf(agg); ok {
			totals = append(totals, t)
		}
	}
	if len(totals) > maxCompared {
		return plan
	}
	readers := map[ir.Plan]ir.Plan{}
	var shared []*ir.With
	for len(totals) > 1 {
		var f family
		f, totals = familyOf(totals)
		if with := s.share(f, readers); with != nil {
			shared = append(shared, with)
		}
	}
	plan = tree.TransformDown(plan, func(node ir.Plan) ir.Plan { return cmp.Or(readers[node], node) })
	for _, with := range shared {
		plan = &ir.With{CTE: with.CTE, Definition: with.Definition, Body: plan}
	}
	return plan
}

// total is an aggregate without keys, taken apart.
type total struct {
	agg          *ir.Aggregate
	tables       ir.Plan // scans and inner joins, with no filters
	conds, calls []ir.Expr
}

func totalOf(agg *ir.Aggregate) (total, bool) {
	if len(agg.Keys) > 0 || !derive.All(agg.Calls, build.Decomposable) {
		return total{}, false
	}
	t := total{agg: agg, calls: agg.Exprs()}
	t.tables = t.strip(agg.Input)
	return t, t.tables != nil && len(t.conds) > 0 && isHarmless(t.conds) && isHarmless(t.calls)
}

func isHarmless(exprs []ir.Expr) bool {
	return derive.Deterministic(exprs...) && !slices.ContainsFunc(exprs, derive.CanFail)
}

// strip moves the filters of plan to t. It returns nil if plan does more than filter and join tables.
func (t *total) strip(plan ir.Plan) ir.Plan {
	switch n := plan.(type) {
	case *ir.Scan:
		t.conds = append(t.conds, n.Filters...)
		return &ir.Scan{Table: n.Table, Columns: n.Columns, Fields: n.Fields}
	case *ir.Filter:
		t.conds = append(t.conds, ir.Conjuncts(n.Cond)...)
		return t.strip(n.Input)
	case *ir.Project:
		if !slices.ContainsFunc(n.Items, ir.Named.Computes) {
			return t.strip(n.Input)
		}
	case *ir.Join:
		if n.Kind != ir.Inner || !isHarmless(n.Exprs()) {
			return nil
		}
		if sides := build.Map(n.Children(), t.strip); !slices.Contains(sides, nil) {
			return n.WithChildren(sides)
		}
	}
	return nil
}

// family is totals over the same tables, whose conditions and calls read the columns of one copy of those.
type family struct {
	tables  ir.Plan
	members []total
}

// familyOf returns the family of the first of the totals, and the others.
func familyOf(totals []total) (f family, rest []total) {
	f = family{totals[0].tables, []total{totals[0]}}
	for _, other := range totals[1:] {
		r := renaming{}
		united := r.unite(f.tables, other.tables)
		if united == nil {
			rest = append(rest, other)
			continue
		}
		other.conds, other.calls = build.Substitute(other.conds, r), build.Substitute(other.calls, r)
		f.tables = united
		f.members = append(f.members, other)
	}
	return f, rest
}

// divide returns the conditions that all members have, and the others of each.
func (f family) divide() (common []ir.Expr, own [][]ir.Expr) {
	common = build.Select(f.members[0].conds, func(cond ir.Expr) bool {
		return derive.All(f.members, func(t total) bool { return indexOf(t.conds, cond) >= 0 })
	})
	for _, t := range f.members {
		own = append(own, build.Select(t.conds, func(cond ir.Expr) bool { return indexOf(common, cond) < 0 }))
	}
	return common, own
}

// share returns the CTE of a family, without a body, and adds a reader for each member. It returns nil if that does not pay.
func (s Sharer) share(f family, readers map[ir.Plan]ir.Plan) *ir.With {
	common, own := f.divide()
	keys := ir.Uses(slices.Concat(own...)...).Sorted()
	if len(keys) == 0 || slices.ContainsFunc(keys, derive.HasFloats) || !f.isWorthSharing(keys, own) {
		return nil
	}
	groups := &ir.Aggregate{Input: build.Filter(f.tables, slices.Concat(common, f.wantedByAny(keys, own))...), Keys: ir.Pass(keys...)}
	if f.multipliesRows(groups.Input) {
		return nil
	}
	for _, t := range f.members {
		for _, call := range t.calls {
			if indexOf(groups.Exprs(), call) < 0 {
				groups.Calls = append(groups.Calls, ir.Define("partial", call))
			}
		}
	}
	cte := &ir.CTE{Name: "totals"}
	for i, t := range f.members {
		read := build.ReadAll(cte, build.Fresh(groups.Output()))
		wanted := build.Filter(read, build.Substitute(own[i], build.Bindings(keys, ir.Refs(read.Columns)))...)
		partials := build.Map(t.calls, func(call ir.Expr) *ir.Column { return read.Columns[indexOf(groups.Exprs(), call)] })
		readers[t.agg] = build.Finish(t.agg, s.Final(t.agg, wanted, partials))
	}
	return &ir.With{CTE: cte, Definition: ir.Refresh(groups)}
}

// wantedByAny returns what the members' own conditions say of each key, where that drops enough rows to pay for the test.
func (f family) wantedByAny(keys []*ir.Column, own [][]ir.Expr) (conds []ir.Expr) {
	const mostPassing = 0.5
	either := ir.AnyOf(build.Map(own, func(conds []ir.Expr) ir.Expr { return ir.AllOf(conds...) })...)
	for _, key := range keys {
		if cond := derive.Implied(either, ir.SetOf(key)); f.estimate().Selectivity(cond) <= mostPassing {
			conds = append(conds, cond)
		}
	}
	return conds
}

func (f family) estimate() estimate.Relation { return estimate.New(f.tables).Of(f.tables) }

// isWorthSharing asks for few groups. Filters on the largest table must also want a good part of it between them,
// since each alone may skip most of its splits, and their OR may not.
func (f family) isWorthSharing(keys []*ir.Column, own [][]ir.Expr) bool {
	const mostGroups, leastWanted = 10_000, 0.3
	if f.estimate().Groups(ir.Refs(keys)) > mostGroups {
		return false
	}
	largest := f.largestScan()
	wanted := 0.0
	for _, conds := range own {
		wanted += estimate.Table(largest).Selectivity(derive.Implied(ir.AllOf(conds...), derive.Outputs(largest)))
	}
	return wanted >= leastWanted
}

func (f family) largestScan() *ir.Scan {
	return slices.MaxFunc(tree.Collect[*ir.Scan](f.tables), func(a, b *ir.Scan) int {
		return cmp.Compare(estimate.Table(a).Rows, estimate.Table(b).Rows)
	})
}

// multipliesRows reports whether the joins, without each member's own filters, give more rows than sharing saves.
func (f family) multipliesRows(shared ir.Plan) bool {
	rowsOf := func(plan ir.Plan) float64 { return estimate.New(plan).Of(plan).Rows }
	saved := float64(len(f.members)) * estimate.Table(f.largestScan()).Rows
	for _, t := range f.members {
		saved += rowsOf(t.agg.Input)
	}
	return rowsOf(shared) > saved
}
