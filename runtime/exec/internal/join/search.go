package join

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// search finds a row's candidates in a join table: those with its keys, and of those the ones within its bounds.
type search struct {
	*keys.Index
	intervals *keys.Intervals // nil unless they save a probe work
}

func (t *Table) newSearch(workers keys.Workers, rows *vector.Table, by []program.JoinKey) search {
	columns, nullSafe := keyColumns(rows, by)
	index := keys.NewIndex(workers, columns, nullSafe)
	return search{index, t.intervalsOf(index, rows)}
}

func keyColumns(rows *vector.Table, by []program.JoinKey) (columns *vector.Table, nullSafe []bool) {
	columns = &vector.Table{Len: rows.Len}
	for _, key := range by {
		columns.Columns = append(columns.Columns, rows.Columns[key.Column])
		nullSafe = append(nullSafe, key.NullSafe)
	}
	return columns, nullSafe
}

func (t *Table) intervalsOf(index *keys.Index, rows *vector.Table) *keys.Intervals {
	if t.Ends == nil {
		return nil
	}
	var failed []bool
	if t.Failed != nil {
		failed = vector.Slice[bool](rows.Columns[t.Failed[0]])
	}
	return keys.NewIntervals(index, rows.Columns[t.Ends[0]], rows.Columns[t.Ends[1]], failed, t.Run.Checkpoint)
}

// searcher is what a prober needs to search by more than the table's keys.
type searcher struct {
	// floors and ceilings are the ranks of the bounds of each probing row.
	floors, ceilings [vector.Size]int64
	bounded          [vector.Size]vector.Row
	hits, unfinished [vector.Size]vector.Row
	keys             []*vector.Vector

	// firsts has the first candidate of each row, or -1, in each branch, or in the one search by wildcards that is under way.
	firsts []keys.IDs
	nulls  []*vector.Vector // for each wildcard
}

// pairUpBySearch is pairUp for when not every row with the keys is needed: one match is enough,
// or the table has intervals, branches or wildcards.
func (p *prober) pairUpBySearch(b *batch.Batch, hits []vector.Row) (err error) {
	if p.searcher == nil {
		p.searcher = &searcher{firsts: make([]keys.IDs, len(p.Branches)+vector.Count(p.Wildcards != nil))}
	}
	hits, err = p.loadBound(b, p.Floor, hits, &p.searcher.floors, math.MinInt64)
	if err != nil {
		return err
	}
	hits, err = p.loadBound(b, p.Ceiling, hits, &p.searcher.ceilings, math.MaxInt64)
	if err != nil {
		return err
	}
	switch {
	case len(hits) == 0:
		return nil
	case p.part.branches != nil:
		return p.pairUpByBranches(b, hits)
	case p.part.wildcards != nil:
		return p.pairUpByWildcards(b, hits)
	default:
		return p.pairUpCandidates(b, candidates{search: p.part.search, rows: hits, firsts: &p.matches})
	}
}

// loadBound ranks one bound, which may be absent, and returns the rows that it leaves any match.
func (p *prober) loadBound(b *batch.Batch, bound []program.Slot, rows []vector.Row, ranks *[vector.Size]int64, none int64) ([]vector.Row, error) {
	if len(bound) == 0 || len(rows) == 0 {
		for _, i := range rows {
			ranks[i&vector.Mask] = none
		}
		return rows, nil
	}
	v, err := b.Load(bound[0])
	if err != nil {
		return nil, err
	}
	keys.Ranks(ranks, v, rows, none)
	if p.Failed == nil {
		return v.NotNull(p.searcher.bounded[:0], rows), nil
	}
	flags, err := b.Load(p.Failed[0])
	if err != nil {
		return nil, err
	}
	kept := p.searcher.bounded[:0]
	nulls := v.Nulls()
	failed := vector.Values[bool](flags)
	for _, i := range rows {
		if !nulls[i&vector.Mask] || failed[i&vector.Mask] {
			kept = append(kept, i)
		}
	}
	return kept, nil
}

// candidates are the probing rows whose keys a search has, each with the first row of the table that has them.
type candidates struct {
	search
	rows   []vector.Row
	firsts *keys.IDs
	// earlier is how many branches have been searched before. What they have found is not paired again.
	earlier int
}

// pairUpCandidates tries a few candidates of every row, and then ever more, if one match is enough.
func (p *prober) pairUpCandidates(b *batch.Batch, c candidates) (err error) {
	const growth = 8
	from := 0
	for to := 1; p.firstIsEnough() && to < vector.Size; to *= growth {
		c.rows, err = p.pairUpPlaces(b, c, from, to)
		if err != nil {
			return err
		}
		from = to
	}
	_, err = p.pairUpPlaces(b, c, from, math.MaxInt32)
	return err
}

// pairUpPlaces pairs each row with its candidates from one place up to another, and returns the rows that may have more.
func (p *prober) pairUpPlaces(b *batch.Batch, c candidates, from, to int) (unfinished []vector.Row, _ error) {
	if len(c.rows) == 0 {
		return nil, nil
	}
	pairs := p.pairs
	n := 0
	firstIsEnough := p.firstIsEnough()
	unfinished = p.searcher.unfinished[:0]
	for _, i := range c.rows {
		i &= vector.Mask
		if firstIsEnough && p.matched[i] {
			continue
		}
		walk := c.Chain(c.firsts[i])
		if c.intervals != nil {
			walk = c.intervals.Meeting(c.firsts[i], p.searcher.floors[i], p.searcher.ceilings[i])
		}
		for place := range to {
			match := walk.Next()
			if match < 0 {
				break
			}
			if place == to-1 {
				unfinished = append(unfinished, i)
			}
			if place < from || c.earlier > 0 && p.foundEarlier(c.earlier, i, match) {
				if place%vector.Size == vector.Mask {
					p.worker.Run.Checkpoint()
				}
				continue
			}
			pairs.From[n&vector.Mask], pairs.matches[n&vector.Mask] = i, match
			n++
			if n < pairs.sizer.Rows() {
				continue
			}
			if err := p.flushPairs(b, n); err != nil {
				return nil, err
			}
			n = 0
			if firstIsEnough && p.matched[i] {
				break
			}
		}
	}
	return unfinished, p.flushPairs(b, n)
}
