package join_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/join"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/runtest"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Both sides have a key and a name. A probe's slots are its own, the table's, and the number of the match.
var (
	columns    = []*types.Type{types.BigInt, types.String}
	probeSlots = slices.Concat(columns, columns, []*types.Type{types.Int})
)

const tableRows = 12_000

// layouts give the key of a table's i-th row, so that each gets another kind of index.
var layouts = map[string]func(i int64) int64{
	"dense and unique":    func(i int64) int64 { return i },
	"sparse and repeated": func(i int64) int64 { return i / 3 * 1_000_000_007 },
}

func side(random *rand.Rand, n int64, key func(i int64) int64) (rows []runtest.Row) {
	for i := range n {
		name := runtest.Text(strconv.FormatInt(i, 10))
		rows = append(rows, runtest.Row{runtest.OrNull(random, runtest.Int(key(i))), runtest.OrNull(random, name)})
	}
	return rows
}

func byKey(rows []runtest.Row) map[value.Cell][]runtest.Row {
	found := map[value.Cell][]runtest.Row{}
	for _, row := range rows {
		if !row[0].Null {
			found[row[0]] = append(found[row[0]], row)
		}
	}
	return found
}

func model(keep program.Keep, built, probing []runtest.Row) (joined []runtest.Row) {
	table := byKey(built)
	for _, row := range probing {
		matches := table[row[0]]
		switch {
		case keep == program.Matched || keep == program.Unmatched:
			if (len(matches) > 0) == (keep == program.Matched) {
				joined = append(joined, row)
			}
		case keep == program.PairsOrPad && len(matches) == 0:
			joined = append(joined, slices.Concat(row, runtest.Row{value.Null, value.Null}))
		default:
			for _, match := range matches {
				joined = append(joined, slices.Concat(row, match))
			}
		}
	}
	return joined
}

// joinRows builds a table and probes it. It returns the joined rows, and the table's with their flags.
func joinRows(t *testing.T, limit runtest.Limit, keep program.Keep, built, probing []runtest.Row) (joined, flagged []runtest.Row) {
	step := program.Probe{Keys: []program.Slot{0}, Keep: keep, Columns: []program.Slot{2, 3, 4}}
	output := runtest.Slots(4)
	if keep == program.Matched || keep == program.Unmatched {
		output = runtest.Slots(2)
	}
	probes := program.Pipeline{Slots: probeSlots, Steps: []program.Step{step, program.Emit{Columns: output}}}
	r := runtest.Start(t, limit, program.Pipeline{Slots: columns}, probes)
	table := join.NewTable(r, program.JoinTable{
		Columns: columns, Keys: []program.JoinKey{{Column: 0}}, Padded: keep == program.PairsOrPad, Flagged: keep == program.NothingKept,
	})
	defer table.Release()
	runtest.Append(t, r, table, built)
	runtest.Must(t, table.Build())
	if table.InMemory() == limit.Spills {
		t.Fatalf("in memory is %t", table.InMemory())
	}

	byWorker := make([][]runtest.Row, r.Threads())
	probe := func(recipe run.Recipe) {
		runtest.Drive(t, r, runtest.InputOf(probing), func(w *run.Worker) (*batch.Batch, batch.Operator) {
			return w.Batch(1), recipe(w, runtest.Collector(&byWorker[w.Index], output))
		})
	}
	if table.InMemory() {
		probe(table.ProbeStep(1, step))
	} else {
		postponed := table.Postpone(1, 0)
		defer postponed.Release()
		probe(postponed.Collect)
		waiting, err := postponed.Waiting()
		runtest.Must(t, err)
		runtest.Drive(t, r, waiting, postponed.Enter)
	}
	if table.Flagged {
		in, err := table.Read()
		runtest.Must(t, err)
		flagged = runtest.Read(t, r, in, append(slices.Clone(columns), types.Boolean))
	}
	return slices.Concat(byWorker...), flagged
}

// eachCase has about half of the probing rows, and some of the table's, find no match.
func eachCase(t *testing.T, test func(t *testing.T, limit runtest.Limit, built, probing []runtest.Row)) {
	for name, key := range layouts {
		random := rand.New(rand.NewPCG(3, 4))
		built := side(random, tableRows, key)
		probing := side(random, 8000, func(int64) int64 { return key(random.Int64N(2 * tableRows)) })
		for _, limit := range runtest.Limits {
			t.Run(name+"/"+limit.Name, func(t *testing.T) { test(t, limit, built, probing) })
		}
	}
}

func TestProbesAgreeWithAMap(t *testing.T) {
	for _, keep := range []program.Keep{program.Pairs, program.PairsOrPad, program.Matched, program.Unmatched} {
		t.Run(string(keep), func(t *testing.T) {
			eachCase(t, func(t *testing.T, limit runtest.Limit, built, probing []runtest.Row) {
				joined, _ := joinRows(t, limit, keep, built, probing)
				runtest.EqualInAnyOrder(t, joined, model(keep, built, probing))
			})
		})
	}
}

func TestProbesFlagTheRowsThatTheyMatch(t *testing.T) {
	eachCase(t, func(t *testing.T, limit runtest.Limit, built, probing []runtest.Row) {
		probed := byKey(probing)
		var want []runtest.Row
		for _, row := range built {
			want = append(want, runtest.Row{row[0], row[1], value.Some(value.Pack(probed[row[0]] != nil))})
		}
		_, flagged := joinRows(t, limit, program.NothingKept, built, probing)
		runtest.EqualInAnyOrder(t, flagged, want)
	})
}
