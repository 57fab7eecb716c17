package command

import (
	"context"
	"errors"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A statement need not first read its text files through for their types, if it can keep what it does from everyone
// until its scans have confirmed a guess. See [catalog.Guesses].

// byGuess makes an attempt in which tables may guess their columns. If that is not done, it has left nothing behind,
// and the statement is to be run in the usual way, which also words any error.
func (s *Statement) byGuess(ctx context.Context, attempt func(context.Context, *catalog.Guesses) error) (done bool, _ error) {
	if s.Runner.Cluster != nil || s.Runner.Kind == backend.Binary { // another process would open the tables, and know of no guess
		return false, nil
	}
	guessing, guesses := catalog.WithGuesses(ctx)
	err := attempt(guessing, guesses)
	if err == nil || !guesses.Any() || guesses.AreConfirmed() || ctx.Err() != nil {
		return true, err
	}
	return false, nil
}

// carryOut runs a command, first by a guess if it writes the rows of a query, or if its own are read at once.
func (s *Statement) carryOut(ctx context.Context, c command) (result *backend.Result, _ error) {
	isReadAtOnce := ctx.Value(readAtOnce{}) != nil
	if isReadAtOnce {
		ctx = context.WithValue(ctx, readAtOnce{}, nil) // it says nothing of the statements within this one
	}
	run := func(ctx context.Context) error {
		plan, err := c.run(ctx, s)
		if plan != nil && err == nil {
			result = s.ResultOf(plan)
		}
		return err
	}
	attempt := func(ctx context.Context, guesses *catalog.Guesses) error {
		if err := run(ctx); err != nil || result == nil || !guesses.Any() {
			return err
		}
		return computeAhead(ctx, result, guesses)
	}
	if s.canWaitForGuess(isReadAtOnce) {
		done, err := s.byGuess(ctx, attempt)
		if err != nil || !done {
			result = nil
		}
		if done {
			return result, err
		}
	}
	err := run(ctx)
	return result, err
}

func (s *Statement) canWaitForGuess(isReadAtOnce bool) bool {
	if s.kept != nil { // its plan would outlive the guess, and run again with nobody to confirm it
		return false
	}
	switch node := s.Syntax.(type) {
	case *syntax.Query:
		return isReadAtOnce
	case *syntax.Insert, *syntax.InsertDirectory:
		return true
	case *syntax.CreateTable:
		provider, isNamed := s.Session.Providers.Named(node.Using)
		return node.Query != nil && (!isNamed || provider.Extensions != nil) // a database may make the table first
	default:
		return false
	}
}

// confirming returns a write that commits only if the guesses on which it was planned, if any, have held.
func confirming(ctx context.Context, write *ir.Write) (*ir.Write, error) {
	guesses := catalog.GuessesOf(ctx)
	if !guesses.Any() {
		return write, nil
	}
	checked := *write
	checked.Confirm = func() error { return guesses.Confirm(source.AllRecords) }
	return &checked, guesses.CheckWrite(write)
}

type readAtOnce struct{}

// ReadAtOnce returns a context for a caller who reads the result of a query straight away, and only once.
// [Statement.Run] may then compute the rows before it returns.
func ReadAtOnce(ctx context.Context) context.Context {
	return context.WithValue(ctx, readAtOnce{}, true)
}

// mostHeldBack bounds the bytes of a result that waits for its guesses. A larger one is given up, and streams instead.
const mostHeldBack = 8 << 20

var errTooLargeToHold = errors.New("the result is too large to be held back")

// computeAhead runs a query that was planned on guesses, and keeps the rows in its result.
func computeAhead(ctx context.Context, result *backend.Result, guesses *catalog.Guesses) error {
	if err := guesses.Check(result.Plan); err != nil {
		return err
	}
	held := vector.TableOf(result.Schema())
	err := result.Compute(ctx, func(columns []*vector.Vector, rows []vector.Row) error {
		held.Append(columns, rows)
		bytes := 0
		for _, column := range held.Columns {
			bytes += column.DataSize()
		}
		if bytes > mostHeldBack {
			return errTooLargeToHold
		}
		return nil
	})
	if err != nil {
		return err
	}
	result.Computed = held
	return guesses.Confirm(source.AllRecords)
}

// Show runs a statement, and calls show with its result if it has one. If confirm is not nil, the result rests on a guess.
// Then show must read all the rows and call it before anything is seen, and may be called again if it fails before that.
// A glance at a table's first rows has the types of the records that it read.
func (s *Statement) Show(ctx context.Context, show func(_ *backend.Result, confirm func() error) error) error {
	attempt := func(analysing context.Context, guesses *catalog.Guesses) error {
		result, err := s.Run(analysing)
		switch {
		case result == nil:
			return err
		case !guesses.Any():
			return show(result, nil)
		}
		if err := guesses.Check(result.Plan); err != nil {
			return err
		}
		return show(result, func() error { return guesses.Confirm(catalog.CoverageToShow(result.Plan)) })
	}
	if _, isQuery := s.Syntax.(*syntax.Query); isQuery {
		if done, err := s.byGuess(ctx, attempt); done {
			return err
		}
	}
	return attempt(ctx, nil)
}
