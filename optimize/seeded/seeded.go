// Package seeded gives the calls that draw from a seed their rows in an order that depends on the data alone.
// The nth row gets the nth number, so that order decides the answer. One worker then takes the rows; see [ir.Seeded].
package seeded

import (
	"slices"
	"strconv"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/build"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// FixOrder sorts the input of each operator that draws from a seed, unless it has a fixed order already, and gives each
// call a sequence of its own. It runs before columns are pruned, so that the draws do not depend on which are read.
func FixOrder(plan ir.Plan) ir.Plan {
	streams := 0
	separate := func(e ir.Expr) ir.Expr {
		if !ir.IsSeededCall(e) {
			return e
		}
		streams++
		args := slices.Clone(e.Children())
		args[len(args)-1] = ir.String(strconv.Itoa(streams))
		return e.WithChildren(args)
	}
	fixed := map[ir.Plan]bool{}
	return tree.TransformUp(plan, func(node ir.Plan) ir.Plan {
		if !ir.DrawsFromSeed(node) {
			return node
		}
		inputs := node.Children()
		node = tree.MapChildren(ir.TransformExprs(node, separate), func(input ir.Plan) ir.Plan { return inFixedOrder(input, fixed) })
		switch n := node.(type) {
		case *ir.Window:
			return drawBeforeWindow(n)
		case *ir.Filter:
			if n.Input != inputs[0] {
				node = drawLast(n)
			}
		}
		fixed[node] = ir.KeepsOrder(node)
		return node
	})
}

// inFixedOrder sorts the rows of each operator whose order can vary with threads, hashes, memory or estimates.
func inFixedOrder(plan ir.Plan, fixed map[ir.Plan]bool) ir.Plan {
	if fixed[plan] {
		return plan
	}
	switch n := plan.(type) {
	case *ir.Sort:
		return &ir.Sort{Input: n.Input, Keys: slices.Concat(n.Keys, keysOf(n.Output()))}
	case *ir.Aggregate:
		return sorted(n, ir.ColumnsOf(n.Keys))
	case *ir.Barrier: // a sort below it would show the order of columns that it hides
		if inFixedOrder(n.Input, fixed) != n.Input {
			return sorted(n, n.Output())
		}
		return n
	case *ir.Recursive: // each round is sorted, since the whole may have no end
		return tree.MapChildren(plan, func(round ir.Plan) ir.Plan { return sorted(round, round.Output()) })
	}
	if !ir.KeepsOrder(plan) {
		return sorted(plan, plan.Output())
	}
	return tree.MapChildren(plan, func(input ir.Plan) ir.Plan { return inFixedOrder(input, fixed) })
}

// sorted orders rows by columns that tell them apart. Rows that tie are alike, so their order has no effect.
func sorted(plan ir.Plan, columns []*ir.Column) ir.Plan {
	if len(columns) == 0 {
		return plan
	}
	return &ir.Sort{Input: plan, Keys: keysOf(columns)}
}

func keysOf(columns []*ir.Column) []ir.SortKey {
	return build.Map(columns, func(c *ir.Column) ir.SortKey {
		if !c.T.IsOrderable() {
			return ir.SortKey{Expr: &ir.Cast{Input: c, T: types.String}, NullsFirst: true}
		}
		return ir.SortKey{Expr: c, NullsFirst: true}
	})
}

// drawLast lets the other conditions of a filter sink below the sort, which might otherwise hold every pair of a join.
func drawLast(filter *ir.Filter) ir.Plan {
	deterministic, drawing := build.Partition(ir.Conjuncts(filter.Cond), ir.Deterministic)
	return build.Filter(build.Filter(filter.Input, deterministic...), drawing...)
}

// drawBeforeWindow computes the seeded arguments of a window's aggregates on its input.
// The window would compute them on many workers, as it needs them.
func drawBeforeWindow(window *ir.Window) ir.Plan {
	var drawn []ir.Named
	hoist := func(arg ir.Expr) ir.Expr {
		if !tree.Exists(arg, ir.IsSeededCall) {
			return arg
		}
		drawn = append(drawn, ir.Define("drawn", arg))
		return drawn[len(drawn)-1].Column
	}
	hoisted := ir.TransformExprs(window, func(e ir.Expr) ir.Expr {
		if _, ok := e.(*ir.AggregateCall); ok {
			return tree.MapChildren(e, hoist)
		}
		return e
	})
	return build.Keep(hoisted.WithChildren([]ir.Plan{build.Extend(window.Input, drawn...)}), window.Output())
}
