package join

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/compute"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// prober is one worker's probe of a join table. Where a row has at most one match it works in place, by narrowing
// the selection; otherwise it repeats rows into a batch of pairs.
type prober struct {
	program.Probe
	pipeline  program.PipelineID
	worker    *run.Worker
	table     *Table
	part      *IndexedRows
	replay    *replay // set if part is a chunk of a partitioned table
	condition batch.Operator
	next      batch.Operator

	keys    []*vector.Vector
	matches keys.IDs // the table's row for each row of the probing batch
	byCode  keys.CodeMatches
	gather  batch.Loader
	matched [vector.Size]bool
	all     [vector.Size]vector.Row // the selection as it arrived
	hits    [vector.Size]vector.Row

	pairs    *pairs    // nil while it works in place
	searcher *searcher // nil until a table is probed by more than its keys
}

type pairs struct {
	*batch.Repeater
	matches keys.IDs
	gather  batch.Loader
	sizer   batch.Sizer
}

// ProbeStep returns the recipe of a probe of a table that has been built in memory.
func (t *Table) ProbeStep(id program.PipelineID, step program.Probe) run.Recipe {
	return func(w *run.Worker, next batch.Operator) batch.Operator {
		p := t.newProber(w, id, step, next)
		p.use(t.whole, nil)
		return p.probe
	}
}

func (t *Table) newProber(w *run.Worker, id program.PipelineID, step program.Probe, next batch.Operator) *prober {
	p := reuse.New[prober](&t.Run.Store)
	p.Probe = step
	p.pipeline = id
	p.worker = w
	p.table = t
	p.next = next
	p.keys = w.Vectors(len(step.Keys))
	for _, test := range slices.Backward(step.Condition) {
		p.condition = compute.Step(t.Run, test)(w, p.condition)
	}
	p.gather = p.gatherer(&p.matches)
	return p
}

// use sets the rows to probe. Chunks are always probed in pairs, since a row's one match may be in any of them.
func (p *prober) use(part *IndexedRows, replay *replay) {
	p.part, p.replay = part, replay
	if p.pairs == nil && (part.Next != nil || replay != nil) {
		p.pairs = &pairs{Repeater: batch.NewRepeater(p.worker.StepBatch(p.pipeline, run.JoinedPairs, int(p.Table)))}
		p.pairs.gather = p.gatherer(&p.pairs.matches)
		if !compute.AnyBuilds(p.Condition) {
			p.pairs.sizer.UseWholeBatches()
		}
	}
}

// gatherer returns the loader of the table's columns for the given matches.
func (p *prober) gatherer(matches *keys.IDs) batch.Loader {
	return func(slot program.Slot, rows []vector.Row, into *vector.Vector) error {
		column := slot - p.Columns[0]
		if int(column) == len(p.table.Columns) {
			p.part.number(into, rows, matches)
			return nil
		}
		p.part.GatherColumn(int(column), into, rows, matches)
		return nil
	}
}

func (p *prober) probe(b *batch.Batch) error {
	if err := b.LoadInto(p.keys, p.Keys); err != nil {
		return err
	}
	scratch := &p.worker.Scratch
	testsOnly := p.condition == nil && !p.table.Flagged
	switch {
	case p.Keep == program.Matched && testsOnly && p.replay == nil:
		b.Rows = p.byCode.Find(p.part.Index, scratch, p.keys, b.Rows, &b.Kept, nil)
		return p.next.Then(b)
	case p.Keep == program.Pairs && p.pairs == nil:
		b.Rows = p.byCode.Find(p.part.Index, scratch, p.keys, b.Rows, &b.Kept, &p.matches)
		if err := p.test(b, &p.gather, &p.matches); err != nil {
			return err
		}
		return p.next.Then(b)
	}
	all := append(p.all[:0], b.Rows...)
	hits := p.byCode.Find(p.part.Index, scratch, p.keys, all, &p.hits, &p.matches)
	clear(p.matched[:])
	if p.replay != nil {
		p.replay.matched.load(&p.matched, p.replay.Position(), all)
	}
	if err := p.match(b, hits, testsOnly); err != nil {
		return err
	}
	if p.replay == nil || p.replay.isLast() {
		return p.finish(b, all)
	}
	for _, i := range all {
		if p.matched[i] {
			p.replay.matched.set(p.replay.Position() + int(i))
		}
	}
	return nil
}

// match finds which of the rows that have a key in the table really have a match.
func (p *prober) match(b *batch.Batch, hits []vector.Row, testsOnly bool) error {
	switch {
	case testsOnly && p.firstIsEnough():
	case p.pairs != nil:
		return p.pairUp(b, hits)
	default:
		// The condition narrows the selection, so what it reads of rows that outlive it is loaded first.
		if err := b.LoadInto(nil, p.Reads); err != nil {
			return err
		}
		b.Rows = hits
		if err := p.test(b, &p.gather, &p.matches); err != nil {
			return err
		}
		hits = b.Rows
	}
	for _, i := range hits {
		p.matched[i&vector.Mask] = true
	}
	return nil
}

func (p *prober) firstIsEnough() bool {
	return p.Keep == program.Matched || p.Keep == program.Unmatched || p.Keep == program.AllMarked
}

// passesPairs reports whether matches go on as pairs, leaving only the rows that have none to be padded in place.
func (p *prober) passesPairs() bool {
	return p.pairs != nil && (p.Keep == program.PairsOrPad || p.Keep == program.OnePair && p.replay != nil)
}

// test gives the rows the columns of their matches, and keeps those that meet the condition.
func (p *prober) test(b *batch.Batch, gather *batch.Loader, matches *keys.IDs) error {
	b.DeferTo(gather, p.Columns)
	if err := p.condition.Then(b); err != nil {
		return err
	}
	if p.table.Flagged {
		for _, i := range b.Rows {
			p.table.matched.set(p.part.first + int(matches[i&vector.Mask]))
		}
	}
	return nil
}

// pairUp visits each match of each hit, a batch of pairs at a time.
func (p *prober) pairUp(b *batch.Batch, hits []vector.Row) error {
	if p.Keep == program.Pairs || p.Keep == program.NothingKept {
		b.Rows = hits // no other row is needed again, so no other is loaded
	}
	if p.firstIsEnough() || p.part.intervals != nil || p.part.branches != nil || p.part.wildcards != nil {
		return p.pairUpBySearch(b, hits)
	}
	flagsByKey := p.Keep == program.NothingKept && p.condition == nil
	if !flagsByKey {
		p.part.Warm(&p.worker.Scratch, hits, &p.matches)
	}
	next := p.part.Next
	pairs := p.pairs
	n := 0
	for _, i := range hits {
		i &= vector.Mask
		if flagsByKey && p.table.matched.has(p.part.first+int(p.matches[i])) {
			continue // some probe has flagged, or is flagging, all rows with this key
		}
		for match := p.matches[i]; ; match = next[match] {
			pairs.From[n&vector.Mask], pairs.matches[n&vector.Mask] = i, match
			n++
			if n == pairs.sizer.Rows() {
				if err := p.flushPairs(b, n); err != nil {
					return err
				}
				n = 0
			}
			if next == nil || next[match] == 0 {
				break
			}
		}
	}
	return p.flushPairs(b, n)
}

func (p *prober) flushPairs(b *batch.Batch, n int) error {
	if err := p.worker.Run.Err(); err != nil {
		return err
	}
	pairs := p.pairs.Begin(b, n)
	if err := p.test(pairs, &p.pairs.gather, &p.pairs.matches); err != nil {
		return err
	}
	if n > 0 {
		p.pairs.sizer.Learn(n, batch.MadeIn(&pairs.Context))
	}
	switch p.Keep {
	case program.Pairs:
		return p.next.Then(pairs)
	case program.NothingKept:
		return nil
	default: // the rest must know which rows have a match
	}
	for _, pair := range pairs.Rows {
		i := p.pairs.From[pair&vector.Mask] & vector.Mask
		if p.Keep == program.OnePair {
			if p.matched[i] {
				return p.worker.Run.ErrorAt(p.Site, errSecondRow)
			}
			p.matches[i] = p.pairs.matches[pair&vector.Mask]
		}
		p.matched[i] = true
	}
	if p.passesPairs() {
		return p.next.Then(pairs)
	}
	return nil
}

var errSecondRow = sqlerr.New("SCALAR_SUBQUERY_TOO_MANY_ROWS", "a subquery used as a value gave more than one row")

// finish passes on the probing rows themselves, now that it is known which have a match.
func (p *prober) finish(b *batch.Batch, all []vector.Row) error {
	if p.NullAware && p.table.count > 0 {
		nulls := p.keys[0].Nulls()
		for _, i := range all {
			p.matched[i] = p.matched[i] || nulls[i] || p.table.hasNullKey
		}
	}
	b.Rows = all
	switch p.Keep {
	case program.Pairs, program.NothingKept:
		return nil
	case program.Matched, program.Unmatched:
		p.selectMatched(b, p.Keep == program.Matched)
	case program.AllMarked:
		*vector.Values[bool](b.Write(p.Marker)) = p.matched
	case program.PairsOrPad, program.OnePair:
		if p.passesPairs() {
			p.selectMatched(b, false)
		}
		padding := int32(p.part.rows.Len)
		for _, i := range b.Rows {
			if !p.matched[i&vector.Mask] {
				p.matches[i&vector.Mask] = padding
			}
		}
		b.DeferTo(&p.gather, p.Columns)
	}
	return p.next.Then(b)
}

func (p *prober) selectMatched(b *batch.Batch, want bool) {
	n := 0
	for _, i := range b.Rows {
		b.Kept[n&vector.Mask] = i
		n += vector.Count(p.matched[i&vector.Mask] == want)
	}
	b.Rows = b.Kept[:n]
}
