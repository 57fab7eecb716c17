package exec

import (
	"fmt"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/compute"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/group"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/join"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/sorting"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/unnest"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func (f *flow) prepareStep(id program.PipelineID, at int, step program.Step) (run.Recipe, error) {
	switch step := step.(type) {
	case program.Compute:
		return compute.Step(f.Run, step), nil
	case program.Lanewise:
		return compute.Lanewise(step)
	case program.Select:
		return f.selectRows(id, step)
	case program.Probe:
		return f.probe(id, at, step)
	case program.Unnest:
		return unnest.Step(f.Run, id, step), nil
	case program.Group:
		return f.state(step.Table).(*group.Table).GroupStep(id, at, step), nil
	case program.Merge:
		return f.state(step.Table).(*group.Table).MergeStep(step), nil
	case program.Append:
		return f.appendStep(step), nil
	case program.Limit:
		return f.limit(step)
	case program.Feed:
		return f.feed(step)
	case program.Count:
		return f.count(step), nil
	case program.Emit:
		return f.emit(step), nil
	default:
		panic(fmt.Sprintf("unknown step %T", step))
	}
}

func (f *flow) appendStep(step program.Append) run.Recipe {
	to := f.state(step.State).(run.Appender)
	if top, ok := to.(*sorting.Sorter); ok && len(top.Top) > 0 {
		return sorting.AppendTop(top, step)
	}
	return func(w *run.Worker, next batch.Operator) batch.Operator {
		columns := w.Vectors(len(step.Columns))
		return func(b *batch.Batch) error {
			if err := b.LoadInto(columns, step.Columns); err != nil {
				return err
			}
			if err := b.InPieces(columns, func(rows []vector.Row) error { return to.Append(w, columns, rows) }); err != nil {
				return err
			}
			return next.Then(b)
		}
	}
}

func (f *flow) selectRows(id program.PipelineID, step program.Select) (run.Recipe, error) {
	keyFilters := make([]*keys.Filter, len(step.Keys))
	for i, key := range step.Keys {
		filter, err := f.state(key.Table).(*join.Table).Filter(key.Key)
		if err != nil {
			return nil, err
		}
		keyFilters[i] = filter
	}
	if step.TopK == nil {
		return compute.Select(f.Run, step, keyFilters, nil), nil
	}
	top := f.state(step.TopK.Sorter).(*sorting.Sorter)
	slots := top.LeadingKeys(id, step.TopK)
	return compute.Select(f.Run, step, keyFilters, func() batch.Operator { return top.CutoffFilter(slots) }), nil
}

func (f *flow) probe(id program.PipelineID, at int, step program.Probe) (run.Recipe, error) {
	table := f.state(step.Table).(*join.Table)
	if err := table.Build(); err != nil {
		return nil, err
	}
	if table.InMemory() {
		return table.ProbeStep(id, step), nil
	}
	postponed := table.Postpone(id, at)
	f.postponed = append(f.postponed, postponed)
	return postponed.Collect, nil
}

// resume passes the rows that have waited at a probe through it, and through the rest of the pipeline.
func (f *flow) resume(p *join.Postponed) error {
	in, err := p.Waiting()
	if err != nil {
		return err
	}
	return f.drive(in, func(w *run.Worker) (*batch.Batch, batch.Operator) {
		f.steps.first(w) // makes the worker's prober, if it has had no rows so far
		return p.Enter(w)
	})
}
