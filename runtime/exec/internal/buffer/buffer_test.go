package buffer_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/buffer"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/runtest"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

var columns = []*types.Type{types.BigInt, types.String}

func randomRows(n int) (rows []runtest.Row) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range n {
		key := runtest.Int(random.Int64N(5000))
		rows = append(rows, runtest.Row{runtest.OrNull(random, key), runtest.OrNull(random, runtest.Text(strconv.Itoa(i)))})
	}
	return rows
}

func TestBufferGivesBackItsRows(t *testing.T) {
	rows := randomRows(40_000)
	for _, limit := range runtest.Limits {
		t.Run(limit.Name, func(t *testing.T) {
			r := runtest.Start(t, limit, program.Pipeline{Slots: columns})
			b := buffer.New(r, columns)
			defer b.Release()
			if !b.IsEmpty() {
				t.Error("a new buffer is not empty")
			}
			runtest.Append(t, r, b, rows)
			if b.IsEmpty() || b.Spilled() != limit.Spills {
				t.Errorf("empty is %t, and spilled is %t", b.IsEmpty(), b.Spilled())
			}
			in, err := b.Read()
			runtest.Must(t, err)
			runtest.EqualInAnyOrder(t, runtest.Read(t, r, in, columns), rows)
		})
	}
}

// byFirstColumn has a partitioner for each worker.
type byFirstColumn []*buffer.Partitioner

func (p byFirstColumn) Append(w *run.Worker, columns []*vector.Vector, rows []vector.Row) error {
	return p[w.Index].Add(columns, columns[:1], rows)
}

func TestPartitionsKeepEqualKeysTogether(t *testing.T) {
	rows := randomRows(40_000)
	for _, limit := range runtest.Limits {
		t.Run(limit.Name, func(t *testing.T) {
			r := runtest.Start(t, limit, program.Pipeline{Slots: columns})
			reserved := buffer.NewReservation(r)
			defer reserved.Release()
			var partitioners byFirstColumn
			for i := range r.Threads() {
				partitioners = append(partitioners, reserved.NewKeepingPartitioner(r.Worker(i), columns))
			}
			runtest.Append(t, r, partitioners, rows)
			partitions, err := buffer.GatherPartitions(partitioners)
			runtest.Must(t, err)
			if reserved.Spilled() != limit.Spills {
				t.Errorf("spilled is %t", reserved.Spilled())
			}
			var all []runtest.Row
			partitionOf := map[value.Cell]int{}
			for n, blocks := range partitions {
				some := runtest.Read(t, r, buffer.BlockInput(&reserved.File, columns, blocks, nil), columns)
				if len(some) > len(rows)/4 {
					t.Errorf("partition %d has %d of %d rows", n, len(some), len(rows))
				}
				for _, row := range some {
					if other, ok := partitionOf[row[0]]; ok && other != n {
						t.Fatalf("key %#v is in partitions %d and %d", row[0], other, n)
					}
					partitionOf[row[0]] = n
				}
				all = append(all, some...)
			}
			runtest.EqualInAnyOrder(t, all, rows)
		})
	}
}
