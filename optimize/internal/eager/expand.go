package eager

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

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
	calls := build.Substitute(ir.ExprsOf(s.agg.Calls), common)
	partial, ok := s.partial(expand.Input, ir.Uses(next.Exprs()...), calls)
	if !ok || !derive.Deterministic(expand.Exprs()...) {
		return s.agg
	}
	copies := build.Fresh(ir.ColumnsOf(partial.Calls))
	for i, column := range copies {
		add(column, func([]ir.Expr) ir.Expr { return partial.Calls[i].Column })
	}
	next.Input = partial
	results := resultsOf(calls, partial, copies)
	switch {
	case s.estimates.Of(partial).Rows >= leastRows && s.startsWithFinest(next, partial):
		return s.cascade(next, results)
	case s.shrinks(partial):
		return s.finish(s.final(next, results))
	}
	return s.agg
}

// startsWithFinest reports whether the groups of the first of several copies are exactly those of partial.
// They must be told from the other copies' groups by a constant, as grouping_id does unless a set is repeated.
func (s splitter) startsWithFinest(expand *ir.Expand, partial *ir.Aggregate) bool {
	const leastCopies = 3
	first := expand.Projections[0][:len(expand.Columns)-len(partial.Calls)]
	others := expand.Projections[1:]
	if len(expand.Projections) < leastCopies || !derive.All(first, derive.Trivial) ||
		!derive.All(s.agg.Keys, func(key ir.Named) bool { return key.Expr == ir.Expr(key.Column) }) ||
		!derive.All(partial.Keys, func(key ir.Named) bool { return slices.Contains(first, key.Expr) }) {
		return false
	}
	for i, value := range first {
		id, isConstant := derive.Integer(value)
		if isConstant && derive.All(others, func(row []ir.Expr) bool {
			other, isConstant := derive.Integer(row[i])
			return isConstant && other != id
		}) {
			return true
		}
	}
	return false
}

// cascade answers the finest grouping set with the partial aggregate itself, and the others from its rows.
// Repeated, this computes each level of a rollup from the one before (Gray et al., "Data Cube", 1997).
func (s splitter) cascade(expand *ir.Expand, results []*ir.Column) ir.Plan {
	finest := &ir.With{CTE: &ir.CTE{Name: "finest"}, Definition: ir.Refresh(expand.Input)}
	s.estimates.Declare(finest)
	read := build.ReadAll(finest.CTE, expand.Input.Output())
	others := &ir.Expand{Input: read, Columns: expand.Columns, Projections: expand.Projections[1:]}
	firstCopy := build.Bindings(expand.Columns, expand.Projections[0])
	values := build.Substitute(append(ir.ExprsOf(s.agg.Keys), ir.Refs(results)...), firstCopy)
	inputs := []ir.Plan{build.Project(read, build.Fresh(s.agg.Output()), values), ir.Refresh(s.final(others, results))}
	finest.Body = &ir.Union{Inputs: inputs, Columns: s.agg.Output()}
	return finest
}
