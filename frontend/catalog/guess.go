package catalog

import (
	"context"
	"slices"
	"sync"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Guesses lets one analysis take the columns of tables from samples; see [source.Guesser]. The catalog remembers none of them.
type Guesses struct {
	mutex  sync.Mutex
	tables map[*Table]*standIn
	// checking says that the analysis is over, so that nothing more is guessed.
	checking, confirmed bool
}

// standIn is what an analysis reads in place of a table.
type standIn struct {
	*source.Guess
	table *Table
}

type guessesKey struct{}

// WithGuesses returns a context in which [Table.Load] guesses. Its caller must be able to run the statement again without.
func WithGuesses(ctx context.Context) (context.Context, *Guesses) {
	g := &Guesses{tables: map[*Table]*standIn{}}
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

// Check has the scans of an analysed query check every guessed column that it refers to, since the optimizer may remove
// a reference by what it knows of the column's type. It refuses a query that could not be run a second time.
func (g *Guesses) Check(query ir.Plan) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.checking = true
	referred := ir.ColumnSet{}
	var scans []*ir.Scan
	var visit func(ir.Plan)
	visit = func(plan ir.Plan) {
		referred.Add(plan.Output()...)
		for node := range tree.All(plan) {
			if scan, ok := node.(*ir.Scan); ok {
				scans = append(scans, scan)
			}
			referred.Add(inputsByPosition(node)...)
			referred.AddUses(node.Exprs()...)
			ir.MapSubqueries(node, func(subquery ir.Plan) ir.Plan {
				visit(subquery)
				return subquery
			})
		}
	}
	visit(query)
	if !ir.DeterministicPlan(query) || slices.ContainsFunc(scans, mayBeReadOnce) { // it may run a program, or empty a channel
		return source.ErrWrongGuess
	}
	for _, guessed := range g.tables {
		for _, scan := range scans {
			for i, column := range scan.Columns {
				if scan.Table.ID == guessed.table.table.ID && referred[column] {
					guessed.Check(scan.Fields[i : i+1])
				}
			}
		}
	}
	return nil
}

func mayBeReadOnce(scan *ir.Scan) bool {
	_, inFiles := scan.Table.Source.(source.FileBacked)
	return !inFiles && scan.Table.Latest == nil
}

// CheckWrite is [Guesses.Check] for a write. It refuses one that might leave a trace if it fails, or might read nothing.
func (g *Guesses) CheckWrite(write *ir.Write) error {
	_, inFiles := write.Target.(source.FileBacked)
	_, inMemory := write.Target.(memoryWriter)
	if !inFiles && !inMemory || write.Mode == source.Ignore {
		return source.ErrWrongGuess
	}
	return g.Check(write.Input)
}

// inputsByPosition returns the columns that an operator may use without naming them, as a union does.
func inputsByPosition(node ir.Plan) (columns []*ir.Column) {
	switch node.(type) {
	case *ir.Project, *ir.Aggregate, *ir.Filter, *ir.Join, *ir.Sort, *ir.Limit, *ir.Window, *ir.Generate, *ir.Expand:
		return nil
	}
	for _, input := range node.Children() {
		columns = append(columns, input.Output()...)
	}
	return columns
}

// Confirm fails unless the scans of a query that has run without an error have checked that much of each table.
func (g *Guesses) Confirm(needed source.Coverage) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for _, guessed := range g.tables {
		if guessed.Coverage() < needed {
			return source.ErrWrongGuess
		}
	}
	g.confirmed = true
	return nil
}

// AreConfirmed reports whether [Guesses.Confirm] has passed, after which the statement may have shown or committed rows.
func (g *Guesses) AreConfirmed() bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.confirmed
}

// CoverageToShow returns how much must be checked before a person is shown a query's rows.
func CoverageToShow(query ir.Plan) source.Coverage {
	if isGlance(query) {
		return source.SomeRecords
	}
	return source.AllRecords
}

// isGlance reports whether a query has a limit, and does no more than filter and compute on the rows of one table.
func isGlance(query ir.Plan) bool {
	isMore := func(node ir.Plan) bool {
		switch node.(type) {
		case *ir.Limit, *ir.Project, *ir.Filter, *ir.Generate, *ir.Scan:
			return slices.ContainsFunc(node.Exprs(), tree.Has[*ir.Subquery])
		default:
			return true
		}
	}
	return tree.Has[*ir.Limit](query) && !tree.Exists(query, isMore)
}

// standIn returns what the analysis reads in place of a table, or nil. A guess that fails leaves it to the table to say why.
func (g *Guesses) standIn(ctx context.Context, t *Table) *Table {
	if g == nil {
		return nil
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.checking {
		return nil
	}
	if known := g.tables[t]; known != nil {
		return known.table
	}
	guesser := t.guesser()
	if guesser == nil {
		return nil
	}
	guess, err := guesser.Guess(ctx)
	if err != nil || guess == nil {
		return nil
	}
	schema, err := guess.Schema(ctx)
	if err != nil {
		return nil
	}
	g.tables[t] = &standIn{guess, NewTable(guess.Table, schema, nil)}
	return g.tables[t].table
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
