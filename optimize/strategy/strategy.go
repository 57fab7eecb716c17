// Package strategy picks a physical operator for each logical one.
package strategy

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/derive"
	"github.com/sqlc-go/sqlc-go/optimize/estimate"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Plan returns the physical form of an optimized plan.
func Plan(plan ir.Plan) (ir.Plan, error) {
	if err := refuseNested(plan); err != nil {
		return nil, err
	}
	return planner{estimate.New(plan)}.plan(plan), nil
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

type planner struct{ estimates *estimate.Estimator }

func (p planner) plan(plan ir.Plan) ir.Plan {
	switch n := plan.(type) {
	case *ir.Join:
		return p.join(n)
	case *ir.Aggregate:
		return &physical.HashAggregate{Input: p.plan(n.Input), Keys: n.Keys, Calls: n.Calls}
	case *ir.Limit:
		if sort, ok := n.Input.(*ir.Sort); ok && n.Count != nil {
			return &physical.TopK{Input: p.plan(sort.Input), Keys: sort.Keys, Count: n.Count, Offset: n.Offset}
		}
	}
	return tree.MapChildren(plan, p.plan)
}

// join hashes on every equality between the sides. An inner join builds the side that join ordering put on the right.
func (p planner) join(n *ir.Join) ir.Plan {
	join := &physical.Join{Span: n.Span, Kind: n.Kind, Left: p.plan(n.Left), Right: p.plan(n.Right), Marker: n.Marker}
	if key, ok := nullAwareKey(n); ok {
		join.Keys, join.Residual, join.NullAware = []physical.JoinKey{key}, ir.Bool(true), true
		return join
	}
	keys, residual := derive.JoinKeys(n)
	join.Keys, join.Residual = keys, ir.AllOf(residual...)
	if n.Kind != ir.Inner && !derive.Sorted(n.Left) {
		match, left, right := p.estimates.Sides(n)
		join.BuildLeft = match.BuildLeft(n.Kind, left, right)
	}
	return join
}

// nullAwareKey recognises the condition that NOT IN leaves: coalesce(x = y, true), and nothing else.
func nullAwareKey(join *ir.Join) (physical.JoinKey, bool) {
	cond, ok := join.Cond.(*ir.Coalesce)
	if !ok || join.Kind != ir.Anti && join.Kind != ir.Mark || len(cond.Args) != 2 || !ir.IsTrue(cond.Args[1]) {
		return physical.JoinKey{}, false
	}
	key, ok := derive.JoinKey(cond.Args[0], derive.Outputs(join.Left), derive.Outputs(join.Right))
	return key, ok && !key.NullSafe
}
