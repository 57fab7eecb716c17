// Package run has what the steps and states of a running query share: its arguments, its budget, its workers and its
// failure. It also has the contracts by which the scheduler knows them.
package run

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/fair"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/pool"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Run is what the steps and states of one execution of a query share. The scheduler sets the fields up to Pauser,
// and then calls Start.
type Run struct {
	Program  *program.Program
	Closures []unsafe.Pointer
	// Kernels may change between two batches, from interpreted to compiled ones.
	Kernels    *atomic.Pointer[[]kernel.Func]
	Aggregates []func() kernel.Accumulators
	Args       []value.Cell
	Settings   fn.Settings
	Memory     *memory.Budget
	// Turns, if set, has the workers take turns with those of others.
	Turns *fair.Statement
	// Pauser, if set, is waited for before each batch.
	Pauser interface{ Wait(context.Context) }

	Context context.Context
	Warden  *memory.Warden
	Cancel  context.CancelCauseFunc // of the context, so that a failure also stops sources and long calls

	seed     *uint64       // of random numbers, if it is fixed
	contexts atomic.Uint64 // numbers the function contexts that are seeded

	workers []*Worker
	pool    *pool.Pool            // nil until several workers are needed
	failure atomic.Pointer[error] // the first, which stops every worker

	// LingeringBytes is about the bytes that the batches of pipelines that have ended keep from the collector.
	LingeringBytes int64
	// SpilledBytes is what the states that have been released wrote to disk.
	SpilledBytes int64

	spares
}

// spares is what a run leaves to the next run of its query. None of it refers to the rows, arguments or tables of either.
type spares struct {
	// Store has the objects of a small run: one that needs a single worker, and little memory.
	Store reuse.Store
	// pooled has the workers by their index, with the vectors that a small query would take longer to allocate than to fill.
	pooled []*Worker
	// OnCheckpoint is the run's checkpoint as a func value, which is made only once.
	OnCheckpoint func()
}

// New returns a run that has yet to be given its program.
func New() *Run {
	r := &Run{}
	r.OnCheckpoint = r.Checkpoint
	return r
}

// Start readies the run for that many threads, or for all cores. Its budget must be set. The caller must call Cancel.
func (r *Run) Start(ctx context.Context, threads int) {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	r.workers = reuse.Make[*Worker](&r.Store, threads)
	for len(r.pooled) < threads {
		r.pooled = append(r.pooled, nil)
	}
	r.Context, r.Cancel = context.WithCancelCause(r.Memory.Govern(ctx))
	r.Warden = reuse.Copy(&r.Store, memory.Warden{Context: r.Context, Budget: r.Memory})
}

// Recycle empties a run that has ended, so that it can start again with the memory that it has.
func (r *Run) Recycle() {
	for _, w := range r.workers {
		if w != nil {
			w.forget()
		}
	}
	r.Store.Recycle()
	*r = Run{spares: r.spares}
}

// NewAccount returns an empty account with the run's budget.
func (r *Run) NewAccount() memory.Account {
	return memory.Account{Budget: r.Memory, Claim: memory.ClaimOf(r.Context)}
}

// NewTable is [vector.NewCodedTable].
func (r *Run) NewTable(columns []*types.Type) *vector.Table {
	r.Store.Weigh()
	fits := func(t *vector.Table) bool {
		return slices.EqualFunc(t.Columns, columns, func(c *vector.Column, t *types.Type) bool { return c.Type == t })
	}
	return reuse.Get(&r.Store, fits, func() *vector.Table { return vector.NewCodedTable(columns) })
}

// Threads returns how many workers the run may use.
func (r *Run) Threads() int { return len(r.workers) }

// FixRandom makes the run's random numbers follow from a seed, and from its number among the runs that share the seed.
func (r *Run) FixRandom(seed uint64, number int) {
	r.seed = &seed
	r.contexts.Store(uint64(number) << 32)
}

// BeginContext readies a context for the functions that this run calls.
func (r *Run) BeginContext(cx *fn.Context) {
	cx.Begin(r.Settings)
	cx.Warden = r.Warden
	if r.seed != nil {
		cx.Seed(*r.seed, r.contexts.Add(1))
	}
}

// NewContext returns a context for merging states apart from any batch.
func (r *Run) NewContext() *fn.Context {
	return &fn.Context{Arena: value.Arena{Warden: r.Warden}, Settings: r.Settings}
}

// Integer returns the value of an argument that counts rows, or otherwise if there is none.
func (r *Run) Integer(arg []program.Arg, otherwise int64) int64 {
	if len(arg) == 0 || r.Args[arg[0]].Null {
		return otherwise
	}
	return r.Args[arg[0]].V.Int64()
}
