package join

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/buffer"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A partitioned join is a Grace hash join (Kitsuregawa et al., 1983): both sides are divided by key, on disk if need be,
// and each worker then joins a partition at a time. A partition that is still too large, because its keys are skewed or
// there are none, is cut into chunks, and its probing rows are read once for each.

// chunk is blocks of one partition that fit in memory together.
type chunk struct {
	blocks      []spill.Block
	first, rows int
}

func (t *Table) isPartitioned() bool {
	return slices.ContainsFunc(t.partitioners, func(p *buffer.Partitioner) bool { return p != nil })
}

// partitionerFor keeps nothing in memory for a table that is partitioned only because memory ran out.
func (t *Table) partitionerFor(w *run.Worker, into *buffer.Reservation, columns []*types.Type) *buffer.Partitioner {
	if t.Partitioned {
		return into.NewKeepingPartitioner(w, columns)
	}
	return into.NewPartitioner(columns)
}

func (t *Table) spill(w *run.Worker) error {
	return t.Drain(w, func(columns []*vector.Vector, rows []vector.Row) error { return t.partition(w, columns, rows) })
}

func (t *Table) partition(w *run.Worker, columns []*vector.Vector, rows []vector.Row) error {
	if t.partitioners[w.Index] == nil {
		t.partitioners[w.Index] = t.partitionerFor(w, t.Reservation, t.Columns)
	}
	by := make([]*vector.Vector, len(t.Keys))
	for k, key := range t.Keys {
		by[k] = columns[key.Column]
	}
	if len(by) > 0 && slices.ContainsFunc(rows, func(i vector.Row) bool { return by[0].Nulls()[i] }) {
		t.sawNullKey.Store(true)
	}
	return t.partitioners[w.Index].Add(columns, by, rows)
}

func (t *Table) buildChunks() error {
	if err := t.SpillRest(t.spill); err != nil {
		return err
	}
	all, err := buffer.GatherPartitions(t.partitioners)
	for n, blocks := range all {
		chunks := []chunk{{first: t.count}}
		size := 0
		for _, block := range blocks {
			cost := 2*block.Size + t.indexingBytesPerRow()*block.Rows
			size += cost
			if size > t.Run.Memory.Working()/t.Run.Threads() && size > cost {
				chunks = append(chunks, chunk{first: t.count})
				size = cost
			}
			last := &chunks[len(chunks)-1]
			last.blocks = append(last.blocks, block)
			last.rows += block.Rows
			t.count += block.Rows
		}
		t.chunks[n] = chunks
	}
	t.hasNullKey = t.sawNullKey.Load()
	t.matched = newFlags(t.count * vector.Count(t.Flagged))
	return err
}

func (t *Table) loadChunk(w *run.Worker, c chunk) (*IndexedRows, error) {
	rows, some := vector.NewTable(t.Columns), vector.NewTable(t.Columns)
	for _, block := range c.blocks {
		if err := run.FirstError(t.Run.Err(), t.File.Read(block, some)); err != nil {
			return nil, err
		}
		rows.AppendRange(some, 0, some.Len)
	}
	return t.index(w.Alone(), rows, c.first), nil
}

func (t *Table) readChunks() run.Input {
	var blocks []spill.Block
	for _, c := range slices.Concat(t.chunks[:]...) {
		blocks = append(blocks, c.blocks...)
	}
	return buffer.BlockInput(&t.File, t.Columns, blocks, func(_ *run.Worker, r *buffer.BlockReader) source.Reader {
		return flaggedReader{r, len(t.Columns), t.matched}
	})
}

// flaggedReader adds a last column, which says whether each row has found a match.
type flaggedReader struct {
	*buffer.BlockReader
	columns int // those that are stored
	matched flags
}

func (r flaggedReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	if column < r.columns {
		return r.BlockReader.Load(column, rows, into)
	}
	into.Reset()
	r.matched.load(vector.Values[bool](into), r.Position(), rows)
	return nil
}
