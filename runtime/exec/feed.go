package exec

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/compute"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func (f *flow) feed(step program.Feed) (run.Recipe, error) {
	fed, err := f.fed(step.Pipeline)
	if err != nil {
		return nil, err
	}
	return func(w *run.Worker, next batch.Operator) batch.Operator {
		var from *batch.Batch
		to := w.Batch(step.Pipeline)
		first := fed.first(w)
		// The slot is loaded for all of the feeding batch's rows, which may be fed again, and its vector is shared.
		var share batch.Loader = func(slot program.Slot, _ []vector.Row, _ *vector.Vector) error {
			v, err := from.Load(step.Columns[slot])
			if err == nil {
				to.Vectors[slot] = v
			}
			return err
		}
		return func(b *batch.Batch) error {
			from = b
			to.Begin(b.Rows, &share)
			if err := first.Then(to); err != nil {
				return err
			}
			return next.Then(b)
		}
	}, nil
}

// chain is a prepared pipeline, with each worker's one operator for it, however many steps feed it.
type chain struct {
	id        program.PipelineID
	recipes   []run.Recipe
	operators []batch.Operator // by worker
	earlier   *chain           // of the flow
}

// fed prepares a pipeline, unless the flow has already, by readying the states that its steps use.
func (f *flow) fed(id program.PipelineID) (*chain, error) {
	for known := f.feeds; known != nil; known = known.earlier {
		if known.id == id {
			return known, nil
		}
	}
	steps := f.Program.Pipelines[id].Steps
	recipes := reuse.Make[run.Recipe](&f.Store, len(steps))
	for i, step := range steps {
		prepared, err := f.prepareStep(id, i, step)
		if err != nil {
			return nil, err
		}
		recipes[i] = compute.InPieces(f.Run, id, i, prepared)
	}
	f.feeds = reuse.Copy(&f.Store, chain{id, recipes, reuse.Make[batch.Operator](&f.Store, f.Threads()), f.feeds})
	return f.feeds, nil
}

// first returns the worker's operator for all the steps.
func (c *chain) first(w *run.Worker) batch.Operator {
	if c.operators[w.Index] == nil {
		var next batch.Operator
		for _, step := range slices.Backward(c.recipes) {
			next = step(w, next)
		}
		c.operators[w.Index] = next
	}
	return c.operators[w.Index]
}

func (c *chain) Enter(w *run.Worker) (*batch.Batch, batch.Operator) { return w.Batch(c.id), c.first(w) }
