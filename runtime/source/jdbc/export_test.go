package jdbc

import "github.com/sqlc-go/sqlc-go/runtime/source"

// Unrecognized makes a table treat its database as one that we do not know.
func Unrecognized(t source.Table) source.Table {
	t.(*table).dialect.Store(standardDialect)
	return t
}
