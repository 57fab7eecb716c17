package run

import (
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Worker is the memory of one goroutine of a run. It outlives the run, among the spares.
type Worker struct {
	Run     *Run
	Index   int
	Scratch keys.Scratch
	// GroupIDs belong to the reader of a group table, of which a worker has one at a time.
	GroupIDs [2]keys.IDs
	batches  map[batchKey]*batch.Batch
	made     []*batch.Batch // the same batches

	Reader     source.Reader // of the pipeline's source, while the worker takes its splits
	FromReader batch.Loader
}

// batchKey names one of a pipeline's batches.
type batchKey struct {
	pipeline program.PipelineID
	use      BatchUse
	number   int
}

// BatchUse says what a batch holds, and so what its number is.
type BatchUse uint8

const (
	sourceRows    BatchUse = iota
	JoinedPairs            // by the join's table
	PostponedRows          // likewise
	DeferredRows           // by the group table
	ListElements           // by their slot
	PieceRows              // by the place of the step that they are for
)

func newWorker(r *Run, index int) *Worker {
	w := &Worker{Run: r, Index: index, batches: map[batchKey]*batch.Batch{}}
	w.Scratch.Checkpoint = r.OnCheckpoint
	w.FromReader = func(slot program.Slot, rows []vector.Row, into *vector.Vector) error {
		return w.Reader.Load(int(slot), rows, into)
	}
	return w
}

// Vectors returns room for an operator to point to n vectors.
func (w *Worker) Vectors(n int) []*vector.Vector { return reuse.Make[*vector.Vector](&w.Run.Store, n) }

// Worker returns the i-th worker, which is made when it is first needed.
func (r *Run) Worker(i int) *Worker {
	if r.workers[i] != nil {
		return r.workers[i]
	}
	if r.pooled[i] == nil {
		r.pooled[i] = newWorker(r, i)
	}
	w := r.pooled[i]
	for _, b := range w.made {
		w.bind(b)
	}
	r.workers[i] = w
	return w
}

// forget lets go of all that the run has given w.
func (w *Worker) forget() {
	for _, b := range w.made {
		b.Forget()
	}
}

// Batch returns the batch into which the worker reads a pipeline's rows.
func (w *Worker) Batch(id program.PipelineID) *batch.Batch { return w.StepBatch(id, sourceRows, 0) }

// StepBatch returns a further batch with the slots of a pipeline, for a step that makes rows of its own.
func (w *Worker) StepBatch(id program.PipelineID, use BatchUse, number int) *batch.Batch {
	key := batchKey{id, use, number}
	if w.batches[key] == nil {
		b := batch.New(w.Run.Program.Pipelines[id].Slots)
		w.bind(b)
		if use != sourceRows {
			b.Context.Home = &w.Batch(id).Context
		}
		w.batches[key] = b
		w.made = append(w.made, b)
	}
	return w.batches[key]
}

// ShedBatches frees the vectors of all workers, which must be idle.
func (r *Run) ShedBatches() {
	for _, w := range r.workers {
		if w == nil {
			continue
		}
		for _, b := range w.made {
			b.Shed()
		}
	}
}

// bind gives a batch what kernels need of the run.
func (w *Worker) bind(b *batch.Batch) {
	b.Params = w.Run.Args
	b.Types = w.Run.Program.Types
	b.Closures = w.Run.Closures
	b.Failure = &w.Run.failure
	w.Run.BeginContext(&b.Context)
}
