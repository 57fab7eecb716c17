package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/ir"
)

// Columns returns the columns of a table or a view.
func (e *Engine) Columns(ctx context.Context, name catalog.Name) (columns []catalog.Column, err error) {
	s := e.Step(ir.Span{})
	err = s.Guard(func() error {
		columns, err = command.ColumnsOf(ctx, s, &syntax.Name{Parts: name})
		return err
	})
	return columns, err
}

// FunctionUsage says how to call a function, with a line for each way.
type FunctionUsage struct{ Name, Usage string }

// Functions returns the functions that the session can call by a name of one part, sorted.
func (e *Engine) Functions() (functions []FunctionUsage) {
	binder := e.Session.Binder()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(binder.Names(), e.Session.Catalog.Functions())))) {
		var lines []string
		for _, usage := range binder.Describe(name) {
			lines = append(lines, command.UsageLine(usage))
		}
		functions = append(functions, FunctionUsage{name, strings.Join(lines, "\n")})
	}
	return functions
}
