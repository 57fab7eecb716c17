package catalog

import (
	"context"
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Guesses lets one analysis take the columns of tables from samples; see [source.Guesser]. The catalog remembers none of them.
type Guesses struct {
	mutex  sync.Mutex
	tables map[*Table]*Table
}

type guessesKey struct{}

// WithGuesses returns a context in which [Table.Load] guesses. Its caller must be able to run the statement again without.
func WithGuesses(ctx context.Context) (context.Context, *Guesses) {
	g := &Guesses{tables: map[*Table]*Table{}}
	return context.WithValue(ctx, guessesKey{}, g), g
}

// GuessesOf returns those of [WithGuesses], or nil.
func GuessesOf(ctx context.Context) *Guesses {
	g, _ := ctx.Value(guessesKey{}).(*Guesses)
	return g
}

// Any reports whether the columns of some table have been guessed.
func (g *Guesses) Any() bool {
	if g == nil {
		return false
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return len(g.tables) > 0
}

// standIn returns what the analysis reads in place of a table, or nil. A guess that fails leaves it to the table to say why.
func (g *Guesses) standIn(ctx context.Context, t *Table) *Table {
	if g == nil {
		return nil
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	guesser := t.guesser()
	if known := g.tables[t]; known != nil || guesser == nil {
		return known
	}
	rows, err := guesser.Guess(ctx)
	if err != nil || rows == nil {
		return nil
	}
	schema, err := rows.Schema(ctx)
	if err != nil {
		return nil
	}
	g.tables[t] = NewTable(rows, schema, nil)
	return g.tables[t]
}

// guesser returns the source if it can guess, and its columns have yet to be inferred.
func (t *Table) guesser() source.Guesser {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.inferred || t.table.Schema != nil || t.Redefined != nil {
		return nil
	}
	guesser, _ := t.table.Source.(source.Guesser)
	return guesser
}
