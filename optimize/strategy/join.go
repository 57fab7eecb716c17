package strategy

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// Force overrides both the hints and the costs, in every join that allows it. The zero value forces nothing.
type Force struct {
	// Strategy is the one that this hint asks for, but the build side is left to the planner.
	Strategy ir.JoinHint
	// Flip builds the side that would have probed.
	Flip bool
}

// join hashes on every equality between the sides, unless it is asked to do otherwise.
func (p planner) join(n *ir.Join, read ir.ColumnSet) ir.Plan {
	join := &physical.Join{Span: n.Span, Kind: n.Kind, Left: p.plan(n.Left, read), Right: p.plan(n.Right, read), Marker: n.Marker}
	keys, residual := derive.JoinKeys(n)
	join.Keys = keys
	join.Residual = ir.AllOf(residual...)
	if key, ok := nullAwareKey(n); ok && p.Force.Strategy != ir.NestedLoopHint {
		join.Keys = []physical.JoinKey{key}
		join.Residual = ir.Bool(true)
		join.NullAware = true
	} else {
		p.choose(join, n)
	}
	join.BuildOnce = p.canBuildOnce(n, join.BuildLeft)
	if join.BuildLeft || n.Kind.PadsLeft() {
		join.Left = stored(join.Left, read)
	}
	if !join.BuildLeft || n.Kind.PadsRight() {
		join.Right = stored(join.Right, read)
	}
	return join
}

// sortedAgain keeps the order of the left side, as a subquery's join above a sort has to. No method does that by itself,
// since any may have to spill.
func sortedAgain(n *ir.Join) ir.Plan {
	numbered, place := build.RowNumber(n.Left, nil, nil)
	join := n.WithChildren([]ir.Plan{numbered, n.Right})
	return &ir.Sort{Input: join, Keys: []ir.SortKey{{Expr: place, NullsFirst: true}}}
}

// choose sets the method and the build side.
func (p planner) choose(join *physical.Join, n *ir.Join) {
	hints := usable(n, len(join.Keys) > 0)
	strategy := cmp.Or(p.Force.Strategy, max(hints.Left, hints.Right))
	if strategy != ir.NestedLoopHint {
		addFurtherKeys(join, n)
	}
	if n.Kind != ir.Single {
		join.BuildLeft = p.buildsLeft(join, n, hints) != (p.Force.Flip && !derive.Sorted(n.Left))
	}
	built := n.Right
	if join.BuildLeft {
		built = n.Left
	}
	join.Broadcast = strategy == ir.BroadcastHint
	switch {
	case strategy == ir.NestedLoopHint:
		keys := (&physical.Join{Keys: join.Keys, Residual: ir.Bool(true)}).Logical().Exprs()[0]
		join.Keys = nil
		join.Residual = ir.AllOf(slices.Concat(ir.Conjuncts(keys), ir.Conjuncts(join.Residual))...)
	case len(join.Keys) == 0:
	case strategy == ir.MergeHint && derive.All(join.Keys, sortable):
		join.Method = physical.SortMerge
	case strategy == ir.ShuffleHashHint, strategy == ir.NoHint && p.estimates.Of(built).Rows > mostShared:
		join.Method = physical.PartitionedHash
	}
}

// mostShared is the most rows for which one table is cheaper than partitions. A table that turns out too large for
// the memory limit is partitioned as it runs, so a wrong guess costs little.
const mostShared = 1 << 28

// sortable reports whether a key can be sorted so that equal values, and only they, are neighbours. One that draws
// random numbers would differ between its sort and its join.
func sortable(key physical.JoinKey) bool {
	return derive.Deterministic(key.Left, key.Right) && key.Left.Type().IsOrderable()
}

// usable drops the hints that Spark cannot follow either: those that need keys, and a nested loop but for an inner join.
func usable(n *ir.Join, hasKeys bool) ir.JoinHints {
	check := func(hint ir.JoinHint) ir.JoinHint {
		if hint == ir.BroadcastHint || hint == ir.NestedLoopHint && n.Kind == ir.Inner || hint != ir.NestedLoopHint && hasKeys {
			return hint
		}
		return ir.NoHint
	}
	return ir.JoinHints{Left: check(n.Hints.Left), Right: check(n.Hints.Right)}
}

// buildsLeft follows the stronger hint. Without one, an inner join builds the side that join ordering put on the right.
func (p planner) buildsLeft(join *physical.Join, n *ir.Join, hints ir.JoinHints) bool {
	if hints.Left != hints.Right && max(hints.Left, hints.Right).Builds() {
		return hints.Left > hints.Right
	}
	switch {
	case p.canBuildOnce(n, true) && p.outlastsRounds(n.Left):
		return true
	case n.Kind == ir.Inner, p.canBuildOnce(n, false) && p.outlastsRounds(n.Right):
		return false
	case derive.TestsExistence(n.Kind) && p.matchesMany(join, n):
		return false // a probing row can stop at its first match, and one in the table cannot
	}
	match, left, right := p.estimates.Sides(n)
	return match.BuildLeft(n.Kind, left, right)
}

// matchesMany reports whether the join's condition may well hold for a great many pairs.
func (p planner) matchesMany(join *physical.Join, n *ir.Join) bool {
	switch {
	case join.Branches != nil || ir.IsTrue(join.Residual):
		return false
	case join.Wildcards != nil || slices.ContainsFunc(ir.Conjuncts(join.Residual), derive.IsInequality):
		return p.estimates.MayPairMany(n)
	default:
		return p.estimates.PairsMany(n)
	}
}

// nullAwareKey recognises the condition that NOT IN leaves: coalesce(x = y, true), and nothing else.
func nullAwareKey(join *ir.Join) (physical.JoinKey, bool) {
	if join.Kind != ir.Anti && join.Kind != ir.Mark {
		return physical.JoinKey{}, false
	}
	return sidesOf(join).wildcard(join.Cond)
}
