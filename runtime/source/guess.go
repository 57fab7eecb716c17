package source

import (
	"context"
	"errors"
)

// Guesser is a table that has to read all of its data to know its columns.
type Guesser interface {
	// Guess returns the table with the columns that a sample shows, or nil if that would save little.
	// A scan of it fails with [ErrWrongGuess] at the first record that calls for other columns, or for another reading of those
	// that it was asked for. Rows that it gave before then may be wrong too, so none may be used until all its scans have ended.
	Guess(ctx context.Context) (Table, error)
}

// ErrWrongGuess tells whoever asked for a guess to start again without one.
var ErrWrongGuess = errors.New("the table's first records are not like the rest")
