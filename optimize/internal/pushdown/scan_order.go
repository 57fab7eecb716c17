package pushdown

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// OrderScanFilters puts first the filter that drops the most rows for its cost, the rank of Hellerstein and
// Stonebraker (SIGMOD 1993). A filter that can fail stays behind all that stood before it.
func OrderScanFilters(scan *ir.Scan) ir.Plan {
	if len(scan.Filters) < 2 {
		return scan
	}
	table := estimate.Table(scan)
	decoded := ir.ColumnSet{}
	waiting := slices.Clone(scan.Filters)
	var ordered []ir.Expr
	for len(waiting) > 0 {
		ranks := make([]float64, len(waiting))
		for i, cond := range waiting {
			ranks[i] = rank(cond, waiting, table, decoded)
			if i > 0 && ir.MayFail(cond) {
				ranks[i] = -1
			}
		}
		best := slices.Index(ranks, slices.MaxFunc(ranks, cmp.Compare))
		ordered = append(ordered, waiting[best])
		decoded.Add(ir.Uses(waiting[best]).Sorted()...)
		waiting = slices.Delete(waiting, best, best+1)
	}
	if slices.Equal(ordered, scan.Filters) {
		return scan
	}
	return scan.WithExprs(ordered)
}

// rank credits a filter with what the others on its column drop too, since they follow at almost no cost.
func rank(cond ir.Expr, waiting []ir.Expr, table estimate.Relation, decoded ir.ColumnSet) float64 {
	const testCost, callCost = 0.2, 2
	cost := testCost
	for _, column := range ir.Uses(cond).Sorted() {
		if !decoded[column] {
			cost += estimate.Width([]*ir.Column{column})
		}
	}
	cost += callCost * float64(len(tree.Collect[*ir.Call](cond)))
	together := []ir.Expr{cond}
	if column := testedColumn(cond); column != nil {
		together = slices.DeleteFunc(slices.Clone(waiting), func(other ir.Expr) bool { return testedColumn(other) != column })
	}
	return max(1-table.Selectivity(ir.AllOf(together...)), 0) / cost
}
