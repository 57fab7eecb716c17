package exec

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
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

// stateTree is a state for each row of a page, and then, once they are needed, for each aligned run of 2, 4, 8... rows.
type stateTree struct {
	states kernel.Accumulators
	levels []span
}

// shortRun is the most rows that are merged one by one.
const shortRun = 16

// treesOf returns a page's tree for each aggregate, giving each row a state that holds only that row.
func (r *windowReader) treesOf(p *page) ([]*stateTree, error) {
	if p.trees != nil {
		return p.trees, nil
	}
	b, first, start := r.worker.batch(r.Leaves), r.leaves(r.worker), 0
	b.States = b.States[:0]
	for _, states := range r.worker.run.newAccumulators(r.Aggregates) {
		p.trees, b.States = append(p.trees, &stateTree{states, []span{{0, len(p.order)}}}), append(b.States, states.Resize(len(p.order)))
	}
	var load loader = func(slot program.Slot, rows []vector.Row, into *vector.Vector) error {
		if int(slot) < len(r.sorter.Columns) {
			return p.load(int(slot), start, rows, into)
		}
		copy(vector.Values[int32](into)[:], inOrder[start:])
		return nil
	}
	for ; start < len(p.order); start += vector.Size {
		b.begin(vector.First(min(vector.Size, len(p.order)-start)), &load)
		if err := first.then(b); err != nil {
			return nil, err
		}
	}
	return p.trees, nil
}

func (t *stateTree) grow(cx *fn.Context) error {
	m := merges{into: t.states, cx: cx}
	t.states.Resize(2 * t.levels[0].end)
	for below := t.levels[0]; below.end-below.start > 1; below = t.levels[len(t.levels)-1] {
		level := span{below.end, below.end + (below.end-below.start)/2}
		t.levels = append(t.levels, level)
		for i := range 2 * (level.end - level.start) {
			m.add(level.start+i/2, t.states, below.start+i)
		}
	}
	return m.flush()
}

// merges is merges into one set of states, which are done in order, many to a call.
type merges struct {
	into, from kernel.Accumulators
	dst, src   []int32
	err        error
	cx         *fn.Context
}

func (m *merges) add(dst int, from kernel.Accumulators, src int) {
	if from != m.from || len(m.dst) == vector.Size {
		m.err, m.from = m.flush(), from
	}
	m.dst, m.src = append(m.dst, int32(dst)), append(m.src, int32(src))
}

func (m *merges) flush() error {
	if len(m.dst) > 0 && m.err == nil {
		m.err = m.merge()
	}
	m.dst, m.src = m.dst[:0], m.src[:0]
	return m.err
}

// merge goes one by one where states own memory, since each of a batch's frames may copy a whole partition.
func (m *merges) merge() error {
	if m.into.Owned(m.dst[0]) < 0 {
		return m.into.Merge(m.cx, m.dst, m.from, m.src)
	}
	for i, state := range m.dst {
		before := m.into.Owned(state)
		if err := m.into.Merge(m.cx, m.dst[i:i+1], m.from, m.src[i:i+1]); err != nil {
			return err
		}
		m.cx.Retain(m.into.Owned(state) - before)
	}
	return nil
}

// frameMerger holds the states that one call has made.
type frameMerger struct {
	merges        // into those of this batch's frames
	frames []span // whose states are numbered from 1; 0 is that of the frame before them
	ids    keys.IDs

	previous  kernel.Accumulators // those of the batch before
	lastState int
	steady    *value.Cell // the result of that state, once a whole batch has had it

	totals  kernel.Accumulators // of each page, if known
	known   map[int]int
	between kernel.Accumulators // one, of the pages in covered
	covered span
}

func (c *windowCall) aggregate(rows []vector.Row, into *vector.Vector) error {
	declared, run := c.Aggregates[c.Aggregate], c.worker.run
	if create := run.aggregates[declared.ID]; c.merger == nil {
		c.merger = &frameMerger{merges: merges{into: create()}, previous: create(), totals: create(), between: create(), known: map[int]int{}}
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
	if whole.start < whole.end {
		if err := firstOf(c.cover(state, span{rows.start, whole.start << c.pageLog}), c.coverPages(whole)); err != nil {
			return err
		}
		m.add(state, m.between, 0)
		rows.start = whole.end << c.pageLog
	}
	for rows.start < rows.end {
		end := min(rows.end, rows.start-c.inPage(rows.start)+c.pageSize())
		if err := c.coverInPage(&m.merges, state, span{rows.start, end}); err != nil {
			return err
		}
		rows.start = end
	}
	return m.err
}

func (c *windowCall) coverInPage(m *merges, state int, rows span) error {
	trees, err := c.treesOf(c.page(rows.start))
	if err != nil {
		return err
	}
	tree, at := trees[c.Aggregate], c.inPage(rows.start)
	end := at + rows.end - rows.start
	// Frames that start with their partition take each row once, so a tree would not pay.
	if len(tree.levels) == 1 && end-at > shortRun && end-at < c.pageSize() && c.Start.Kind != program.Unbounded {
		err = tree.grow(&c.context)
	}
	for at < end {
		level := 0
		for level+1 < len(tree.levels) && at%(2<<level) == 0 && at+2<<level <= end {
			level++
		}
		m.add(state, tree.states, tree.levels[level].start+at>>level)
		at += 1 << level
	}
	return err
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
	totals, all := merges{into: m.totals, cx: m.cx}, merges{into: m.between, cx: m.cx}
	for number := pages.start; number < pages.end; number++ {
		if _, ok := m.known[number]; !ok {
			m.known[number] = len(m.known)
			m.totals.Resize(len(m.known))
			if err := c.coverInPage(&totals, m.known[number], span{number << c.pageLog, (number + 1) << c.pageLog}); err != nil {
				return err
			}
			if err := totals.flush(); err != nil {
				return err
			}
		}
		all.add(0, m.totals, m.known[number])
	}
	return all.flush()
}
