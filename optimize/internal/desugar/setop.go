// Package desugar says in terms of other operators what has no physical form of its own.
package desugar

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
)

// ReplaceSetOp makes INTERSECT a semi join and EXCEPT an anti join, in which NULL matches NULL.
// For ALL, each side numbers the copies of a row, and the n-th copy matches only the n-th.
func ReplaceSetOp(op *ir.SetOp) ir.Plan {
	kind := ir.Semi
	left := op.Left
	right := op.Right
	if op.Except {
		kind = ir.Anti
	}
	if op.All {
		left, _ = build.RowNumber(left, ir.Refs(left.Output()), nil)
		right, _ = build.RowNumber(right, ir.Refs(right.Output()), nil)
	} else {
		left = build.Distinct(left, left.Output())
	}
	conds := build.Pairwise(ir.Refs(left.Output()), ir.Same, ir.Refs(right.Output()))
	return build.Keep(build.Join(kind, left, right, conds...), op.Output())
}
