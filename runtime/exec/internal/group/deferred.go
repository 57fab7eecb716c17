package group

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/bucket"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/compute"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// When most rows have a key that their worker has not seen, a partial aggregation removes few of them, and misses the
// cache for each. The worker then puts its rows off, in buckets, and the final aggregation adds them a bucket at a time
// (Müller et al., "Cache-Efficient Aggregation: Hashing Is Sorting").

const (
	// reviewRows is how often a worker asks whether its groups still pay.
	reviewRows = 16 * vector.Size
	// cachedBytes is about the size of the groups that a core reaches quickly.
	cachedBytes = 8 << 20
	// Keys that have determinants are mostly wide, and better stored just once, until there are manyGroups of them.
	manyGroups = 64 * vector.Size
	// firstAllowance is the bytes that a worker puts off before it looks whether the rows are far more than their groups.
	firstAllowance = 128 << 20
	// A state that owns memory takes up to stateGrowth times the bytes of its rows, if it starts within smallState.
	stateGrowth, smallState = 4, 512
)

// deferrals is the steps that rows skip when they are put off, and what those steps need of them.
type deferrals struct {
	pipeline program.PipelineID
	at       int // the place of group
	group    program.Group
	computes []program.Compute
	carried  []program.Slot
	columns  []*types.Type
}

// newDeferrals returns nil for rows that are partial groups, and for states that own memory and may grow far larger
// than their rows, since those could not spill once they are final.
func (t *Table) newDeferrals(id program.PipelineID, at int, step program.Group) *deferrals {
	pipeline := t.Run.Program.Pipelines[id]
	d := &deferrals{pipeline: id, at: at, group: step}
	if len(d.group.Keys) == 0 {
		return nil
	}
	for _, step := range pipeline.Steps[at+1:] {
		compute, ok := step.(program.Compute)
		if !ok || compute.Enlarges && t.ownsMemory() {
			return nil
		}
		d.computes = append(d.computes, compute)
	}
	pipeline.Steps = slices.Clone(pipeline.Steps)
	pipeline.Steps[at] = step
	d.carried, d.columns = pipeline.Carried(at)
	return d
}

// deferred is the rows that one worker has put off.
type deferred struct {
	rows      *bucket.Rows
	carried   []*vector.Vector
	allowance int
	weight    int  // the bytes that are set aside for each of theirs
	over      bool // it puts off no more

	// The rows since the last review, and the groups at that time.
	unreviewed, reviewed int
	seen                 int // rows in all
}

func (d *deferred) deferredSize() int {
	if d.rows == nil {
		return 0
	}
	return d.weight * d.rows.Size()
}

// defers reports whether a worker puts off its next rows, which are that many.
func (t *Table) defers(w *run.Worker, rows int) bool {
	p := &t.partials[w.Index]
	if p.rows == nil && p.unreviewed >= reviewRows && !p.over && t.deferrals != nil {
		mayDefer := len(t.deferrals.group.Determinants) == 0 || p.open.count >= manyGroups
		// Rows that come in some order, as by day, bring new keys in bursts, and then repeat them.
		mayDefer = mayDefer && 4*p.open.count >= p.seen
		if mayDefer && p.open.outgrowsCache(t, p.open.count-p.reviewed, p.unreviewed) && p.open.heap <= smallState*p.open.count {
			p.rows = bucket.New(t.deferrals.columns)
			p.carried = make([]*vector.Vector, len(t.deferrals.carried))
			p.weight = 1 + stateGrowth*t.owners()
			p.allowance = p.weight * firstAllowance
		}
		p.unreviewed = 0
		p.reviewed = p.open.count
	}
	p.unreviewed += rows
	p.seen += rows
	return p.rows != nil
}

// outgrowsCache reports whether g, to which the last rows have added that many keys, is heading for too many.
// If keys come at random, the share of rows with a known key is the share of all keys that are known.
func (g *groups) outgrowsCache(t *Table, added, rows int) bool {
	if 2*added < rows || g.keys.Ascending() {
		return false
	}
	size := g.size(t, 0) - g.keys.ArraySize()
	if most := g.keys.ArrayLen(); most > 0 && size/g.count*most <= cachedBytes {
		return false
	}
	return size*rows > cachedBytes*(rows-added)
}

func (t *Table) deferRows(g *grouper, b *batch.Batch) error {
	p := &t.partials[g.worker.Index]
	if err := run.FirstError(b.LoadInto(p.carried, t.deferrals.carried), b.LoadInto(g.keys, g.Keys)); err != nil {
		return err
	}
	b.Context.Hold(batch.MostStringBytes(p.carried, b.Rows))
	p.rows.Add(p.carried, g.keys, b.Rows)
	if p.deferredSize() >= p.allowance && t.seldomRepeats(g.worker, p.rows) {
		p.allowance *= 2
	}
	if t.Hold(g.worker, p.closedSize+p.open.size(t, 0)+p.deferredSize()) && p.deferredSize() < p.allowance {
		return nil
	}
	return t.addDeferred(g.worker)
}

// seldomRepeats reports whether rows take little more room than their groups would. A few buckets have all the rows of
// their keys, and so show that.
func (t *Table) seldomRepeats(w *run.Worker, rows *bucket.Rows) bool {
	const mostRepeats = 3
	d := t.deferrals
	sample := vector.NewCodedTable(d.columns)
	groups := keys.NewGroups(t.Keys)
	by := make([]*vector.Vector, len(t.Keys))
	rows.AppendTo(sample, bucket.Range{End: 4})
	for start, columns := range sample.Batches() {
		for k, slot := range d.group.Keys {
			by[k] = columns[slices.Index(d.carried, slot)]
		}
		groups.AddScattered(&w.Scratch, by, vector.First(min(vector.Size, sample.Len-start)), new(keys.IDs))
	}
	return sample.Len < mostRepeats*groups.Keys.Len
}

// addDeferred adds the rows that a worker has put off to its own groups after all.
func (t *Table) addDeferred(w *run.Worker) error {
	p := &t.partials[w.Index]
	if p.rows == nil {
		return nil
	}
	late := t.newLateRows(w)
	defer func() { p.deferred = deferred{over: true} }()
	return p.rows.Drain(func(rows *vector.Table) error {
		for start := 0; start < rows.Len; start += vector.Size {
			part, err := t.ready(w, vector.Size)
			if err != nil {
				return err
			}
			if err := late.add(rows, start, part); err != nil {
				return err
			}
		}
		return nil
	})
}

// lateRows passes rows that were put off through the steps that they skipped.
type lateRows struct {
	*grouper
	batch   *batch.Batch
	carried []program.Slot
	staged  *vector.Table
}

func (t *Table) newLateRows(w *run.Worker) *lateRows {
	d := t.deferrals
	var next batch.Operator
	for i, step := range slices.Backward(d.computes) {
		next = compute.InPieces(t.Run, d.pipeline, d.at+1+i, compute.Step(t.Run, step))(w, next)
	}
	b := w.StepBatch(d.pipeline, run.DeferredRows, int(d.group.Table))
	return &lateRows{newGrouper(w, d.group, next), b, d.carried, vector.NewCodedTable(d.columns)}
}

// add adds a batch of rows, from start on, to part.
func (l *lateRows) add(from *vector.Table, start int, part *groups) error {
	var load batch.Loader = func(slot program.Slot, rows []vector.Row, into *vector.Vector) error {
		from.Columns[slices.Index(l.carried, slot)].Load(into, rows, start)
		return nil
	}
	l.batch.Begin(vector.First(min(vector.Size, from.Len-start)), &load)
	return run.FirstError(l.worker.Run.Err(), l.addTo(part, l.batch))
}
