package command

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/ir"
)

// mostKeptPlans bounds the memory of a loop's plans. Any further statements are planned in each round.
const mostKeptPlans = 500

// statement returns a step as a statement that starts now.
func (r *scriptRun) statement(ctx context.Context, step *syntax.Step, scope *locals) (*Statement, error) {
	s := New(r.whole.Runner, step.Span, r.whole.params)
	s.script = r
	s.locals = scope
	s.Analyzer.Variables = variablesOf(s)
	earlier := r.kept[step]
	if earlier != nil && earlier.holdsFor(ctx, s) {
		s.kept = earlier
		s.Syntax = earlier.syntax
		return s, nil
	}
	s.Syntax = step.Statement
	if earlier != nil || r.kept != nil && len(r.kept) < mostKeptPlans {
		s.kept = &keptPlan{definitions: r.definitions()}
		r.kept[step] = s.kept
	}
	err := s.Guard(func() (err error) {
		if step.Reparse != nil {
			s.Syntax, err = step.Reparse(func(e ir.Expr) (*ir.Literal, error) { return evaluateName(ctx, s, e) })
		}
		return err
	})
	if s.kept != nil {
		s.kept.syntax = s.Syntax
	}
	return s, err
}

// value computes a step that is one expression.
func (r *scriptRun) value(ctx context.Context, step *syntax.Step, scope *locals) (*ir.Literal, error) {
	s, err := r.statement(ctx, step, scope)
	if err != nil {
		return nil, err
	}
	var row []*ir.Literal
	err = s.Guard(func() (err error) {
		row, err = valuesOf(ctx, s, func() (ir.Plan, error) { return s.Analyze(ctx, s.Syntax.(*syntax.Query).Plan) })
		return err
	})
	if err != nil {
		return nil, err
	}
	return row[0], nil
}

func (r *scriptRun) step(ctx context.Context, step *syntax.Step, scope *locals) error {
	rows, err := r.run(ctx, step, scope)
	if rows != nil {
		r.last.close()
		r.last = rows
	}
	return err
}

// run carries out a step, and returns its rows if it is a query. They are computed now, since a handler must see their
// errors, and later statements may change what they come from.
func (r *scriptRun) run(ctx context.Context, step *syntax.Step, scope *locals) (*heldRows, error) {
	s, err := r.statement(ctx, step, scope)
	if err != nil {
		return nil, err
	}
	var result *backend.Result
	switch s.Syntax.(type) {
	case *syntax.Declare, *syntax.SetVariables:
		_, err = s.run(ctx) // too slight for the observer
	default:
		result, err = s.Run(ctx)
	}
	r.whole.RowsWritten += s.RowsWritten
	if result == nil {
		return nil, err
	}
	if _, isQuery := s.Executed().(*syntax.Query); !isQuery {
		return nil, result.Each(ctx, backend.Discard)
	}
	return hold(ctx, r.whole.Runner, result)
}
