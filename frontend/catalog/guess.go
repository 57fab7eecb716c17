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

// Check has the scans of an analysed query check every guessed column that it refers to.
// The optimizer may remove a reference by what it knows of the column's type.
func (g *Guesses) Check(query ir.Plan) {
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
	for _, guessed := range g.tables {
		for _, scan := range scans {
			for i, column := range scan.Columns {
				if scan.Table.ID == guessed.table.table.ID && referred[column] {
					guessed.Check(scan.Fields[i : i+1])
				}
			}
		}
	}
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

// HaveHeld reports whether the scans of a query that has run without an error have checked enough: all of each table,
// or for a glance at a table's first rows those that they read.
func (g *Guesses) HaveHeld(query ir.Plan) bool {
	needed := source.AllRecords
	if isGlance(query) {
		needed = source.SomeRecords
	}
	for _, guessed := range g.tables {
		if guessed.Coverage() < needed {
			return false
		}
	}
	return true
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
