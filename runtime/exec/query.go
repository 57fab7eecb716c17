// Package exec runs a compiled query: it orders the pipelines, and hands their splits to workers.
// The steps, and the states in which rows meet, are the packages under internal.
package exec

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/tally"

	"github.com/sqlc-go/sqlc-go/internal/base/fair"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/reuse"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/observe"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Query is a program with its code. It can be run any number of times, also at once.
type Query struct {
	Program *program.Program
	// Closures are for [kernel.Closure].
	Closures []unsafe.Pointer

	aggregates []func() kernel.Accumulators
	kernels    atomic.Pointer[[]kernel.Func]
	runs       sync.Pool // of *scheduler, each empty but for its spares
}

// NewQuery returns the query whose program refers to these kernels and aggregates.
func NewQuery(p *program.Program, kernels []kernel.Func, aggregates []func() kernel.Accumulators) *Query {
	q := &Query{Program: p, aggregates: aggregates}
	q.UseKernels(kernels)
	return q
}

// UseKernels replaces the kernels by others that do the same. Runs under way change over at their next step.
func (q *Query) UseKernels(kernels []kernel.Func) { q.kernels.Store(&kernels) }

// Options say how a query runs. The zero value uses all cores, the local time zone and the present time.
type Options struct {
	Threads int
	Zone    *time.Location
	// StorageZone is that of the local times that tables hold, as in the names of partitions. By default it is Zone.
	StorageZone *time.Location
	Now         time.Time
	// Memory is the budget that the query shares with others. By default it is memory.Default.
	Memory *memory.Budget
	// User, if set, has a long run take turns with those of other users.
	User *fair.User
	// Profile, if set, is told what the run does.
	Profile *Profile
	// Share, if set, makes the run one of several that each do a part of the query.
	Share *Share
	// HidesFiles keeps the error of a failed cast from saying where in a file its value is.
	HidesFiles bool
}

// Share is a run's place among others. It takes its part of each range; its tables must give only their part.
type Share struct {
	Number, Of int
	// Seed decides the random numbers of all the runs.
	Seed uint64
}

// FixHashes makes this process hash as any other that is given the seed, so that a query on one thread gives its rows
// in the same order in both. No query may be running.
func FixHashes(seed uint64) { keys.Seed(seed) }

// Settings returns what functions see of o.
func (o Options) Settings() fn.Settings {
	if o.Zone == nil {
		o.Zone = time.Local
	}
	if o.Now.IsZero() {
		o.Now = time.Now()
	}
	return fn.Settings{Zone: o.Zone, Now: o.Now.UnixMicro()}
}

// ZoneOfTables returns the zone in which tables are read and written.
func (o Options) ZoneOfTables() *time.Location { return cmp.Or(o.StorageZone, o.Zone, time.Local) }

// Inputs are what a program's tables and parameters are bound to, in its order.
type Inputs struct {
	Tables []source.Table
	Params []value.Cell
}

// Sink takes the result a batch at a time, in order, and never two at once. The batch is valid during the call.
type Sink = source.Sink

// Run runs the query. An error from sink or ctx is returned as it is; any other is a *sqlerr.Error.
func (q *Query) Run(ctx context.Context, inputs Inputs, options Options, sink Sink) error {
	if err := q.check(inputs); err != nil {
		return err
	}
	return q.inRun(ctx, inputs, options, sink, (*scheduler).runStages)
}

// inRun starts a run, computes its arguments, and does some work in it.
func (q *Query) inRun(ctx context.Context, inputs Inputs, options Options, sink Sink, work func(*scheduler) error) error {
	s := q.newScheduler()
	s.tables = inputs.Tables
	s.sink = sink
	s.Settings = options.Settings()
	s.storageZone = options.ZoneOfTables()
	s.profile = options.Profile
	s.share = options.Share
	s.hidesFiles = options.HidesFiles || options.Share != nil // a task does not know whom it works for
	s.meter = meterOf(ctx)
	s.tally = tally.Of(ctx)
	if options.User != nil {
		s.Turns = options.User.Begin()
	}
	s.Memory = cmp.Or(options.Memory, memory.Default)
	if s.share != nil {
		s.FixRandom(s.share.Seed, s.share.Number)
		s.Store.Abandon() // the room that a table has counts towards spilling, which must be the same in each attempt
	}
	s.Args = reuse.Make[value.Cell](&s.Store, len(inputs.Params)+len(q.Program.Constants))
	for i, given := range inputs.Params {
		s.Args[i], _ = q.Program.Params[i].Accept(given) // Run has checked it
	}
	copy(s.Args[len(inputs.Params):], q.Program.Constants)
	s.Start(ctx, options.Threads)
	err := s.do(ctx, work)
	if s.profile != nil {
		s.profile.Spilled += s.SpilledBytes
	}
	s.tally.Update(func(report *observe.Query) { report.SpilledBytes += s.SpilledBytes })
	s.retire(err)
	return err
}

func (q *Query) check(inputs Inputs) error {
	for i, name := range q.Program.Tables {
		if i >= len(inputs.Tables) || inputs.Tables[i] == nil {
			return sqlerr.New("TABLE_OR_VIEW_NOT_FOUND", "no data was given for table %s", name)
		}
	}
	if len(inputs.Params) != len(q.Program.Params) {
		return sqlerr.New("UNBOUND_SQL_PARAMETER", "the query takes %d parameters, not %d", len(q.Program.Params), len(inputs.Params))
	}
	for i, param := range q.Program.Params {
		if _, err := param.Accept(inputs.Params[i]); err != nil {
			return err
		}
	}
	return nil
}

// Panic is the cause of the error of a query that panicked.
type Panic = run.Panic
