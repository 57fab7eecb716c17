// Package seeded gives the calls that draw from a seed their rows in an order that depends on the data alone.
// The nth row gets the nth number, so that order decides the answer. One worker then takes the rows; see [ir.Seeded].
package seeded

import (
	"slices"
	"strconv"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/prune"
)

// FixOrder sorts the input of each operator that draws from a seed, unless it has a fixed order already, and gives each
// call a sequence of its own. The columns that come straight from a source sort first, so that the draws do not depend
// on which of them are read. Computed ones break the ties, once those that nothing reads have been pruned.
func FixOrder(plan ir.Plan) ir.Plan {
	if !tree.Exists(plan, ir.DrawsFromSeed) {
		return plan
	}
	plan = tree.TransformUp(plan, limitBeforeDrawing)
	plan = sorter{skipped: computedColumns(plan), fixed: map[ir.Plan]bool{}}.sortInputs(plan)
	return sorter{fixed: map[ir.Plan]bool{}}.sortInputs(prune.Columns(plan))
}

func (s sorter) sortInputs(plan ir.Plan) ir.Plan {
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
	return tree.TransformUp(plan, func(node ir.Plan) ir.Plan {
		if !ir.DrawsFromSeed(node) {
			return node
		}
		inputs := node.Children()
		node = tree.MapChildren(ir.TransformExprs(node, separate), s.inFixedOrder)
		switch n := node.(type) {
		case *ir.Window:
			return drawBeforeWindow(n)
		case *ir.Filter:
			if n.Input != inputs[0] {
				node = drawLast(n)
			}
		}
		s.fixed[node] = ir.KeepsOrder(node)
		return node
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
