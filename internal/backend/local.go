package backend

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

// Compiled is a query that is ready to run on this machine, any number of times.
type Compiled struct {
	Lowered *pipeline.Query

	query     *exec.Query
	profile   *exec.Profile // or nil
	hasPlugin bool          // the query has its plugin's kernels
}

// Compile returns an analysed query as this machine's back end runs it.
func (r *Runner) Compile(ctx context.Context, plan ir.Plan, settings fn.Settings) (*Compiled, error) {
	defer notePlanning(ctx, time.Now())
	options := lower.Options{LiftLiterals: r.Kind != Binary && !r.Compiler.Debug.InlineLiterals}
	q, err := r.Compiler.Lower(ctx, plan, settings, options)
	if err != nil {
		return nil, err
	}
	return r.load(ctx, q)
}

// load gives a lowered query its kernels.
func (r *Runner) load(ctx context.Context, q *pipeline.Query) (*Compiled, error) {
	if observe := r.Compiler.Debug.OnLower; observe != nil {
		observe(q)
	}
	compiled := &Compiled{Lowered: q, query: interp.NewQuery(q)}
	switch {
	case r.Kind == Plugin:
		return compiled, r.AwaitPlugin(ctx, compiled)
	case r.Kind == Auto && len(q.Kernels) > 0:
		if kernels := r.Builds.AtHand(q); kernels != nil {
			compiled.query.UseKernels(kernels)
			compiled.hasPlugin = true
		}
	}
	return compiled, nil
}

// AwaitPlugin gives a query that has not run yet the kernels of its plugin, which it builds if need be.
func (r *Runner) AwaitPlugin(ctx context.Context, c *Compiled) error {
	err := r.tiers.compile(ctx, c.Lowered, c.query)
	c.hasPlugin = err == nil
	return err
}

func (r *Runner) run(ctx context.Context, c *Compiled, args []value.Cell, settings fn.Settings, sink Sink) error {
	options := r.runOptions(settings)
	options.Profile = c.profile
	noteEngine(ctx, string(c.startsIn(r.Kind)))
	switch {
	case r.Kind == Binary:
		return r.Binary(ctx, r, c, options, sink)
	case r.Kind == Auto && !c.hasPlugin && len(c.Lowered.Kernels) > 0:
		ended := r.tiers.watch(ctx, c.Lowered, c.query)
		defer ended()
	}
	inputs := exec.Inputs{Params: args}
	for _, table := range c.Lowered.Tables {
		inputs.Tables = append(inputs.Tables, table.Source)
	}
	return c.query.Run(ctx, inputs, options, sink)
}

// startsIn returns where the query starts to run, under a runner of that kind.
func (c *Compiled) startsIn(kind Kind) Kind {
	switch {
	case kind != Auto:
		return kind
	case c.hasPlugin:
		return Plugin
	default:
		return Interpret
	}
}

func (r *Runner) runOptions(settings fn.Settings) exec.Options {
	options := exec.Options{Threads: r.Threads, Memory: r.Memory, Zone: settings.Zone, Now: time.UnixMicro(settings.Now)}
	options.HidesFiles = r.Session.IsGuest()
	if r.Caps != nil {
		options.User = r.Caps.user
	}
	return options
}
