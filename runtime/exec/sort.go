package exec

import (
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// sorter keeps each row with its normalized key as a last column.
type sorter struct {
	program.Sorter
	*buffer
	top     int
	workers []sortWorker
}

type sortWorker struct {
	key []byte
	// cutoff is the key of the last of the worker's top rows. A row that does not sort before it is not wanted.
	cutoff string
	wanted []vector.Row
}

func newSorter(r *run, declared program.Sorter) *sorter {
	s := &sorter{Sorter: declared, top: math.MaxInt32, workers: make([]sortWorker, len(r.workers))}
	s.buffer = newBuffer(r, append(slices.Clip(declared.Columns), types.Binary))
	if len(declared.Top) > 0 {
		s.top = 0
	}
	for i := range declared.Top {
		s.top += int(min(max(r.integer(declared.Top[i:], math.MaxInt32), 0), math.MaxInt32))
	}
	return s
}

func (s *sorter) append(w *worker, columns []*vector.Vector, rows []vector.Row) error {
	part, own := s.part(w), &s.workers[w.index]
	key, wanted := own.key, own.wanted[:0]
	for _, i := range rows {
		// Most rows lose on the first key alone.
		key = order.AppendRow(key[:0], columns, i, s.Keys[:min(1, len(s.Keys))])
		if own.cutoff != "" && value.View(key) > own.cutoff {
			continue
		}
		key = order.AppendRow(key, columns, i, s.Keys[min(1, len(s.Keys)):])
		if own.cutoff == "" || value.View(key) < own.cutoff {
			part.Columns[len(columns)].AppendString(value.View(key))
			wanted = append(wanted, i)
		}
	}
	own.key, own.wanted = key, wanted
	for c, column := range columns {
		part.Columns[c].Append(column, wanted)
	}
	if part.Len += len(wanted); part.Len < max(2*s.top, vector.Size) {
		return nil
	}
	return s.prune(w)
}

// prune cuts a worker's rows down to the top ones.
func (s *sorter) prune(w *worker) error {
	part := s.part(w)
	sorted, err := order.Sort(part.Columns[len(s.Columns)], inTurn)
	if err != nil {
		return err
	}
	top := vector.NewTable(s.columns)
	for _, row := range sorted[:max(s.top, 1)] {
		top.AppendRange(part, int(row), int(row)+1)
	}
	s.parts[w.index], s.workers[w.index].cutoff = top, top.Columns[len(s.Columns)].String(top.Len-1)
	return nil
}

// inTurn runs tasks on the calling goroutine.
func inTurn(n int, task func(i int) error) error {
	for i := range n {
		if err := task(i); err != nil {
			return err
		}
	}
	return nil
}

// sorted is rows and their order.
type sorted struct {
	*vector.Table
	order []int32
}

func (s *sorter) sort() (sorted, error) {
	table, err := s.seal()
	if err != nil {
		return sorted{}, err
	}
	rows, err := order.Sort(table.Columns[len(s.Columns)], s.run.tasks)
	return sorted{table, rows[:min(len(rows), s.top)]}, err
}

// load is a source.Loader of the rows in order.
func (s sorted) load(column, start int, rows []vector.Row, into *vector.Vector) error {
	var from keys.IDs
	copy(from[:], s.order[start:])
	s.Columns[column].Gather(into, rows, &from, nil)
	return nil
}

func (s *sorter) read() (input, error) {
	rows, err := s.sort()
	return inputOf(source.Indexed(len(rows.order), rows.load)), err
}
