package main

import (
	"context"
	"errors"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/host/cli"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// printByGuess runs a query without first reading its text files through for their types.
// If it is not done, it has printed nothing, and the query is to be run in the usual way, which also words any error.
func printByGuess(ctx context.Context, query *command.Statement, results *cli.Results) (done bool, _ error) {
	guessing, guesses := catalog.WithGuesses(ctx)
	result, err := query.Run(guessing)
	if err != nil {
		return !guesses.Any(), err
	}
	print := func() error {
		return results.Print(ctx, result.Schema(), result.Zone, func(sink cli.Sink) error { return result.Each(ctx, sink) })
	}
	if !guesses.Any() {
		return true, print()
	}
	if !ir.DeterministicPlan(result.Plan) { // it may run a program, which must not run twice
		return false, nil
	}
	guesses.Check(result.Plan)
	err = results.Tentatively(func() error {
		if err := print(); err != nil || guesses.HaveHeld(result.Plan) {
			return err
		}
		return source.ErrWrongGuess
	})
	return err == nil || errors.Is(err, cli.ErrOutput) || ctx.Err() != nil, err
}

// scansInProcess is false where another process would open the tables, and know nothing of a guess.
func scansInProcess(r *backend.Runner) bool { return r.Cluster == nil && r.Kind != backend.Binary }
