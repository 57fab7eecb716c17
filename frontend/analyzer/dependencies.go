package analyzer

import "github.com/sqlc-go/sqlc-go/frontend/catalog"

// Dependencies are what a query uses of the catalog, also through views and functions.
type Dependencies struct {
	Functions []*catalog.Function
	// ReadsData says that it names a table, a view or a path, or calls a function that says READS SQL DATA.
	ReadsData bool
}

// noteCall records a call. d may be nil.
func (d *Dependencies) noteCall(function *catalog.Function) {
	if d != nil {
		d.Functions = append(d.Functions, function)
		d.ReadsData = d.ReadsData || function.ReadsData
	}
}

// noteRead records that a table, a view or a path is named. d may be nil.
func (d *Dependencies) noteRead() {
	if d != nil {
		d.ReadsData = true
	}
}
