package sorting_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/runtest"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/sorting"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

var everyLayout = []*types.Type{
	types.SmallInt, types.String, types.String, types.String, types.TinyInt, types.Int, types.Double, types.Decimal(30, 2),
}

// appendRandom gives each worker more rows than one table takes. Column 1 is always codes, and column 2 only at first.
func appendRandom(w *run.Worker, s *sorting.Sorter) error {
	random := rand.New(rand.NewPCG(uint64(w.Index), 9))
	var vectors []*vector.Vector
	for _, t := range everyLayout {
		vectors = append(vectors, vector.New(t))
	}
	for batch := range 66 {
		entries := vector.NewColumn(types.String)
		for range 5 {
			entries.AppendString(strconv.Itoa(random.IntN(20)))
		}
		rows := vector.First(vector.Size - random.IntN(3))
		for column, v := range vectors {
			v.Reset()
			for _, row := range rows {
				text := strconv.FormatUint(random.Uint64()|1<<63, 16)
				v.SetCell(row, value.Cell{V: value.Packed(text), Null: batch%64 == 0 && random.IntN(4) == 0})
				v.Codes()[row] = random.Uint32N(5)
			}
			if column == 1 || column == 2 && batch < 65 {
				v.Dictionary = entries.Frozen()
			}
		}
		if err := s.Append(w, vectors, rows); err != nil {
			return err
		}
	}
	return nil
}

func TestRowsThatStayInPartsComeAsFromOneTable(t *testing.T) {
	sorting.ReadInParts(t)
	r := runtest.Start(t, runtest.Limits[0], program.Pipeline{Slots: everyLayout})
	s := sorting.New(r, program.Sorter{Columns: everyLayout, Keys: []program.SortKey{{Column: 1}, {Column: 2}, {Column: 0, Descending: true}}}, nil)
	defer s.Release()
	runtest.Must(t, r.OnWorkers(min(r.Threads(), 2), func(w *run.Worker) error { return appendRandom(w, s) }))
	if tables := len(s.Tables()); tables < 2 || s.Spilled() {
		t.Fatalf("the rows are in %d tables", tables)
	}
	inParts, err := s.Read()
	runtest.Must(t, err)
	got := runtest.Read(t, r, inParts, everyLayout)
	whole, err := s.InMemory()
	runtest.Must(t, err)
	runtest.Equal(t, got, runtest.Read(t, r, run.InputOf(source.Indexed(len(whole.Order), whole.Load)), everyLayout))
}
