package window

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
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
	used   int // states, with those that are only steps towards the frames'

	previous  kernel.Accumulators // those of the batch before
	lastState int
	steady    *value.Cell // the result of that state, once a whole batch has had it

	totals  map[int]kernel.Accumulators // one state for each page, if known
	between kernel.Accumulators         // one, of the pages in covered
	covered span
}

func (c *windowCall) aggregate(rows []vector.Row, into *vector.Vector) error {
	declared := c.Aggregates[c.Aggregate]
	r := c.worker.Run
	defer r.BlameForMemory(declared.Site)
	if create := r.Aggregates[declared.ID]; c.merger == nil {
		c.merger = &frameMerger{merges: merges{into: create()}, previous: create(), totals: map[int]kernel.Accumulators{}, between: create()}
		c.merger.cx = &c.context
		c.merger.into.Resize(1)
	}
	m := c.merger
	m.number(c.findFrames(&c.WindowCall, rows, c.frame), rows, c.frame)
	if len(m.frames) == 0 && m.steady != nil {
		into.Reset()
		for _, i := range rows {
			into.SetCell(i, *m.steady)
		}
		return nil
	}
	m.into, m.previous = m.previous, m.into
	m.into.Resize(0)
	m.used = 0
	m.newStates(len(m.frames) + 1)
	m.add(0, m.previous, m.lastState)
	for done := 0; done < len(m.frames); {
		made, err := c.makeStates(done+1, m.frames[done:])
		if err != nil {
			return r.ErrorAt(declared.Site, err)
		}
		done += made
		c.frame = m.frames[done-1]
	}
	m.lastState = len(m.frames)
	if err := m.flush(); err != nil {
		return r.ErrorAt(declared.Site, err)
	}
	err := r.Results(declared, m.into, &c.context, into, rows, &m.ids)
	m.steady = nil
	if err == nil && len(m.frames) == 0 {
		m.steady = new(batch.CloneCell(into.Cell(rows[0])))
	}
	return err
}

// number lists the frames of the rows, of which each may be that of the row before.
func (m *frameMerger) number(all *spans, rows []vector.Row, last span) {
	frames := slices.Grow(m.frames[:0], len(rows))[:len(rows)]
	n := 0
	for _, i := range rows {
		frame := all.at(i)
		frames[n] = frame
		n += vector.Count((frame.start^last.start)|(frame.end^last.end) != 0)
		m.ids[i&vector.Mask] = int32(n)
		last = frame
	}
	m.frames = frames[:n]
}

// newStates returns the first of n empty states.
func (m *frameMerger) newStates(n int) int {
	m.used += n
	m.into.Resize(m.used)
	return m.used - n
}

// makeStates makes the states of as many of the first frames as one method serves, and returns how many that is.
func (c *windowCall) makeStates(state int, frames []span) (int, error) {
	if some := c.sliding(frames); len(some) > 1 {
		return len(some), c.slide(state, some)
	}
	if some := c.growing(frames); len(some) > 1 {
		return len(some), c.grow(state, some)
	}
	if first := frames[0]; first.start != c.frame.start && first.start < first.end {
		if n, err := c.coverShort(state, frames); n > 0 || err != nil {
			return n, err
		}
	}
	return 1, c.extend(state, frames[0])
}

// extend makes a frame's state, from that of the frame before if it can.
func (c *windowCall) extend(state int, frame span) error {
	if m := c.merger; frame.start == c.frame.start && frame.end > c.frame.end {
		m.add(state, m.into, state-1)
		frame.start = c.frame.end
	}
	return c.cover(state, frame)
}

// growing returns the first running frames, as far as each has a few rows that no frame before it had, and none are left out.
// It adds them to the frame before, or starts a partition.
func (c *windowCall) growing(frames []span) []span {
	if c.Start.Kind != program.Unbounded {
		return nil
	}
	last := c.frame
	limit := c.frame.end + vector.Size
	for n, frame := range frames {
		joins := min(uint(frame.start-last.start), uint(frame.start-last.end)) == 0
		if !joins || uint(frame.end-last.end-1) >= shortRun || frame.end > limit {
			return frames[:n]
		}
		last = frame
	}
	return frames
}

// grow is extend for such frames. Their rows are copied first, so that all further merges are among the same states.
func (c *windowCall) grow(state int, frames []span) error {
	m, last := c.merger, c.frame
	rows := span{last.end, frames[len(frames)-1].end}
	copies := m.newStates(rows.end - rows.start)
	err := c.coverEach(copies, rows)
	dst, src := m.amongOwn(len(frames) + rows.end - rows.start)
	n := 0
	for i, frame := range frames {
		dst[n], src[n] = int32(state+i), int32(state+i-1)
		n += vector.Count(frame.start == last.start)
		for row := last.end; row < frame.end; row++ {
			dst[n], src[n] = int32(state+i), int32(copies+row-rows.start)
			n++
		}
		last = frame
	}
	m.dst = dst[:n]
	m.src = src[:n]
	return err
}

// coverShort is cover for the first frames, as far as they are short and in one tree. It returns how many that is.
func (c *windowCall) coverShort(state int, frames []span) (int, error) {
	if frames[0].end-frames[0].start > shortRun || c.Start.Kind == program.Unbounded {
		return 0, nil
	}
	trees, err := c.treesAt(frames[0].start)
	if err != nil {
		return 0, err
	}
	m := c.merger
	m.err = m.flush()
	m.from = trees.each[c.Aggregate].states
	dst := m.dst
	src := m.src
	n := 0
	for ; n < len(frames) && frames[n].end-frames[n].start <= shortRun && frames[n].end <= trees.end && len(dst) < vector.Size; n++ {
		for row := frames[n].start; row < frames[n].end; row++ {
			dst = append(dst, int32(state+n))
			src = append(src, int32(row-trees.start))
		}
	}
	m.dst, m.src = dst, src
	return n, m.err
}

// coverEach merges each of the rows into a state of its own, from the given one on.
func (c *windowCall) coverEach(state int, rows span) error {
	for rows.start < rows.end {
		trees, err := c.treesAt(rows.start)
		if err != nil {
			return err
		}
		n := min(rows.end, trees.end) - rows.start
		c.merger.addSeries(series{state, 1}, trees.each[c.Aggregate].states, series{rows.start - trees.start, 1}, n)
		state += n
		rows.start += n
	}
	return nil
}

// coverSteps merges into one state after another the rows by which the start, or with past = 1 the end, moves from each frame to the next.
func (c *windowCall) coverSteps(state int, frames []span, past int) (err error) {
	edge := func(frame span) int { return frame.start + past*(frame.end-frame.start) }
	for i := 0; i+1 < len(frames) && err == nil; {
		from := edge(frames[i])
		n := 0
		for i+n+1 < len(frames) && edge(frames[i+n+1]) == from+n+1 {
			n++
		}
		if n > 0 {
			err = c.coverEach(state+i, span{from, from + n})
		} else {
			err = c.cover(state+i, span{from, edge(frames[i+1])})
		}
		i += max(n, 1)
	}
	return err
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
	m := c.merger
	last := len(frames) - 1
	tail := m.newStates(len(frames))
	err := run.FirstError(c.coverSteps(head, frames, 0), c.cover(head+last, span{frames[last].start, frames[0].end}))
	err = run.FirstError(err, c.coverSteps(tail+1, frames, 1))
	m.addSeries(series{head + last - 1, -1}, m.into, series{head + last, -1}, last)
	m.addPairs(series{tail, 0}, series{tail + 1, 1}, series{head + 1, 1}, series{tail, 0}, last)
	return err
}

// cover merges the rows into a frame's state.
func (c *windowCall) cover(state int, rows span) error {
	m := c.merger
	whole := span{(rows.start + c.pageSize() - 1) >> c.pageLog, rows.end >> c.pageLog}
	if whole.start < whole.end && c.Start.Kind != program.Unbounded {
		if err := run.FirstError(c.coverByTrees(&m.merges, state, span{rows.start, whole.start << c.pageLog}), c.coverPages(whole)); err != nil {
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
		tree := &trees.each[c.Aggregate]
		at := rows.start - trees.start
		end := min(rows.end, trees.end) - trees.start
		// Frames that start with their partition take each row once, so a tree would not pay.
		if len(tree.levels) == 1 && end-at > shortRun && end-at < tree.levels[0].end && c.Start.Kind != program.Unbounded {
			tree.merged += end - at
		}
		if len(tree.levels) == 1 && tree.merged > 2*tree.levels[0].end { // as many merges as growing takes
			if err := tree.grow(c.worker.Run); err != nil {
				return err
			}
		}
		rows.start += end - at
		if len(tree.levels) == 1 {
			m.addSeries(series{state, 0}, tree.states, series{at, 1}, end-at)
			continue
		}
		for at < end {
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
			total := merges{into: c.worker.Run.Aggregates[c.Aggregates[c.Aggregate].ID](), cx: c.worker.Run.NewContext()}
			total.into.Resize(1)
			if err := run.FirstError(c.coverByTrees(&total, 0, span{number << c.pageLog, (number + 1) << c.pageLog}), total.flush()); err != nil {
				return err
			}
			m.totals[number] = total.into
		}
		held += max(m.totals[number].Owned(0), 0)
		if err := c.worker.Run.Memory.Admit("the states of this window's frame", int64(held)); err != nil {
			return err
		}
		all.add(0, m.totals[number], 0)
	}
	return all.flush()
}
