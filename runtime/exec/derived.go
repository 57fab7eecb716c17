package exec

import (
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
		// After an error it stays NULL. The steps that need it then compute it again, and fail in their own time.
		if result, ok := s.computeOne(steps, nil, derived.Slot); ok {
			s.Args[derived.Arg] = batch.CloneCell(result)
		}
	}
	return s.Err()
}

// computeOne feeds one row to a pipeline while the workers are idle. It returns a view of a slot, unless a step fails.
func (s *scheduler) computeOne(steps *chain, row []value.Cell, result program.Slot) (_ value.Cell, ok bool) {
	b, first := steps.Enter(s.Worker(0))
	b.Begin(vector.First(1), nil)
	for slot, cell := range row {
		b.Write(program.Slot(slot)).SetCell(0, cell)
	}
	if first.Then(b) != nil {
		return value.Null, false
	}
	return b.Vectors[result].Cell(0), true
}
