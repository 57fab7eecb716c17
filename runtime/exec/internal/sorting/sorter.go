// Package sorting sorts rows, in memory or by merging runs on disk, and keeps the top rows of a sort with a limit.
package sorting

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/bucket"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/buffer"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/grouplimit"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Sorter keeps each row with its normalized key as a last column.
type Sorter struct {
	program.Sorter
	*buffer.Rows
	top     int
	workers []sortWorker
	// whole says that the rows of a window are sorted all together, and not by bucket.
	whole atomic.Bool

	cutoff atomic.Pointer[cutoff]
	// omitted lists the columns whose values it does not keep.
	omitted []int
	// narrow, while it is set, takes the rows in its place, and omits the late columns.
	narrow *Sorter
}

type sortWorker struct {
	pruned  int             // how many rows were left when it last kept only its top ones
	runs    [][]spill.Block // each sorted
	buckets *bucket.Rows    // of a window's rows, without their keys
	limit   *grouplimit.Filter
}

// sortBytesPerRow is what order.Sort takes.
const sortBytesPerRow = 37

// New returns an empty sorter, which does not keep the values of the omitted columns.
func New(r *run.Run, declared program.Sorter, omitted []int) *Sorter {
	s := reuse.New[Sorter](&r.Store)
	s.Sorter = declared
	s.Keys = chosenKeys(r, declared.Keys)
	s.omitted = omitted
	s.top = math.MaxInt32
	s.workers = reuse.Make[sortWorker](&r.Store, r.Threads())
	s.Rows = buffer.NewRows(r, s.storedColumns(r))
	if len(declared.Top) > 0 {
		s.top = 0
	}
	for i := range declared.Top {
		s.top = value.Clamp(int64(s.top) + min(max(r.Integer(declared.Top[i:], math.MaxInt32), 0), math.MaxInt32))
	}
	return s
}

// chosenKeys returns the keys that count in this run.
func chosenKeys(r *run.Run, declared []program.SortKey) []program.SortKey {
	isUnchosen := func(key program.SortKey) bool { return key.Choice != "" && key.Choice != string(r.Args[key.Param].V) }
	if !slices.ContainsFunc(declared, isUnchosen) {
		return declared
	}
	return slices.DeleteFunc(slices.Clone(declared), isUnchosen)
}

// Release implements [run.State].
func (s *Sorter) Release() {
	if s.narrow != nil {
		s.narrow.Release()
	}
	s.Rows.Release()
}

func (s *Sorter) keysOf(rows *vector.Table) *vector.Column { return rows.Columns[len(s.Columns)] }

// Append implements [run.Appender].
func (s *Sorter) Append(w *run.Worker, columns []*vector.Vector, rows []vector.Row) error {
	if own := &s.workers[w.Index]; s.Leaders > 0 {
		if own.limit == nil {
			own.limit = grouplimit.New(s.Sorter)
		}
		rows = own.limit.Keep(&w.Scratch, columns, rows)
		if len(rows) == 0 {
			return nil
		}
	}
	if s.scatters(w) {
		return s.scatter(w, columns, rows)
	}
	return s.appendKeyed(w, columns, rows)
}

func (s *Sorter) appendKeyed(w *run.Worker, columns []*vector.Vector, rows []vector.Row) error {
	part := s.Open(w)
	order.AppendKeys(s.keysOf(part), columns, rows, s.Keys)
	for c, column := range columns {
		if slices.Contains(s.omitted, c) {
			vector.Extend[int8](part.Columns[c], len(rows))
		} else {
			part.Columns[c].Append(column, rows)
		}
	}
	part.Len += len(rows)
	switch {
	case s.CountOf(w)/2 >= max(s.top, leastPruned/2):
		return s.prune(w)
	case !s.Fits(w, sortBytesPerRow):
		return s.spill(w)
	default:
		return nil
	}
}

// Sorted is rows and their order.
type Sorted struct {
	*vector.Table
	Order []int32
	Ties  []bool // see order.Sorted; nil in a window's page
}

// Sort orders rows whose last column is their normalized key, and keeps the top ones.
func (s *Sorter) Sort(rows *vector.Table, tasks order.Tasks) (Sorted, error) {
	var all order.Sorted
	var err error
	if rows.Len <= order.Few {
		all = order.Sorted{Rows: reuse.Make[int32](&s.Run.Store, rows.Len), Ties: reuse.Make[bool](&s.Run.Store, rows.Len)}
		order.SortFew(s.keysOf(rows), all)
	} else {
		all, err = order.Sort(s.keysOf(rows), tasks, s.Run.OnCheckpoint)
	}
	return Sorted{Table: rows, Order: all.Rows[:min(len(all.Rows), max(s.top, 1))], Ties: all.Ties}, err
}

// sortOwn removes a worker's rows, and sorts them.
func (s *Sorter) sortOwn(w *run.Worker) (Sorted, error) {
	rows, err := s.TakeOwn(w)
	if err != nil {
		return Sorted{}, err
	}
	return s.Sort(rows, s.Run.InTurn)
}

// Load is a source.Loader of the rows in order.
func (s Sorted) Load(column, start int, rows []vector.Row, into *vector.Vector) error {
	var from keys.IDs
	copy(from[:], s.Order[start:])
	s.Columns[column].Gather(into, rows, &from, nil)
	return nil
}

// appendTo copies the rows from start up to end, in order.
func (s Sorted) appendTo(t *vector.Table, start, end int) {
	t.AppendRows(s.Table, s.Order[start:end])
}

// InMemory returns the rows in order. None may have spilled.
func (s *Sorter) InMemory() (Sorted, error) {
	rows, err := s.Seal()
	if err != nil {
		return Sorted{}, err
	}
	return s.Sort(rows, s.Run.Tasks)
}

// Read gives the rows in order.
func (s *Sorter) Read() (run.Input, error) {
	if s.Spilled() {
		merger, err := s.Merge()
		return run.Input{Splits: 1, NewReader: func(*run.Worker) source.Reader { return merger }}, err
	}
	if tables := s.Tables(); isWorthReadingInParts(tables) {
		return s.readParts(tables)
	}
	rows, err := s.InMemory()
	return run.InputOf(source.Indexed(len(rows.Order), rows.Load)), err
}
