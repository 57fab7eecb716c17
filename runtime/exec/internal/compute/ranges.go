package compute

import (
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/sieve"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// rangeTest keeps the rows whose integer in a slot is from least to greatest.
type rangeTest struct {
	slot            program.Slot
	least, greatest int64
}

// rangeTests returns one test for all the comparisons of each column.
func rangeTests(r *run.Run, comparisons []program.ScanFilter) (tests []rangeTest) {
	for _, c := range comparisons {
		at := slices.IndexFunc(tests, func(t rangeTest) bool { return t.slot == program.Slot(c.Column) })
		if at < 0 {
			at = len(tests)
			tests = append(tests, rangeTest{program.Slot(c.Column), math.MinInt64, math.MaxInt64})
		}
		bound := r.Args[c.Values[0]]
		least, greatest := c.Op.Range(bound.V.Int64())
		if bound.Null {
			least, greatest = 1, 0
		}
		tests[at].least = max(tests[at].least, least)
		tests[at].greatest = min(tests[at].greatest, greatest)
	}
	return tests
}

func (t rangeTest) apply(b *batch.Batch) error {
	column, err := b.Load(t.slot)
	if err != nil {
		return err
	}
	narrow := column.Type.Layout() == types.Int32Layout
	if narrow {
		t.least, t.greatest = max(t.least, math.MinInt32), min(t.greatest, math.MaxInt32)
	}
	switch {
	case t.least > t.greatest:
		b.Rows = nil
	case narrow:
		b.Rows = sieve.InRange(&b.Kept, vector.Values[int32](column), b.Rows, t.least, t.greatest)
	default:
		b.Rows = sieve.InRange(&b.Kept, vector.Values[int64](column), b.Rows, t.least, t.greatest)
	}
	b.Rows = column.NotNull(b.Kept[:], b.Rows)
	return nil
}
