package cte

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// InlineSlicedAggregates repeats a CTE of groups whose readers each want other groups, such as those of one year,
// and are joined with each other. No group is then computed twice, and the keys of the smallest reader filter the
// scans of the others. The price is that each reader scans the tables.
func InlineSlicedAggregates(plan ir.Plan) ir.Plan {
	if !tree.Has[*ir.With](plan) {
		return plan
	}
	estimates := estimate.New(plan)
	size := len(tree.Collect[ir.Plan](plan))
	sliced := map[*ir.CTE]bool{}
	for _, with := range tree.Collect[*ir.With](plan) {
		readers := joinedReaders(with)
		added := (len(readers) - 1) * len(tree.Collect[ir.Plan](with.Definition))
		if len(readers) > 1 && size+added <= maxRepeated && ir.DeterministicPlan(with.Definition) && slicingPays(estimates, with, readers) {
			sliced[with.CTE] = true
			size += added
		}
	}
	if len(sliced) == 0 {
		return plan
	}
	return inline(plan, func(cte *ir.CTE, _ ir.Plan) bool { return sliced[cte] })
}

// joinedReaders returns the filter above each reader of a CTE, if all have one and are in one tree of inner joins.
func joinedReaders(with *ir.With) []*ir.Filter {
	all := len(build.Select(tree.Collect[*ir.CTERef](with.Body), func(ref *ir.CTERef) bool { return ref.CTE == with.CTE }))
	var readers []*ir.Filter
	var gather func(ir.Plan)
	gather = func(plan ir.Plan) {
		switch n := plan.(type) {
		case *ir.Join:
			if n.Kind == ir.Inner {
				gather(n.Left)
				gather(n.Right)
			}
		case *ir.Project, *ir.Sort, *ir.Limit, *ir.Aggregate:
			gather(n.Children()[0])
		case *ir.With:
			gather(n.Body)
		case *ir.Filter:
			if ref, ok := n.Input.(*ir.CTERef); ok && ref.CTE == with.CTE {
				readers = append(readers, n)
			} else {
				gather(n.Input)
			}
		}
	}
	gather(with.Body)
	if len(readers) < all {
		return nil
	}
	return readers
}

// slice is the rows that a reader wants: those with these values.
type slice map[*ir.Column]*ir.Literal

func slicingPays(estimates *estimate.Estimator, with *ir.With, readers []*ir.Filter) bool {
	// The readers must keep clearly fewer groups than they compute, or no run-time filter would drop many.
	const mostKept = 0.6
	var wanted []slice
	leastKept := 1.0
	for _, reader := range readers {
		ref := reader.Input.(*ir.CTERef)
		slicers, others := build.Partition(ir.Conjuncts(reader.Cond), func(cond ir.Expr) bool { return len(derive.FixedBy([]ir.Expr{cond})) > 0 })
		own, _ := slice(derive.FixedBy(slicers)).below(ref.Columns, sources(ref, with.Definition))
		wanted = append(wanted, own)
		leastKept = min(leastKept, estimates.Of(ref).Selectivity(ir.AllOf(others...)))
	}
	s := slicing{estimates: estimates}
	return s.divides(with.Definition, wanted) && s.grouping > s.scanning && leastKept*estimates.Of(with.Definition).Rows < mostKept*s.groups
}

// below returns the slice in terms of the values that define the columns, and false if one of those rules it out.
func (s slice) below(columns []*ir.Column, values []ir.Expr) (slice, bool) {
	lower := slice{}
	for i, column := range columns {
		if s[column] == nil {
			continue
		}
		switch v := values[i].(type) {
		case *ir.Column:
			lower[v] = s[column]
		case *ir.Literal:
			if !ir.Equivalent(v, s[column]) {
				return nil, false
			}
		}
	}
	return lower, true
}

func slicesBelow(wanted []slice, columns []*ir.Column, values []ir.Expr) (lower []slice) {
	for _, s := range wanted {
		if own, possible := s.below(columns, values); possible {
			lower = append(lower, own)
		}
	}
	return lower
}

// slicing adds up what is at stake in a CTE.
type slicing struct {
	estimates *estimate.Estimator
	groups    float64
	// grouping is the cost that run-time filters could save, and scanning what the copies add.
	grouping, scanning float64
}

// divides reports whether plan is made of aggregates, no group of which is in two of the slices.
func (s *slicing) divides(plan ir.Plan, wanted []slice) bool {
	switch n := plan.(type) {
	case *ir.Project:
		return s.divides(n.Input, slicesBelow(wanted, n.Output(), n.Exprs()))
	case *ir.Filter:
		return s.divides(n.Input, wanted)
	case *ir.Union:
		return derive.All(n.Inputs, func(input ir.Plan) bool {
			return s.divides(input, slicesBelow(wanted, n.Columns, ir.Refs(input.Output())))
		})
	case *ir.Aggregate:
		return s.dividesGroups(n, wanted)
	default:
		return false
	}
}

func (s *slicing) dividesGroups(agg *ir.Aggregate, wanted []slice) bool {
	groups := s.estimates.Of(agg)
	// A key divides the work only if a filter on it reaches a scan.
	keys := build.Select(ir.ColumnsOf(agg.Keys), func(key *ir.Column) bool { return groups.Value(key).Work > 0 })
	for i, a := range wanted {
		for _, b := range wanted[:i] {
			if !slices.ContainsFunc(keys, func(key *ir.Column) bool { return a[key] != nil && b[key] != nil && !ir.Equivalent(a[key], b[key]) }) {
				return false
			}
		}
	}
	for operator := range tree.All(agg.Input) {
		switch n := operator.(type) {
		case *ir.Scan:
			s.scanning += float64(max(len(wanted)-1, 0)) * estimate.ReadCost(n)
		case *ir.Join, *ir.Filter, *ir.Project:
		default:
			return false
		}
	}
	s.groups += groups.Rows
	if len(wanted) > 0 {
		s.grouping += s.estimates.Cost(agg)
	}
	return true
}
