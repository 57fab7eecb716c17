package build

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Aggregates makes calls of the built-in aggregates.
type Aggregates struct{ Functions ir.Functions }

// First picks the first value that is not NULL.
func (a Aggregates) First(e ir.Expr) *ir.AggregateCall {
	return &ir.AggregateCall{Func: a.Functions.Overloads("first")[0], Args: []ir.Expr{e}, T: e.Type()}
}

// Last picks the value of the last row, even if it is NULL.
func (a Aggregates) Last(e ir.Expr) *ir.AggregateCall {
	return &ir.AggregateCall{Func: a.Functions.Overloads("last")[0], Args: []ir.Expr{e}, T: e.Type()}
}

// Least picks the least value or, with descending, the greatest.
func (a Aggregates) Least(e ir.Expr, descending bool) *ir.AggregateCall {
	name := "min"
	if descending {
		name = "max"
	}
	return &ir.AggregateCall{Func: a.Functions.Overloads(name)[0], Args: []ir.Expr{e}, T: e.Type()}
}

// CountRows counts the rows that meet filter, which may be nil.
func (a Aggregates) CountRows(filter ir.Expr) *ir.AggregateCall {
	return &ir.AggregateCall{Func: a.Functions.Overloads("$count_rows")[0], Filter: filter, T: types.BigInt}
}

// Combine returns the call that makes a [Decomposable] call's result from its results for parts of the group.
// Where there are no parts it is NULL, even for a count.
func (a Aggregates) Combine(call *ir.AggregateCall, partial ir.Expr) *ir.AggregateCall {
	combined := &ir.AggregateCall{Span: call.Span, Func: call.Func, Args: []ir.Expr{partial}, T: call.T}
	if IsCount(call) {
		combined.Func = a.Functions.Overloads("sum")[0]
	}
	return combined
}

// Final returns the aggregate that makes agg's groups from input, which has its keys and a partial result for each call.
// [Finish] must follow.
func (a Aggregates) Final(agg *ir.Aggregate, input ir.Plan, partials []*ir.Column) *ir.Aggregate {
	final := &ir.Aggregate{Input: input, Keys: agg.Keys}
	for i, item := range agg.Calls {
		final.Calls = append(final.Calls, ir.Define(item.Column.Name, a.Combine(CallOf(item), partials[i])))
	}
	return final
}

// Finish gives the results of final the columns of agg. A count of no partial results is 0.
func Finish(agg, final *ir.Aggregate) ir.Plan {
	values := ir.Refs(final.Output())
	for i, item := range agg.Calls {
		if at := len(final.Keys) + i; IsCount(CallOf(item)) {
			values[at] = Coalesce(values[at], ir.BigInt(0))
		}
	}
	return Project(final, agg.Output(), values)
}

// CallOf returns the call that one of an Aggregate's Calls defines.
func CallOf(item ir.Named) *ir.AggregateCall { return item.Expr.(*ir.AggregateCall) }

// Decomposable reports whether a call can be computed for parts of a group and then combined.
func Decomposable(item ir.Named) bool {
	call := CallOf(item)
	return !call.Distinct && (IsCount(call) || slices.Contains([]string{"sum", ir.WrappingSum, "min", "max"}, call.Func.Name))
}

// Restrict returns call for only the rows that meet cond.
func Restrict(call *ir.AggregateCall, cond ir.Expr) *ir.AggregateCall {
	next := *call
	next.Filter = cond
	if call.Filter != nil {
		next.Filter = ir.AllOf(cond, call.Filter)
	}
	return &next
}

// IsCount reports whether call counts rows or values.
func IsCount(call *ir.AggregateCall) bool {
	return call.Func.Name == "count" || call.Func.Name == "$count_rows"
}

// OverNoRows returns what each aggregate call gives for no rows, and input with any columns that this takes.
// Beyond the plain cases the answer is the aggregate's own, so it is left to run over an empty relation.
func OverNoRows(input ir.Plan, calls []ir.Named) (ir.Plan, []ir.Expr) {
	var values []ir.Expr
	var asked []ir.Named
	for _, item := range calls {
		switch call := CallOf(item); {
		case IsCount(call):
			values = append(values, ir.BigInt(0))
		case call.Func.Has(ir.NullOnlyIfEmpty):
			values = append(values, ir.Null(call.T))
		default:
			asked = append(asked, ir.Define("empty", tree.MapChildren[ir.Expr](call, constantOrNull)))
			values = append(values, asked[len(asked)-1].Column)
		}
	}
	if len(asked) > 0 {
		input = Join(ir.Inner, input, &ir.Aggregate{Input: Empty(nil), Calls: asked})
	}
	return input, values
}

func constantOrNull(e ir.Expr) ir.Expr {
	if len(ir.Uses(e)) == 0 {
		return e
	}
	return ir.Null(e.Type())
}
