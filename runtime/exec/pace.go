package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// pacer gives a step that builds values only as many rows at once as make about pieceSize bytes. It starts with one
// row, and judges by what the last rows made.
type pacer struct {
	*repeater
	step operator
	rows int
}

// paceGrowth takes a pacer from one row to whole batches in two steps.
const paceGrowth = 32

// paced returns the recipe of a pipeline's step, behind a pacer if it needs one.
func (r *run) paced(id program.PipelineID, at int, step recipe) recipe {
	if !builds(r.Program.Pipelines[id].Steps[at:]) {
		return step
	}
	return func(w *worker, next operator) operator {
		return (&pacer{newRepeater(w.stepBatch(id, pacedRows, at)), step(w, next), 1}).pace
	}
}

// builds reports whether the first of some steps builds values. A Group answers for the updates that follow it,
// so that it can spill between pieces.
func builds(steps []program.Step) bool {
	switch step := steps[0].(type) {
	case program.Compute:
		return step.Builds
	case program.Select:
		return slices.ContainsFunc(step.Tests, func(test program.Compute) bool { return test.Builds })
	case program.Group:
		for at := 1; at < len(steps); at++ {
			if builds(steps[at:]) {
				return true
			}
		}
	}
	return false
}

func (p *pacer) pace(b *batch) error {
	if len(b.Rows) <= p.rows {
		return p.measure(b)
	}
	for rest := b.Rows; len(rest) > 0; {
		n := copy(p.from[:p.rows], rest)
		piece := p.begin(b, n)
		piece.States, rest = b.States, rest[n:]
		if err := p.measure(piece); err != nil {
			return err
		}
		b.Context.Retained += piece.Context.Retained // for the Group before it
	}
	return nil
}

func (p *pacer) measure(b *batch) error {
	rows, before := len(b.Rows), b.Context.Made()+b.Context.Retained
	err := p.step(b)
	perRow := (b.Context.Made()+b.Context.Retained-before)/rows + 1
	p.rows = min(pieceSize/perRow+1, p.rows*paceGrowth, vector.Size)
	return err
}
