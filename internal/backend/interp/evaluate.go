package interp

import (
	"context"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/gen/passes"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Evaluator returns the evaluator that runs a constant expression as a query of one row.
// It is for one goroutine. Its work and its results are held to the budget of ctx.
func Evaluator(ctx context.Context, settings fn.Settings) ir.Evaluator {
	options := exec.Options{Threads: 1, Zone: settings.Zone, Now: time.UnixMicro(settings.Now), Memory: memory.Of(ctx)}
	results := value.Arena{Warden: memory.WardenOf(ctx)}
	return func(e ir.Expr) (*ir.Literal, error) {
		if literal, ok := e.(*ir.Literal); ok {
			return literal, nil
		}
		if literal := castOfLiteral(e, settings); literal != nil {
			return literal, nil
		}
		for _, call := range tree.Collect[*ir.Call](e) {
			if call.Func.Exact != nil {
				return nil, sqlerr.New("DATATYPE_MISMATCH.NON_FOLDABLE_INPUT",
					"a constant is needed here, and the Go function %s is called only when the query runs", call.Func.Name).At(call.Span)
			}
		}
		q, err := lower.Lower(&ir.Project{Input: ir.OneRow(), Items: []ir.Named{ir.Define("value", e)}}, lower.Options{})
		if err == nil {
			err = passes.Run(q, passes.Options{})
		}
		if err != nil {
			return nil, err
		}
		result := &ir.Literal{Span: e.Where(), T: e.Type(), Cell: value.Null}
		return result, NewQuery(q).Run(ctx, exec.Inputs{}, options, func(columns []*vector.Vector, rows []vector.Row) error {
			if cell := columns[0].Cell(rows[0]); !cell.Null {
				result.Cell = value.Some(results.Copy(string(cell.V)))
			}
			return nil
		})
	}
}

// castOfLiteral spares a query for each item of a long list that coercion has widened. It returns nil for anything else.
func castOfLiteral(e ir.Expr, settings fn.Settings) *ir.Literal {
	conversion, ok := e.(*ir.Cast)
	if !ok {
		return nil
	}
	input, ok := conversion.Input.(*ir.Literal)
	if !ok || input.Null || input.T.IsNested() {
		return nil
	}
	convert := cast.Value
	if conversion.Mode == ir.LegacyMode {
		convert = cast.LegacyValue
	}
	v, ok, err := convert(&fn.Context{Settings: settings}, conversion.T, input.V, input.T)
	if !ok || err != nil {
		return nil
	}
	return &ir.Literal{Span: e.Where(), T: conversion.T, Cell: value.Some(strings.Clone(string(v)))}
}
