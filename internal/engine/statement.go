package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Statement is a parsed statement, with the parameters and the moment that it runs under.
type Statement struct {
	Syntax syntax.Statement
	Text   ir.Span

	engine   *Engine
	settings fn.Settings
	params   Params
	analyzer analyzer.Analyzer
}

func (e *Engine) newStatement(text ir.Span, params Params) *Statement {
	s := &Statement{Text: text, engine: e, params: params, settings: e.moment()}
	s.analyzer = analyzer.Analyzer{
		Catalog:      e.catalog,
		Binder:       &builtin.Binder{Functions: e.functions.Load()},
		Memory:       e.options.Memory,
		Evaluator:    func(ctx context.Context) ir.Evaluator { return interp.Evaluator(ctx, s.settings) },
		Params:       params.Values,
		Zone:         s.settings.Zone.String(),
		User:         e.user,
		Guest:        e != e.host,
		HostZone:     e.host.settings.Zone().String(),
		AllowScripts: e.rights.has(Scripts),
		Rules:        e.options.Extensions.analyzerRules,
	}
	return s
}

// Parse substitutes variables in the text of one statement, and parses it.
func (e *Engine) Parse(ctx context.Context, text ir.Span, params Params) (*Statement, error) {
	text, err := parser.Substitute(text, e.variable)
	s := e.newStatement(text, params)
	if err != nil {
		return s, err
	}
	return s, s.guard(func() (err error) {
		evaluate := func(expr ir.Expr) (*ir.Literal, error) { return s.evaluate(ctx, expr) }
		s.Syntax, err = parser.Statement(s.Text, parser.Options{Evaluate: evaluate, Checkpoint: checkpoint(ctx)})
		return err
	})
}

func (e *Engine) moment() fn.Settings {
	return fn.Settings{Zone: e.settings.Zone(), Now: time.Now().UnixMicro()}
}

// Run parses and runs one statement. See [Statement.Run].
func (e *Engine) Run(ctx context.Context, text ir.Span, params Params) (*Result, error) {
	s, err := e.Parse(ctx, text, params)
	if err != nil {
		return nil, err
	}
	return s.Run(ctx)
}

// Split returns the statements of a script, unless ctx is done first.
func Split(ctx context.Context, script *sqlerr.Source) ([]ir.Span, error) {
	return sqlerr.Abandonable(ctx, func() ([]ir.Span, error) { return slices.Collect(parser.Split(script)), nil })
}

// Exec runs the statements of a script in order, up to the first that fails, and drops their rows.
func (e *Engine) Exec(ctx context.Context, script *sqlerr.Source, params Params) error {
	statements, err := Split(ctx, script)
	if err != nil {
		return err
	}
	for _, text := range statements {
		result, err := e.Run(ctx, text, params)
		if result != nil {
			err = result.Each(ctx, func([]*vector.Vector, []vector.Row) error { return nil })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Run carries out a command. A query is only analysed: it runs when its result is read. The result is nil if there is none.
func (s *Statement) Run(ctx context.Context) (result *Result, err error) {
	if _, isQuery := s.Syntax.(*syntax.Query); !isQuery {
		defer s.engine.changes.Add(1)
		defer s.engine.uncacheDropped()
	}
	err = s.guard(func() error {
		command := commandOf(s.Syntax)
		if err := s.engine.require(command.rights); err != nil {
			return err
		}
		plan, err := command.run(s, s.engine.options.Memory.Govern(ctx))
		if plan != nil && err == nil {
			result = s.ResultOf(plan)
		}
		return err
	})
	return result, err
}

// guard turns a panic into an error, and places an error that has no place at the start of the statement.
func (s *Statement) guard(f func() error) error {
	err := sqlerr.Guard(f)
	if fault := (*sqlerr.Error)(nil); errors.As(err, &fault) && err == error(fault) { //nolint:errorlint // a wrapper must be kept
		return fault.At(ir.Span{Source: s.Text.Source, Start: s.Text.Start, End: s.Text.Start})
	}
	return err
}

func (s *Statement) query(ctx context.Context, node *syntax.Query) (ir.Plan, error) {
	return s.analyze(ctx, node.Plan)
}

// at places an error, which may be nil, at a node.
func at(node interface{ Where() ir.Span }, err error) error {
	if err == nil {
		return nil
	}
	return sqlerr.From(err, sqlerr.Internal).At(node.Where())
}

func errAt(node interface{ Where() ir.Span }, class sqlerr.Class, format string, args ...any) *sqlerr.Error {
	return sqlerr.New(class, format, args...).At(node.Where())
}

// evaluate computes an expression that reads no row.
func (s *Statement) evaluate(ctx context.Context, expr ir.Expr) (*ir.Literal, error) {
	plan, err := s.analyze(ctx, selectOf(expr))
	if err != nil {
		return nil, err
	}
	row, err := s.onlyRow(ctx, plan)
	if err != nil {
		return nil, err
	}
	row[0].Span = expr.Where()
	return row[0], nil
}

func selectOf(exprs ...ir.Expr) ir.Plan { return &syntax.Select{Input: ir.OneRow(), Items: exprs} }
