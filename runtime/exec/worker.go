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

// batchKey names one of a pipeline's batches.
type batchKey struct {
	pipeline program.PipelineID
	use      batchUse
	number   int
}

// batchUse says what a batch holds, and so what its number is.
type batchUse uint8

const (
	sourceRows    batchUse = iota
	joinedPairs            // by the join's table
	postponedRows          // likewise
	deferredRows           // by the group table
	listElements           // by their slot
	pacedRows              // by the place of the step that they are for
)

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

func (w *worker) batch(id program.PipelineID) *batch { return w.stepBatch(id, sourceRows, 0) }

func (w *worker) stepBatch(id program.PipelineID, use batchUse, number int) *batch {
	key := batchKey{id, use, number}
	if w.batches[key] == nil {
		slots := w.run.Program.Pipelines[id].Slots
		b := &batch{loaders: make([]*loader, len(slots)), loadedIn: make([]uint64, len(slots))}
		own := make([]vector.Vector, len(slots))
		for i, t := range slots {
			own[i].Type = t
			b.Vectors = append(b.Vectors, &own[i])
		}
		if b.bind(w); use != sourceRows {
			b.Context.Home = &w.batch(id).Context
		}
		w.batches[key] = b
	}
	return w.batches[key]
}
