package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// accumulateLeaves gives each aggregate a state for each row of the split, which holds only that row.
func (r *windowReader) accumulateLeaves() error {
	if len(r.Aggregates) == 0 {
		return nil
	}
	if r.states == nil {
		r.states = r.worker.run.newAccumulators(r.Aggregates)
	}
	b, first, start := r.worker.batch(r.Leaves), r.leaves(r.worker), 0
	b.States = b.States[:0]
	for _, states := range r.states {
		states.Resize(0)
		b.States = append(b.States, states.Resize(len(r.order)))
	}
	var load loader = func(slot program.Slot, rows []vector.Row, into *vector.Vector) error {
		if int(slot) < len(r.sorter.Columns) {
			return r.load(int(slot), start, rows, into)
		}
		share{start: start}.numbers(vector.Values[int32](into), vector.Size)
		return nil
	}
	for ; start < len(r.order); start += vector.Size {
		b.begin(vector.First(min(vector.Size, len(r.order)-start)), &load)
		if err := firstOf(r.worker.run.err(), first.then(b)); err != nil {
			return err
		}
	}
	return nil
}

// frameMerger makes the state of each frame by merging others, so that any aggregate works over any frame.
// A frame that extends the one before starts from that one's state. Any other is covered by O(log n) nodes of a
// segment tree (Leis et al., "Efficient Processing of Window Functions in Analytical SQL Queries").
type frameMerger struct {
	states kernel.Accumulators // the rows, then the tree's upper levels, then a batch of frames
	levels []span              // where each level of the tree is; the first is the rows

	dst, src []int32 // merges not yet done
	err      error
}

// shortRun is the most rows that are merged one by one.
const shortRun = 16

func (r *windowReader) aggregate(call program.WindowCall) (*vector.Column, error) {
	declared, run := r.Aggregates[call.Aggregate], r.worker.run
	m := &frameMerger{states: r.states[call.Aggregate], levels: []span{{0, int32(len(r.order))}}}
	if call.Start.Kind != program.Unbounded && slices.ContainsFunc(r.frames, func(f span) bool { return f.end-f.start > shortRun }) {
		m.buildTree()
	}
	result, out := vector.NewColumn(declared.Result), vector.New(declared.Result)
	base, carried, last := m.levels[len(m.levels)-1].end, run.aggregates[declared.ID](), span{-1, -1}
	carried.Resize(1)
	var ids keys.IDs
	for frames := range slices.Chunk(r.frames, vector.Size) {
		// The first state after the tree is that of the last frame of the batch before.
		m.states.Resize(int(base) + 1 + len(frames))
		m.fail(m.states.Merge([]int32{base}, carried, []int32{0}))
		state := base
		for i, frame := range frames {
			if frame != last {
				state++
				m.fill(state, frame, last)
			}
			ids[i], last = state, frame
		}
		m.flush()
		if m.err != nil {
			return nil, run.errorAt(declared.Site, m.err)
		}
		r.context.Reset()
		rows := vector.First(len(frames))
		if err := firstOf(run.err(), run.results(declared, m.states, &r.context, out, rows, &ids)); err != nil {
			return nil, err
		}
		result.Append(out, rows)
		carried.Resize(0)
		carried.Resize(1)
		m.fail(carried.Merge([]int32{0}, m.states, []int32{state}))
		m.states.Resize(int(base))
	}
	return result, nil
}

func (m *frameMerger) buildTree() {
	for below := m.levels[0]; below.end-below.start > 1; below = m.levels[len(m.levels)-1] {
		level := span{below.end, below.end + (below.end-below.start)/2}
		m.levels = append(m.levels, level)
		m.states.Resize(int(level.end))
		for i := range 2 * (level.end - level.start) {
			m.merge(level.start+i/2, below.start+i)
		}
	}
}

// fill makes state that of frame. The state before it is that of last.
func (m *frameMerger) fill(state int32, frame, last span) {
	if frame.start == last.start && frame.end > last.end {
		m.merge(state, state-1)
		frame.start = last.end
	}
	// Nodes are merged from left to right, since some aggregates see the order.
	for at := frame.start; at < frame.end; {
		level := 0
		for level+1 < len(m.levels) && at%(2<<level) == 0 && at+2<<level <= frame.end {
			level++
		}
		m.merge(state, m.levels[level].start+at>>level)
		at += 1 << level
	}
}

func (m *frameMerger) merge(dst, src int32) {
	if m.dst, m.src = append(m.dst, dst), append(m.src, src); len(m.dst) == vector.Size {
		m.flush()
	}
}

func (m *frameMerger) flush() {
	m.fail(m.states.Merge(m.dst, m.states, m.src))
	m.dst, m.src = m.dst[:0], m.src[:0]
}

func (m *frameMerger) fail(err error) { m.err = firstOf(m.err, err) }
