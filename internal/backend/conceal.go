package backend

import (
	"context"
	"errors"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/udferr"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/session"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A guest reads the views and functions of others through an [ir.Barrier], which keeps its expressions from the rows
// that they hide. This file keeps those rows out of errors; [compile.Opaque] keeps them out of plans.

// concealing runs an analysed plan by means of run, and conceals an error that is not the sink's own.
func concealing(ctx context.Context, s *session.Session, plan ir.Plan, sink Sink, run func(Sink) error) error {
	var refusal error
	err := run(func(columns []*vector.Vector, rows []vector.Row) error {
		refusal = sink(columns, rows)
		return refusal
	})
	if refusal != nil && errors.Is(err, refusal) {
		return err
	}
	return conceal(ctx, s, plan, err)
}

// conceal takes the text from an error, which may be nil, if it may come from behind a barrier of an analysed plan.
// One with no place may, since that is how a source reports a bad record. A confined guest sees none of those.
func conceal(ctx context.Context, s *session.Session, plan ir.Plan, err error) error {
	if err == nil || ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) || errors.As(err, new(ir.Concealed)) {
		return err
	}
	fault := sqlerr.From(err, sqlerr.Internal)
	if fault.Class == memory.Exceeded || fault.Class == session.Refused {
		return err // it gives only the limit, or the right
	}
	for _, barrier := range ir.Barriers(plan) {
		if fault.Span.Source == nil || slices.Contains(barrier.Texts, fault.Span.Source) {
			return ir.Conceal(err, barrier.Name)
		}
	}
	if s.Catalog.HidesText(fault.Span) || s.IsConfined() && fault.Class == udferr.Class {
		return ir.Conceal(err, "a function")
	}
	if fault.Span.Source == nil {
		return s.Catalog.Conceal(ctx, err, "a table")
	}
	return err
}

// checkMeasurable refuses to count the rows of each operator if some are behind a barrier.
func checkMeasurable(s *session.Session, plan ir.Plan) error {
	if barriers := ir.Barriers(plan); len(barriers) > 0 {
		return sqlerr.New(session.Refused, "measuring this query would count rows that %s may hide", barriers[0].Name).
			Suggest("leave out ANALYZE")
	}
	_, err := shownTo(s, plan)
	return err
}

// shownTo returns as much of a plan as a session may see.
func shownTo(s *session.Session, plan ir.Plan) (ir.Plan, error) {
	plan = compile.Opaque(plan, !s.IsConfined())
	if slices.ContainsFunc(ir.AllExprs(plan), func(e ir.Expr) bool { return s.Catalog.HidesText(e.Where()) }) {
		return nil, sqlerr.New(session.Refused, "the plan would show the body of a function that this session may only call")
	}
	return plan, nil
}
