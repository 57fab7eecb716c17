package prepared

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/base/tally"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/observe"
)

// execution is one run of a call, under the options of its context.
type execution struct {
	call    *Call
	name    string
	options exec.Options

	observers []observe.Observer
	counts    *tally.Tally // nil if there are none
}

var localZone = sync.OnceValue(datetime.LocalZone)

// begin returns an execution, and the context for its work.
func (c *Call) begin(ctx context.Context) (execution, context.Context) {
	own := settingsOf(ctx)
	e := execution{call: c, name: cmp.Or(observe.NameOf(ctx), c.name), observers: slices.Concat(c.observers, own.observers)}
	e.options = exec.Options{
		Threads:     cmp.Or(own.threads, c.threads),
		StorageZone: c.zone,
		Memory:      cmp.Or(c.budget, memory.Default),
	}
	if e.options.StorageZone == nil {
		e.options.StorageZone = localZone()
	}
	// The zone of one call is its viewer's. What is stored must mean the same to all calls.
	e.options.Zone = cmp.Or(own.zone, e.options.StorageZone)
	if own.memoryLimit > 0 {
		e.options.Memory = e.options.Memory.Part(own.memoryLimit, 0)
	}
	if len(e.observers) > 0 {
		ctx, e.counts = tally.Start(ctx, observe.Query{Name: e.name, Start: time.Now()})
	}
	return e, ctx
}

// read passes each batch of the result to sink. from is readied for reading it.
func (e *execution) read(ctx context.Context, from *Row, sink exec.Sink) error {
	from.output, from.Zone = e.call.query.Program.Output, e.options.Zone
	return e.work(ctx, func(ctx context.Context) error { return e.run(ctx, sink) })
}

// work does all that the query takes under its pprof label, unless a parameter was wrong.
func (e *execution) work(ctx context.Context, do func(context.Context) error) error {
	if e.call.err != nil {
		return e.call.err
	}
	e.counts.Update(func(report *observe.Query) { report.Engine = "generated" })
	return tally.Labelled(ctx, e.name, do)
}

func (e *execution) run(ctx context.Context, sink exec.Sink) error {
	return e.call.adapters.Blame(e.call.query.Run(ctx, e.call.inputs, e.options, sink))
}

// end tells the observers, with the caller's context.
func (e *execution) end(ctx context.Context, rows int64, err error) {
	if e.counts == nil {
		return
	}
	report := e.counts.Report(err)
	report.Rows = rows
	for _, observer := range e.observers {
		observer(ctx, report)
	}
}
