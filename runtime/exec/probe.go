package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// prober is one worker's probe of a join table. Where a row has at most one match it works in place, by narrowing
// the selection; otherwise it repeats rows into a batch of pairs.
type prober struct {
	program.Probe
	worker    *worker
	table     *joinTable
	condition operator
	next      operator

	keys    []*vector.Vector
	matches keys.IDs // the table's row for each row of the probing batch
	gather  loader
	matched [vector.Size]bool
	all     [vector.Size]vector.Row // the selection as it arrived
	hits    [vector.Size]vector.Row

	pairs       *repeater
	pairMatches keys.IDs
	gatherPairs loader
}

func (f *flow) probe(id program.PipelineID, step program.Probe) (recipe, error) {
	table := f.state(step.Table).(*joinTable)
	if err := table.build(); err != nil {
		return nil, err
	}
	return func(w *worker, next operator) operator {
		p := &prober{Probe: step, worker: w, table: table, next: next, keys: make([]*vector.Vector, len(step.Keys))}
		for _, test := range slices.Backward(step.Condition) {
			p.condition = f.compute(test)(w, p.condition)
		}
		p.gather, p.gatherPairs = p.gatherer(&p.matches), p.gatherer(&p.pairMatches)
		if table.index.Next != nil {
			p.pairs = newRepeater(w.stepBatch(id, int(step.Table)))
		}
		return p.probe
	}, nil
}

// gatherer returns the loader of the table's columns for the given matches. The columns' slots are consecutive.
func (p *prober) gatherer(matches *keys.IDs) loader {
	return func(slot program.Slot, rows []vector.Row, into *vector.Vector) error {
		column := slot - p.Columns[0]
		p.table.rows.Columns[column].Gather(into, rows, matches, p.table.dictionaries[column])
		return nil
	}
}

func (p *prober) probe(b *batch) error {
	if err := b.loadInto(p.keys, p.Keys); err != nil {
		return err
	}
	index, scratch := p.table.index, &p.worker.scratch
	testsOnly := p.condition == nil && !p.table.Flagged
	switch {
	case p.Keep == program.Matched && testsOnly:
		b.Rows = index.Find(scratch, p.keys, b.Rows, &b.Kept, nil)
		return p.next.then(b)
	case p.Keep == program.Pairs && p.pairs == nil:
		b.Rows = index.Find(scratch, p.keys, b.Rows, &b.Kept, &p.matches)
		if err := p.testInPlace(b); err != nil {
			return err
		}
		return p.next.then(b)
	}
	all := append(p.all[:0], b.Rows...)
	hits := index.Find(scratch, p.keys, all, &p.hits, &p.matches)
	clear(p.matched[:])
	var err error
	switch {
	case testsOnly && (p.Keep == program.Unmatched || p.Keep == program.AllMarked):
		p.mark(hits)
	case p.pairs != nil:
		err = p.pairUp(b, hits)
	default:
		// The condition narrows the selection, so what it reads of rows that outlive it is loaded first.
		if err = b.loadInto(nil, p.Reads); err == nil {
			b.Rows = hits
			err = p.testInPlace(b)
			p.mark(b.Rows)
		}
	}
	if err != nil {
		return err
	}
	return p.finish(b, all)
}

func (p *prober) mark(rows []vector.Row) {
	for _, i := range rows {
		p.matched[i&vector.Mask] = true
	}
}

func (p *prober) testInPlace(b *batch) error { return p.test(b, &p.gather, &p.matches) }

// test gives the rows the columns of their matches, and keeps those that meet the condition.
func (p *prober) test(b *batch, gather *loader, matches *keys.IDs) error {
	b.deferTo(gather, p.Columns)
	if err := p.condition.then(b); err != nil {
		return err
	}
	if p.table.Flagged {
		for _, i := range b.Rows {
			p.table.flag(matches[i&vector.Mask])
		}
	}
	return nil
}

// pairUp visits each match of each hit, a batch of pairs at a time.
func (p *prober) pairUp(b *batch, hits []vector.Row) error {
	if p.Keep == program.Pairs || p.Keep == program.NothingKept {
		b.Rows = hits // no other row is needed again, so no other is loaded
	}
	firstIsEnough := p.Keep == program.Matched || p.Keep == program.Unmatched || p.Keep == program.AllMarked
	next, n := p.table.index.Next, 0
	for _, i := range hits {
		i &= vector.Mask
		if p.Keep == program.NothingKept && p.condition == nil && p.table.matched[p.matches[i]].Load() {
			continue // some probe has flagged, or is flagging, all rows with this key
		}
		for match := p.matches[i]; match >= 0; match = next[match] {
			p.pairs.from[n&vector.Mask], p.pairMatches[n&vector.Mask] = i, match
			if n++; n < vector.Size {
				continue
			}
			if err := p.flushPairs(b, n); err != nil {
				return err
			}
			if n = 0; firstIsEnough && p.matched[i] {
				break
			}
		}
	}
	return p.flushPairs(b, n)
}

func (p *prober) flushPairs(b *batch, n int) error {
	if err := p.worker.run.err(); err != nil {
		return err
	}
	pairs := p.pairs.begin(b, n)
	if err := p.test(pairs, &p.gatherPairs, &p.pairMatches); err != nil {
		return err
	}
	switch p.Keep {
	case program.Pairs:
		return p.next.then(pairs)
	case program.NothingKept:
		return nil
	}
	for _, pair := range pairs.Rows {
		i := p.pairs.from[pair&vector.Mask] & vector.Mask
		if p.Keep == program.OnePair {
			if p.matched[i] {
				return p.worker.run.errorAt(p.Site, errSecondRow)
			}
			p.matches[i] = p.pairMatches[pair&vector.Mask]
		}
		p.matched[i] = true
	}
	if p.Keep == program.PairsOrPad {
		return p.next.then(pairs)
	}
	return nil
}

var errSecondRow = sqlerr.New("SCALAR_SUBQUERY_TOO_MANY_ROWS", "a subquery used as a value gave more than one row")

// finish passes on the probing rows themselves, now that it is known which have a match.
func (p *prober) finish(b *batch, all []vector.Row) error {
	if p.NullAware && p.table.rows.Len > 0 {
		nulls := p.keys[0].Nulls()
		for _, i := range all {
			p.matched[i] = p.matched[i] || nulls[i] || p.table.hasNull
		}
	}
	b.Rows = all
	switch p.Keep {
	case program.Pairs, program.NothingKept:
		return nil
	case program.Matched, program.Unmatched:
		p.selectMatched(b, p.Keep == program.Matched)
	case program.AllMarked:
		*vector.Values[bool](b.write(p.Marker)) = p.matched
	case program.PairsOrPad, program.OnePair:
		if p.Keep == program.PairsOrPad && p.pairs != nil {
			p.selectMatched(b, false)
		}
		padding := int32(p.table.rows.Len)
		for _, i := range b.Rows {
			if !p.matched[i&vector.Mask] {
				p.matches[i&vector.Mask] = padding
			}
		}
		b.deferTo(&p.gather, p.Columns)
	}
	return p.next.then(b)
}

func (p *prober) selectMatched(b *batch, want bool) {
	n := 0
	for _, i := range b.Rows {
		b.Kept[n&vector.Mask] = i
		n += vector.Count(p.matched[i&vector.Mask] == want)
	}
	b.Rows = b.Kept[:n]
}
