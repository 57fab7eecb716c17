// Package runtest drives one state or step without a compiler or a scheduler, for tests that compare it with a plain model.
package runtest

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Limits are the memory limits under which each state is tested.
var Limits = []Limit{{Name: "in memory", Bytes: 1 << 30}, {Name: "spilled", Bytes: 256 << 10, Spills: true}}

// Limit is a memory limit, and whether some tens of thousands of rows exceed it.
type Limit struct {
	Name   string
	Bytes  int64
	Spills bool
}

// Row is a cell for each column.
type Row []value.Cell

// Int returns a BIGINT.
func Int(n int64) value.Cell { return value.Some(value.Pack(n)) }

// Text returns a STRING.
func Text(s string) value.Cell { return value.Some(value.Packed(s)) }

// OrNull returns NULL one time in ten, and otherwise the cell.
func OrNull(random *rand.Rand, cell value.Cell) value.Cell {
	if random.IntN(10) == 0 {
		return value.Null
	}
	return cell
}

// Start returns a run of the pipelines on two workers. The test fails if it ends with any of the budget still held.
func Start(t *testing.T, limit Limit, pipelines ...program.Pipeline) *run.Run {
	r := run.New()
	r.Program = &program.Program{Pipelines: pipelines, Sites: []sqlerr.Span{{}}}
	r.Memory = memory.NewBudget(limit.Bytes)
	r.Start(context.Background(), 2)
	t.Cleanup(func() {
		r.DismissWorkers()
		r.Cancel(nil)
		if held := r.Memory.Used(); held != 0 {
			t.Errorf("%d bytes of the budget were not given back", held)
		}
	})
	return r
}

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// InputOf returns the rows, in several splits.
func InputOf(rows []Row) run.Input {
	const rowsPerSplit = 3000
	splits := slices.Collect(slices.Chunk(rows, rowsPerSplit))
	return run.Input{Splits: len(splits), NewReader: func(*run.Worker) source.Reader { return &rowReader{splits: splits} }}
}

type rowReader struct {
	splits      [][]Row
	batch, rest []Row
}

func (r *rowReader) Open(split int) error {
	r.rest = r.splits[split]
	return nil
}

func (r *rowReader) Next() (int, error) {
	n := min(len(r.rest), vector.Size)
	r.batch, r.rest = r.rest[:n], r.rest[n:]
	return n, nil
}

func (r *rowReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	into.Reset()
	for _, i := range rows {
		into.SetCell(i, r.batch[i][column])
	}
	return nil
}

func (r *rowReader) Close() error { return nil }

// Drive deals the splits out to the workers in turn, so that each has the same rows in every test.
func Drive(t *testing.T, r *run.Run, in run.Input, enter run.Entrance) {
	t.Helper()
	Must(t, r.OnWorkers(r.Threads(), func(w *run.Worker) error {
		b, first := enter(w)
		w.Reader = in.NewReader(w)
		var err error
		for split := w.Index; split < in.Splits && err == nil; split += r.Threads() {
			err = readSplit(w, split, b, first)
		}
		return run.FirstError(err, w.Reader.Close())
	}))
}

func readSplit(w *run.Worker, split int, b *batch.Batch, first batch.Operator) error {
	if err := w.Reader.Open(split); err != nil {
		return err
	}
	for {
		n, err := w.Reader.Next()
		if n == 0 || err != nil {
			return err
		}
		b.Begin(vector.First(n), &w.FromReader)
		if err := first(b); err != nil {
			return err
		}
	}
}

// Slots returns the first n.
func Slots(n int) (slots []program.Slot) {
	for slot := range program.Slot(n) {
		slots = append(slots, slot)
	}
	return slots
}

// Append adds rows, which have the slots of the first pipeline, to a state.
func Append(t *testing.T, r *run.Run, to run.Appender, rows []Row) {
	t.Helper()
	slots := Slots(len(r.Program.Pipelines[0].Slots))
	Drive(t, r, InputOf(rows), func(w *run.Worker) (*batch.Batch, batch.Operator) {
		columns := w.Vectors(len(slots))
		return w.Batch(0), func(b *batch.Batch) error {
			if err := b.LoadInto(columns, slots); err != nil {
				return err
			}
			return to.Append(w, columns, b.Rows)
		}
	})
}

// Collector returns an operator that adds some slots of its rows to a list.
func Collector(rows *[]Row, slots []program.Slot) batch.Operator {
	columns := make([]*vector.Vector, len(slots))
	return func(b *batch.Batch) error {
		if err := b.LoadInto(columns, slots); err != nil {
			return err
		}
		for _, column := range columns {
			column.Decode(b.Rows)
		}
		for _, i := range b.Rows {
			row := make(Row, len(columns))
			for c, column := range columns {
				row[c] = batch.CloneCell(column.Cell(i))
			}
			*rows = append(*rows, row)
		}
		return nil
	}
}

// Read returns the rows of an input that has these columns, in the order of its splits.
func Read(t *testing.T, r *run.Run, in run.Input, columns []*types.Type) (rows []Row) {
	t.Helper()
	b := batch.New(columns)
	collect := Collector(&rows, Slots(len(columns)))
	Must(t, r.OnFirstWorker(func(w *run.Worker) error {
		w.Reader = in.NewReader(w)
		var err error
		for split := 0; split < in.Splits && err == nil; split++ {
			err = readSplit(w, split, b, collect)
		}
		return run.FirstError(err, w.Reader.Close())
	}))
	return rows
}

// Equal fails the test unless the rows are the same, in the same order.
func Equal(t *testing.T, got, want []Row) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("got %d rows, want %d and at least one", len(got), len(want))
	}
	for i := range want {
		if !slices.Equal(got[i], want[i]) {
			t.Fatalf("row %d is %#v, want %#v", i, got[i], want[i])
		}
	}
}

// EqualInAnyOrder is Equal for rows that have no order.
func EqualInAnyOrder(t *testing.T, got, want []Row) {
	t.Helper()
	byBytes := func(a, b Row) int {
		return slices.CompareFunc(a, b, func(x, y value.Cell) int {
			return cmp.Or(vector.Count(x.Null)-vector.Count(y.Null), strings.Compare(string(x.V), string(y.V)))
		})
	}
	Equal(t, slices.SortedFunc(slices.Values(got), byBytes), slices.SortedFunc(slices.Values(want), byBytes))
}
