package group_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/compute"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/group"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/runtest"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The layouts of keys, each of which the table finds and merges in its own way.
var layouts = []struct {
	name string
	keys []*types.Type
	few  bool // so they need not spill
	key  func(random *rand.Rand, i int64) runtest.Row
}{
	{name: "no key", few: true, key: func(*rand.Rand, int64) runtest.Row { return nil }},
	{name: "few", keys: []*types.Type{types.String}, few: true, key: func(random *rand.Rand, _ int64) runtest.Row {
		return runtest.Row{runtest.OrNull(random, runtest.Text(strconv.Itoa(random.IntN(7))))}
	}},
	{name: "ascending", keys: []*types.Type{types.BigInt}, key: func(_ *rand.Rand, i int64) runtest.Row {
		return runtest.Row{runtest.Int(i * 2 / 3)}
	}},
	{name: "dense", keys: []*types.Type{types.BigInt}, key: func(random *rand.Rand, _ int64) runtest.Row {
		return runtest.Row{runtest.Int(random.Int64N(30_000))}
	}},
	{name: "scattered", keys: []*types.Type{types.BigInt, types.String}, key: func(random *rand.Rand, _ int64) runtest.Row {
		number := runtest.Int(random.Int64N(10_000) * 1_000_000_007)
		name := runtest.Text(strconv.Itoa(random.IntN(4)))
		return runtest.Row{runtest.OrNull(random, number), runtest.OrNull(random, name)}
	}},
	// A partition of these is too large to merge at once.
	{name: "wide", keys: []*types.Type{types.String}, key: func(random *rand.Rand, _ int64) runtest.Row {
		return runtest.Row{runtest.OrNull(random, runtest.Text(fmt.Sprintf("%0200d", random.IntN(40_000))))}
	}},
}

// model sums the last column by those before it, of which there are at most two.
func model(rows []runtest.Row) (groups []runtest.Row) {
	found := map[[2]value.Cell]runtest.Row{}
	for _, row := range rows {
		last := len(row) - 1
		var key [2]value.Cell
		copy(key[:], row[:last])
		if known, ok := found[key]; ok {
			known[last] = runtest.Plus(known[last], row[last])
		} else {
			found[key] = slices.Clone(row)
		}
	}
	return slices.Collect(maps.Values(found))
}

func sumByKeys(t *testing.T, limit runtest.Limit, keys []*types.Type, rows []runtest.Row) (groups []runtest.Row, spilled bool) {
	columns := append(slices.Clone(keys), types.BigInt)
	find := program.Group{Keys: runtest.Slots(len(keys)), Out: program.Slot(len(columns))}
	add := runtest.SumStep(program.Slot(len(keys)), find.Out)
	r := runtest.Start(t, limit, program.Pipeline{Slots: append(slices.Clone(columns), types.Int), Steps: []program.Step{find, add}})
	runtest.UseSum(r, add)
	table := group.NewTable(r, program.GroupTable{Keys: keys, Calls: []program.Aggregate{runtest.Sum}}, nil)
	defer table.Release()
	recipe := table.GroupStep(0, 0, find)
	runtest.Drive(t, r, runtest.InputOf(rows), func(w *run.Worker) (*batch.Batch, batch.Operator) {
		return w.Batch(0), recipe(w, compute.Step(r, add)(w, nil))
	})
	in, err := table.Read()
	runtest.Must(t, err)
	return runtest.Read(t, r, in, columns), table.Spilled()
}

func TestGroupsAgreeWithAMap(t *testing.T) {
	for _, layout := range layouts {
		random := rand.New(rand.NewPCG(5, 6))
		var rows []runtest.Row
		for i := range int64(50_000) {
			rows = append(rows, append(layout.key(random, i), runtest.OrNull(random, runtest.Int(random.Int64N(1000)))))
		}
		want := model(rows)
		for _, limit := range runtest.Limits {
			t.Run(layout.name+"/"+limit.Name, func(t *testing.T) {
				got, spilled := sumByKeys(t, limit, layout.keys, rows)
				if !layout.few && spilled != limit.Spills {
					t.Errorf("spilled is %t", spilled)
				}
				runtest.EqualInAnyOrder(t, got, want)
			})
		}
	}
}
