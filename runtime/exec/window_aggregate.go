package exec

import (
	"maps"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// The state of a frame is made by merging others, from left to right, so that any aggregate works over any frame.
// A frame that extends the one before starts from that one's state, and frames that slide share their parts.
// Any other run of rows is covered by O(log n) nodes of a segment tree (Leis et al., "Efficient Processing of Window
// Functions in Analytical SQL Queries") in its first and last pages, and by one state for all the pages between.

// shortRun is the most rows that are merged one by one.
const shortRun = 16

// frameMerger holds the states that one call has made.
type frameMerger struct {
	merges        // into those of this batch's frames
	frames []span // whose states are numbered from 1; 0 is that of the frame before them
	ids    keys.IDs

	previous  kernel.Accumulators // those of the batch before
	lastState int
	steady    *value.Cell // the result of that state, once a whole batch has had it

	totals  map[int]kernel.Accumulators // one state for each page, if known
	between kernel.Accumulators         // one, of the pages in covered
	covered span
}

func (c *windowCall) aggregate(rows []vector.Row, into *vector.Vector) error {
	declared, run := c.Aggregates[c.Aggregate], c.worker.run
	defer run.blameForMemory(declared.Site)
	if create := run.aggregates[declared.ID]; c.merger == nil {
		c.merger = &frameMerger{merges: merges{into: create()}, previous: create(), totals: map[int]kernel.Accumulators{}, between: create()}
		c.merger.cx = &c.context
		c.merger.into.Resize(1)
	}
	m, last := c.merger, c.frame
	m.frames = m.frames[:0]
	for _, i := range rows {
		if frame := c.frameOf(&c.WindowCall, i, last); frame != last {
			m.frames, last = append(m.frames, frame), frame
		}
		m.ids[i] = int32(len(m.frames))
	}
	if len(m.frames) == 0 && m.steady != nil {
		into.Reset()
		for _, i := range rows {
			into.SetCell(i, *m.steady)
		}
		return nil
	}
	m.into, m.previous = m.previous, m.into
	m.into.Resize(0)
	m.into.Resize(2*len(m.frames) + 1)
	m.add(0, m.previous, m.lastState)
	var err error
	for done := 0; done < len(m.frames) && err == nil; c.frame = m.frames[done-1] {
		sliding := c.sliding(m.frames[done:])
		if len(sliding) > 1 {
			err = c.slide(done+1, sliding)
		} else {
			err = c.extend(done+1, sliding[0])
		}
		done += len(sliding)
	}
	m.lastState = len(m.frames)
	if err := firstOf(err, m.flush()); err != nil {
		return run.errorAt(declared.Site, err)
	}
	err = run.results(declared, m.into, &c.context, into, rows, &m.ids)
	if m.steady = nil; err == nil && len(m.frames) == 0 {
		result := into.Cell(rows[0])
		m.steady = &value.Cell{V: value.Packed(strings.Clone(string(result.V))), Null: result.Null}
	}
	return err
}

// extend makes a frame's state, from that of the frame before if it can.
func (c *windowCall) extend(state int, frame span) error {
	if m := c.merger; frame.start == c.frame.start && frame.end > c.frame.end {
		m.add(state, m.into, state-1)
		frame.start = c.frame.end
	}
	return c.cover(state, frame)
}

// sliding returns the first frame, and those after it that overlap it. Short and running frames are left to be added up
// from left to right, which rounds as Spark does.
func (c *windowCall) sliding(frames []span) []span {
	if first := frames[0]; c.Start.Kind != program.Unbounded && first.end-first.start > shortRun {
		return frames[:order.Gallop(1, len(frames), func(i int) bool { return frames[i].start >= first.end })]
	}
	return frames[:1]
}

// slide makes the states of overlapping frames in a few merges each. All cross the end of the first, so each is a head
// that grows leftwards from there and a tail that grows rightwards (the two-stack algorithm of Tangwongsan et al.).
func (c *windowCall) slide(head int, frames []span) error {
	m, last := c.merger, len(frames)-1
	tail := head + len(m.frames)
	for i := range last {
		if err := firstOf(c.cover(head+i, span{frames[i].start, frames[i+1].start}), c.cover(tail+i+1, span{frames[i].end, frames[i+1].end})); err != nil {
			return err
		}
	}
	err := c.cover(head+last, span{frames[last].start, frames[0].end})
	for i := last; i > 0; i-- {
		m.add(head+i-1, m.into, head+i)
	}
	for i := 1; i <= last; i++ {
		m.add(tail, m.into, tail+i)
		m.add(head+i, m.into, tail)
	}
	return err
}

// cover merges the rows into a frame's state.
func (c *windowCall) cover(state int, rows span) error {
	m, whole := c.merger, span{(rows.start + c.pageSize() - 1) >> c.pageLog, rows.end >> c.pageLog}
	if whole.start < whole.end && c.Start.Kind != program.Unbounded {
		if err := firstOf(c.coverByTrees(&m.merges, state, span{rows.start, whole.start << c.pageLog}), c.coverPages(whole)); err != nil {
			return err
		}
		m.add(state, m.between, 0)
		rows.start = whole.end << c.pageLog
	}
	return c.coverByTrees(&m.merges, state, rows)
}

// coverByTrees merges the rows into a state of m.
func (c *windowCall) coverByTrees(m *merges, state int, rows span) error {
	for rows.start < rows.end {
		trees, err := c.treesAt(rows.start)
		if err != nil {
			return err
		}
		tree, at, end := &trees.each[c.Aggregate], rows.start-trees.start, min(rows.end, trees.end)-trees.start
		// Frames that start with their partition take each row once, so a tree would not pay.
		if len(tree.levels) == 1 && end-at > shortRun && end-at < tree.levels[0].end && c.Start.Kind != program.Unbounded {
			if err := tree.grow(c.worker.run); err != nil {
				return err
			}
		}
		for rows.start += end - at; at < end; {
			level := 0
			for level+1 < len(tree.levels) && at%(2<<level) == 0 && at+2<<level <= end {
				level++
			}
			m.add(state, tree.states, tree.levels[level].start+at>>level)
			at += 1 << level
		}
	}
	return m.err
}

// coverPages makes between the state of these pages.
func (c *windowCall) coverPages(pages span) error {
	m := c.merger
	if pages == m.covered {
		return nil
	}
	if err := m.flush(); err != nil { // some merges may still be waiting for the old state
		return err
	}
	m.covered = pages
	m.between.Resize(0)
	m.between.Resize(1)
	held := 0
	maps.DeleteFunc(m.totals, func(number int, _ kernel.Accumulators) bool { return number < c.frame.start>>c.pageLog })
	all := merges{into: m.between, cx: m.cx}
	for number := pages.start; number < pages.end; number++ {
		if m.totals[number] == nil {
			total := merges{into: c.worker.run.aggregates[c.Aggregates[c.Aggregate].ID](), cx: c.worker.run.newContext()}
			total.into.Resize(1)
			if err := firstOf(c.coverByTrees(&total, 0, span{number << c.pageLog, (number + 1) << c.pageLog}), total.flush()); err != nil {
				return err
			}
			m.totals[number] = total.into
		}
		held += max(m.totals[number].Owned(0), 0)
		if err := c.worker.run.memory.Admit("the states of this window's frame", int64(held)); err != nil {
			return err
		}
		all.add(0, m.totals[number], 0)
	}
	return all.flush()
}
