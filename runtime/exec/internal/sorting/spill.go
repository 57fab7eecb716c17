package sorting

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/buffer"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// runBlockSize is small, however wide the rows, since a merge holds a block of every run.
const runBlockSize = 2 * buffer.BlockSize

// spill writes a worker's rows as a sorted run.
func (s *Sorter) spill(w *run.Worker) error {
	rows, err := s.sortOwn(w)
	if err != nil || rows.Len == 0 {
		return err
	}
	var blocks []spill.Block
	some := vector.NewTable(s.Types)
	step := min(max(runBlockSize*rows.Len/max(rows.Used(), 1), 1), vector.Size)
	for start := 0; start < len(rows.Order); start += step {
		some.Reset()
		rows.appendTo(some, start, min(start+step, len(rows.Order)))
		block, err := s.File.Write(some)
		if err := run.FirstError(s.Run.Err(), err); err != nil {
			return err
		}
		blocks = append(blocks, block)
	}
	s.workers[w.Index].runs = append(s.workers[w.Index].runs, blocks)
	return nil
}

// Merger reads sorted runs as one. Of rows with equal keys, that of the earlier run comes first.
type Merger struct {
	sorter *Sorter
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

// Merge returns the reader of all rows. While the runs are too many to read at once, it merges neighbours into longer ones.
func (s *Sorter) Merge() (*Merger, error) {
	if err := s.SpillRest(s.spill); err != nil {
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
			blocks, err := s.rewrite(runs[:n])
			if err != nil {
				return nil, err
			}
			longer = append(longer, blocks)
			runs = runs[n:]
		}
		runs = longer
	}
	return s.newMerger(runs)
}

// fanIn returns how many of the first runs can each have a block in memory.
func (s *Sorter) fanIn(runs [][]spill.Block) int {
	bytes := int64(0)
	for n, blocks := range runs {
		bytes += int64(slices.MaxFunc(blocks, func(a, b spill.Block) int { return a.Size - b.Size }).Size)
		if n >= 2 && bytes > s.Run.Memory.Cap(bytes) {
			return n
		}
	}
	return len(runs)
}

// rewrite makes one run of several.
func (s *Sorter) rewrite(runs [][]spill.Block) (blocks []spill.Block, _ error) {
	m, err := s.newMerger(runs)
	if err != nil {
		return nil, err
	}
	some := vector.NewTable(s.Types)
	write := func() error {
		block, err := s.File.Write(some)
		blocks = append(blocks, block)
		some.Reset()
		return err
	}
	for {
		n, err := m.Next()
		if n == 0 && some.Len > 0 {
			err = run.FirstError(err, write())
		}
		if err := run.FirstError(s.Run.Err(), err); err != nil || n == 0 {
			return blocks, err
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

func (s *Sorter) newMerger(runs [][]spill.Block) (*Merger, error) {
	m := &Merger{sorter: s, runs: runs}
	for i, blocks := range runs {
		cursor := &runCursor{number: i, rest: blocks, rows: vector.NewTable(s.Types)}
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

func (m *Merger) refill(c *runCursor) error {
	if err := m.sorter.File.Read(c.rest[0], c.rows); err != nil {
		return err
	}
	c.rest = c.rest[1:]
	c.at = 0
	c.key = m.sorter.keysOf(c.rows).String(0)
	return nil
}

// siftDown moves the top cursor down to its place.
func (m *Merger) siftDown() {
	for at := 0; 2*at+1 < len(m.heap); {
		child := 2*at + 1
		if child+1 < len(m.heap) && m.heap[child+1].before(m.heap[child]) {
			child++
		}
		if !m.heap[child].before(m.heap[at]) {
			return
		}
		m.heap[at], m.heap[child] = m.heap[child], m.heap[at]
		at = child
	}
}

func (m *Merger) Open(int) error { return nil }

func (m *Merger) Next() (n int, _ error) {
	if m.stale {
		if top, last := m.heap[0], len(m.heap)-1; len(top.rest) == 0 {
			m.heap[0] = m.heap[last]
			m.heap = m.heap[:last]
		} else if err := m.refill(top); err != nil {
			return 0, err
		}
		m.stale = false
		m.siftDown()
	}
	for len(m.heap) > 0 && n < vector.Size {
		top := m.heap[0]
		m.picks[n] = pick{top.rows, top.at}
		n++
		top.at++
		m.stale = top.at == top.rows.Len
		if m.stale {
			break
		}
		top.key = m.sorter.keysOf(top.rows).String(top.at)
		m.siftDown()
	}
	return n, nil
}

func (m *Merger) Load(column int, rows []vector.Row, into *vector.Vector) error {
	into.Reset()
	for _, i := range rows {
		into.SetCell(i, m.picks[i].rows.Columns[column].Cell(m.picks[i].at))
	}
	return nil
}

func (m *Merger) Close() error { return nil }

// Blocks returns the blocks of all the runs.
func (m *Merger) Blocks() []spill.Block { return slices.Concat(m.runs...) }

// CopyRow appends row i of the current batch to a table.
func (m *Merger) CopyRow(into *vector.Table, i int) {
	row := m.picks[i]
	for c, column := range into.Columns {
		column.AppendCell(row.rows.Columns[c].Cell(row.at))
	}
	into.Len++
}
