// Package eager aggregates rows before a join or an Expand as well as after it, where the estimates say that this pays.
// See Yan and Larson, "Eager Aggregation and Lazy Aggregation" (VLDB 1995).
package eager

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/build"
	"github.com/sqlc-go/sqlc-go/optimize/derive"
	"github.com/sqlc-go/sqlc-go/optimize/estimate"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// A second aggregate must promise a clear gain, on enough rows to matter, because the estimates are rough.
const (
	mostOfCost = 0.8
	leastRows  = 10_000
)

// Aggregator holds the rule.
type Aggregator struct{ build.Aggregates }

// AggregateEagerly tries each aggregate of the plan, and then each that it has added.
func (a Aggregator) AggregateEagerly(root ir.Plan) ir.Plan {
	estimates := estimate.New(root)
	return tree.TransformDown(root, func(plan ir.Plan) ir.Plan {
		agg, ok := plan.(*ir.Aggregate)
		if !ok || !derive.All(agg.Calls, build.Decomposable) || !derive.Deterministic(agg.Exprs()...) {
			return plan
		}
		s := splitter{a.Aggregates, estimates, agg}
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
	agg       *ir.Aggregate
}

// partial groups input by those of its columns that are read above it. It gives up unless that leaves far fewer rows.
func (s splitter) partial(input ir.Plan, readAbove ir.ColumnSet, calls []ir.Expr) (*ir.Aggregate, bool) {
	keys := build.Select(input.Output(), func(c *ir.Column) bool { return readAbove[c] })
	partial := &ir.Aggregate{Input: input, Keys: ir.Pass(keys...)}
	for _, call := range calls {
		partial.Calls = append(partial.Calls, ir.Define("partial", call))
	}
	rows := s.estimates.Of(input).Rows
	return partial, len(keys) > 0 && !slices.ContainsFunc(keys, hasFloats) && rows >= leastRows && s.estimates.Of(partial).Rows*2 <= rows
}

// hasFloats finds the keys whose equal values can still be told apart, as 0.0 and -0.0 can.
func hasFloats(c *ir.Column) bool { return c.T.Contains((*types.Type).IsFloating) }

// final combines the partial results in input.
func (s splitter) final(input ir.Plan, partials []*ir.Column) *ir.Aggregate {
	final := &ir.Aggregate{Input: input, Keys: s.agg.Keys}
	for i, item := range s.agg.Calls {
		final.Calls = append(final.Calls, ir.Define(item.Column.Name, s.Combine(build.CallOf(item), partials[i])))
	}
	return final
}

// finish gives the results their columns. A count of no partial results is 0.
func (s splitter) finish(final *ir.Aggregate) ir.Plan {
	values := ir.Refs(final.Output())
	for i, item := range s.agg.Calls {
		if at := len(final.Keys) + i; build.IsCount(build.CallOf(item)) {
			values[at] = build.Coalesce(values[at], ir.BigInt(0))
		}
	}
	return build.Project(final, s.agg.Output(), values)
}

// belowJoin groups the side that the calls read. Rows of one group match the same rows of the other side,
// so a partial result is repeated or dropped exactly as its rows would have been.
func (s splitter) belowJoin(join *ir.Join) ir.Plan {
	if join.Kind != ir.Inner && join.Kind != ir.LeftOuter || !ir.Deterministic(join.Cond) || !derive.All(s.agg.Calls, cannotFail) {
		return s.agg
	}
	readAbove := ir.Uses(append(ir.ExprsOf(s.agg.Keys), join.Cond)...)
	for i, side := range join.Children() {
		columns := derive.Outputs(side)
		if !ir.Uses(ir.ExprsOf(s.agg.Calls)...).SubsetOf(columns) || i == 1 && join.Kind == ir.LeftOuter && !s.skipsPadding(columns) {
			continue
		}
		partial, shrinks := s.partial(side, readAbove, ir.ExprsOf(s.agg.Calls))
		if !shrinks {
			continue
		}
		children := join.Children()
		children[i] = partial
		next := join.WithChildren(children).(*ir.Join)
		if match, left, right := s.estimates.Sides(next); next.Kind == ir.Inner && match.BuildLeft(ir.Inner, left, right) {
			next.Left, next.Right = next.Right, next.Left
		}
		final := s.final(next, ir.ColumnsOf(partial.Calls))
		// A run-time filter can make a join's cost negative, so both totals include the work that it saves.
		below := s.estimates.Work(side)
		if s.cost(partial, next, final)+below < mostOfCost*(s.cost(join, s.agg)+below) {
			return s.finish(final)
		}
	}
	return s.agg
}

func (s splitter) cost(operators ...ir.Plan) (total float64) {
	for _, operator := range operators {
		total += s.estimates.Cost(operator)
	}
	return total
}

// skipsPadding reports whether every call ignores a row in which the columns are NULL. count(*) does not.
func (s splitter) skipsPadding(columns ir.ColumnSet) bool {
	return derive.All(s.agg.Calls, func(item ir.Named) bool {
		return slices.ContainsFunc(build.CallOf(item).Args, func(arg ir.Expr) bool { return derive.NullWhen(arg, columns) })
	})
}

// cannotFail reports whether the call may see rows that the join would have dropped.
// A sum may if its type has room for ten billion of its values.
func cannotFail(item ir.Named) bool {
	const headroom = 10
	call := build.CallOf(item)
	if slices.ContainsFunc(call.Children(), ir.MayFail) {
		return false
	}
	if call.Func.Name != "sum" || call.T.IsFloating() {
		return true
	}
	if cast, ok := call.Args[0].(*ir.Cast); ok && call.T.IsIntegral() {
		return cast.Input.Type().IsIntegral() && cast.Input.Type().Kind < call.T.Kind
	}
	return call.T.Precision >= call.Args[0].Type().Precision+headroom
}

// belowExpand computes the finest grouping set first, so that only its rows are copied for the others.
// The calls must read columns that are the same in every copy.
func (s splitter) belowExpand(expand *ir.Expand) ir.Plan {
	common := build.Definitions(derive.SameInEveryCopy(expand))
	for column := range ir.Uses(ir.ExprsOf(s.agg.Calls)...) {
		if common[column] == nil {
			return s.agg
		}
	}
	grouped := ir.Uses(ir.ExprsOf(s.agg.Keys)...)
	next := &ir.Expand{Projections: make([][]ir.Expr, len(expand.Projections))}
	add := func(column *ir.Column, value func(row []ir.Expr) ir.Expr) {
		next.Columns = append(next.Columns, column)
		for n, row := range expand.Projections {
			next.Projections[n] = append(next.Projections[n], value(row))
		}
	}
	for i, column := range expand.Columns {
		if grouped[column] {
			add(column, func(row []ir.Expr) ir.Expr { return row[i] })
		}
	}
	partial, shrinks := s.partial(expand.Input, ir.Uses(next.Exprs()...), build.Substitute(ir.ExprsOf(s.agg.Calls), common))
	if !shrinks || !derive.Deterministic(expand.Exprs()...) {
		return s.agg
	}
	copies := build.Fresh(ir.ColumnsOf(partial.Calls))
	for i, column := range copies {
		add(column, func([]ir.Expr) ir.Expr { return partial.Calls[i].Column })
	}
	next.Input = partial
	return s.finish(s.final(next, copies))
}
