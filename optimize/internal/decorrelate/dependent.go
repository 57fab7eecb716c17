package decorrelate

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// dependentJoin returns a plan with the columns of a lateral join, and no lateral join.
func dependentJoin(lateral *ir.Join) ir.Plan {
	join := *lateral
	join.Lateral = false
	outer := derive.Outputs(join.Left)
	if !dependsOn(join.Right, outer) {
		return independentJoin(&join)
	}
	// The right side's columns are defined anew above the join, so beneath it they need other identities.
	right := peel(ir.Refresh(join.Right), outer, &join)
	join.Cond = ir.Substitute(join.Cond, build.Bindings(join.Right.Output(), right.values))
	join.Left, right.base = precomputeKeys(join.Left, right.base)

	var joined ir.Plan
	var values []ir.Expr
	if agg, ok := right.base.(*ir.Aggregate); ok && len(agg.Keys) == 0 {
		joined, values = joinOneRow(join, right, agg)
	} else if generate, ok := right.base.(*ir.Generate); ok && join.Kind == ir.Inner {
		joined = joinGenerated(join, right, generate)
		values = right.values
	} else {
		joined, values = joinRows(join, right)
	}
	output := lateral.Output()
	return build.Project(joined, output, append(ir.Refs(lateral.Left.Output()), values...)[:len(output)])
}

func dependsOn(plan ir.Plan, outer ir.ColumnSet) bool {
	return tree.Exists(plan, func(n ir.Plan) bool { return ir.Uses(n.Exprs()...).Intersects(outer) })
}

// independentJoin makes a scalar subquery a relation of exactly one row, which join ordering may put anywhere.
func independentJoin(join *ir.Join) ir.Plan {
	if join.Kind != ir.Single || !ir.IsTrue(join.Cond) {
		return join
	}
	if derive.ExactlyOneRow(join.Right) {
		return build.Join(ir.Inner, join.Left, join.Right)
	}
	return build.Join(ir.Inner, join.Left, join.WithChildren([]ir.Plan{ir.OneRow(), join.Right}))
}

// peeled is a plan as the values computed from those rows of base that meet conds.
type peeled struct {
	base   ir.Plan
	conds  []ir.Expr
	values []ir.Expr
}

// peel takes filters and projections off the top of a dependent plan. The join itself can evaluate them,
// whatever they do with outer columns, and often nothing dependent is left.
func peel(plan ir.Plan, outer ir.ColumnSet, join *ir.Join) peeled {
	p := peeled{base: plan, values: ir.Refs(plan.Output())}
	for dependsOn(p.base, outer) && (derive.Deterministic(p.base.Exprs()...) || p.drawsOnce(join)) {
		switch n := p.base.(type) {
		case *ir.Filter:
			p.conds = append(ir.Conjuncts(n.Cond), p.conds...)
		case *ir.Project:
			p.inline(n.Items)
		case *ir.Sort:
		case *ir.Aggregate:
			if !derive.TestsExistence(join.Kind) || len(n.Calls) > 0 || len(n.Keys) == 0 {
				return p
			}
			p.inline(n.Keys)
		default:
			return p
		}
		p.base = p.base.Children()[0]
	}
	return p
}

// drawsOnce reports whether base is a projection whose values would each be evaluated once for a joined row,
// as a non-deterministic one must be.
func (p *peeled) drawsOnce(join *ir.Join) bool {
	_, isProject := p.base.(*ir.Project)
	return isProject && len(p.conds) == 0 && ir.IsTrue(join.Cond) &&
		derive.All(p.values, derive.Trivial) && len(ir.Uses(p.values...)) == len(p.values)
}

func (p *peeled) inline(items []ir.Named) {
	definitions := build.Definitions(items)
	p.conds, p.values = build.Substitute(p.conds, definitions), build.Substitute(p.values, definitions)
}

// precomputeKeys has the left side compute f(outer) for each filter inner = f(outer),
// so that the correlation is an equality with a column.
func precomputeKeys(left, right ir.Plan) (ir.Plan, ir.Plan) {
	outer := derive.Outputs(left)
	var keys []ir.Named
	name := func(operand ir.Expr) ir.Expr {
		if derive.Trivial(operand) || !derive.ReadsOnly(operand, outer) {
			return operand
		}
		keys = append(keys, ir.Define("key", operand))
		return keys[len(keys)-1].Column
	}
	right = tree.TransformUp(right, func(plan ir.Plan) ir.Plan {
		filter, ok := plan.(*ir.Filter)
		if !ok {
			return plan
		}
		guarded := false // by an earlier condition on the outer row alone
		return build.Filter(filter.Input, build.Map(ir.Conjuncts(filter.Cond), func(cond ir.Expr) ir.Expr {
			guarded = guarded || derive.ReadsOnly(cond, outer)
			if _, ok := derive.Equality(cond); ok && !guarded {
				return tree.MapChildren(cond, name)
			}
			return cond
		})...)
	})
	return build.Extend(left, keys...), right
}

// joinRows is the general case. It returns the join, and the values of the columns that follow the left ones.
func joinRows(join ir.Join, right peeled) (ir.Plan, []ir.Expr) {
	d := newDomain(join.Left)
	base := d.push(right.base)
	join.Cond = ir.AllOf(slices.Concat(base.matchesOuter(), right.conds, ir.Conjuncts(join.Cond))...)
	join.Left = d.left()
	join.Right = base.plan
	if join.Kind == ir.Mark {
		join.Marker = ir.NewColumn(join.Marker.Name, join.Marker.T)
		return d.share(&join), []ir.Expr{join.Marker}
	}
	padded := derive.Outputs(join.Right)
	matched := ir.Define("matched", ir.Bool(true))
	values := build.Map(right.values, func(e ir.Expr) ir.Expr {
		if !join.Kind.PadsRight() || derive.NullWhen(e, padded) && !ir.MayFail(e) {
			return e
		}
		join.Right = build.Extend(base.plan, matched)
		return build.If(matched.Column, e, ir.Null(e.Type()))
	})
	return d.share(&join), values
}

// joinOneRow is for an aggregate without keys. It has a row for every left row, so the join only has to decide,
// row by row, whether that one matches.
func joinOneRow(join ir.Join, right peeled, agg *ir.Aggregate) (ir.Plan, []ir.Expr) {
	d := newDomain(join.Left)
	groups := d.group(agg)
	plan := d.share(padGroups(d.left(), groups, groups.matchesOuter(), agg.Calls, join.Hints))
	cond := ir.AllOf(append(right.conds, ir.Conjuncts(join.Cond)...)...)
	matches := build.Coalesce(cond, ir.Bool(false))
	switch join.Kind {
	case ir.Inner, ir.Semi:
		return build.Filter(plan, cond), right.values
	case ir.Anti:
		return build.Filter(plan, &ir.Not{Input: matches}), nil
	case ir.Mark:
		return plan, []ir.Expr{matches}
	default:
	}
	return plan, build.Map(right.values, func(e ir.Expr) ir.Expr { return build.If(cond, e, ir.Null(e.Type())) })
}

// padGroups gives each left row the calls of its group. A row that has none gets what the calls give for no rows,
// which is not always NULL: that is the count bug.
func padGroups(left ir.Plan, groups bound, conds []ir.Expr, calls []ir.Named, hints ir.JoinHints) ir.Plan {
	matched := ir.Define("matched", ir.Bool(true))
	results := groups.plan.(*ir.Aggregate).Calls
	join := build.Join(ir.LeftOuter, left, build.Extend(groups.plan, matched), conds...)
	join.Hints = hints
	plan, empty := build.OverNoRows(join, calls)
	items := ir.Pass(left.Output()...)
	for i, call := range calls {
		var value ir.Expr = results[i].Column
		if build.IsCount(build.CallOf(call)) {
			value = build.Coalesce(value, empty[i])
		} else if !ir.IsNullLiteral(empty[i]) {
			value = build.If(matched.Column, value, empty[i])
		}
		items = append(items, ir.Named{Column: call.Column, Expr: value})
	}
	return &ir.Project{Input: plan, Items: items}
}

// joinGenerated is for LATERAL explode(...), which can run on the joined rows.
func joinGenerated(join ir.Join, right peeled, generate *ir.Generate) ir.Plan {
	input := dependentJoin(build.Join(ir.Inner, join.Left, generate.Input))
	return build.Filter(generate.WithChildren([]ir.Plan{input}), append(right.conds, ir.Conjuncts(join.Cond)...)...)
}
