package json

import (
	"context"
	"sync"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// guessed is a table whose files have been surveyed only at their starts. Its scans survey the rest of the columns that they read.
type guessed struct {
	*table
	found  []*file
	schema []types.Field
	// names are those of the records' members.
	names map[string]bool

	mutex sync.Mutex
	seen  shape // all that has been read
}

// Guess implements [files.Guessing]. Where malformed records are let through, any of them could add a column.
func (t *table) Guess(ctx context.Context, listed []files.File) (files.Guessed, error) {
	if t.Mode != textfmt.FailFast || !textfile.IsWorthSampling(listed) {
		return nil, nil
	}
	found, err := t.known.Get(ctx, listed, t.sniff)
	if err != nil {
		return nil, err
	}
	g := &guessed{table: t, found: found, names: map[string]bool{}}
	surveyor := t.newSurveyor(ctx)
	err = textfile.Sample(ctx, found, func(file int, block textfile.Block) error {
		records, err := surveyor.block(found[file], block)
		g.seen.merge(records)
		return err
	})
	if err != nil {
		return nil, err
	}
	g.schema, err = t.schemaOf(&g.seen, listed[0].Name)
	for name := range g.seen.fields {
		g.names[name] = true
	}
	return g, err
}

func (g *guessed) Schema(context.Context, []files.File) ([]types.Field, error) { return g.schema, nil }

func (g *guessed) Scan(ctx context.Context, data files.Data, request source.Request) (files.Scan, error) {
	// A member that is NULL throughout the sample may be no column yet.
	if !textfile.AreAmong(data.Files, g.found) || len(g.names) != len(g.schema) {
		return nil, source.ErrWrongGuess
	}
	return g.scan(ctx, data, request, func(p *parser) textfile.Parser {
		checking := &checkingParser{parser: p, guess: g}
		p.walker.surveyor = g.newSurveyor(ctx)
		for _, column := range p.columns {
			p.shapes = append(p.shapes, checking.seen.field(column.Name))
		}
		columnOf := p.walker.columnOf
		p.walker.columnOf = func(name string) int {
			checking.hasNewName = checking.hasNewName || !g.names[name]
			return columnOf(name)
		}
		return checking
	})
}

// confirm adds to what has been seen of the records, and fails unless the guess still holds.
func (g *guessed) confirm(more *shape) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.seen.merge(more)
	schema, err := g.schemaOf(&g.seen, "")
	if err != nil || !types.Struct(schema...).Equal(types.Struct(g.schema...)) {
		return source.ErrWrongGuess
	}
	return nil
}

// checkingParser finds the shape of the requested columns in every record, also in those that a filter will drop.
type checkingParser struct {
	*parser
	guess      *guessed
	seen       shape
	hasNewName bool
}

func (p *checkingParser) Next() (int, error) {
	n, err := p.parser.Next()
	if n == 0 || err != nil {
		return n, err
	}
	if p.hasNewName || p.hasRepeat || p.walker.surveyor.repeated != nil {
		return 0, source.ErrWrongGuess
	}
	return n, p.guess.confirm(&p.seen)
}
