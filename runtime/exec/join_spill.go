package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/spill"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A join whose table does not fit is a Grace hash join (Kitsuregawa et al., 1983): both sides go to disk in partitions
// by key, which are then joined one by one. A partition that is still too large, because its keys are skewed or
// there are none, is cut into chunks, and its probing rows are read once for each.

// chunk is blocks of one partition that fit in memory together.
type chunk struct {
	blocks      []spill.Block
	first, rows int
}

func (t *joinTable) isPartitioned() bool {
	return slices.ContainsFunc(t.partitioners, func(p *partitioner) bool { return p != nil })
}

func (t *joinTable) spill(w *worker) error {
	t.partitioners[w.index] = &partitioner{file: &t.file, columns: t.Columns}
	return t.take(w).Each(func(columns []*vector.Vector, rows []vector.Row) error {
		return firstOf(t.run.err(), t.partition(w, columns, rows))
	})
}

func (t *joinTable) partition(w *worker, columns []*vector.Vector, rows []vector.Row) error {
	by := make([]*vector.Vector, len(t.Keys))
	for k, key := range t.Keys {
		by[k] = columns[key.Column]
	}
	if len(by) > 0 && slices.ContainsFunc(rows, func(i vector.Row) bool { return by[0].Nulls()[i] }) {
		t.sawNullKey.Store(true)
	}
	return t.partitioners[w.index].add(columns, by, rows)
}

func (t *joinTable) buildChunks() error {
	if err := t.spillRest(t.spill); err != nil {
		return err
	}
	all, err := gatherPartitions(t.partitioners)
	for n, blocks := range all {
		chunks, size := []chunk{{first: t.count}}, 0
		for _, block := range blocks {
			cost := 2*block.Size + indexBytesPerRow*block.Rows
			if size += cost; size > t.run.memory.Working() && size > cost {
				chunks, size = append(chunks, chunk{first: t.count}), cost
			}
			last := &chunks[len(chunks)-1]
			last.blocks, last.rows, t.count = append(last.blocks, block), last.rows+block.Rows, t.count+block.Rows
		}
		t.chunks[n] = chunks
	}
	t.hasNullKey, t.matched = t.sawNullKey.Load(), newFlags(t.count*vector.Count(t.Flagged))
	return err
}

func (t *joinTable) loadChunk(c chunk) (*indexed, error) {
	rows, some := vector.NewTable(t.Columns), vector.NewTable(t.Columns)
	for _, block := range c.blocks {
		if err := firstOf(t.run.err(), t.file.Read(block, some)); err != nil {
			return nil, err
		}
		rows.AppendRange(some, 0, some.Len)
	}
	t.hold(t.run.worker(0), rows.Size()+indexBytesPerRow*rows.Len)
	return t.index(rows, c.first), nil
}

func (t *joinTable) readChunks() input {
	var blocks []spill.Block
	for _, c := range slices.Concat(t.chunks[:]...) {
		blocks = append(blocks, c.blocks...)
	}
	return blockInput(&t.file, t.Columns, blocks, func(_ *worker, r *blockReader) source.Reader { return flaggedReader{r, t.matched} })
}

// flaggedReader adds a last column, which says whether each row has found a match.
type flaggedReader struct {
	*blockReader
	matched flags
}

func (r flaggedReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	if column < len(r.rows.Columns) {
		return r.blockReader.Load(column, rows, into)
	}
	into.Reset()
	r.matched.load(vector.Values[bool](into), r.position(), rows)
	return nil
}

// postponedProbe is a probe of a table that is on disk. Its rows wait there too, until their pipeline's source has ended.
type postponedProbe struct {
	program.Probe
	pipeline program.PipelineID
	table    *joinTable

	carried      []program.Slot // those that the probe and later steps need
	columns      []*types.Type
	file         spill.File
	partitioners []*partitioner
	probers      []*prober
}

func (f *flow) postpone(id program.PipelineID, at int, table *joinTable) recipe {
	pipeline := &f.Program.Pipelines[id]
	p := &postponedProbe{
		Probe: pipeline.Steps[at].(program.Probe), pipeline: id, table: table, carried: program.Inputs(pipeline.Steps[at:]),
		partitioners: make([]*partitioner, len(f.workers)), probers: make([]*prober, len(f.workers)),
	}
	for _, slot := range p.carried {
		p.columns = append(p.columns, pipeline.Slots[slot])
	}
	f.postponed = append(f.postponed, p)
	return func(w *worker, next operator) operator {
		p.probers[w.index] = f.newProber(w, id, p.Probe, table, next)
		p.partitioners[w.index] = &partitioner{file: &p.file, columns: p.columns}
		columns, by := make([]*vector.Vector, len(p.carried)), make([]*vector.Vector, len(p.Keys))
		return func(b *batch) error {
			if err := firstOf(b.loadInto(columns, p.carried), b.loadInto(by, p.Keys)); err != nil {
				return err
			}
			b.Context.Hold(stringBytes(columns, b.Rows))
			return p.partitioners[w.index].add(columns, by, b.Rows)
		}
	}
}

// resume joins the partitions, and passes the result through the rest of the pipeline.
func (f *flow) resume(p *postponedProbe) error {
	waiting, err := gatherPartitions(p.partitioners)
	if err != nil {
		return err
	}
	defer p.table.hold(f.worker(0), 0)
	for n, blocks := range waiting {
		rows := 0
		for _, block := range blocks {
			rows += block.Rows
		}
		chunks, matched := p.table.chunks[n], newFlags(rows)
		for i := 0; i < len(chunks) && rows > 0; i++ {
			part, err := p.table.loadChunk(chunks[i])
			if err != nil {
				return err
			}
			in := blockInput(&p.file, p.columns, blocks, func(w *worker, r *blockReader) source.Reader {
				p.probers[w.index].use(part, &replay{r, p.carried, matched, i == len(chunks)-1})
				return p.probers[w.index].replay
			})
			err = f.drive(in, func(w *worker) (*batch, operator) {
				f.first(w) // makes the worker's prober, if it has had no rows so far
				return w.stepBatch(p.pipeline, -2-int(p.Table)), p.probers[w.index].probe
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// replay reads postponed rows back into their slots, and remembers which have found a match in earlier chunks.
type replay struct {
	*blockReader
	carried []program.Slot
	matched flags
	last    bool
}

func (r *replay) Load(slot int, rows []vector.Row, into *vector.Vector) error {
	return r.blockReader.Load(slices.Index(r.carried, program.Slot(slot)), rows, into)
}
