package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/spill"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// spill writes a worker's rows as a sorted run.
func (s *sorter) spill(w *worker) error {
	rows, err := s.sortOwn(w)
	if err != nil || rows.Len == 0 {
		return err
	}
	var run []spill.Block
	// The merge holds a block of every run, so blocks are small in bytes, however wide the rows.
	some, step := vector.NewTable(s.columns), min(max(2*blockSize*rows.Len/max(rows.Used(), 1), 1), vector.Size)
	for start := 0; start < len(rows.order); start += step {
		some.Reset()
		rows.appendTo(some, start, min(start+step, len(rows.order)))
		block, err := s.file.Write(some)
		if err := firstOf(s.run.err(), err); err != nil {
			return err
		}
		run = append(run, block)
	}
	s.workers[w.index].runs = append(s.workers[w.index].runs, run)
	return nil
}

// runMerger reads sorted runs as one. Of rows with equal keys, that of the earlier run comes first.
type runMerger struct {
	sorter *sorter
	heap   []*runCursor
	// stale is set if the cursor at the top has finished its block, which the last batch still refers to.
	stale bool
	picks [vector.Size]pick
}

type runCursor struct {
	number int
	rest   []spill.Block
	rows   *vector.Table
	at     int
	key    string
}

type pick struct {
	rows *vector.Table
	at   int
}

func (s *sorter) merge() (*runMerger, error) {
	m := &runMerger{sorter: s}
	if err := s.spillRest(s.spill); err != nil {
		return nil, err
	}
	for _, w := range s.workers {
		for _, run := range w.runs {
			cursor := &runCursor{number: len(m.heap), rest: run, rows: vector.NewTable(s.columns)}
			if err := m.refill(cursor); err != nil {
				return nil, err
			}
			m.heap = append(m.heap, cursor)
		}
	}
	slices.SortFunc(m.heap, func(a, b *runCursor) int { return 1 - 2*vector.Count(a.before(b)) })
	return m, nil
}

func (c *runCursor) before(other *runCursor) bool {
	return c.key < other.key || c.key == other.key && c.number < other.number
}

func (m *runMerger) refill(c *runCursor) error {
	if err := m.sorter.file.Read(c.rest[0], c.rows); err != nil {
		return err
	}
	c.rest, c.at, c.key = c.rest[1:], 0, m.sorter.keysOf(c.rows).String(0)
	return nil
}

// sink moves the top cursor down to its place.
func (m *runMerger) sink() {
	for at := 0; 2*at+1 < len(m.heap); {
		child := 2*at + 1
		if child+1 < len(m.heap) && m.heap[child+1].before(m.heap[child]) {
			child++
		}
		if !m.heap[child].before(m.heap[at]) {
			return
		}
		m.heap[at], m.heap[child], at = m.heap[child], m.heap[at], child
	}
}

func (m *runMerger) Open(int) error { return nil }

func (m *runMerger) Next() (n int, _ error) {
	if m.stale {
		if top, last := m.heap[0], len(m.heap)-1; len(top.rest) == 0 {
			m.heap[0], m.heap = m.heap[last], m.heap[:last]
		} else if err := m.refill(top); err != nil {
			return 0, err
		}
		m.stale = false
		m.sink()
	}
	for len(m.heap) > 0 && n < vector.Size {
		top := m.heap[0]
		m.picks[n], n, top.at = pick{top.rows, top.at}, n+1, top.at+1
		if m.stale = top.at == top.rows.Len; m.stale {
			break
		}
		top.key = m.sorter.keysOf(top.rows).String(top.at)
		m.sink()
	}
	return n, nil
}

func (m *runMerger) Load(column int, rows []vector.Row, into *vector.Vector) error {
	into.Reset()
	for _, i := range rows {
		into.SetCell(i, m.picks[i].rows.Columns[column].Cell(m.picks[i].at))
	}
	return nil
}

func (m *runMerger) Close() error { return nil }
