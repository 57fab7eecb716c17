// Package decorrelate turns subqueries and lateral joins into plain joins, after Neumann and Kemper,
// "Unnesting Arbitrary Queries" (BTW 2015). A subquery first becomes a dependent join, which is then pushed down
// its right side until nothing there depends on the left. The innermost goes first.
package decorrelate

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Unnest removes every subquery and lateral join. What it cannot remove it leaves for the planner to refuse.
func Unnest(plan ir.Plan) ir.Plan { return tree.TransformUp(plan, unnestOperator) }

func unnestOperator(plan ir.Plan) ir.Plan {
	if join, ok := plan.(*ir.Join); ok {
		return unnestJoin(join)
	}
	if !slices.ContainsFunc(plan.Exprs(), hasSubquery) {
		return plan
	}
	switch n := plan.(type) {
	case *ir.Filter:
		return unnestFilter(n)
	case *ir.Values:
		return unnestOperator(&ir.Expand{Input: ir.OneRow(), Columns: n.Columns, Projections: n.Rows})
	case *ir.Scan:
		return unnestOperator(build.Filter(n.WithExprs(nil), n.Filters...))
	case *ir.Range, *ir.Limit:
		return plan
	}
	s := &source{plan: plan.Children()[0]}
	replaced := ir.MapExprs(plan, s.replace)
	return build.Keep(replaced.WithChildren([]ir.Plan{s.plan}), plan.Output())
}

func hasSubquery(e ir.Expr) bool { return tree.Has[*ir.Subquery](e) }

// unnestFilter applies the plain conditions first, as Spark does, and each of the others once it has its joins.
func unnestFilter(filter *ir.Filter) ir.Plan {
	nested, plain := build.Partition(ir.Conjuncts(filter.Cond), hasSubquery)
	s := &source{plan: build.Filter(filter.Input, plain...)}
	for _, cond := range nested {
		if subquery, negated := bareTest(cond); subquery != nil && negated {
			s.join(ir.Anti, subquery, true)
		} else if subquery != nil {
			s.join(ir.Semi, subquery, false)
		} else {
			cond = s.replace(cond)
			s.plan = build.Filter(s.plan, cond)
		}
	}
	return build.Keep(s.plan, filter.Output())
}

// bareTest returns the EXISTS or IN that cond is, under any number of NOTs.
func bareTest(cond ir.Expr) (subquery *ir.Subquery, negated bool) {
	switch e := cond.(type) {
	case *ir.Not:
		subquery, negated = bareTest(e.Input)
		return subquery, !negated
	case *ir.Subquery:
		if e.Kind != ir.ScalarSubquery {
			return e, false
		}
	}
	return nil, false
}

// unnestJoin gives each subquery in the condition to the side that it reads. If one reads both,
// the condition moves into the side that is not preserved, which a full outer join does not have.
func unnestJoin(join *ir.Join) ir.Plan {
	if !hasSubquery(join.Cond) {
		if join.Lateral {
			return dependentJoin(join)
		}
		return join
	}
	if join.Kind == ir.Inner {
		return unnestFilter(&ir.Filter{Input: unnestJoin(join.WithExprs([]ir.Expr{ir.Bool(true)}).(*ir.Join)), Cond: join.Cond})
	}
	left := &source{plan: join.Left, foreign: derive.Outputs(join.Right)}
	right := &source{plan: join.Right, foreign: derive.Outputs(join.Left)}
	next := *join
	next.Cond = right.replace(left.replace(join.Cond))
	next.Left = left.plan
	next.Right = right.plan
	if nested, plain := build.Partition(ir.Conjuncts(next.Cond), hasSubquery); len(nested) > 0 {
		if next.Kind == ir.RightOuter {
			next.Kind = ir.LeftOuter
			next.Left, next.Right = next.Right, next.Left
		}
		if next.Kind == ir.FullOuter {
			return join
		}
		next.Right = unnestFilter(&ir.Filter{Input: next.Right, Cond: ir.AllOf(nested...)})
		next.Cond = ir.AllOf(plain...)
		next.Lateral = true
	}
	return build.Keep(unnestJoin(&next), join.Output())
}

// source is an operator's input, to which the subqueries of its expressions are joined.
type source struct {
	plan ir.Plan
	// foreign are columns that the expressions may read and plan cannot supply. A subquery that reads one stays.
	foreign ir.ColumnSet
}

// replace returns e with a column in place of each subquery.
func (s *source) replace(e ir.Expr) ir.Expr { return s.replaceUnder(false, e) }

// replaceUnder knows whether a NOT applies to e. As in Spark, an IN is never NULL for want of a sure match:
// it counts as false, and under NOT as true.
func (s *source) replaceUnder(negated bool, e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Subquery:
		if ir.Uses(e).Intersects(s.foreign) {
			return e
		}
		return s.value(e, negated)
	case *ir.Not:
		negated = !negated
	case *ir.And, *ir.Or:
	case *ir.Let:
		if readsInSubquery(e.Body, e.Var) && ir.Deterministic(e.Value) {
			return s.replaceUnder(negated, ir.Substitute(e.Body, map[*ir.Column]ir.Expr{e.Var: e.Value}))
		}
		defer s.hide(e.Var)()
	case *ir.Lambda:
		defer s.hide(e.Params...)()
	default:
		negated = false
	}
	return tree.MapChildren(e, func(child ir.Expr) ir.Expr { return s.replaceUnder(negated, child) })
}

func readsInSubquery(e ir.Expr, variable *ir.Column) bool {
	return slices.ContainsFunc(tree.Collect[*ir.Subquery](e), func(s *ir.Subquery) bool { return ir.Uses(s)[variable] })
}

// hide makes the variables foreign until the returned function is called.
func (s *source) hide(variables ...*ir.Column) (restore func()) {
	before := s.foreign
	s.foreign = ir.SetOf(append(before.Sorted(), variables...)...)
	return func() { s.foreign = before }
}

func (s *source) value(subquery *ir.Subquery, negated bool) ir.Expr {
	switch {
	case subquery.Kind == ir.ScalarSubquery:
		return s.join(ir.Single, subquery, false)
	case len(subquery.Values) == 1 && derive.NullWhen(subquery.Values[0], nil):
		return build.If(s.join(ir.Mark, subquery, true), ir.Null(types.Boolean), ir.Bool(false))
	default:
		return s.join(ir.Mark, subquery, negated)
	}
}

// join joins the subquery to the source, and returns the column that a Single or Mark join adds.
func (s *source) join(kind ir.JoinKind, subquery *ir.Subquery, nullMatches bool) *ir.Column {
	right := Unnest(ir.Refresh(subquery.Plan))
	conds := build.Pairwise(build.Map(subquery.Values, s.operand), ir.Equal, ir.Refs(right.Output()))
	if nullMatches {
		conds = build.Map(conds, func(cond ir.Expr) ir.Expr { return build.Coalesce(cond, ir.Bool(true)) })
	}
	join := &ir.Join{Span: subquery.Span, Kind: kind, Left: s.plan, Right: right, Cond: ir.AllOf(conds...), Lateral: true}
	join.Hints.Right = subquery.Hint
	if kind == ir.Mark {
		join.Marker = ir.NewColumn("exists", types.Boolean)
	}
	s.plan = dependentJoin(join)
	if kind == ir.Single {
		return right.Output()[0]
	}
	return join.Marker
}

// operand returns a value of an IN in a form that a join may evaluate for each pair of rows.
func (s *source) operand(e ir.Expr) ir.Expr {
	e = s.replace(e)
	if ir.Deterministic(e) {
		return e
	}
	item := ir.Define("value", e)
	s.plan = build.Extend(s.plan, item)
	return item.Column
}
