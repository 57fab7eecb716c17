package pushdown

import "github.com/sqlc-go/sqlc-go/ir"

// NarrowSource shows a scan's filters, once they are settled, to a source that takes whole expressions.
func NarrowSource(scan *ir.Scan) ir.Plan {
	from, ok := scan.Table.Source.(ir.ExprSource)
	if !ok || len(scan.Filters) == 0 {
		return scan
	}
	table := *scan.Table
	table.Source = from.Narrow(scan)
	return &ir.Scan{Table: &table, Columns: scan.Columns, Fields: scan.Fields, Filters: scan.Filters}
}
