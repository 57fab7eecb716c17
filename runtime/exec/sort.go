package exec

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/bucket"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/leaders"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// sorter keeps each row with its normalized key as a last column.
type sorter struct {
	program.Sorter
	*collected
	top     int
	workers []sortWorker
	// whole says that the rows of a window are sorted all together, and not by bucket.
	whole atomic.Bool

	cutoff atomic.Pointer[cutoff]
	// omitted lists the columns whose values it does not keep.
	omitted []int
	// narrow, while it is set, takes the rows in its place, and omits the late columns.
	narrow *sorter
}

type sortWorker struct {
	pruned  int             // how many rows were left when it last kept only its top ones
	runs    [][]spill.Block // each sorted
	buckets *bucket.Rows    // of a window's rows, without their keys
	leaders *leaders.Board
}

// sortBytesPerRow is what order.Sort takes.
const sortBytesPerRow = 37

func newSorter(r *run, declared program.Sorter, omitted []int) *sorter {
	s := reuse.New[sorter](&r.store)
	s.Sorter, s.omitted, s.top = declared, omitted, math.MaxInt32
	s.workers = reuse.Make[sortWorker](&r.store, len(r.workers))
	s.collected = newCollected(r, s.storedColumns(r))
	if len(declared.Top) > 0 {
		s.top = 0
	}
	for i := range declared.Top {
		s.top = value.Clamp(int64(s.top) + min(max(r.integer(declared.Top[i:], math.MaxInt32), 0), math.MaxInt32))
	}
	return s
}

func (s *sorter) release() {
	if s.narrow != nil {
		s.narrow.release()
	}
	s.collected.release()
}

func (s *sorter) keysOf(rows *vector.Table) *vector.Column { return rows.Columns[len(s.Columns)] }

func (s *sorter) append(w *worker, columns []*vector.Vector, rows []vector.Row) error {
	if own := &s.workers[w.index]; s.Leaders > 0 {
		if own.leaders == nil {
			own.leaders = leaders.New(s.Sorter)
		}
		if rows = own.leaders.Keep(&w.scratch, columns, rows); len(rows) == 0 {
			return nil
		}
	}
	if s.scatters(w) {
		return s.scatter(w, columns, rows)
	}
	return s.appendKeyed(w, columns, rows)
}

func (s *sorter) appendKeyed(w *worker, columns []*vector.Vector, rows []vector.Row) error {
	part := s.open(w)
	order.AppendKeys(s.keysOf(part), columns, rows, s.Keys)
	for c, column := range columns {
		if slices.Contains(s.omitted, c) {
			vector.Extend[int8](part.Columns[c], len(rows))
		} else {
			part.Columns[c].Append(column, rows)
		}
	}
	switch part.Len += len(rows); {
	case s.count(w)/2 >= max(s.top, leastPruned/2):
		return s.prune(w)
	case !s.fits(w, sortBytesPerRow):
		return s.spill(w)
	default:
		return nil
	}
}

// sorted is rows and their order.
type sorted struct {
	*vector.Table
	order []int32
	ties  []bool // see order.Sorted; nil in a window's page
}

func (s *sorter) sort(rows *vector.Table, tasks order.Tasks) (sorted, error) {
	var all order.Sorted
	var err error
	if rows.Len <= order.Few {
		all = order.Sorted{Rows: reuse.Make[int32](&s.run.store, rows.Len), Ties: reuse.Make[bool](&s.run.store, rows.Len)}
		order.SortFew(s.keysOf(rows), all)
	} else {
		all, err = order.Sort(s.keysOf(rows), tasks, s.run.onCheckpoint)
	}
	return sorted{rows, all.Rows[:min(len(all.Rows), max(s.top, 1))], all.Ties}, err
}

// sortOwn removes a worker's rows, and sorts them.
func (s *sorter) sortOwn(w *worker) (sorted, error) {
	rows, err := s.concat(s.take(w), s.run.inTurn)
	if err != nil {
		return sorted{}, err
	}
	return s.sort(rows, s.run.inTurn)
}

// load is a source.Loader of the rows in order.
func (s sorted) load(column, start int, rows []vector.Row, into *vector.Vector) error {
	var from keys.IDs
	copy(from[:], s.order[start:])
	s.Columns[column].Gather(into, rows, &from, nil)
	return nil
}

// appendTo copies the rows from start up to end, in order.
func (s sorted) appendTo(t *vector.Table, start, end int) {
	t.AppendRows(s.Table, s.order[start:end])
}

// inMemory returns the rows in order. None may have spilled.
func (s *sorter) inMemory() (sorted, error) {
	rows, err := s.seal()
	if err != nil {
		return sorted{}, err
	}
	return s.sort(rows, s.run.tasks)
}

func (s *sorter) read() (input, error) {
	if s.spilled() {
		merger, err := s.merge()
		return input{splits: 1, newReader: func(*worker) source.Reader { return merger }}, err
	}
	rows, err := s.inMemory()
	return inputOf(source.Indexed(len(rows.order), rows.load)), err
}
