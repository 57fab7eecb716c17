package cte

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// maxCompared bounds the aggregates that are compared in pairs.
const maxCompared = 200

// Sharer holds the rules that find common work.
type Sharer struct{ build.Aggregates }

// ShareCommonAggregates computes in one CTE the aggregates that group the same rows in the same way, whatever their calls.
// One with only some of the keys, such as a grand total, is made from those groups if they are few enough.
// They must be deterministic and read only tables, so that they mean the same at the top of the plan.
func (s Sharer) ShareCommonAggregates(plan ir.Plan) ir.Plan {
	aggregates := tree.Collect[*ir.Aggregate](plan)
	if len(aggregates) > maxCompared {
		return plan
	}
	slices.SortStableFunc(aggregates, func(a, b *ir.Aggregate) int { return len(b.Keys) - len(a.Keys) })
	for i, first := range aggregates {
		merged := first
		shared := &ir.CTE{Name: "common"}
		readers := map[ir.Plan]ir.Plan{first: build.ReadAll(shared, first.Output())}
		for _, other := range aggregates[i+1:] {
			switch both, positions := merge(merged, other); {
			case both == nil:
			case countDistinct(positions[:len(other.Keys)]) == len(both.Keys):
				merged = both
				readers[other] = &ir.CTERef{CTE: shared, Columns: other.Output(), Positions: positions}
			case derive.All(other.Calls, build.Decomposable) && isWorthKeeping(both):
				merged = both
				readers[other] = s.regroup(other, shared, positions)
			}
		}
		if len(readers) > 1 {
			body := tree.TransformDown(plan, func(node ir.Plan) ir.Plan { return cmp.Or(readers[node], node) })
			return s.ShareCommonAggregates(&ir.With{CTE: shared, Definition: ir.Refresh(merged), Body: body})
		}
	}
	return plan
}

func countDistinct(positions []int) int {
	return len(slices.Compact(slices.Sorted(slices.Values(positions))))
}

// regroup returns agg as made from the finer groups of a CTE, which has its columns at these positions.
func (s Sharer) regroup(agg *ir.Aggregate, finer *ir.CTE, positions []int) ir.Plan {
	read := &ir.CTERef{CTE: finer, Columns: build.Fresh(agg.Output()), Positions: positions}
	final := s.Final(agg, read, read.Columns[len(agg.Keys):])
	final.Keys = ir.WithNamedExprs(agg.Keys, ir.Refs(read.Columns[:len(agg.Keys)]))
	return build.Finish(agg, final)
}

// isWorthKeeping reports whether reading an aggregate's input again would cost more than keeping its groups.
func isWorthKeeping(agg *ir.Aggregate) bool {
	estimates := estimate.New(agg)
	return estimates.Of(agg).Rows*estimate.Width(agg.Output()) < estimates.Work(agg.Input)
}

// merge returns a with the calls of b too, and the positions of b's columns in it.
// It is nil unless they read the same rows and a has all of b's keys.
func merge(a, b *ir.Aggregate) (merged *ir.Aggregate, positions []int) {
	r := renaming{}
	merged = &ir.Aggregate{Keys: a.Keys, Calls: slices.Clip(a.Calls)}
	merged.Input = r.unite(a.Input, b.Input)
	if merged.Input == nil || !derive.Deterministic(slices.Concat(a.Exprs(), b.Exprs())...) {
		return nil, nil
	}
	for i, e := range build.Substitute(b.Exprs(), r) {
		at := indexOf(merged.Exprs(), e)
		if at < 0 && i < len(b.Keys) {
			return nil, nil
		} else if at < 0 {
			at = len(merged.Output())
			merged.Calls = append(merged.Calls, ir.Define("call", e))
		}
		positions = append(positions, at)
	}
	return merged, positions
}

// renaming maps the columns of a second plan to those of the first that have the same values.
type renaming map[*ir.Column]ir.Expr

func (r renaming) same(first, second []ir.Expr) bool {
	return slices.EqualFunc(first, second, func(a, b ir.Expr) bool {
		return ir.Equivalent(a, ir.Substitute(b, r)) && ir.Deterministic(a)
	})
}

// unite returns a with the columns of b too, or nil if the two may differ in their rows.
func (r renaming) unite(a, b ir.Plan) ir.Plan {
	if !sameOperator(a, b) {
		return nil
	}
	inputs := slices.Clone(a.Children())
	for i, theirs := range b.Children() {
		inputs[i] = r.unite(inputs[i], theirs)
		if inputs[i] == nil {
			return nil
		}
	}
	united := a.WithChildren(inputs)
	switch n := united.(type) {
	case *ir.Scan:
		united = r.uniteScans(n, b.(*ir.Scan))
	case *ir.Project:
		return r.uniteProjects(n, b.(*ir.Project))
	}
	if !r.same(a.Exprs(), b.Exprs()) {
		return nil
	}
	return united
}

func (r renaming) uniteScans(a, b *ir.Scan) ir.Plan {
	scan := &ir.Scan{Table: a.Table, Columns: slices.Clip(a.Columns), Fields: slices.Clip(a.Fields), Filters: a.Filters}
	for i, field := range b.Fields {
		if !slices.Contains(scan.Fields, field) {
			scan.Columns = append(scan.Columns, b.Columns[i])
			scan.Fields = append(scan.Fields, field)
		}
		r[b.Columns[i]] = scan.Columns[slices.Index(scan.Fields, field)]
	}
	return scan
}

func (r renaming) uniteProjects(a, b *ir.Project) ir.Plan {
	if !derive.Deterministic(slices.Concat(a.Exprs(), b.Exprs())...) {
		return nil
	}
	items := slices.Clip(a.Items)
	for _, item := range b.Items {
		value := ir.Substitute(item.Expr, r)
		at := slices.IndexFunc(items, func(known ir.Named) bool { return ir.Equivalent(known.Expr, value) })
		if at < 0 {
			at = len(items)
			items = append(items, ir.Define(item.Column.Name, value))
		}
		r[item.Column] = items[at].Column
	}
	return &ir.Project{Input: a.Input, Items: items}
}

// sameOperator compares what an operator has besides its inputs and expressions.
func sameOperator(a, b ir.Plan) bool {
	switch a := a.(type) {
	case *ir.Scan:
		b, ok := b.(*ir.Scan)
		return ok && a.Table.Name == b.Table.Name && sameSource(a.Table, b.Table)
	case *ir.Join:
		b, ok := b.(*ir.Join)
		return ok && a.Kind == b.Kind && a.Kind != ir.Mark
	case *ir.Filter:
		_, ok := b.(*ir.Filter)
		return ok
	case *ir.Project:
		_, ok := b.(*ir.Project)
		return ok
	}
	return false
}

// sameSource allows for a source whose type cannot be compared.
func sameSource(a, b *ir.Table) bool {
	return a == b || a.Source == nil && b.Source == nil || reflect.ValueOf(a.Source).Comparable() && a.Source == b.Source
}

func indexOf(exprs []ir.Expr, e ir.Expr) int {
	return slices.IndexFunc(exprs, func(known ir.Expr) bool { return ir.Equivalent(known, e) })
}
