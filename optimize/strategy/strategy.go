// Package strategy picks a physical operator for each logical one.
package strategy

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Strategy returns a physical operator with the rows and columns of a logical one, or nil if it has none for it.
// planInput gives the physical form of an input.
type Strategy func(logical ir.Plan, planInput func(ir.Plan) ir.Plan) ir.Plan

// Options steer the planner.
type Options struct {
	// Strategies are tried for each operator, in order, before the planner's own.
	Strategies []Strategy
	Force      Force
}

// Plan returns the physical form of an optimized plan.
func Plan(plan ir.Plan, options Options) (ir.Plan, error) {
	if err := refuseNested(plan); err != nil {
		return nil, err
	}
	return planner{Options: options, estimates: estimate.New(plan)}.whole(plan), nil
}

// refuseNested reports a subquery that could not become a join.
func refuseNested(plan ir.Plan) error {
	const class = "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY"
	for node := range tree.All(plan) {
		if n, ok := node.(*ir.Range); ok && len(ir.Uses(n.Exprs()...)) > 0 {
			return sqlerr.New(class, "range cannot take its bounds from another table").Suggest("use explode(sequence(...))")
		}
		for _, e := range node.Exprs() {
			for _, subquery := range tree.Collect[*ir.Subquery](e) {
				return sqlerr.New(class, "a subquery is not supported in a limit or a range, nor where it reads "+
					"a lambda's parameter or both sides of a full outer join").At(subquery.Span)
			}
		}
	}
	return nil
}

type planner struct {
	Options
	estimates *estimate.Estimator
	// recursion is the innermost whose step is being planned, or nil.
	recursion *ir.Recursive
}

// plan returns an operator that gives at least those of its columns that are read above it.
func (p planner) plan(plan ir.Plan, above ir.ColumnSet) ir.Plan {
	for _, strategy := range p.Strategies {
		if chosen := strategy(plan, p.whole); chosen != nil {
			return chosen
		}
	}
	if join, ok := plan.(*ir.Join); ok && derive.Sorted(join) {
		return stored(p.plan(sortedAgain(join), above), above)
	}
	read, restore := derive.ReadFrom(plan, above)
	defer restore()
	switch n := plan.(type) {
	case *ir.Scan:
		return addPrefilters(n)
	case *ir.Join:
		return p.join(n, read)
	case *ir.Aggregate:
		return &physical.HashAggregate{Input: p.plan(n.Input, read), Keys: n.Keys, Calls: n.Calls}
	case *ir.Limit:
		input := p.plan(n.Input, read)
		if sort, ok := input.(*ir.Sort); ok && n.Count != nil {
			return &physical.TopK{Input: sort.Input, Keys: sort.Keys, Count: n.Count, Offset: n.Offset}
		}
		return n.WithChildren([]ir.Plan{input})
	case *ir.Sort, *ir.Window:
		return tree.MapChildren(plan, func(input ir.Plan) ir.Plan { return stored(p.plan(input, read), read) })
	case *ir.Union:
		return tree.MapChildren(plan, p.whole)
	case *ir.Recursive:
		inStep := p
		inStep.recursion = n
		return n.WithChildren([]ir.Plan{p.whole(n.Anchor), inStep.whole(n.Step)})
	case *ir.With:
		return n.WithChildren([]ir.Plan{p.whole(n.Definition), p.plan(n.Body, read)})
	}
	return tree.MapChildren(plan, func(input ir.Plan) ir.Plan { return p.plan(input, read) })
}

func (p planner) whole(plan ir.Plan) ir.Plan { return p.plan(plan, derive.Outputs(plan)) }

// stored drops, from rows that are about to be kept in memory, the columns that only a filter or a join below has read.
func stored(plan ir.Plan, read ir.ColumnSet) ir.Plan {
	return build.Keep(plan, build.Select(plan.Output(), func(c *ir.Column) bool { return read[c] }))
}
