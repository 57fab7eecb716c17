package exec

import (
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// deriveArgs computes the program's Derived arguments.
func (s *scheduler) deriveArgs() error {
	for _, derived := range s.Program.Derived {
		steps, err := (&flow{scheduler: s}).fed(derived.Pipeline)
		if err != nil {
			return err
		}
		w := s.Worker(0)
		b := w.Batch(derived.Pipeline)
		b.Begin(vector.First(1), nil)
		// After an error it stays NULL. The steps that need it then compute it again, and fail in their own time.
		if steps.first(w).Then(b) == nil {
			s.Args[derived.Arg] = batch.CloneCell(b.Vectors[derived.Slot].Cell(0))
		}
	}
	return s.Err()
}
