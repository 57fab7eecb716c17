package exec

import (
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// worker is the memory of one goroutine of a run. It outlives the run, in its query's pool.
type worker struct {
	run     *run
	index   int
	scratch keys.Scratch
	// groupIDs belong to the reader of a group table, of which a worker has one at a time.
	groupIDs [2]keys.IDs
	batches  map[batchKey]*batch
}

// batchKey names a pipeline's own batch, or the one into which a step, known by a slot that it sets, repeats rows.
type batchKey struct {
	pipeline program.PipelineID
	step     int
}

func (r *run) worker(i int) *worker {
	if r.workers[i] == nil {
		w, ok := r.Query.workers.Get().(*worker)
		if !ok {
			w = &worker{batches: map[batchKey]*batch{}}
		}
		w.run, w.index, w.scratch.Checkpoint, r.workers[i] = r, i, r.checkpoint, w
		for _, b := range w.batches {
			b.bind(w)
		}
	}
	return r.workers[i]
}

// releaseWorkers pools the workers of a run that succeeded. After a failure their scratch space may be half written.
func (r *run) releaseWorkers() {
	for _, w := range r.workers {
		if w == nil || r.err() != nil {
			continue
		}
		w.run, w.scratch.Checkpoint = nil, nil
		for _, b := range w.batches {
			b.forget()
		}
		r.Query.workers.Put(w)
	}
}

// crew is all the workers, which must be idle.
func (r *run) crew() keys.Crew {
	return keys.Crew{Size: len(r.workers), Run: func(n int, task func(*keys.Scratch, int)) {
		_ = r.workerTasks(n, func(w *worker, i int) error { task(&w.scratch, i); return nil })
		r.checkpoint() // any failure is recorded
	}}
}

// alone is a crew of just this worker.
func (w *worker) alone() keys.Crew {
	return keys.Crew{Size: 1, Run: func(n int, task func(*keys.Scratch, int)) {
		for i := range n {
			w.run.checkpoint()
			task(&w.scratch, i)
		}
	}}
}

func (w *worker) batch(id program.PipelineID) *batch { return w.stepBatch(id, -1) }

func (w *worker) stepBatch(id program.PipelineID, step int) *batch {
	key := batchKey{id, step}
	if w.batches[key] == nil {
		slots := w.run.Program.Pipelines[id].Slots
		b := &batch{loaders: make([]*loader, len(slots)), loadedIn: make([]uint64, len(slots))}
		own := make([]vector.Vector, len(slots))
		for i, t := range slots {
			own[i].Type = t
			b.Vectors = append(b.Vectors, &own[i])
		}
		b.bind(w)
		w.batches[key] = b
	}
	return w.batches[key]
}
