package engine

import (
	"context"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/gen/gosyntax"
	"github.com/sqlc-go/sqlc-go/gen/interp"
	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/distribute"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/task"
)

// stages cuts a physical plan for the cluster. Only the states of built-in aggregates are known to hold no pointers.
func (e *Engine) stages(physical ir.Plan) []*distribute.Stage {
	return distribute.Plan(physical, distribute.Options{
		BroadcastBytes: e.options.Cluster.BroadcastBytes,
		Ships:          func(call *ir.AggregateCall) bool { return strings.HasPrefix(call.Func.Go.Package, gosyntax.Fn+"/") },
	})
}

// forCluster compiles an analysed plan to stages.
func (e *Engine) forCluster(ctx context.Context, plan ir.Plan, settings fn.Settings) (q coordinator.Query, _ error) {
	physical, err := e.plan(ctx, plan, settings, Physical)
	if err != nil {
		return q, err
	}
	q.Stages = e.stages(physical)
	for _, stage := range q.Stages {
		lowered, err := lower.Lower(stage.Plan, lower.Options{Evaluate: interp.Evaluator(ctx, settings)})
		if err != nil {
			return q, err
		}
		isolateSites(lowered)
		q.Lowered = append(q.Lowered, lowered)
	}
	q.Spec = task.Spec{Zone: settings.Zone.String(), Now: time.UnixMicro(settings.Now), Seed: rand.Uint64()}
	return q, nil
}

func (e *Engine) runOnCluster(ctx context.Context, plan ir.Plan, settings fn.Settings, sink Sink) error {
	q, err := e.forCluster(ctx, plan, settings)
	if err != nil {
		return err
	}
	described := map[*ir.Table]task.Input{}
	q.Describe = func(table *ir.Table) (_ task.Input, err error) {
		if _, known := described[table]; !known {
			described[table], err = e.taskInput(ctx, table)
		}
		return described[table], err
	}
	return coordinator.Run(ctx, q, *e.options.Cluster, sink)
}

func (e *Engine) taskInput(ctx context.Context, table *ir.Table) (task.Input, error) {
	portable, err := e.portableTable(ctx, table, false)
	input := task.Input{Table: &portable}
	if versioned, ok := table.Source.(source.Versioned); ok && err == nil && portable.Address.Format != "" {
		input.Version, err = versioned.Version(ctx)
	}
	return input, err
}
