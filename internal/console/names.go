package console

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// show returns the names that SHOW lists, as they are written in SQL. If it fails there is nothing to complete.
func show(ctx context.Context, session *engine.Engine, what string) (names []string) {
	result, err := session.Run(ctx, parser.Whole(&sqlerr.Source{Text: "SHOW " + what}), command.Params{})
	if err != nil {
		return nil
	}
	// The rows are literals, so they are read without compiling a query.
	listing, ok := result.Plan.(*ir.Values)
	if !ok {
		return nil
	}
	column := min(len(listing.Columns)-1, 1) // a table's name comes after its database's
	for _, row := range listing.Rows {
		// The editor draws what it inserts as it is, and SQL has no other spelling for a control character.
		if name, ok := row[column].(*ir.Literal); ok && output.ForTerminal(string(name.V)) == string(name.V) {
			names = append(names, types.QuoteName(string(name.V)))
		}
	}
	return names
}
