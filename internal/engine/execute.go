package engine

import (
	"context"
	"time"

	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// runnable is a query that is ready to run any number of times.
type runnable struct {
	lowered  *pipeline.Query
	query    *exec.Query
	profile  *exec.Profile
	compiled bool // query has its plugin's kernels
}

// execute runs an analysed plan on the engine's back end.
func (e *Engine) execute(ctx context.Context, plan ir.Plan, settings fn.Settings, sink Sink) error {
	plan, release, err := e.useCached(ctx, plan, settings)
	defer release()
	if err != nil {
		return err
	}
	return concealing(ctx, plan, sink, func(sink Sink) error { return e.executeAsIs(ctx, plan, settings, sink) })
}

// executeAsIs does not look in the cache.
func (e *Engine) executeAsIs(ctx context.Context, plan ir.Plan, settings fn.Settings, sink Sink) error {
	if c := callIn(plan); c != nil {
		return c.run(ctx, settings, sink)
	}
	if e.options.Cluster != nil {
		q, err := e.forCluster(ctx, plan, settings)
		if q != nil && err == nil {
			_, err = e.runOnCluster(ctx, q, q.RowsTo(sink))
		}
		if q != nil || err != nil {
			return err
		}
	}
	r, err := e.ready(ctx, plan, settings)
	if err != nil {
		return err
	}
	return e.run(ctx, r, nil, settings, sink)
}

func (e *Engine) ready(ctx context.Context, plan ir.Plan, settings fn.Settings) (runnable, error) {
	q, err := e.lower(ctx, plan, settings, lower.Options{LiftLiterals: e.options.Backend != Binary && !e.options.InlineLiterals})
	if err != nil {
		return runnable{}, err
	}
	return e.load(ctx, q)
}

// load gives a lowered query its kernels.
func (e *Engine) load(ctx context.Context, q *pipeline.Query) (_ runnable, err error) {
	if e.options.OnLower != nil {
		e.options.OnLower(q)
	}
	r := runnable{lowered: q, query: interp.NewQuery(q), compiled: e.options.Backend == Plugin}
	switch {
	case r.compiled:
		err = e.tiers.compile(ctx, q, r.query)
	case e.options.Backend == Auto && len(q.Kernels) > 0:
		if kernels := e.tiers.cache.AtHand(q); kernels != nil {
			r.query.UseKernels(kernels)
			r.compiled = true
		}
	}
	return r, err
}

func (e *Engine) run(ctx context.Context, r runnable, args []value.Cell, settings fn.Settings, sink Sink) error {
	q, options := r.lowered, e.runOptions(settings)
	options.Profile = r.profile
	switch {
	case e.options.Backend == Binary:
		return e.runBinary(ctx, q, options, sink)
	case e.options.Backend == Auto && !r.compiled && len(q.Kernels) > 0:
		defer e.tiers.watch(ctx, q, r.query)()
	}
	inputs := exec.Inputs{Params: args}
	for _, table := range q.Tables {
		inputs.Tables = append(inputs.Tables, table.Source)
	}
	return r.query.Run(ctx, inputs, options, sink)
}

func (e *Engine) runOptions(settings fn.Settings) exec.Options {
	return exec.Options{Threads: e.options.Threads, Memory: e.options.Memory, Zone: settings.Zone, Now: time.UnixMicro(settings.Now)}
}
