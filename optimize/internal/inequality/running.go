package inequality

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// AggregateInOrder returns the rule for an aggregate that groups such a join by one side and aggregates the other,
// as a correlated max(v) WHERE b < a does. It sorts the rows of both sides together, so that the matches of a row are
// those that stand before it, and reads each result from a running aggregate.
func AggregateInOrder(aggregates build.Aggregates) func(ir.Plan) ir.Plan {
	return withEstimates(func(agg *ir.Aggregate, estimates *estimate.Estimator) ir.Plan {
		if join, _, ok := runnable(agg); !ok || !pays(agg, join, estimates) {
			return agg
		}
		// The keys are defined anew at the top, so beneath it they need other identities.
		fresh := ir.Refresh(agg).(*ir.Aggregate)
		join, c, _ := runnable(fresh)
		plan := merge(aggregates, join, c).aggregate(fresh)
		return build.Project(plan, agg.Output(), ir.Refs(plan.Output()))
	})
}

// runnable returns the join below an aggregate that suits the rule, with the side that is grouped on the left.
func runnable(agg *ir.Aggregate) (*ir.Join, condition, bool) {
	join, ok := agg.Input.(*ir.Join)
	if !ok || join.Kind != ir.Inner && join.Kind != ir.LeftOuter || len(agg.Calls) == 0 || !derive.Deterministic(agg.Exprs()...) {
		return nil, condition{}, false
	}
	if join.Kind == ir.Inner && !groupsLeft(agg, join) {
		join = join.Mirrored(ir.Inner)
	}
	c, ok := conditionOf(join)
	return join, c, ok && groupsLeft(agg, join) && canRun(agg, join)
}

// pays expects few matches of a join on keys, which mostly follows a foreign key. Not so of the outer values of a subquery.
func pays(agg *ir.Aggregate, join *ir.Join, estimates *estimate.Estimator) bool {
	if derive.All(agg.Calls, build.Decomposable) && groupsFirst(join, estimates) {
		return false
	}
	if hasOneRowInEachGroup(agg, join) {
		return estimates.MayPairMany(join)
	}
	return estimates.PairsMany(join)
}

// groupsFirst reports whether the right side has so few values in the condition that it is cheaper to aggregate it by
// those, as eager aggregation will, and to visit every pair of what is left.
func groupsFirst(join *ir.Join, estimates *estimate.Estimator) bool {
	const pairsForEachRow = 4
	compared := build.Select(join.Right.Output(), func(c *ir.Column) bool { return ir.Uses(join.Cond)[c] })
	groups := estimates.Of(build.Distinct(join.Right, compared)).Rows
	left := estimates.Of(join.Left).Rows
	right := estimates.Of(join.Right).Rows
	return 10*groups < right && left*groups < pairsForEachRow*right
}

// groupsLeft reports whether the keys read only the join's left side, and the calls only its right.
func groupsLeft(agg *ir.Aggregate, join *ir.Join) bool {
	return ir.Uses(ir.ExprsOf(agg.Keys)...).SubsetOf(derive.Outputs(join.Left)) &&
		ir.Uses(ir.ExprsOf(agg.Calls)...).SubsetOf(derive.Outputs(join.Right))
}

// fixedSize are the aggregates, beside those that are [build.Decomposable], whose result costs the same for any number of rows.
var fixedSize = []string{
	"$wide_sum", "max_by", "min_by", "count_if", "bool_and", "bool_or", "bit_and", "bit_or", "bit_xor",
	"stddev_samp", "stddev_pop", "var_samp", "var_pop", "covar_samp", "covar_pop",
}

func canRun(agg *ir.Aggregate, join *ir.Join) bool {
	needsNoMerge := join.Kind == ir.Inner && hasOneRowInEachGroup(agg, join)
	return derive.All(agg.Calls, func(item ir.Named) bool {
		call := build.CallOf(item)
		return build.Decomposable(item) || needsNoMerge && !call.Distinct && slices.Contains(fixedSize, call.Func.Name)
	})
}

// hasOneRowInEachGroup reports whether the keys tell the left rows apart.
func hasOneRowInEachGroup(agg *ir.Aggregate, join *ir.Join) bool {
	keys := ir.ColumnSet{}
	for _, key := range agg.Keys {
		column, ok := key.Expr.(*ir.Column)
		if !ok {
			return false
		}
		keys.Add(column)
	}
	return len(agg.Keys) > 0 && derive.Unique(join.Left, keys)
}

// ofOneRow returns what a [build.Decomposable] call gives for the current row alone.
func ofOneRow(call *ir.AggregateCall) ir.Expr {
	var conds []ir.Expr
	if call.Filter != nil {
		conds = append(conds, call.Filter)
	}
	if build.IsCount(call) {
		conds = append(conds, build.Map(call.Args, ir.IsNotNull)...)
		return build.If(ir.AllOf(conds...), ir.BigInt(1), ir.BigInt(0))
	}
	return build.If(ir.AllOf(conds...), &ir.Cast{Span: call.Span, Input: call.Args[0], T: call.T}, ir.Null(call.T))
}

// dropUnmatchedRight keeps a call from failing on a row that the join would not have given it.
func (m *merged) dropUnmatchedRight(place *ir.Column) {
	last := m.over(nil, build.Restrict(m.Least(place, !m.descending()), m.isLeft))[0]
	m.plan = build.Filter(m.plan, ir.AnyOf(m.isLeft, build.Compare(place, m.op, last)))
}

// aggregate returns a plan with the rows of agg.
func (m *merged) aggregate(agg *ir.Aggregate) ir.Plan {
	place := m.place()
	if slices.ContainsFunc(ir.ExprsOf(agg.Calls), derive.CanFail) {
		m.dropUnmatchedRight(place)
	}
	calls := []*ir.AggregateCall{m.CountRows(m.isRight)}
	asked := build.Substitute(ir.ExprsOf(agg.Calls), m.columns)
	for _, call := range asked {
		calls = append(calls, build.Restrict(call.(*ir.AggregateCall), m.isRight))
	}
	running := m.over(m.order(place), calls...)
	matched := hasMatch(running[0], place)
	results := ir.Refs(running[1:])
	if m.join.Kind == ir.Inner {
		m.plan = build.Filter(m.plan, m.isLeft, matched)
	} else {
		m.plan = build.Filter(m.plan, m.isLeft)
		for i, call := range asked {
			results[i] = build.If(matched, results[i], ofOneRow(call.(*ir.AggregateCall))) // a left row is padded already
		}
	}
	return m.regroup(agg, results)
}

// regroup makes the groups of agg from the results for each left row.
func (m *merged) regroup(agg *ir.Aggregate, results []ir.Expr) ir.Plan {
	keys := build.Substitute(ir.ExprsOf(agg.Keys), m.columns)
	output := build.Fresh(agg.Output())
	if hasOneRowInEachGroup(agg, m.join) {
		return build.Project(m.plan, output, append(keys, results...))
	}
	agg = &ir.Aggregate{
		Keys:  ir.WithNamedExprs(ir.Pass(output[:len(keys)]...), keys),
		Calls: agg.Calls,
	}
	partials := build.Map(results, func(result ir.Expr) ir.Named { return ir.Define("partial", result) })
	final := m.Final(agg, build.Extend(m.plan, partials...), ir.ColumnsOf(partials))
	return build.Finish(agg, final)
}
