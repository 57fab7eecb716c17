package strategy

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// addPrefilters puts off a filter on several columns until after what it implies of each string alone, which is tested once
// for each entry of a dictionary. Filters that may fail keep their order.
func addPrefilters(n *ir.Scan) ir.Plan {
	if slices.ContainsFunc(n.Filters, ir.MayFail) || !derive.Deterministic(n.Filters...) {
		return n
	}
	var first, later []ir.Expr
	for _, filter := range n.Filters {
		var implied []ir.Expr
		for _, column := range ir.Uses(filter).Sorted() {
			if alone := ir.SetOf(column); column.T.Kind == types.StringKind && !derive.ReadsOnly(filter, alone) {
				implied = append(implied, ir.Conjuncts(derive.Implied(filter, alone))...)
			}
		}
		if len(implied) == 0 {
			first = append(first, filter)
		} else {
			first = append(first, implied...)
			later = append(later, filter)
		}
	}
	if len(later) == 0 {
		return n
	}
	return build.Filter(n.WithExprs(first), later...)
}
