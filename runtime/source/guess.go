package source

import (
	"context"
	"errors"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Guesser is a table that has to read all of its data to know its columns.
type Guesser interface {
	// Guess returns the table with the columns that a sample shows, or nil if that would save little.
	Guess(ctx context.Context) (*Guess, error)
}

// Guess is a table whose scans fail with [ErrWrongGuess] at the first record that calls for other columns, or for another
// reading of those that they check. Rows that they gave before then may be wrong too, so none may be used until all have ended.
type Guess struct {
	Table
	// Check has every scan check these columns, besides those that it reads. It is called before the first.
	Check func(columns []types.Field)
	// Coverage returns how much the scans so far have checked.
	Coverage func() Coverage
}

// Coverage is how much of a table has been read.
type Coverage uint8

// The coverages.
const (
	NoRecords Coverage = iota
	SomeRecords
	AllRecords
)

// ErrWrongGuess tells whoever asked for a guess to start again without one.
var ErrWrongGuess = errors.New("the table's first records are not like the rest")
