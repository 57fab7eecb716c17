package engine

import (
	"context"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// stored returns a constant as a column would hold it.
func (s *Statement) stored(constant *ir.Literal, column types.Field) (value.Cell, error) {
	if err := s.analyzer.CheckStore(column, constant.T); err != nil {
		return value.Null, err
	}
	return assign.To(s.engine.options.Memory.Govern(context.Background()), column, constant.T, s.settings).Convert(constant.Cell)
}

// resolve resolves an expression that reads no row.
func (s *Statement) resolve(ctx context.Context, expr ir.Expr) (ir.Expr, error) {
	plan, err := s.analyze(ctx, selectOf(expr))
	if project, ok := plan.(*ir.Project); ok && err == nil && len(project.Input.Output()) == 0 {
		return project.Items[0].Expr, nil
	}
	return s.evaluate(ctx, expr)
}
