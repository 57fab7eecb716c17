package simplify

import (
	"maps"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
)

// DropNullChecks simplifies what an operator does about NULLs in values that cannot be NULL.
func (s Simplifier) DropNullChecks(plan ir.Plan) ir.Plan {
	var known ir.ColumnSet
	notNull := func(e ir.Expr) bool {
		if known == nil {
			known = notNullInInput(plan)
		}
		return !ir.Nullable(e, known)
	}
	return ir.TransformExprs(plan, func(e ir.Expr) ir.Expr {
		switch e := e.(type) {
		case *ir.IsNull:
			if !ir.MayFail(e) && notNull(e.Input) {
				return ir.Bool(false)
			}
		case *ir.Coalesce:
			return firstNotNull(e, e.Args, notNull)
		case *ir.Compare:
			if e.Op == ir.Same && notNull(e.Left) && notNull(e.Right) {
				return build.Compare(e.Left, ir.Equal, e.Right)
			}
		case *ir.AggregateCall:
			if e.Func.Name == "count" && !e.Distinct && len(e.Args) == 1 && !ir.MayFail(e.Args[0]) && notNull(e.Args[0]) {
				return build.Aggregates{Functions: s.Functions}.CountRows(e.Filter)
			}
		}
		return e
	})
}

// notNullInInput leaves out what the operator's own conditions imply, or they would prove themselves needless.
func notNullInInput(plan ir.Plan) ir.ColumnSet {
	if scan, ok := plan.(*ir.Scan); ok {
		return ir.NotNull(scan.WithExprs(nil))
	}
	known := ir.ColumnSet{}
	for _, input := range plan.Children() {
		maps.Copy(known, ir.NotNull(input))
	}
	return known
}
