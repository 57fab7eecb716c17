package simplify

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// CountFiltered turns the size of a filtered array into a loop that counts, and builds no array.
func CountFiltered(call *ir.Call) ir.Expr {
	if call.Func.Name != ir.ArraySize {
		return call
	}
	filtered, ok := call.Args[0].(*ir.HigherOrder)
	if !ok || filtered.Loop != ir.Keep {
		return call
	}
	count, element := ir.NewColumn("count", types.Int), ir.NewColumn("element", filtered.T.Elem)
	// No array has more elements than an INT counts, so the sum need not be one that can fail.
	increase := &ir.Lambda{Params: []*ir.Column{count, element}, Body: &ir.Arith{Op: ir.Add, Left: count, Right: ir.Int(1), T: types.Int, Mode: ir.TryMode}}
	return &ir.HigherOrder{Span: call.Span, Loop: ir.Fold, Args: []ir.Expr{filtered, ir.Int(0), increase}, T: types.Int}
}
