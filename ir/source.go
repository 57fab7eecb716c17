package ir

import "github.com/sqlc-go/sqlc-go/runtime/source"

// ExprSource is a source that can make use of whole expressions, where a [source.Filter] tests only one column.
type ExprSource interface {
	source.Table
	// Narrow returns a table that has at least the rows that meet all of the scan's Filters. The query tests them again,
	// so it may ignore any that it does not understand. It is called while the query is planned, and touches no data.
	Narrow(scan *Scan) source.Table
}
