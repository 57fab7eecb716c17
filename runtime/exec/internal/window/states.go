package window

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// stateTree is a state for each of some rows, and then, once they are needed, for each aligned run of 2, 4, 8... of them.
type stateTree struct {
	states kernel.Accumulators
	levels []span
	// merged counts the rows of long runs that were merged one by one, for want of more levels.
	merged int
}

// stateTrees is a tree for each aggregate, over rows of one page whose states take about pageBytes at most.
type stateTrees struct {
	span
	each []stateTree
}

// treesAt returns trees that have row i.
func (r *reader) treesAt(i int) (*stateTrees, error) {
	at := slices.IndexFunc(r.trees, func(t *stateTrees) bool { return t.start <= i && i < t.end })
	if at < 0 {
		trees, err := r.newTrees(i)
		if err != nil {
			return nil, err
		}
		at = min(len(r.trees), cachedPages-1)
		r.trees = append(r.trees[:at], trees)
	}
	return moveToFront(r.trees, at), nil
}

// newTrees gives each row from start on a state that holds only that row.
func (r *reader) newTrees(start int) (*stateTrees, error) {
	trees := &stateTrees{span: span{start, start}}
	page := r.page(start)
	b := r.worker.Batch(r.Leaves)
	first := r.leaves(r.worker)
	all := r.worker.Run.NewAccumulators(r.Aggregates)
	room := len(page.Order) - r.inPage(start)
	var load batch.Loader = func(slot program.Slot, rows []vector.Row, into *vector.Vector) error {
		if int(slot) < len(r.sorter.Columns) {
			return page.Load(int(slot), r.inPage(trees.end), rows, into)
		}
		copy(vector.Values[int32](into)[:], inOrder[trees.end-start:])
		return nil
	}
	for bytes := 0; trees.end-start < room && bytes < pageBytes; {
		n := min(r.leafSizer.Rows(), start+room-trees.end)
		b.States = b.States[:0]
		for _, states := range all {
			if n == vector.Size {
				states.Reserve(room, nil)
			}
			b.States = append(b.States, states.Resize(trees.end-start+n))
		}
		b.Begin(vector.First(n), &load)
		if err := first.Then(b); err != nil {
			return nil, err
		}
		r.leafSizer.Learn(n, b.Context.Retained*(batch.PieceSize/pageBytes))
		trees.end += n
		bytes += b.Context.Retained
	}
	for _, states := range all {
		trees.each = append(trees.each, stateTree{states: states, levels: []span{{0, trees.end - start}}})
	}
	return trees, nil
}

func (t *stateTree) grow(r *run.Run) error {
	m := merges{into: t.states, cx: r.NewContext()}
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
	if from != m.from || len(m.dst) >= vector.Size {
		m.err = m.flush()
		m.from = from
	}
	m.dst = append(m.dst, int32(dst))
	m.src = append(m.src, int32(src))
}

// series is states that are step apart.
type series struct{ first, step int }

// addSeries adds n merges, of each state of src into the same one of dst.
func (m *merges) addSeries(dst series, from kernel.Accumulators, src series, n int) {
	if from != m.from || len(m.dst)+n > vector.Size {
		m.err = m.flush()
		m.from = from
	}
	m.dst = dst.appendTo(m.dst, n)
	m.src = src.appendTo(m.src, n)
}

func (s series) appendTo(states []int32, n int) []int32 {
	states = slices.Grow(states, n)[:len(states)+n]
	added := states[len(states)-n:]
	for i := range added {
		added[i] = int32(s.first + i*s.step)
	}
	return states
}

// addPairs adds n pairs of merges among the states of m itself. The two of a pair are done one after the other.
func (m *merges) addPairs(dst, src, thenDst, thenSrc series, n int) {
	dsts, srcs := m.amongOwn(2 * n)
	for i := range n {
		dsts[2*i], dsts[2*i+1] = int32(dst.first+i*dst.step), int32(thenDst.first+i*thenDst.step)
		srcs[2*i], srcs[2*i+1] = int32(src.first+i*src.step), int32(thenSrc.first+i*thenSrc.step)
	}
}

// amongOwn adds n merges among the states of m itself, and returns them to be set.
func (m *merges) amongOwn(n int) (dst, src []int32) {
	m.err = m.flush()
	m.from = m.into
	m.dst = slices.Grow(m.dst, n)[:n]
	m.src = slices.Grow(m.src, n)[:n]
	return m.dst, m.src
}

func (m *merges) flush() error {
	if len(m.dst) > 0 && m.err == nil {
		m.err = m.merge()
	}
	m.dst = m.dst[:0]
	m.src = m.src[:0]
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
