package engine

import (
	"context"

	"github.com/sqlc-go/sqlc-go/gen/golang"
	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/gen/passes"
	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/internal/check"
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/optimize"
	"github.com/sqlc-go/sqlc-go/optimize/distribute"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Stage is a point in the compiler at which a query can be shown.
type Stage string

// The stages.
const (
	Analyzed  Stage = "analyzed"
	Optimized Stage = "optimized"
	Physical  Stage = "physical"
	Pipelines Stage = "pipelines"
	GoSource  Stage = "go"
	// Distributed is the physical plan as it would be cut for a cluster.
	Distributed Stage = "cluster"
	// Measured runs the query, and shows the physical plan with rows, estimates and times.
	Measured Stage = "measured"
)

// Stages lists the compiler's stages in order.
var Stages = []Stage{Analyzed, Optimized, Physical, Pipelines, GoSource}

// checkpoint returns what a stage of the compiler calls at each step, to be abandoned once ctx is done.
func checkpoint(ctx context.Context) func() { return func() { sqlerr.Checkpoint(ctx) } }

// plan takes an analysed plan through the compiler, up to a stage.
func (e *Engine) plan(ctx context.Context, plan ir.Plan, settings fn.Settings, stage Stage) (ir.Plan, error) {
	if stage == Analyzed {
		return plan, nil
	}
	ctx = e.options.Memory.Govern(ctx)
	optimizer := optimize.Optimizer{Functions: registry.Builtins, Off: e.options.NoOptimizer, ForceJoins: e.options.ForceJoins, Checkpoint: checkpoint(ctx)}
	optimizer.Extra, optimizer.Strategies = e.options.Extensions.optimizerRules, e.options.Extensions.strategies
	if !e.options.NoFolding {
		optimizer.Evaluate = interp.Evaluator(ctx, settings)
	}
	if e.options.CheckPlans {
		optimizer.Observe = check.Rewrite
	}
	return sqlerr.Abandonable(ctx, func() (ir.Plan, error) {
		plan, err := optimizer.Optimize(latestRows(plan))
		if err != nil || stage == Optimized {
			return plan, err
		}
		return optimizer.Physical(plan)
	})
}

// lower takes an analysed plan all the way to pipelines.
func (e *Engine) lower(ctx context.Context, plan ir.Plan, settings fn.Settings, options lower.Options) (*pipeline.Query, error) {
	physical, err := e.plan(ctx, plan, settings, Physical)
	if err != nil {
		return nil, err
	}
	return e.pipelines(ctx, physical, settings, options)
}

// pipelines lowers a physical plan, and runs the passes.
func (e *Engine) pipelines(ctx context.Context, physical ir.Plan, settings fn.Settings, options lower.Options) (*pipeline.Query, error) {
	options.Evaluate, options.Checkpoint = interp.Evaluator(e.options.Memory.Govern(ctx), settings), checkpoint(ctx)
	options.MostStatements = e.options.KernelSize
	return sqlerr.Abandonable(ctx, func() (*pipeline.Query, error) {
		q, err := lower.Lower(physical, options)
		if err != nil {
			return nil, err
		}
		return q, passes.Run(q, passes.Options{Off: e.options.NoOptimizer, Check: e.options.CheckPlans})
	})
}

// explain shows an analysed plan as it stands after a stage.
func (e *Engine) explain(ctx context.Context, plan ir.Plan, settings fn.Settings, stage Stage) (string, error) {
	if stage == Measured {
		return e.measure(ctx, plan, settings, measured.text)
	}
	if stage != Analyzed {
		plan = e.cached.Outline(plan, settings.Zone.String())
	}
	plan = opaque(plan)
	if stage != Pipelines && stage != GoSource {
		plan, err := e.plan(ctx, plan, settings, stage)
		if err != nil {
			return "", err
		}
		if stage == Distributed || stage == Physical && e.options.Cluster != nil {
			stages, err := e.stages(plan)
			return distribute.Explain(stages), err
		}
		if stage != Physical {
			return ir.Explain(plan), nil
		}
		pushed, err := explainScans(ctx, plan, settings)
		if e.options.Backend == Auto {
			pushed += e.tiers.note(ctx)
		}
		return ir.Explain(plan) + pushed, err
	}
	q, err := e.lower(ctx, plan, settings, lower.Options{})
	if err != nil {
		return "", err
	}
	if stage == Pipelines {
		return pipeline.Explain(q), nil
	}
	if e != e.host {
		clear(q.Program.Sites) // one in a shared function would bring the whole script that made it
	}
	source, err := sqlerr.Abandonable(ctx, func() ([]byte, error) {
		file := golang.NewFile("", "query")
		file.Query("", q)
		return file.Source()
	})
	return string(source), err
}
