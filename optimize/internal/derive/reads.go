package derive

import "github.com/sqlc-go/sqlc-go/ir"

// ReadFrom returns the columns that an operator, or one above it, reads. It adds to above itself, until restore is
// called, since a copy at each operator would cost a chain of them the square of its length.
func ReadFrom(plan ir.Plan, above ir.ColumnSet) (read ir.ColumnSet, restore func()) {
	var added []*ir.Column
	for _, e := range plan.Exprs() {
		if column, ok := e.(*ir.Column); ok && above[column] {
			continue
		}
		for column := range ir.Uses(e) {
			if !above[column] {
				above.Add(column)
				added = append(added, column)
			}
		}
	}
	return above, func() {
		for _, column := range added {
			delete(above, column)
		}
	}
}
