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
func (e *Engine) Functions(ctx context.Context) (functions []FunctionUsage) {
	binder := e.Session.Binder()
	names := slices.Clone(binder.Names())
	_ = e.Session.Catalog.FetchFunctions(ctx, "") // the built-in ones are worth listing without the store's
	for _, name := range e.Session.Catalog.Functions("") {
		names = append(names, name[len(name)-1])
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		var lines []string
		for _, usage := range binder.Describe(name) {
			lines = append(lines, command.UsageLine(usage))
		}
		functions = append(functions, FunctionUsage{name, strings.Join(lines, "\n")})
	}
	return functions
}
