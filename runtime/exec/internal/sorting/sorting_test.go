package sorting_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/runtest"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/sorting"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// The last column is the row's number, so that no two rows tie.
var columns = []*types.Type{types.BigInt, types.String, types.BigInt}

var orders = map[string][]program.SortKey{
	"number first": {{Column: 0, NullsFirst: true}, {Column: 1, Descending: true}, {Column: 2}},
	"text first":   {{Column: 1}, {Column: 0, Descending: true, NullsFirst: true}, {Column: 2, Descending: true}},
}

func randomRows(n int64) (rows []runtest.Row) {
	random := rand.New(rand.NewPCG(7, 8))
	for i := range n {
		number := runtest.Int(random.Int64N(200) - 100)
		text := runtest.Text(strings.Repeat("ab", random.IntN(8)) + strconv.Itoa(random.IntN(30)))
		rows = append(rows, runtest.Row{runtest.OrNull(random, number), runtest.OrNull(random, text), runtest.Int(i)})
	}
	return rows
}

func compareBy(key program.SortKey, a, b value.Cell) int {
	if a.Null || b.Null {
		if key.NullsFirst {
			a, b = b, a
		}
		return vector.Count(a.Null) - vector.Count(b.Null)
	}
	if key.Descending {
		a, b = b, a
	}
	if columns[key.Column] == types.String {
		return cmp.Compare(a.V, b.V)
	}
	return cmp.Compare(a.V.Int64(), b.V.Int64())
}

func model(rows []runtest.Row, keys []program.SortKey) []runtest.Row {
	return slices.SortedFunc(slices.Values(rows), func(a, b runtest.Row) int {
		for _, key := range keys {
			if sign := compareBy(key, a[key.Column], b[key.Column]); sign != 0 {
				return sign
			}
		}
		return 0
	})
}

func readAll(t *testing.T, r *run.Run, s *sorting.Sorter) []runtest.Row {
	in, err := s.Read()
	runtest.Must(t, err)
	return runtest.Read(t, r, in, columns)
}

func TestSortAgreesWithSlicesSort(t *testing.T) {
	rows := randomRows(30_000)
	for name, keys := range orders {
		want := model(rows, keys)
		for _, limit := range runtest.Limits {
			t.Run(name+"/"+limit.Name, func(t *testing.T) {
				r := runtest.Start(t, limit, program.Pipeline{Slots: columns})
				s := sorting.New(r, program.Sorter{Columns: columns, Keys: keys}, nil)
				defer s.Release()
				runtest.Append(t, r, s, rows)
				runtest.Equal(t, readAll(t, r, s), want)
				if s.Spilled() != limit.Spills {
					t.Errorf("spilled is %t", s.Spilled())
				}
			})
		}
	}
}

func TestTopRowsComeFirst(t *testing.T) {
	rows := randomRows(30_000)
	keys := orders["number first"]
	want := model(rows, keys)
	for _, top := range []int{1, 100, 5000} {
		for _, limit := range runtest.Limits {
			t.Run(strconv.Itoa(top)+"/"+limit.Name, func(t *testing.T) {
				r := runtest.Start(t, limit, program.Pipeline{Slots: columns})
				r.Args = []value.Cell{runtest.Int(int64(top))}
				s := sorting.New(r, program.Sorter{Columns: columns, Keys: keys, Top: []program.Arg{0}}, nil)
				defer s.Release()
				recipe := sorting.AppendTop(s, program.Append{Columns: runtest.Slots(len(columns))})
				runtest.Drive(t, r, runtest.InputOf(rows), func(w *run.Worker) (*batch.Batch, batch.Operator) {
					return w.Batch(0), recipe(w, nil)
				})
				got := readAll(t, r, s)
				// Runs that have spilled may give more rows, which the limit after the sort drops.
				runtest.Equal(t, got[:min(top, len(got))], want[:top])
			})
		}
	}
}
