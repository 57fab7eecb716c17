package source

import "github.com/sqlc-go/sqlc-go/runtime/value"

// Condition is a test of some requested columns that is no [Filter], such as month(day) = 3.
type Condition struct {
	Columns []int
	// MayHold is false if the query keeps no row with these values in the Columns. It is safe for concurrent use.
	MayHold func(values []value.Cell) bool
}

// RulesOut reports whether the query keeps none of some rows, given the value that all of them have in each requested
// column for which that is known.
func (r Request) RulesOut(valueOf func(column int) (_ value.Cell, known bool)) bool {
	for _, filter := range r.Filters {
		if cell, known := valueOf(filter.Column); known && !filter.Passes(cell, r.Columns[filter.Column].Type) {
			return true
		}
	}
	for _, condition := range r.Conditions {
		if condition.fails(valueOf) {
			return true
		}
	}
	return false
}

func (c Condition) fails(valueOf func(column int) (value.Cell, bool)) bool {
	values := make([]value.Cell, len(c.Columns))
	for i, column := range c.Columns {
		cell, known := valueOf(column)
		if !known {
			return false
		}
		values[i] = cell
	}
	return !c.MayHold(values)
}
