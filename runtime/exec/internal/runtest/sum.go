package runtest

import (
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Sum is the call of the only aggregate that [UseSum] gives a run.
var Sum = program.Aggregate{Type: types.BigInt, Result: types.BigInt}

// sumState adds up BIGINTs. Its result is NULL if there were none.
type sumState struct {
	total int64
	seen  bool
}

func (s *sumState) Merge(_ *fn.Context, later *sumState) error {
	s.total += later.total
	s.seen = s.seen || later.seen
	return nil
}

func (s *sumState) Result(*fn.Context, *types.Type) (int64, bool, error) { return s.total, s.seen, nil }

// SumStep returns the step that adds the values in one slot to the states of the groups in another.
func SumStep(values, groups program.Slot) program.Compute {
	return program.Compute{Reads: []program.Slot{values, groups}}
}

// UseSum gives a run that aggregate, and the kernel of such a step.
func UseSum(r *run.Run, step program.Compute) {
	add := func(b *kernel.Batch) error {
		values := b.Vectors[step.Reads[0]]
		groups := vector.Values[int32](b.Vectors[step.Reads[1]])
		states := kernel.StatesIn[sumState](b.States[0])
		for _, i := range b.Rows {
			if !values.Nulls()[i] {
				states[groups[i]].total += vector.Values[int64](values)[i]
				states[groups[i]].seen = true
			}
		}
		return nil
	}
	r.Kernels = new(atomic.Pointer[[]kernel.Func])
	r.Kernels.Store(&[]kernel.Func{add})
	r.Aggregates = []func() kernel.Accumulators{kernel.NewAccumulators[sumState, int64]}
}

// Plus is the model of that aggregate: it returns a sum with one more value.
func Plus(sum, cell value.Cell) value.Cell {
	switch {
	case cell.Null:
		return sum
	case sum.Null:
		return cell
	default:
		return Int(sum.V.Int64() + cell.V.Int64())
	}
}
