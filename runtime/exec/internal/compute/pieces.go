package compute

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
)

// splitter passes batches on in pieces.
type splitter struct {
	batch.Sizer
	*batch.Repeater
	step batch.Operator
}

// InPieces returns the recipe of a pipeline's step, behind a splitter if it needs one. There is none between two Computes,
// since the first may leave the second a lambda's unfinished list or a stream in its batch.
func InPieces(r *run.Run, id program.PipelineID, at int, step run.Recipe) run.Recipe {
	steps := r.Program.Pipelines[id].Steps
	if !builds(steps[at:]) || at > 0 && isCompute(steps[at-1]) && isCompute(steps[at]) {
		return step
	}
	return func(w *run.Worker, next batch.Operator) batch.Operator {
		return (&splitter{Repeater: batch.NewRepeater(w.StepBatch(id, run.PieceRows, at)), step: step(w, next)}).divide
	}
}

func isCompute(step program.Step) bool {
	switch step.(type) {
	case program.Compute, program.Lanewise:
		return true
	default:
		return false
	}
}

// builds reports whether the first of some steps builds values. A Compute answers for those that follow it,
// and so does a Group, so that it can spill between pieces.
func builds(steps []program.Step) bool {
	switch step := steps[0].(type) {
	case program.Select:
		return AnyBuilds(step.Tests)
	case program.Probe:
		return AnyBuilds(step.Condition)
	case program.Group:
		steps = steps[1:]
	default:
	}
	for _, step := range steps {
		if compute, ok := step.(program.Compute); !isCompute(step) || compute.Builds {
			return ok
		}
	}
	return false
}

// AnyBuilds reports whether some kernel makes values that may be far larger than what it reads.
func AnyBuilds(kernels []program.Compute) bool {
	return slices.ContainsFunc(kernels, func(c program.Compute) bool { return c.Builds })
}

func (p *splitter) divide(b *batch.Batch) error {
	if len(b.Rows) <= p.Rows() {
		return p.measure(b)
	}
	for rest := b.Rows; len(rest) > 0; {
		n := copy(p.From[:p.Rows()], rest)
		piece := p.Begin(b, n)
		piece.States = b.States
		rest = rest[n:]
		if err := p.measure(piece); err != nil {
			return err
		}
		b.Context.Retained += piece.Context.Retained // for the Group before it
	}
	return nil
}

func (p *splitter) measure(b *batch.Batch) error {
	rows := len(b.Rows)
	before := batch.MadeIn(&b.Context)
	err := p.step(b)
	p.Learn(rows, batch.MadeIn(&b.Context)-before)
	return err
}
