// Package eager does work before a join or an Expand that the query asks for after it, where the estimates say that this pays.
// On aggregates, see Yan and Larson, "Eager Aggregation and Lazy Aggregation" (VLDB 1995).
package eager

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
	"github.com/sqlc-go/sqlc-go/optimize/internal/simplify"
)

// A second aggregate must promise a gain, on enough rows to matter. The margins are small, since the estimates take
// keys to be independent and so tend to count too many groups.
const (
	mostOfCost = 0.95
	mostOfRows = 0.9
	leastRows  = 10_000
)

// Aggregator holds the rule.
type Aggregator struct{ build.Aggregates }

// AggregateEagerly tries each aggregate of the plan, and then each that it has added.
func (a Aggregator) AggregateEagerly(root ir.Plan) ir.Plan {
	estimates := estimate.New(root)
	finished := map[*ir.Aggregate]bool{}
	return tree.TransformDown(root, func(plan ir.Plan) ir.Plan {
		agg, ok := plan.(*ir.Aggregate)
		if !ok || finished[agg] || !derive.All(agg.Calls, build.Decomposable) || !derive.Deterministic(agg.Exprs()...) {
			return plan
		}
		s := splitter{Aggregates: a.Aggregates, estimates: estimates, finished: finished, agg: agg}
		switch input := agg.Input.(type) {
		case *ir.Join:
			return s.belowJoin(input)
		case *ir.Expand:
			return s.belowExpand(input)
		}
		return plan
	})
}

type splitter struct {
	build.Aggregates
	estimates *estimate.Estimator
	// finished are the aggregates that already combine partial results.
	finished map[*ir.Aggregate]bool
	agg      *ir.Aggregate
	// conditions has, for some calls, the filter that only the final aggregate can apply.
	conditions map[int]ir.Expr
}

// partial groups input by those of its columns that are read above it, if that is possible and input is large.
func (s splitter) partial(input ir.Plan, readAbove ir.ColumnSet, calls []ir.Expr) (*ir.Aggregate, bool) {
	keys := build.Select(input.Output(), func(c *ir.Column) bool { return readAbove[c] })
	partial := &ir.Aggregate{Input: input, Keys: ir.Pass(keys...)}
	for _, call := range simplify.WithoutRepeats(calls) {
		partial.Calls = append(partial.Calls, ir.Define("partial", call))
	}
	return partial, len(keys) > 0 && !slices.ContainsFunc(keys, derive.HasFloats) && s.estimates.Of(input).Rows >= leastRows
}

// shrinks reports whether an aggregate gives clearly fewer rows than it takes.
func (s splitter) shrinks(agg *ir.Aggregate) bool {
	return s.estimates.Of(agg).Rows <= mostOfRows*s.estimates.Of(agg.Input).Rows
}

// resultsOf returns, for each call, the one of columns that stands where partial computes it.
func resultsOf(calls []ir.Expr, partial *ir.Aggregate, columns []*ir.Column) []*ir.Column {
	return build.Map(calls, func(call ir.Expr) *ir.Column {
		return columns[slices.IndexFunc(partial.Calls, func(item ir.Named) bool { return ir.Equivalent(item.Expr, call) })]
	})
}

// final combines the partial results in input.
func (s splitter) final(input ir.Plan, partials []*ir.Column) *ir.Aggregate {
	final := s.Final(s.agg, input, partials)
	for i, condition := range s.conditions {
		build.CallOf(final.Calls[i]).Filter = condition
	}
	return final
}

func (s splitter) finish(final *ir.Aggregate) ir.Plan {
	s.finished[final] = true
	return build.Finish(s.agg, final)
}
