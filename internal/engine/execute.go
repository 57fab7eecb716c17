package engine

import (
	"context"
	"time"

	"github.com/sqlc-go/sqlc-go/gen/interp"
	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

// execute runs an analysed plan on the engine's back end.
func (e *Engine) execute(ctx context.Context, plan ir.Plan, settings fn.Settings, sink Sink) error {
	backend := e.options.Backend
	q, err := e.lower(plan, settings, lower.Options{LiftLiterals: backend != Binary && !e.options.InlineLiterals})
	if err != nil {
		return err
	}
	if e.options.OnLower != nil {
		e.options.OnLower(q)
	}
	options := exec.Options{Threads: e.options.Threads, Zone: settings.Zone, Now: time.UnixMicro(settings.Now)}
	if backend == Binary {
		return e.runBinary(ctx, q, options, sink)
	}
	query := interp.NewQuery(q)
	switch {
	case backend == Plugin:
		if err := e.tiers.compile(ctx, q, query); err != nil {
			return err
		}
	case backend == Auto && len(q.Kernels) > 0:
		defer e.tiers.watch(ctx, q, query)()
	}
	var inputs exec.Inputs
	for _, table := range q.Tables {
		inputs.Tables = append(inputs.Tables, table.Source)
	}
	return query.Run(ctx, inputs, options, sink)
}
