package csv

import (
	"context"
	"slices"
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
	found []*file

	mutex sync.Mutex
	// seen has the guessed type and notation of each column, and the profile of all that has been read of it.
	seen []column
}

// Guess implements [files.Guessing]. Where malformed records are let through, to check a column could change which are.
func (t *table) Guess(ctx context.Context, listed []files.File) (files.Guessed, error) {
	if !t.inferTypes || t.Mode != textfmt.FailFast || !textfile.IsWorthSampling(listed) {
		return nil, nil
	}
	g := &guessed{table: t}
	found, err := g.known.Get(ctx, listed, g.sniff)
	if err != nil || slices.ContainsFunc(found, func(f *file) bool { return f.header == nil }) {
		return nil, err
	}
	for _, f := range found {
		f.profiles = make([]profile, len(f.header))
	}
	surveyor := g.newSurveyor()
	err = textfile.Sample(ctx, found, func(file int, block textfile.Block) (err error) {
		found[file].profiles, err = surveyor.profileBlock(found[file], block)
		return err
	})
	if err != nil || slices.ContainsFunc(found, (*file).hasPadding) {
		return nil, err
	}
	g.found = found
	g.seen, err = g.columns(ctx, found, true)
	return g, err
}

// hasPadding reports whether a field is left out, which a later value would bring back.
func (f *file) hasPadding() bool {
	for field := range f.header {
		if f.isPadding(field) {
			return true
		}
	}
	return false
}

func (g *guessed) Scan(ctx context.Context, data files.Data, request source.Request) (files.Scan, error) {
	if !textfile.AreAmong(data.Files, g.found) {
		return nil, source.ErrWrongGuess
	}
	places := make([]int, len(request.Columns))
	for i, wanted := range request.Columns {
		places[i] = g.placeOf(wanted.Name)
		if places[i] < 0 {
			return nil, source.ErrWrongGuess
		}
		if _, err := g.confirm(places[i], new(profile)); err != nil {
			return nil, err
		}
	}
	found, shared, err := g.planScan(ctx, data, request)
	if err != nil {
		return nil, err
	}
	// The files that the scan reads may not be those of the sample.
	shared.notations = sync.OnceValues(func() ([]notation, error) { return g.notations(ctx, g.found, shared) })
	return textfile.NewScan(ctx, found, request, g.Recovery, func(b *textfile.Batch) textfile.Parser {
		return &checkingParser{parser: g.newScanParser(b, data, shared), guess: g, places: places, seen: make([]profile, len(places))}
	}), nil
}

func (g *guessed) placeOf(name string) int {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	fields := make([]types.Field, len(g.seen))
	for i, c := range g.seen {
		fields[i] = c.Field
	}
	return source.FindColumn(fields, name)
}

// confirm adds to what has been seen of a column, and returns all of that. It fails unless the guess still holds,
// whatever the other columns may turn out to show.
func (g *guessed) confirm(place int, more *profile) (profile, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	c := &g.seen[place]
	c.profile.merge(more)
	for e := range everyEvidence {
		settled := *c
		g.settleColumn(&settled, e)
		if settled.notation != c.notation || !settled.Type.SameShape(c.Type) {
			return c.profile, source.ErrWrongGuess
		}
	}
	return c.profile, nil
}

func everyEvidence(yield func(evidence) bool) {
	for bits := range 1 << (notations + 2) {
		e := evidence{semicolons: bits&1 != 0, mayGroupByPoints: bits&2 != 0}
		for n := range e.shown {
			e.shown[n] = bits&(4<<n) != 0
		}
		if !yield(e) {
			return
		}
	}
}

// checkingParser profiles the requested columns of every record, also of those that a filter will drop.
type checkingParser struct {
	*parser
	guess  *guessed
	places []int     // of the requested columns in the guess
	seen   []profile // as they were last confirmed
}

func (p *checkingParser) Next() (int, error) {
	n, err := p.parser.Next()
	if n == 0 || err != nil {
		return n, err
	}
	for column, field := range p.fields {
		if field < 0 {
			continue
		}
		grown := p.seen[column]
		p.observeField(&grown, field, n)
		if grown == p.seen[column] {
			continue
		}
		p.seen[column], err = p.guess.confirm(p.places[column], &grown)
		if err != nil {
			return 0, err
		}
	}
	return n, nil
}
