package desugar

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
)

// Mode rewrites calls of mode.
type Mode struct{ build.Aggregates }

// CountBeforeMode counts the values of a lone mode as groups, which can use a dictionary's codes and are merged in parallel.
// The groups of NULL stay, or a key that has no other value would be lost.
func (m Mode) CountBeforeMode(agg *ir.Aggregate) ir.Plan {
	if len(agg.Calls) != 1 {
		return agg
	}
	call := build.CallOf(agg.Calls[0])
	if call.Func.Name != "$mode" || call.Distinct || call.Filter != nil || call.T.IsNested() {
		return agg
	}
	value, count := ir.Define("value", call.Args[0]), ir.Define("count", m.CountRows(nil))
	counts := &ir.Aggregate{Input: agg.Input, Keys: append(slices.Clone(agg.Keys), value), Calls: []ir.Named{count}}
	modes := &ir.Aggregate{Input: counts}
	for _, key := range agg.Keys {
		modes.Keys = append(modes.Keys, ir.Named{Column: key.Column, Expr: key.Column})
	}
	modes.Calls = []ir.Named{{Column: agg.Calls[0].Column, Expr: &ir.AggregateCall{
		Span: call.Span, Func: m.Functions.Overloads("$mode_of_counts")[0], Args: []ir.Expr{value.Column, count.Column, call.Args[1]}, T: call.T,
	}}}
	return modes
}
