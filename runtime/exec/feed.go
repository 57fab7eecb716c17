package exec

import (
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func (f *flow) feed(step program.Feed) (recipe, error) {
	fed, err := f.fed(step.Pipeline)
	if err != nil {
		return nil, err
	}
	return func(w *worker, next operator) operator {
		var from *batch
		to, first := w.batch(step.Pipeline), fed(w)
		// The slot is loaded for all of the feeding batch's rows, which may be fed again, and its vector is shared.
		var share loader = func(slot program.Slot, _ []vector.Row, _ *vector.Vector) error {
			v, err := from.load(step.Columns[slot])
			if err == nil {
				to.Vectors[slot] = v
			}
			return err
		}
		return func(b *batch) error {
			from = b
			to.begin(b.Rows, &share)
			if err := first.then(to); err != nil {
				return err
			}
			return next.then(b)
		}
	}, nil
}

// fed prepares a pipeline, and returns each worker's one operator for it, however many steps feed it.
func (f *flow) fed(id program.PipelineID) (func(w *worker) operator, error) {
	if known, ok := f.feeds[id]; ok {
		return known, nil
	}
	steps, err := f.prepare(id)
	if err != nil {
		return nil, err
	}
	if f.feeds == nil {
		f.feeds = map[program.PipelineID]func(*worker) operator{}
	}
	operators := make([]operator, len(f.workers))
	f.feeds[id] = func(w *worker) operator {
		if operators[w.index] == nil {
			operators[w.index] = steps(w, nil)
		}
		return operators[w.index]
	}
	return f.feeds[id], nil
}
