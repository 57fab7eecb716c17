package window_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/compute"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/runtest"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/sorting"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/window"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// The columns are the partition, the order within it, and a value.
var columns = []*types.Type{types.BigInt, types.BigInt, types.BigInt}

const (
	partitionColumn = iota
	orderColumn
	valueColumn
)

// The sliding frame is long enough to be made of shared parts.
const preceding, following = 20, 5

var calls = []program.WindowCall{
	{Func: program.RowNumber},
	{Func: program.Rank},
	{Func: program.Lead, Value: valueColumn, N: 2},
	{Func: program.OverFrame, End: program.Bound{Kind: program.Rows}},
	{Func: program.OverFrame, Start: program.Bound{Kind: program.Rows, Offset: -preceding}, End: program.Bound{Kind: program.Rows, Offset: following}},
}

var callTypes = []*types.Type{types.Int, types.Int, types.BigInt, types.BigInt, types.BigInt}

// model computes the calls for the rows of one partition, which are in order.
func model(partition []runtest.Row) (rows []runtest.Row) {
	integer := func(n int) value.Cell { return value.Some(value.Pack(int32(n))) }
	rank := 1
	running := value.Null
	for i, row := range partition {
		if i > 0 && row[orderColumn] != partition[i-1][orderColumn] {
			rank = i + 1
		}
		lead := value.Null
		if i+2 < len(partition) {
			lead = partition[i+2][valueColumn]
		}
		running = runtest.Plus(running, row[valueColumn])
		sliding := value.Null
		for _, near := range partition[max(i-preceding, 0):min(i+following+1, len(partition))] {
			sliding = runtest.Plus(sliding, near[valueColumn])
		}
		rows = append(rows, slices.Concat(row, runtest.Row{integer(i + 1), integer(rank), lead, running, sliding}))
	}
	return rows
}

func computeCalls(t *testing.T, limit runtest.Limit, rows []runtest.Row) []runtest.Row {
	add := runtest.SumStep(valueColumn, program.Slot(len(columns)))
	leaves := program.Pipeline{Slots: append(slices.Clone(columns), types.Int), Steps: []program.Step{add}}
	r := runtest.Start(t, limit, program.Pipeline{Slots: columns}, leaves)
	runtest.UseSum(r, add)
	keys := []program.SortKey{{Column: partitionColumn}, {Column: orderColumn, NullsFirst: true}}
	sorter := sorting.New(r, program.Sorter{Columns: columns, Keys: keys, Partitions: 1}, nil)
	defer sorter.Release()
	runtest.Append(t, r, sorter, rows)
	from := program.Window{Calls: calls, Aggregates: []program.Aggregate{runtest.Sum}, Leaves: 1}
	in, err := window.Input(sorter, from, func(w *run.Worker) batch.Operator { return compute.Step(r, add)(w, nil) })
	runtest.Must(t, err)
	if sorter.Spilled() != limit.Spills {
		t.Errorf("spilled is %t", sorter.Spilled())
	}
	return runtest.Read(t, r, in, slices.Concat(columns, callTypes))
}

func inOrder(a, b runtest.Row) int {
	x, y := a[orderColumn], b[orderColumn]
	if x.Null || y.Null {
		return vector.Count(y.Null) - vector.Count(x.Null)
	}
	return cmp.Compare(x.V.Int64(), y.V.Int64())
}

func TestCallsAgreeWithLoops(t *testing.T) {
	// Few rows are sorted together, and many by bucket. Two partitions each span several pages.
	for _, size := range []struct{ rows, partitions int64 }{{20_000, 2}, {45_000, 500}} {
		random := rand.New(rand.NewPCG(9, 10))
		var rows []runtest.Row
		for range size.rows {
			var row runtest.Row
			for _, distinct := range []int64{size.partitions, 300, 1000} {
				row = append(row, runtest.OrNull(random, runtest.Int(random.Int64N(distinct))))
			}
			rows = append(rows, row)
		}
		for _, limit := range runtest.Limits {
			t.Run(fmt.Sprintf("%d partitions/%s", size.partitions, limit.Name), func(t *testing.T) {
				got := computeCalls(t, limit, rows)
				// Partitions, and rows that tie, may come in any order. So the model takes both from the result.
				var met []value.Cell
				partitions := map[value.Cell][]runtest.Row{}
				for _, row := range got {
					key := row[partitionColumn]
					if partitions[key] == nil {
						met = append(met, key)
					}
					partitions[key] = append(partitions[key], row[:len(columns)])
				}
				var given, want []runtest.Row
				for _, key := range met {
					slices.SortStableFunc(partitions[key], inOrder)
					given = append(given, partitions[key]...)
					want = append(want, model(partitions[key])...)
				}
				runtest.EqualInAnyOrder(t, given, rows)
				runtest.Equal(t, got, want)
			})
		}
	}
}
