package run

import (
	"errors"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/pool"
)

// OnWorkers calls work on each of the first n workers at once, the first of them on this goroutine.
func (r *Run) OnWorkers(n int, work func(w *Worker) error) error {
	n = min(n, len(r.workers))
	if n <= 1 {
		return r.OnFirstWorker(work)
	}
	r.Store.Abandon()
	if r.pool == nil {
		r.pool = new(pool.Pool)
	}
	r.pool.Run(n, func(worker int) {
		_ = r.attempt(worker, work) // a failure is recorded, and only a lone worker is ever satisfied
	})
	return r.outcome(nil)
}

// DismissWorkers ends the goroutines that wait for more work.
func (r *Run) DismissWorkers() {
	if r.pool != nil {
		r.pool.Dismiss()
	}
}

// OnFirstWorker is OnWorkers for one. It starts no goroutine, so work need not be allocated.
func (r *Run) OnFirstWorker(work func(w *Worker) error) error {
	err := r.attempt(0, work)
	return r.outcome(err)
}

// outcome returns why the run has stopped, or else err.
func (r *Run) outcome(err error) error {
	if failure := r.Err(); failure != nil {
		return failure
	}
	return err
}

// attempt calls work on a worker, and records its failure.
func (r *Run) attempt(worker int, work func(w *Worker) error) (err error) {
	defer func() {
		if err != nil && !errors.Is(err, ErrSatisfied) {
			r.Fail(err)
		}
	}()
	defer RecoverTo(&err)
	if r.Turns != nil {
		r.Turns.AddWorkers(1)
		defer r.Turns.AddWorkers(-1)
	}
	return work(r.Worker(worker))
}

// Tasks runs task(0) to task(n-1) on the workers. It may only be called while they are idle.
func (r *Run) Tasks(n int, task func(i int) error) error {
	return r.WorkerTasks(n, func(_ *Worker, i int) error { return task(i) })
}

// InTurn is Tasks for a worker that is busy: it runs them itself.
func (r *Run) InTurn(n int, task func(i int) error) error {
	for i := range n {
		if err := FirstError(r.Err(), task(i)); err != nil {
			return err
		}
	}
	return nil
}

// WorkerTasks is Tasks for tasks that need their worker.
func (r *Run) WorkerTasks(n int, task func(w *Worker, i int) error) error {
	var taken atomic.Int64
	return r.OnWorkers(n, func(w *Worker) error {
		for i := int(taken.Add(1)) - 1; i < n && r.Err() == nil; i = int(taken.Add(1)) - 1 {
			if err := task(w, i); err != nil {
				return err
			}
		}
		return nil
	})
}

// AllWorkers is all the workers, which must be idle.
func (r *Run) AllWorkers() keys.Workers {
	return keys.Workers{Size: len(r.workers), Run: func(n int, task func(*keys.Scratch, int)) {
		_ = r.WorkerTasks(n, func(w *Worker, i int) error { task(&w.Scratch, i); return nil })
		r.Checkpoint() // any failure is recorded
	}}
}

// Alone is AllWorkers for a worker that is busy: it does each task itself.
func (w *Worker) Alone() keys.Workers {
	return keys.Workers{Size: 1, Run: func(n int, task func(*keys.Scratch, int)) {
		for i := range n {
			w.Run.Checkpoint()
			task(&w.Scratch, i)
		}
	}}
}
