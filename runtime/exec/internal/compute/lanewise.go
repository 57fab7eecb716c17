package compute

import (
	"fmt"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/fn/numeric"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Lanewise returns the recipe of a step that applies a numeric function to several rows at once.
func Lanewise(step program.Lanewise) (run.Recipe, error) {
	f, ok := numeric.FindLanewise(step.Func)
	if !ok {
		return nil, fmt.Errorf("%s cannot be computed for several rows at once", step.Func)
	}
	return func(_ *run.Worker, next batch.Operator) batch.Operator {
		scratch := new(numeric.LaneScratch)
		args := make([]*vector.Vector, len(step.Args))
		return func(b *batch.Batch) error {
			if err := b.LoadInto(args, step.Args); err != nil {
				return err
			}
			f.Apply(scratch, b.Write(step.Out), args[0], args[len(args)-1], b.Rows)
			return next.Then(b)
		}
	}, nil
}
