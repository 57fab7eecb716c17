package engine

import (
	"context"
	"time"

	"github.com/sqlc-go/sqlc-go/gen/interp"
	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/gen/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/check"
	"github.com/sqlc-go/sqlc-go/optimize"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// The interpreter is on the shared main: run `land` if gen/interp is missing, and land this package at once.

// Stage is a point in the compiler at which a query can be shown.
type Stage string

// The stages.
const (
	Analyzed  Stage = "analyzed"
	Optimized Stage = "optimized"
	Physical  Stage = "physical"
	GoSource  Stage = "go"
)

// Stages lists the stages in order.
var Stages = []Stage{Analyzed, Optimized, Physical, GoSource}

var errNoCompiler = sqlerr.New("UNSUPPORTED_FEATURE", "generating Go is not supported")

// plan takes an analysed plan through the compiler, up to a stage.
func (e *Engine) plan(plan ir.Plan, settings fn.Settings, stage Stage) (ir.Plan, error) {
	if stage == Analyzed {
		return plan, nil
	}
	optimizer := optimize.Optimizer{Functions: registry.Builtins, Evaluate: interp.Evaluator(settings), Off: e.options.NoOptimizer}
	if e.options.CheckPlans {
		optimizer.Observe = check.Rewrite
	}
	plan, err := optimizer.Optimize(plan)
	if err != nil || stage == Optimized {
		return plan, err
	}
	return optimizer.Physical(plan)
}

// execute runs an analysed plan.
func (e *Engine) execute(ctx context.Context, plan ir.Plan, settings fn.Settings, sink Sink) error {
	if e.options.Backend == Plugin || e.options.Backend == Binary {
		return errNoCompiler
	}
	plan, err := e.plan(plan, settings, Physical)
	if err != nil {
		return err
	}
	query, err := lower.Lower(plan, lower.Options{Evaluate: interp.Evaluator(settings)})
	if err != nil {
		return err
	}
	var inputs exec.Inputs
	for _, table := range query.Tables {
		inputs.Tables = append(inputs.Tables, table.Source)
	}
	options := exec.Options{Threads: e.options.Threads, Zone: settings.Zone, Now: time.UnixMicro(settings.Now)}
	return interp.NewQuery(query).Run(ctx, inputs, options, sink)
}

// explain shows an analysed plan as it stands after a stage.
func (e *Engine) explain(_ context.Context, plan ir.Plan, settings fn.Settings, stage Stage) (string, error) {
	if stage == GoSource {
		return "", errNoCompiler
	}
	plan, err := e.plan(plan, settings, stage)
	if err != nil {
		return "", err
	}
	return ir.Explain(plan), nil
}
