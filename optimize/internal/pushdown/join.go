package pushdown

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// NarrowOuterJoin stops a join from padding a side with NULLs if the filter above drops all such rows.
// A single join stays, because it must still fail on a second match.
func NarrowOuterJoin(filter *ir.Filter) ir.Plan {
	if join, ok := filter.Input.(*ir.Join); ok {
		if narrowed := narrow(join, filter.Cond); narrowed != join {
			return build.Filter(narrowed, filter.Cond)
		}
	}
	return filter
}

// NarrowOuterJoinBelowJoin is NarrowOuterJoin for rows that the condition of the join above can never match,
// on a side of it that keeps only matched rows.
func NarrowOuterJoinBelowJoin(join *ir.Join) ir.Plan {
	children := join.Children()
	for i, dropped := range []bool{derive.DropsUnmatchedLeft(join.Kind), !join.Kind.PadsLeft()} {
		if lower, ok := children[i].(*ir.Join); ok && dropped {
			children[i] = narrow(lower, join.Cond)
		}
	}
	if slices.Equal(children, join.Children()) {
		return join
	}
	return join.WithChildren(children)
}

func narrow(join *ir.Join, cond ir.Expr) *ir.Join {
	if join.Kind != ir.LeftOuter && !join.Kind.PadsLeft() {
		return join
	}
	padsLeft := join.Kind.PadsLeft() && !derive.FailsWhenNull(cond, derive.Outputs(join.Left))
	padsRight := join.Kind.PadsRight() && !derive.FailsWhenNull(cond, derive.Outputs(join.Right))
	narrowed := *join
	switch {
	case padsLeft == join.Kind.PadsLeft() && padsRight == join.Kind.PadsRight():
		return join
	case padsLeft:
		narrowed.Kind = ir.RightOuter
	case padsRight:
		narrowed.Kind = ir.LeftOuter
	default:
		narrowed.Kind = ir.Inner
	}
	return &narrowed
}

// MakeAntiJoin recognises LEFT JOIN ... WHERE right.key IS NULL. The column must be one that no matched row has NULL in.
func MakeAntiJoin(filter *ir.Filter) ir.Plan {
	join, ok := filter.Input.(*ir.Join)
	if !ok || join.Kind != ir.LeftOuter {
		return filter
	}
	unmatched, stay := movable(filter, func(cond ir.Expr) bool {
		test, ok := cond.(*ir.IsNull)
		if !ok {
			return false
		}
		column, _ := test.Input.(*ir.Column)
		return derive.Outputs(join.Right)[column] && (ir.RejectsNull(join.Cond)[column] || ir.NotNull(join.Right)[column])
	})
	if len(unmatched) == 0 {
		return filter
	}
	right := ir.Refresh(join.Right)
	cond := ir.Substitute(join.Cond, build.Bindings(join.Right.Output(), ir.Refs(right.Output())))
	anti := build.Join(ir.Anti, join.Left, right, cond)
	anti.Hints = join.Hints
	return build.Filter(build.Extend(anti, build.Nulls(join.Right.Output())...), stay...)
}

// PushFilterIntoJoin adds a filter to an inner join's condition. For other joins it moves conditions to a side
// that is never padded: on a padded side, a dropped row would come back as NULLs.
func PushFilterIntoJoin(filter *ir.Filter) ir.Plan {
	join, ok := filter.Input.(*ir.Join)
	if !ok || join.Kind == ir.FullOuter || !ir.Deterministic(join.Cond) {
		return filter
	}
	side := 0
	may := always
	children := join.Children()
	if join.Kind == ir.RightOuter {
		side = 1
	}
	if join.Kind != ir.Inner {
		may = within(derive.Outputs(children[side]))
	}
	sink, stay := movable(filter, may)
	switch {
	case len(sink) == 0:
		return filter
	case join.Kind == ir.Inner:
		return build.Filter(join.WithExprs([]ir.Expr{ir.AllOf(slices.Concat(ir.Conjuncts(join.Cond), sink)...)}), stay...)
	}
	children[side] = build.Filter(children[side], sink...)
	return build.Filter(join.WithChildren(children), stay...)
}

// PushJoinCondition moves what a join's condition says of one side to that side,
// unless the join keeps that side's rows when they have no match.
func PushJoinCondition(join *ir.Join) ir.Plan {
	if ir.IsTrue(join.Cond) || !ir.Deterministic(join.Cond) {
		return join
	}
	var left, right []ir.Expr
	stay := ir.Conjuncts(join.Cond)
	if derive.DropsUnmatchedLeft(join.Kind) {
		left, stay = build.Partition(stay, within(derive.Outputs(join.Left)))
	}
	if !join.Kind.PadsLeft() {
		right, stay = build.Partition(stay, within(derive.Outputs(join.Right)))
	}
	if len(left)+len(right) == 0 {
		return join
	}
	next := *join
	next.Left = build.Filter(join.Left, left...)
	next.Right = build.Filter(join.Right, right...)
	next.Cond = ir.AllOf(stay...)
	return &next
}
