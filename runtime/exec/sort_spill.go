package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// runBlockSize is small, however wide the rows, since a merge holds a block of every run.
const runBlockSize = 2 * blockSize

// spill writes a worker's rows as a sorted run.
func (s *sorter) spill(w *worker) error {
	rows, err := s.sortOwn(w)
	if err != nil || rows.Len == 0 {
		return err
	}
	var run []spill.Block
	some, step := vector.NewTable(s.columns), min(max(runBlockSize*rows.Len/max(rows.Used(), 1), 1), vector.Size)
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
	runs   [][]spill.Block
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

// merge returns the reader of all rows. While the runs are too many to read at once, it merges neighbours into longer ones.
func (s *sorter) merge() (*runMerger, error) {
	if err := s.spillRest(s.spill); err != nil {
		return nil, err
	}
	var runs [][]spill.Block
	for _, w := range s.workers {
		runs = append(runs, w.runs...)
	}
	for s.fanIn(runs) < len(runs) {
		var longer [][]spill.Block
		for len(runs) > 0 {
			n := s.fanIn(runs)
			run, err := s.rewrite(runs[:n])
			if err != nil {
				return nil, err
			}
			longer, runs = append(longer, run), runs[n:]
		}
		runs = longer
	}
	return s.newMerger(runs)
}

// fanIn returns how many of the first runs can each have a block in memory.
func (s *sorter) fanIn(runs [][]spill.Block) int {
	bytes := int64(0)
	for n, run := range runs {
		bytes += int64(slices.MaxFunc(run, func(a, b spill.Block) int { return a.Size - b.Size }).Size)
		if n >= 2 && bytes > s.run.memory.Cap(bytes) {
			return n
		}
	}
	return len(runs)
}

// rewrite makes one run of several.
func (s *sorter) rewrite(runs [][]spill.Block) (run []spill.Block, _ error) {
	m, err := s.newMerger(runs)
	if err != nil {
		return nil, err
	}
	some := vector.NewTable(s.columns)
	write := func() error {
		block, err := s.file.Write(some)
		run = append(run, block)
		some.Reset()
		return err
	}
	for {
		n, err := m.Next()
		if n == 0 && some.Len > 0 {
			err = firstOf(err, write())
		}
		if err := firstOf(s.run.err(), err); err != nil || n == 0 {
			return run, err
		}
		for _, row := range m.picks[:n] {
			some.AppendRows(row.rows, []int32{int32(row.at)})
			if some.Used() >= runBlockSize {
				if err := write(); err != nil {
					return nil, err
				}
			}
		}
	}
}

func (s *sorter) newMerger(runs [][]spill.Block) (*runMerger, error) {
	m := &runMerger{sorter: s, runs: runs}
	for i, run := range runs {
		cursor := &runCursor{number: i, rest: run, rows: vector.NewTable(s.columns)}
		if err := m.refill(cursor); err != nil {
			return nil, err
		}
		m.heap = append(m.heap, cursor)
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
