package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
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

func (t *joinTable) isPartitioned() bool {
	return slices.ContainsFunc(t.partitioners, func(p *partitioner) bool { return p != nil })
}

// newPartitioner keeps nothing in memory for a table that is partitioned only because memory ran out.
func (t *joinTable) newPartitioner(w *worker, into *holding, columns []*types.Type) *partitioner {
	p := &partitioner{file: &into.file, columns: columns}
	if t.Partitioned {
		p.account = &into.accounts[w.index]
	}
	return p
}

func (t *joinTable) spill(w *worker) error {
	return t.drain(w, func(columns []*vector.Vector, rows []vector.Row) error { return t.partition(w, columns, rows) })
}

func (t *joinTable) partition(w *worker, columns []*vector.Vector, rows []vector.Row) error {
	if t.partitioners[w.index] == nil {
		t.partitioners[w.index] = t.newPartitioner(w, t.holding, t.Columns)
	}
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
			cost := 2*block.Size + t.indexBytesPerRow()*block.Rows
			size += cost
			if size > t.run.memory.Working()/len(t.piles) && size > cost {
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

func (t *joinTable) loadChunk(w *worker, c chunk) (*indexed, error) {
	rows, some := vector.NewTable(t.Columns), vector.NewTable(t.Columns)
	for _, block := range c.blocks {
		if err := firstOf(t.run.err(), t.file.Read(block, some)); err != nil {
			return nil, err
		}
		rows.AppendRange(some, 0, some.Len)
	}
	return t.index(w.alone(), rows, c.first), nil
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
