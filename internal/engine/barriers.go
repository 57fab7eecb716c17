package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/columnar"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A guest reads the views and functions of others through an [ir.Barrier], which keeps its expressions from the rows
// that they hide. This file keeps those rows out of errors and plans.

// concealing runs an analysed plan by means of run, and conceals an error that is not the sink's own.
func concealing(ctx context.Context, plan ir.Plan, sink Sink, run func(Sink) error) error {
	var refusal error
	err := run(func(columns []*vector.Vector, rows []vector.Row) error {
		refusal = sink(columns, rows)
		return refusal
	})
	if refusal != nil && errors.Is(err, refusal) {
		return err
	}
	return conceal(ctx, plan, err)
}

// conceal takes the text from an error, which may be nil, if it may come from behind a barrier of an analysed plan.
// One with no place may, since that is how a source reports a bad record.
func conceal(ctx context.Context, plan ir.Plan, err error) error {
	if err == nil || ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) || errors.As(err, new(ir.Concealed)) {
		return err
	}
	fault := sqlerr.From(err, sqlerr.Internal)
	if fault.Class == memory.Exceeded {
		return err // it gives only the limit
	}
	for _, barrier := range ir.Barriers(plan) {
		if fault.Span.Source == nil || slices.Contains(barrier.Texts, fault.Span.Source) {
			return ir.Conceal(err, barrier.Name)
		}
	}
	return err
}

// opaque returns a plan to be shown, which has a table in place of all that is behind each barrier.
// The real plan would give away constants, the files that a filter skips, and statistics by its order of joins.
func opaque(plan ir.Plan) ir.Plan {
	barrier, ok := plan.(*ir.Barrier)
	if !ok || readsOnlyCache(barrier) {
		return ir.MapSubqueries(tree.MapChildren(plan, opaque), opaque)
	}
	table := &ir.Table{Name: barrier.Name, Schema: schemaOf(barrier)}
	scan := &ir.Scan{Table: table, Columns: barrier.Output(), Fields: table.Schema}
	return &ir.Barrier{Input: scan, Name: barrier.Name, Open: true}
}

// readsOnlyCache reports whether a plan just picks columns of cached rows, and so has nothing to hide.
func readsOnlyCache(plan ir.Plan) bool {
	switch n := plan.(type) {
	case *ir.Barrier:
		return readsOnlyCache(n.Input)
	case *ir.Project:
		computes := slices.ContainsFunc(n.Exprs(), func(e ir.Expr) bool {
			_, isColumn := e.(*ir.Column)
			return !isColumn
		})
		return !computes && readsOnlyCache(n.Input)
	case *ir.Scan:
		_, isCached := n.Table.Source.(*columnar.Table)
		return isCached
	default:
		return false
	}
}

// checkMeasurable refuses to count the rows of each operator if some are behind a barrier.
func checkMeasurable(plan ir.Plan) error {
	if barriers := ir.Barriers(plan); len(barriers) > 0 {
		return sqlerr.New("INSUFFICIENT_PERMISSIONS", "measuring this query would count rows that %s may hide", barriers[0].Name).
			Suggest("leave out ANALYZE")
	}
	return nil
}

// hidesText reports whether a function's text is behind a barrier for this session.
func (e *Engine) hidesText(function *catalog.Function) bool {
	isForeign := e != e.host && function.Scope != e.catalog
	return isForeign && (function.Query != nil || tree.Has[*ir.Subquery](function.Body))
}
