package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/statecodec"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/spill"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A worker whose groups do not fit writes them, with their states as bytes, to partitions by key, and starts again.
// The final aggregation merges a partition at a time.

// measureInterval is the fewest rows between two walks over states that hold memory of their own.
const measureInterval = 8 * vector.Size

// size returns the bytes that g holds, now that it has taken that many more rows.
func (g *groups) size(t *groupTable, rows int) int {
	g.unmeasured += rows
	walk, bytes := g.unmeasured >= max(g.count, min(measureInterval, t.run.memory.Working()/64)), 0
	if walk {
		g.heap, g.unmeasured = 0, 0
	}
	for i, call := range g.calls {
		states := call.States()
		if bytes += states.Cap() * int(states.Type().Elem().Size()); walk && !t.codecs[i].Flat {
			g.heap += owned(call, g.count)
		}
	}
	if g.keys != nil {
		bytes += g.keys.Size()
	}
	return bytes + g.heap
}

// owned returns the bytes that the first n states refer to. Those that say so themselves are asked: it is exact, so a task
// that is run again spills at the same row.
func owned(states kernel.Accumulators, n int) (bytes int) {
	if n > 0 && states.Owned(0) < 0 {
		return statecodec.Heap(states.States().Slice3(0, n, n))
	}
	for i := range int32(n) {
		bytes += states.Owned(i)
	}
	return bytes
}

// makeRoom spills a worker's groups if they no longer fit, which is checked before that many rows are added.
func (t *groupTable) makeRoom(w *worker, rows int) error {
	p := &t.partials[w.index]
	size := p.closedSize + p.open.size(t, rows)
	switch fits := t.hold(w, size+p.deferredSize()) && p.open.count < maxGroups; {
	case len(t.Keys) == 0 && int64(size) > t.run.memory.Limit():
		return t.tooLarge()
	case fits || len(t.Keys) == 0 || len(p.parts()) == 0:
		return nil
	}
	err := t.spill(w)
	p.open = t.newGroups()
	return err
}

const maxGroups = 1 << 30

func (t *groupTable) tooLarge() error {
	for i, codec := range t.codecs {
		if !codec.Flat {
			return t.run.errorAt(t.Calls[i].Site, t.run.exceedsLimit("the state of this aggregate for one group"))
		}
	}
	return t.run.exceedsLimit("one group of an aggregate")
}

// spilledColumns are the keys, and then all of a group's states.
func (t *groupTable) spilledColumns() []*types.Type { return append(slices.Clip(t.Keys), types.Binary) }

func (t *groupTable) spill(w *worker) error {
	p := &t.partials[w.index]
	parts := p.parts()
	p.open, p.closed, p.closedSize = nil, nil, 0
	defer t.hold(w, p.deferredSize())
	for _, part := range parts {
		if p.partitioner == nil {
			p.partitioner = &partitioner{file: &t.file, columns: t.spilledColumns()}
		}
		if err := t.write(part, p.partitioner); err != nil {
			return err
		}
	}
	return nil
}

func (t *groupTable) write(part *groups, to *partitioner) error {
	var arena value.Arena
	var ids keys.IDs
	encoded := vector.New(types.Binary)
	for start, by := range part.keys.Keys.Batches() {
		arena.Reset()
		rows := vector.First(min(vector.Size, part.count-start))
		share{start: start}.numbers(&ids, len(rows))
		t.encode(&arena, encoded, rows, part, &ids)
		if err := firstOf(t.run.err(), to.add(append(slices.Clip(by), encoded), by, rows)); err != nil {
			return err
		}
	}
	return nil
}

// slice is the groups of a partition whose hashes leave a remainder when divided by a count of slices.
// A partition that is too large to merge at once is read once for each of several.
type slice struct {
	blocks           []spill.Block
	remainder, count uint64
}

func (t *groupTable) readSpilled() (input, error) {
	partitioners := make([]*partitioner, len(t.partials))
	err := t.run.onWorkers(len(t.partials), func(w *worker) error {
		if err := t.catchUp(w); err != nil {
			return err
		}
		err := t.spill(w)
		partitioners[w.index], t.partials[w.index] = t.partials[w.index].partitioner, partial{}
		return err
	})
	if err != nil {
		return input{}, err
	}
	all, err := gatherPartitions(partitioners)
	var splits []slice
	for _, blocks := range all {
		size, rows := 0, 0
		for _, block := range blocks {
			size, rows = size+2*block.Size+indexBytesPerRow*block.Rows, rows+block.Rows
		}
		count := min(size/max(t.run.memory.Working()/len(t.partials), 4*blockSize)+1, rows)
		for i := range count {
			splits = append(splits, slice{blocks, uint64(i), uint64(count)})
		}
	}
	return input{splits: len(splits), newReader: func(w *worker) source.Reader {
		return &spilledGroupReader{groupReader: t.newReader(w, nil), slices: splits, stored: vector.NewTable(t.spilledColumns())}
	}}, err
}

type spilledGroupReader struct {
	*groupReader
	slices []slice
	stored *vector.Table
	hashes keys.Hashes
}

func (r *spilledGroupReader) Open(split int) error {
	t, decoder := r.table, r.table.newDecoder()
	r.merged = t.newGroups()
	r.merged.scattered = true
	for _, block := range r.slices[split].blocks {
		if err := firstOf(t.run.err(), t.file.Read(block, r.stored)); err != nil {
			return err
		}
		err := r.stored.Each(func(columns []*vector.Vector, rows []vector.Row) error {
			return r.mergeStored(r.slices[split], columns, rows, decoder)
		})
		if err != nil {
			return err
		}
		// A large block holds large states, so it counts as many rows.
		size := r.merged.size(t, block.Size/16)
		if t.hold(r.worker, size); int64(size) > max(t.run.memory.Limit(), 32*blockSize) {
			return t.tooLarge()
		}
	}
	r.rest = r.merged.whole()
	return nil
}

func (r *spilledGroupReader) mergeStored(s slice, columns []*vector.Vector, all []vector.Row, decoder *stateDecoder) error {
	by, encoded := columns[:len(columns)-1], columns[len(columns)-1]
	keys.Hash(&r.hashes, by, all)
	rows := slices.DeleteFunc(slices.Clone(all), func(i vector.Row) bool { return r.hashes[i]>>8&0xffff%s.count != s.remainder })
	if len(rows) == 0 {
		return nil
	}
	r.merged.add(r.worker, by, nil, rows, r.dst)
	return decoder.merge(r.merged.calls, r.dst, encoded, rows)
}
