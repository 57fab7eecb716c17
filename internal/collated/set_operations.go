package collated

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// setOp counts the rows of each side that have the same keys, and gives the first of the left's as often as those counts say.
func (r *rewriter) setOp(original *ir.SetOp) ir.Plan {
	if !slices.ContainsFunc(original.Output(), isCollatedColumn) {
		return original
	}
	return redefine(original, func(op *ir.SetOp) (ir.Plan, []ir.Expr) {
		both := &ir.Union{Inputs: []ir.Plan{markSide(op.Left, true), markSide(op.Right, false)}}
		for _, column := range both.Inputs[0].Output() {
			both.Columns = append(both.Columns, column.Copy(column.Name))
		}
		last := len(both.Columns) - 1
		isLeft := both.Columns[last]
		groups := &ir.Aggregate{Input: both}
		var values []ir.Expr
		for _, column := range both.Columns[:last] {
			values = append(values, r.groupBy(groups, column))
		}
		for _, spelling := range groups.Calls {
			spelling.Expr.(*ir.AggregateCall).Filter = isLeft
		}
		count := func(side ir.Expr) ir.Expr {
			rows := r.aggregateCall(types.BigInt, "$count_rows")
			rows.Filter = side
			return add(&groups.Calls, "rows", rows)
		}
		left, right := count(isLeft), count(&ir.Not{Input: isLeft})
		return r.keepGroups(op, groups, left, right), values
	})
}

func markSide(side ir.Plan, isLeft bool) ir.Plan {
	return &ir.Project{Input: side, Items: append(ir.Pass(side.Output()...), ir.Define("is_left", ir.Bool(isLeft)))}
}

// keepGroups gives each group as often as the operation does a row that the sides have so many times.
func (r *rewriter) keepGroups(op *ir.SetOp, groups ir.Plan, left, right ir.Expr) ir.Plan {
	exceeds := func(a, b ir.Expr) ir.Expr { return &ir.Compare{Op: ir.Greater, Left: a, Right: b} }
	inLeft, inRight := exceeds(left, ir.BigInt(0)), exceeds(right, ir.BigInt(0))
	switch {
	case op.Except && op.All:
		return r.repeat(groups, &ir.Arith{Op: ir.Subtract, Left: left, Right: right, T: types.BigInt})
	case op.All:
		return r.repeat(groups, &ir.Case{Whens: []ir.When{{Cond: exceeds(left, right), Then: right}}, Else: left})
	case op.Except:
		return &ir.Filter{Input: groups, Cond: ir.AllOf(inLeft, &ir.Not{Input: inRight})}
	default:
		return &ir.Filter{Input: groups, Cond: ir.AllOf(inLeft, inRight)}
	}
}

// repeat gives each row so many times, or not at all if that is less than 1.
func (r *rewriter) repeat(input ir.Plan, times ir.Expr) ir.Plan {
	copies := r.call(types.Array(types.Boolean, false), "$array_repeat", ir.Bool(true), &ir.Cast{Input: times, T: types.Int})
	return &ir.Generate{Input: input, Array: copies, Position: ir.NewColumn("position", types.Int), Element: ir.NewColumn("copy", types.Boolean)}
}
