package strategy

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// maxBranches bounds the indexes on one table.
const maxBranches = 64

// addFurtherKeys finds what else in a join's condition can be hashed: the comparisons of a NOT IN, or else an OR of equalities.
// The condition stays whole, so they only have to find every pair that meets it, or whose key fails.
// As with plain keys, a pair that they rule out raises no error of the other conditions.
func addFurtherKeys(join *physical.Join, n *ir.Join) {
	conds := ir.Conjuncts(join.Residual)
	if len(conds) == 0 {
		return
	}
	s := sidesOf(n)
	for _, cond := range conds {
		if key, ok := s.wildcard(cond); ok && canBeTried(key) && len(join.Wildcards) < program.MaxWildcards {
			join.Wildcards = append(join.Wildcards, tried(key))
		}
	}
	if join.Wildcards != nil {
		return
	}
	branches := s.bestOr(conds)
	if len(branches) > maxBranches {
		return
	}
	for _, b := range slices.Concat(branches, failures(branches)) {
		join.Branches = append(join.Branches, b.allKeys())
	}
}

// sides are the columns of a join's inputs.
type sides struct{ left, right ir.ColumnSet }

func sidesOf(join *ir.Join) sides {
	return sides{derive.Outputs(join.Left), derive.Outputs(join.Right)}
}

// wildcard recognises what NOT IN leaves for each column: coalesce(x = y, true).
func (s sides) wildcard(cond ir.Expr) (physical.JoinKey, bool) {
	first, ok := cond.(*ir.Coalesce)
	if !ok || len(first.Args) != 2 || !ir.IsTrue(first.Args[1]) {
		return physical.JoinKey{}, false
	}
	key, ok := derive.JoinKey(first.Args[0], s.left, s.right)
	return key, ok && !key.NullSafe
}

// branch is one way for a pair to match: it has equal keys, and each row meets the conditions on its side.
type branch struct {
	keys        []physical.JoinKey
	left, right []ir.Expr
}

func isKeyless(b branch) bool { return len(b.keys) == 0 }

// bestOr returns the branches of the OR among conds that has the fewest without a key, or nil if none has a key at all.
func (s sides) bestOr(conds []ir.Expr) (best []branch) {
	keyless := func(branches []branch) int { return len(build.Select(branches, isKeyless)) }
	for _, cond := range conds {
		branches := s.branchesOf(cond)
		if keyless(branches) < len(branches) && (best == nil || keyless(branches) < keyless(best)) {
			best = branches
		}
	}
	return best
}

// branchesOf returns nil unless cond is an OR or an IN whose every term narrows the pairs.
func (s sides) branchesOf(cond ir.Expr) (branches []branch) {
	var terms []ir.Expr
	switch e := cond.(type) {
	case *ir.Or:
		terms = e.Terms
	case *ir.In:
		terms = build.Map(e.List, func(item ir.Expr) ir.Expr { return build.Compare(e.Input, ir.Equal, item) })
	}
	if len(terms) > maxBranches || !ir.Deterministic(cond) {
		return nil
	}
	for _, term := range terms {
		own := s.branchesOfTerm(ir.Conjuncts(term))
		if own == nil {
			return nil
		}
		branches = append(branches, own...)
	}
	return branches
}

func (s sides) branchesOfTerm(conds []ir.Expr) []branch {
	var b branch
	for _, cond := range conds {
		key, isKey := derive.JoinKey(cond, s.left, s.right)
		switch {
		case isKey && canBeTried(key):
			b.keys = append(b.keys, key)
		case ir.MayFail(cond):
		case ir.Uses(cond).SubsetOf(s.left):
			b.left = append(b.left, cond)
		case ir.Uses(cond).SubsetOf(s.right):
			b.right = append(b.right, cond)
		}
	}
	if !isKeyless(b) {
		return []branch{b}
	}
	if nested := s.bestOr(conds); nested != nil {
		return build.Map(nested, func(inner branch) branch {
			return branch{inner.keys, slices.Concat(b.left, inner.left), slices.Concat(b.right, inner.right)}
		})
	}
	if b.left == nil && b.right == nil {
		return nil
	}
	return []branch{b}
}

// allKeys makes the conditions on each side one more key, which is NULL unless they hold.
func (b branch) allKeys() []physical.JoinKey {
	keys := build.Map(b.keys, tried)
	if b.left == nil && b.right == nil {
		return keys
	}
	flag := func(conds []ir.Expr) ir.Expr {
		return build.If(ir.AllOf(conds...), ir.Bool(true), ir.Null(types.Boolean))
	}
	return append(keys, physical.JoinKey{Left: flag(b.left), Right: flag(b.right)})
}

// failures returns the branches that pair a row whose key may have failed with every other.
// The condition then raises the error, unless an earlier part of it decides.
func failures(branches []branch) (added []branch) {
	var left, right []ir.Expr
	for _, b := range branches {
		for _, key := range b.keys {
			if ir.MayFail(key.Left) {
				left = append(left, mayHaveFailed(key.Left, b.left))
			}
			if ir.MayFail(key.Right) {
				right = append(right, mayHaveFailed(key.Right, b.right))
			}
		}
	}
	if left != nil {
		added = append(added, branch{left: []ir.Expr{ir.AnyOf(left...)}})
	}
	if right != nil {
		added = append(added, branch{right: []ir.Expr{ir.AnyOf(right...)}})
	}
	return added
}

func mayHaveFailed(value ir.Expr, guards []ir.Expr) ir.Expr {
	return ir.AllOf(append(slices.Clip(guards), ir.Conjuncts(ir.MayHaveFailed(value))...)...)
}

// tried returns a key that cannot fail, since it is computed also for rows that the condition would never ask about.
func tried(key physical.JoinKey) physical.JoinKey {
	if ir.MayFail(key.Left) {
		key.Left = ir.Tried(key.Left)
	}
	if ir.MayFail(key.Right) {
		key.Right = ir.Tried(key.Right)
	}
	return key
}

func canBeTried(key physical.JoinKey) bool {
	return ir.FailsAsNull(key.Left) && ir.FailsAsNull(key.Right)
}
