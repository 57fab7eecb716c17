package group

import (
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/buffer"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/statecodec"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A worker whose groups do not fit writes them, with their states as bytes, to partitions by key, and starts again.
// The final aggregation merges a partition at a time.

// measureInterval is the fewest rows between two walks over states that hold memory of their own.
const measureInterval = 8 * vector.Size

// size returns the bytes that g holds, now that it has taken that many more rows.
func (g *groups) size(t *Table, rows int) int {
	g.unmeasured += rows
	walk := g.unmeasured >= max(g.measured, min(measureInterval, t.Run.Memory.Working()/64))
	bytes := 0
	if walk {
		g.heap = 0
		g.measured = g.count
		g.unmeasured = 0
	}
	for i, call := range g.calls {
		states := call.States()
		bytes += states.Cap() * int(states.Type().Elem().Size())
		if walk && !t.codecs[i].Flat {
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
func (t *Table) makeRoom(w *run.Worker, rows int) error {
	p := &t.partials[w.Index]
	size := p.closedSize + p.open.size(t, rows)
	fits := t.Hold(w, size+p.deferredSize()+p.open.spillCopies()) && p.open.count < maxGroups
	switch {
	case len(t.Keys) == 0:
		return t.checkOnlyGroup(w, size, fits)
	case fits || len(p.parts()) == 0:
		return nil
	}
	err := t.spill(w)
	p.open = t.newGroups()
	return err
}

// spillCopies returns the room that it takes to write the average group, which matters if there are few and large ones.
func (g *groups) spillCopies() int {
	if g.keys == nil {
		return 0
	}
	return 3 * g.heap / max(g.count, 1)
}

const maxGroups = 1 << 30

// largestGroup returns the most bytes that the states of one group may take.
func (t *Table) largestGroup() int { return int(min(2*t.Run.Memory.Largest(), math.MaxInt)) }

func (t *Table) tooLarge() error {
	for i, codec := range t.codecs {
		if !codec.Flat {
			return t.Run.ErrorAt(t.Calls[i].Site, t.Run.ExceedsLimit("the state of this aggregate for one group"))
		}
	}
	return t.Run.ExceedsLimit("one group of an aggregate")
}

// spilledColumns are the keys, and then all of a group's states.
func (t *Table) spilledColumns() []*types.Type { return append(slices.Clip(t.Keys), types.Binary) }

func (t *Table) spill(w *run.Worker) error {
	p := &t.partials[w.Index]
	parts := p.parts()
	p.open = nil
	p.closed = nil
	p.closedSize = 0
	defer t.Hold(w, p.deferredSize())
	for _, part := range parts {
		if p.partitioner == nil {
			p.partitioner = t.NewPartitioner(t.spilledColumns())
		}
		heaviest, err := t.write(part, p.partitioner)
		p.heaviest += heaviest
		if err != nil {
			return err
		}
	}
	return nil
}

// write returns the size of the largest states that it has written for a group.
func (t *Table) write(part *groups, to *buffer.Partitioner) (heaviest int, _ error) {
	var arena value.Arena
	var ids keys.IDs
	encoded := vector.New(types.Binary)
	for start, by := range part.keys.Keys.Batches() {
		rest := vector.First(min(vector.Size, part.count-start))
		share{start: start}.numbers(&ids, len(rest))
		for len(rest) > 0 {
			arena.Reset()
			rows := t.encode(&arena, encoded, rest, part, &ids, batch.PieceSize)
			if err := run.FirstError(t.Run.Err(), to.Add(append(slices.Clip(by), encoded), by, rows)); err != nil {
				return 0, err
			}
			for _, i := range rows {
				heaviest = max(heaviest, len(vector.Values[string](encoded)[i]))
			}
			clear(vector.Values[string](encoded)[rows[0]:][:len(rows)])
			rest = rest[len(rows):]
		}
	}
	return heaviest, nil
}
