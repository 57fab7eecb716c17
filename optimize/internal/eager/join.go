package eager

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// belowJoin groups the side that the calls read. Rows of one group match the same rows of the other side,
// so a partial result is repeated or dropped exactly as its rows would have been.
func (s splitter) belowJoin(join *ir.Join) ir.Plan {
	if join.Kind != ir.Inner && join.Kind != ir.LeftOuter || !ir.Deterministic(join.Cond) {
		return s.agg
	}
	for i, side := range join.Children() {
		calls, ok := s.callsOn(derive.Outputs(side), i == 1 && join.Kind == ir.LeftOuter)
		if !ok {
			continue
		}
		above := slices.AppendSeq(append(ir.ExprsOf(s.agg.Keys), join.Cond), maps.Values(s.conditions))
		partial, ok := s.partial(side, ir.Uses(above...), calls)
		if !ok || !s.shrinks(partial) {
			continue
		}
		children := join.Children()
		children[i] = partial
		next := join.WithChildren(children).(*ir.Join)
		if match, left, right := s.estimates.Sides(next); next.Kind == ir.Inner && match.BuildLeft(ir.Inner, left, right) {
			next = next.Mirrored(ir.Inner)
		}
		final := s.final(next, resultsOf(calls, partial, ir.ColumnsOf(partial.Calls)))
		// A run-time filter can make a join's cost negative, so both totals include the work that it saves.
		below := s.estimates.Work(side)
		filtering := estimate.FilterCost * s.estimates.Of(side).Rows
		if s.cost(partial, next, final)+filtering+below < mostOfCost*(s.cost(join, s.agg)+below) {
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

// callsOn returns the calls as one side alone can compute them, and sets the conditions that they leave for later.
// If the join pads that side, each must ignore a row of NULLs, which count(*) does not.
func (s *splitter) callsOn(columns ir.ColumnSet, padded bool) (calls []ir.Expr, ok bool) {
	s.conditions = map[int]ir.Expr{}
	for i, item := range s.agg.Calls {
		call := build.CallOf(item)
		if !ir.Uses(call).SubsetOf(columns) {
			call, s.conditions[i] = unconditional(call)
		}
		skipsPadding := slices.ContainsFunc(call.Args, func(arg ir.Expr) bool { return derive.NullWhen(arg, columns) })
		if !ir.Uses(call).SubsetOf(columns) || mayFail(call) || padded && !skipsPadding {
			return nil, false
		}
		calls = append(calls, call)
	}
	return calls, true
}

// unconditional splits sum(x) FILTER (c), or sum(CASE WHEN c THEN x END), into sum(x) and c.
func unconditional(call *ir.AggregateCall) (*ir.AggregateCall, ir.Expr) {
	bare := *call
	bare.Filter = nil
	if call.Filter != nil || len(call.Args) != 1 {
		return &bare, call.Filter
	}
	if choice, ok := call.Args[0].(*ir.Case); ok && len(choice.Whens) == 1 && ir.IsNullLiteral(choice.Else) {
		bare.Args = []ir.Expr{choice.Whens[0].Then}
		return &bare, choice.Whens[0].Cond
	}
	return call, nil
}

// mayFail reports whether the call could fail on rows that the join would have dropped.
// A sum cannot if its type has room for ten billion of its values.
func mayFail(call *ir.AggregateCall) bool {
	const headroom = 10
	if slices.ContainsFunc(call.Children(), ir.MayFail) {
		return true
	}
	if call.Func.Name != "sum" || call.T.IsFloating() {
		return false
	}
	if cast, ok := call.Args[0].(*ir.Cast); ok && call.T.IsIntegral() {
		return !cast.Input.Type().IsIntegral() || cast.Input.Type().Kind == call.T.Kind
	}
	return call.T.Precision < call.Args[0].Type().Precision+headroom
}
