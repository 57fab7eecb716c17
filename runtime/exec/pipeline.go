package exec

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/join"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// flow is one running of a pipeline and of those that it feeds.
type flow struct {
	*scheduler
	id         program.PipelineID
	serial     bool
	scansTable bool
	in         run.Input
	steps      *chain            // of the pipeline itself
	output     *orderedSink      // set if it emits the result
	feeds      *chain            // the last that was prepared
	postponed  []*join.Postponed // in the order in which rows reach them
}

func (s *scheduler) newFlow(id program.PipelineID) *flow {
	pipeline := &s.Program.Pipelines[id]
	_, scansTable := pipeline.Source.(program.Scan)
	return reuse.Copy(&s.Store, flow{scheduler: s, id: id, serial: pipeline.Serial, scansTable: scansTable})
}

// runFlows starts the pipeline of each Run, reads their sources, and finishes them.
func (s *scheduler) runFlows(runs []program.Stage) (err error) {
	if s.profile != nil { // which lets none overlap
		defer s.profile.time(runs[0].(program.Run).Pipeline, time.Now())
	}
	flows := make([]*flow, 0, 1) // most pipelines run alone, and then this stays on the stack
	defer func() {
		for _, f := range flows {
			err = run.FirstError(err, f.close())
		}
	}()
	for _, stage := range runs {
		f := s.newFlow(stage.(program.Run).Pipeline)
		flows = append(flows, f)
		if err := f.start(); err != nil {
			return err
		}
	}
	if len(flows) == 1 {
		only := flows[0]
		return only.finish(only.driveInto(only.in, only.steps))
	}
	if err := s.driveAll(slices.Clone(flows)); err != nil {
		return err
	}
	for _, f := range flows {
		if err := f.finish(nil); err != nil {
			return err
		}
	}
	return nil
}

// start prepares the steps, and opens the source.
func (f *flow) start() (err error) {
	f.steps, err = f.fed(f.id)
	if err != nil {
		return err
	}
	if each := f.footprint(); each > leastFootprint && each > f.Memory.Limit() {
		return f.ExceedsLimit("a batch with this many columns and computed values")
	}
	in, err := f.open()
	if err != nil {
		return err
	}
	f.in = in
	return nil
}

// finish does what is left once the source has been read, which has ended with err.
func (f *flow) finish(err error) error {
	// A limit ends the flow's source, but rows that it has let through may be waiting at a later probe.
	for _, probe := range f.postponed {
		if err == nil || errors.Is(err, run.ErrSatisfied) {
			err = run.FirstError(err, f.resume(probe))
		}
	}
	if f.in.Finish != nil && (err == nil || errors.Is(err, run.ErrSatisfied)) {
		err = run.FirstError(err, f.in.Finish(f.drive))
	}
	return err
}

func (f *flow) close() error {
	for _, probe := range f.postponed {
		probe.Release()
	}
	if f.in.Scan == nil {
		return nil
	}
	return f.in.Scan.Close()
}

// entry gives each worker the batch that it reads rows into, and the operator that takes them.
type entry interface {
	Enter(w *run.Worker) (*batch.Batch, batch.Operator)
}

// drive has the workers take the splits of in, and pass their rows to the operator that enter gives each.
func (f *flow) drive(in run.Input, enter run.Entrance) error { return f.driveInto(in, enter) }

func (f *flow) driveInto(in run.Input, to entry) error {
	workers := in.Splits
	if f.serial {
		workers = 1
	}
	vectors := f.NewAccount()
	defer vectors.Release()
	workers = f.admitWorkers(workers, f.footprint(), &vectors)
	f.output.restart()
	f.meter.expect(in.Splits)
	if workers <= 1 {
		var taken atomic.Int64 // unlike the one below, it can stay on the stack
		return f.OnFirstWorker(func(w *run.Worker) error { return f.takeSplits(w, in, to, &taken) })
	}
	var taken atomic.Int64
	return f.OnWorkers(workers, func(w *run.Worker) error { return f.takeSplits(w, in, to, &taken) })
}

// takeSplits reads the splits that no other worker has taken.
func (f *flow) takeSplits(w *run.Worker, in run.Input, to entry, taken *atomic.Int64) (err error) {
	b, first := to.Enter(w)
	reader := in.NewReader(w)
	defer func() { err = run.FirstError(err, reader.Close()) }()
	defer f.output.leave(w)
	w.Reader = reader
	defer func() { w.Reader = nil }()
	for split := int(taken.Add(1)) - 1; split < in.Splits; split = int(taken.Add(1)) - 1 {
		if err := f.split(w, split, reader, b, first); err != nil {
			return err
		}
	}
	return nil
}

// split passes each batch of a split through the operators.
func (f *flow) split(w *run.Worker, split int, reader source.Reader, b *batch.Batch, first batch.Operator) error {
	f.output.begin(w, split)
	if err := reader.Open(split); err != nil {
		return err
	}
	for {
		if err := f.Err(); err != nil {
			return err
		}
		n, err := reader.Next()
		if err != nil {
			return err
		}
		if n == 0 {
			f.meter.finishSplit()
			return f.output.end(w)
		}
		if f.scansTable {
			f.tally.ReadRows(n)
		}
		b.Begin(vector.First(n), &w.FromReader)
		if err := first.Then(b); err != nil {
			return f.locate(reader, err)
		}
	}
}
