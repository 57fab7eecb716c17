// Package compute has the steps that need no state: calls of kernels, and filters.
package compute

import (
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// Step returns the recipe of a step that calls a kernel.
func Step(r *run.Run, step program.Compute) run.Recipe {
	return func(_ *run.Worker, next batch.Operator) batch.Operator {
		apply := func(b *batch.Batch) error { return callKernel(r, step, b) }
		if step.Search != nil {
			apply = prefiltered(r, step, apply)
		}
		if step.Memoize && len(step.Writes) == 0 {
			apply = (&codeFilter{slot: step.Reads[0], filter: apply}).apply
		} else if step.Memoize {
			apply = (&memo{step: step, compute: apply}).apply
		}
		return func(b *batch.Batch) error {
			if err := b.LoadInto(nil, step.Reads); err != nil {
				return err
			}
			if err := apply(b); err != nil {
				return err
			}
			return next.Then(b)
		}
	}
}

func callKernel(r *run.Run, step program.Compute, b *batch.Batch) error {
	if step.Builds {
		defer r.BlameForMemory(step.Site)
	}
	for _, slot := range step.Reads {
		b.Vectors[slot].Decode(b.Rows)
	}
	for _, slot := range step.Writes {
		b.Write(slot)
	}
	if err := (*r.Kernels.Load())[step.Kernel](&b.Batch); err != nil {
		return r.ErrorAt(program.Site(b.Site), err)
	}
	return r.Err() // a kernel that sees the query stop returns at once, with its work half done
}
