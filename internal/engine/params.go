package engine

import (
	"context"
	"maps"

	"github.com/sqlc-go/sqlc-go/internal/govalue"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Arguments are Go values by the names of their parameters.
type Arguments map[string]govalue.Argument

// Params gives values to a statement's parameters. The name of a question mark is its position, from "1".
type Params struct {
	// Values are what [analyzer.Analyzer.Params] holds.
	Values map[string]ir.Expr
	// Convert, if set, gives each other parameter a value of the type that its place calls for, or else a STRING.
	Convert func(param *ir.Param, settings fn.Settings) (value.Cell, error)
}

// analyze resolves a query, with the value of each parameter in its place.
func (s *Statement) analyze(ctx context.Context, query ir.Plan) (ir.Plan, error) {
	if s.params.Convert == nil {
		return s.analyzer.Analyze(ctx, query)
	}
	open, err := s.analyzeOpen(ctx, query)
	if err != nil {
		return nil, err
	}
	params := ir.ParamsOf(open)
	if len(params) == 0 {
		return open, nil
	}
	bound := s.analyzer
	bound.Params = map[string]ir.Expr{}
	maps.Copy(bound.Params, s.params.Values)
	for _, param := range params {
		cell, err := s.params.Convert(param, s.settings)
		if err != nil {
			return nil, at(param, err)
		}
		bound.Params[param.Name] = &ir.Literal{Span: param.Span, T: param.T, Cell: cell}
	}
	bound.InferParams, bound.UninferredParams = true, types.String // for those in a CTE that nothing reads
	return bound.Analyze(ctx, query)
}

// analyzeOpen resolves a query and leaves each parameter that has no value as an *ir.Param.
func (s *Statement) analyzeOpen(ctx context.Context, query ir.Plan) (ir.Plan, error) {
	open := s.analyzer
	open.InferParams, open.UninferredParams = true, types.String
	return open.Analyze(ctx, query)
}
