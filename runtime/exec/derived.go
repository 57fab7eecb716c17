package exec

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// deriveArgs computes the program's Derived arguments.
func (s *scheduler) deriveArgs() error {
	for _, derived := range s.Program.Derived {
		steps, err := (&flow{scheduler: s}).fed(derived.Pipeline)
		if err != nil {
			return err
		}
		// After an error it stays NULL. Unless it is required, the steps that need it compute it again, and fail in their own time.
		result, err := s.computeOne(steps, nil, derived.Slot)
		if err == nil {
			s.Args[derived.Arg] = batch.CloneCell(result)
		} else if derived.Required && s.badArgument == nil {
			s.badArgument = err
		}
	}
	return s.Err()
}

// Arguments returns the value of each [program.Arg] in a run with these options, which must say what time it is.
func (q *Query) Arguments(ctx context.Context, inputs Inputs, options Options) (args []value.Cell, err error) {
	if err := q.check(inputs); err != nil {
		return nil, err
	}
	err = q.inRun(ctx, inputs, options, nil, func(s *scheduler) error {
		args = slices.Clone(s.Args)
		return s.badArgument
	})
	return args, err
}

// computeOne feeds one row to a pipeline while the workers are idle. It returns a view of a slot.
func (s *scheduler) computeOne(steps *chain, row []value.Cell, result program.Slot) (value.Cell, error) {
	b, first := steps.Enter(s.Worker(0))
	b.Begin(vector.First(1), nil)
	for slot, cell := range row {
		b.Write(program.Slot(slot)).SetCell(0, cell)
	}
	if err := first.Then(b); err != nil {
		return value.Null, err
	}
	return b.Vectors[result].Cell(0), nil
}
