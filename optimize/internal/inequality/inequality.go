// Package inequality answers without its pairs what a query asks of a join by one inequality, such as b < a, and perhaps
// equal keys. Such a join pairs each row with a fixed share of the other side.
package inequality

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// condition says that a right row matches a left one with equal keys if its value comes before the left one's bound.
type condition struct {
	keys         []physical.JoinKey
	value, bound ir.Expr
	// op compares value with bound.
	op ir.CompareOp
}

// descending reports whether the greater values come first.
func (c condition) descending() bool { return c.op == ir.Greater || c.op == ir.GreaterOrEqual }

func (c condition) strict() bool { return c.op == ir.Less || c.op == ir.Greater }

// conditionOf reports false for any other join, and for one whose method a hint asks for.
func conditionOf(join *ir.Join) (condition, bool) {
	keys, rest := derive.JoinKeys(join)
	if len(rest) != 1 || !derive.IsInequality(rest[0]) || !ir.Deterministic(rest[0]) || join.Hints != (ir.JoinHints{}) {
		return condition{}, false
	}
	compare := rest[0].(*ir.Compare)
	left := derive.Outputs(join.Left)
	right := derive.Outputs(join.Right)
	c := condition{keys: withoutRepeats(keys), value: compare.Left, bound: compare.Right, op: compare.Op}
	if !derive.ReadsOnly(c.value, right) {
		c.value, c.bound = c.bound, c.value
		c.op = c.op.Flip()
	}
	sortable := derive.All(keys, func(key physical.JoinKey) bool { return isSortable(key.Left.Type()) }) && isSortable(c.value.Type())
	return c, sortable && derive.ReadsOnly(c.value, right) && derive.ReadsOnly(c.bound, left)
}

// withoutRepeats drops a key that is there in both orders, as decorrelation leaves it.
func withoutRepeats(keys []physical.JoinKey) (kept []physical.JoinKey) {
	for _, key := range keys {
		if !slices.Contains(kept, key) {
			kept = append(kept, key)
		}
	}
	return kept
}

func isSortable(t *types.Type) bool {
	return t.IsOrderable() && !t.IsNested() && t.Kind != types.NullKind
}

// withEstimates returns the rule that rewrites each operator of type N, parents first.
func withEstimates[N ir.Plan](rewrite func(N, *estimate.Estimator) ir.Plan) func(ir.Plan) ir.Plan {
	return func(plan ir.Plan) ir.Plan {
		estimates := estimate.New(plan)
		return tree.TransformDown(plan, func(node ir.Plan) ir.Plan {
			if n, ok := node.(N); ok {
				return rewrite(n, estimates)
			}
			return node
		})
	}
}

// TestExistenceByExtreme returns the rule that asks whether min(b) < a in place of whether any b < a.
// A b that can fail is left alone, since it would then be computed for rows whose key has no partner.
func TestExistenceByExtreme(aggregates build.Aggregates) func(ir.Plan) ir.Plan {
	return withEstimates(func(join *ir.Join, estimates *estimate.Estimator) ir.Plan {
		if !derive.TestsExistence(join.Kind) {
			return join
		}
		c, ok := conditionOf(join)
		if !ok || ir.MayFail(c.value) || !estimates.MayPairMany(join) {
			return join
		}
		extreme := ir.Define("extreme", aggregates.Least(c.value, c.descending()))
		groups := &ir.Aggregate{Input: join.Right, Calls: []ir.Named{extreme}}
		var conds []ir.Expr
		for _, key := range c.keys {
			item := ir.Define("key", key.Right)
			groups.Keys = append(groups.Keys, item)
			conds = append(conds, build.Compare(key.Left, key.Op(), item.Column))
		}
		test := build.Compare(extreme.Column, c.op, c.bound)
		if len(c.keys) == 0 && ir.MayFail(c.bound) {
			test = ir.AllOf(ir.IsNotNull(extreme.Column), test) // there is a row now even if there was none
		}
		return join.WithChildren([]ir.Plan{join.Left, groups}).WithExprs([]ir.Expr{ir.AllOf(append(conds, test)...)})
	})
}
