package exec

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/bucket"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/leaders"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/spill"
	"github.com/sqlc-go/sqlc-go/runtime/types"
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
}

type sortWorker struct {
	key []byte
	// cutoff is the key of the last of the worker's top rows. A row that does not sort before it is not wanted.
	cutoff  string
	last    value.Cell // that row's first key
	wanted  []vector.Row
	runs    [][]spill.Block // each sorted
	buckets *bucket.Rows    // of a window's rows, without their keys
	leaders *leaders.Board
}

// sortBytesPerRow is what order.Sort takes.
const sortBytesPerRow = 36

func newSorter(r *run, declared program.Sorter) *sorter {
	s := &sorter{Sorter: declared, top: math.MaxInt32, workers: make([]sortWorker, len(r.workers))}
	s.collected = newCollected(r, append(slices.Clip(declared.Columns), types.Binary))
	if len(declared.Top) > 0 {
		s.top = 0
	}
	for i := range declared.Top {
		s.top = value.Clamp(int64(s.top) + min(max(r.integer(declared.Top[i:], math.MaxInt32), 0), math.MaxInt32))
	}
	return s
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
	part, own := s.open(w), &s.workers[w.index]
	if own.cutoff == "" {
		order.AppendKeys(s.keysOf(part), columns, rows, s.Keys)
	} else {
		rows = s.appendKeys(own, s.keysOf(part), columns, rows)
	}
	for c, column := range columns {
		part.Columns[c].Append(column, rows)
	}
	switch part.Len += len(rows); {
	case s.count(w)/2 >= max(s.top, vector.Size/2):
		return s.prune(w)
	case !s.fits(w, sortBytesPerRow):
		return s.spill(w)
	default:
		return nil
	}
}

// appendKeys appends the keys of the rows that sort before the cutoff, and returns those rows.
func (s *sorter) appendKeys(own *sortWorker, to *vector.Column, columns []*vector.Vector, rows []vector.Row) []vector.Row {
	key, wanted := own.key, own.wanted[:0]
	for _, i := range rows {
		if key = order.AppendRow(key[:0], columns, i, s.Keys); value.View(key) < own.cutoff {
			to.AppendString(value.View(key))
			wanted = append(wanted, i)
		}
	}
	own.key, own.wanted = key, wanted
	return wanted
}

// contenders drops the rows that lose to the cutoff on the first key alone, as most do, before their other columns are loaded.
func (s *sorter) contenders(w *worker, b *batch, slots []program.Slot) error {
	own := &s.workers[w.index]
	if own.cutoff == "" {
		return nil
	}
	column, err := b.load(slots[s.Keys[0].Column])
	if err == nil {
		b.Rows = order.NotAfter(&b.Kept, column, b.Rows, s.Keys[0], own.last)
	}
	return err
}

// sorted is rows and their order.
type sorted struct {
	*vector.Table
	order []int32
}

func (s *sorter) sort(rows *vector.Table, tasks order.Tasks) (sorted, error) {
	numbers, err := order.Sort(s.keysOf(rows), tasks, s.run.checkpoint)
	return sorted{rows, numbers[:min(len(numbers), max(s.top, 1))]}, err
}

// sortOwn removes a worker's rows, and sorts them.
func (s *sorter) sortOwn(w *worker) (sorted, error) {
	rows, err := s.concat(s.take(w), s.run.inTurn)
	if err != nil {
		return sorted{}, err
	}
	return s.sort(rows, s.run.inTurn)
}

// prune cuts a worker's rows down to the top ones.
func (s *sorter) prune(w *worker) error {
	all, err := s.sortOwn(w)
	if err != nil {
		return err
	}
	top := s.open(w)
	all.appendTo(top, 0, len(all.order))
	if own := &s.workers[w.index]; len(s.Keys) > 0 {
		own.cutoff, own.last = s.keysOf(top).String(top.Len-1), top.Columns[s.Keys[0].Column].Cell(top.Len-1)
	}
	return nil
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
