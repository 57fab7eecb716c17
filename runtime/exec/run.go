package exec

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// run is one execution of a query.
type run struct {
	*Query
	spares
	ctx      context.Context
	tables   []source.Table
	args     []value.Cell
	settings fn.Settings
	sink     Sink
	profile  *Profile
	meter    *Meter // nil if nobody watches
	gate     *Gate  // nil if nobody can pause the run
	memory   *memory.Budget
	warden   *memory.Warden
	cancel   context.CancelCauseFunc // of ctx, so that a failure also stops sources and long calls

	snapshots source.Snapshots // of the tables

	share    *Share
	contexts atomic.Uint64 // how many have been seeded

	states  []state
	workers []*worker
	standby *standby              // nil until several workers are needed
	failure atomic.Pointer[error] // the first, which stops every worker

	sinkFailed bool // the failure is the sink's
	watched    bool // a goroutine may yet tell the run that its context is done

	// lingering is about the bytes that the batches of pipelines that have ended keep from the collector.
	lingering int64
}

// errSatisfied unwinds a pipeline whose limit has all the rows that it wants.
var errSatisfied = errors.New("the limit is reached")

func (r *run) all() (err error) {
	if err := r.ctx.Err(); err != nil {
		return context.Cause(r.ctx)
	}
	outer := r.ctx
	r.ctx, r.cancel = context.WithCancelCause(r.memory.Govern(outer))
	r.warden, r.gate = reuse.Copy(&r.store, memory.Warden{Context: r.ctx, Budget: r.memory}), gateOf(r.ctx)
	defer r.cancel(nil)
	if outer.Done() != nil {
		stop := context.AfterFunc(outer, func() { r.fail(context.Cause(outer)) })
		defer func() { r.watched = !stop() }()
	}
	defer func() {
		if err != nil && outer.Err() != nil {
			err = context.Cause(outer) // a source may have noticed first, and put it in its own words
		}
	}()
	defer r.snapshots.Close()
	defer r.resetAll()
	defer func() { r.standby.dismiss() }()
	defer recoverTo(&err)
	r.sortSets()
	if err := r.deriveArgs(); err != nil {
		return err
	}
	inputs := Inputs{Tables: r.tables, Params: r.args[:len(r.Program.Params)]}
	if r.tables, err = Bind(r.ctx, r.Program, inputs, r.settings, &r.snapshots); err != nil {
		return err
	}
	_, err = r.stages(r.Program.Stages)
	return err
}

// stages runs each stage, and returns the limit, if any, by which the last one ended.
func (r *run) stages(stages []program.Stage) (satisfied *limitReached, err error) {
	for at := 0; at < len(stages); {
		together := stages[at : at+1+r.overlapping(stages[at:])]
		at += len(together)
		r.meter.startStage(at-1, len(stages))
		switch stage := together[0].(type) {
		case program.Run:
			err = r.pipelines(together)
		case program.Repeat:
			err = r.repeat(stage)
		}
		satisfied, _ = errors.AsType[*limitReached](err)
		if err != nil && satisfied == nil {
			return nil, err
		}
	}
	return satisfied, nil
}

// pipelines runs one Run, or several that overlap.
func (r *run) pipelines(runs []program.Stage) (err error) {
	last := runs[len(runs)-1].(program.Run)
	if len(runs) == 1 {
		err = r.pipeline(last.Pipeline)
	} else {
		err = r.together(runs)
	}
	r.reset(last.Frees...) // one that frees anything is not overlapped
	r.shedVectors()
	r.store.Weigh()
	return err
}

func (r *run) repeat(loop program.Repeat) error {
	for round := 1; ; round++ {
		r.reset(loop.Work)
		r.states[loop.Work], r.states[loop.Next] = r.state(loop.Next), nil
		if r.state(loop.Work).(*buffer).isEmpty() {
			return nil
		}
		if round > loop.MaxRounds {
			return sqlerr.New("RECURSION_LEVEL_LIMIT_EXCEEDED", "the recursion has not ended after %d levels", loop.MaxRounds).
				At(r.Program.Sites[loop.Site]).Suggest("raise the limit with MAX RECURSION LEVEL")
		}
		if round == 1 {
			if _, err := r.stages(loop.Setup); err != nil {
				return err
			}
		}
		satisfied, err := r.stages(loop.Body)
		if err != nil || satisfied != nil && !slices.Contains(loop.Local, satisfied.counter) { // a limit in the step ends only its round
			return err
		}
		r.reset(loop.Local...)
	}
}

func (r *run) fail(err error) {
	r.failure.CompareAndSwap(nil, &err)
	r.cancel(err)
}

// begin readies a context for the functions that this run calls.
func (r *run) begin(cx *fn.Context) {
	cx.Begin(r.settings)
	cx.Warden = r.warden
	if r.share != nil {
		cx.Seed(r.share.Seed, uint64(r.share.Number)<<32|r.contexts.Add(1))
	}
}

// newContext returns a context for merging states apart from any batch.
func (r *run) newContext() *fn.Context {
	return &fn.Context{Arena: value.Arena{Warden: r.warden}, Settings: r.settings}
}

// err returns why the run has stopped, or nil. Workers ask before each batch, so this is also where they pause.
func (r *run) err() error {
	if r.gate != nil {
		r.gate.Wait(r.ctx)
	}
	if failure := r.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (r *run) checkpoint() {
	if err := r.err(); err != nil {
		panic(sqlerr.Abort{Cause: err})
	}
}

// errorAt places an error from a function in the SQL.
func (r *run) errorAt(site program.Site, err error) error {
	return sqlerr.From(err, "FAILED_EXECUTE_UDF").At(r.Program.Sites[site])
}

// recoverTo turns a panic into the query's error, so that the host survives it.
func recoverTo(err *error) {
	switch cause := recover().(type) {
	case nil:
	case sqlerr.Abort:
		*err = cause.Cause
	default:
		*err = errPanic(cause)
	}
}

// onWorkers calls work on each of the first n workers at once, the first of them on this goroutine.
func (r *run) onWorkers(n int, work func(w *worker) error) error {
	n = min(n, len(r.workers))
	if n <= 1 {
		return r.onFirstWorker(work)
	}
	r.store.Abandon()
	if r.standby == nil {
		r.standby = new(standby)
	}
	r.standby.run(n, func(worker int) {
		_ = r.attempt(worker, work) // a failure is recorded, and only a lone worker is ever satisfied
	})
	return r.outcome(nil)
}

// onFirstWorker is onWorkers for one. It starts no goroutine, so work need not be allocated.
func (r *run) onFirstWorker(work func(w *worker) error) error {
	err := r.attempt(0, work)
	return r.outcome(err)
}

// outcome returns why the run has stopped, or else err.
func (r *run) outcome(err error) error {
	if failure := r.err(); failure != nil {
		return failure
	}
	return err
}

// attempt calls work on a worker, and records its failure.
func (r *run) attempt(worker int, work func(w *worker) error) (err error) {
	defer func() {
		if err != nil && !errors.Is(err, errSatisfied) {
			r.fail(err)
		}
	}()
	defer recoverTo(&err)
	return work(r.worker(worker))
}

// tasks runs task(0) to task(n-1) on the workers. It may only be called while they are idle.
func (r *run) tasks(n int, task func(i int) error) error {
	return r.workerTasks(n, func(_ *worker, i int) error { return task(i) })
}

// inTurn is tasks for a worker that is busy: it runs them itself.
func (r *run) inTurn(n int, task func(i int) error) error {
	for i := range n {
		if err := firstOf(r.err(), task(i)); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) workerTasks(n int, task func(w *worker, i int) error) error {
	var taken atomic.Int64
	return r.onWorkers(n, func(w *worker) error {
		for i := int(taken.Add(1)) - 1; i < n && r.err() == nil; i = int(taken.Add(1)) - 1 {
			if err := task(w, i); err != nil {
				return err
			}
		}
		return nil
	})
}

// integer returns the value of an argument that counts rows, or otherwise if there is none.
func (r *run) integer(arg []program.Arg, otherwise int64) int64 {
	if len(arg) == 0 || r.args[arg[0]].Null {
		return otherwise
	}
	return r.args[arg[0]].V.Int64()
}
