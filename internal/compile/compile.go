// Package compile takes an analysed plan to pipelines, and shows it at each stage on the way.
package compile

import (
	"cmp"
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/gen/passes"
	"github.com/sqlc-go/sqlc-go/internal/backend/interp"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/check"
	"github.com/sqlc-go/sqlc-go/internal/collated"
	"github.com/sqlc-go/sqlc-go/internal/registry"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/optimize"
	"github.com/sqlc-go/sqlc-go/optimize/strategy"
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

// Compiler takes analysed plans to pipelines.
type Compiler struct {
	// Memory limits what computing a constant may take.
	Memory     *memory.Budget
	Extensions Extensions
	Debug      Debug
}

// Debug has the compiler check itself, or take paths that are otherwise rare. No choice changes an answer.
type Debug struct {
	// NoOptimizer runs only the rules without which a plan cannot run.
	NoOptimizer bool
	// CheckPlans checks the plan after each rule, and the pipelines after each pass.
	CheckPlans bool
	// ForceJoins gives every join one strategy.
	ForceJoins strategy.Force
	// KernelSize has expressions cut into kernels as only huge ones are otherwise.
	KernelSize int
	// NoFolding leaves constant expressions for the back end.
	NoFolding bool
	// InlineLiterals writes literals into plugins, as they are into packages and binaries.
	InlineLiterals bool
	// OnLower sees each query that is about to run.
	OnLower func(*pipeline.Query)
}

// Checkpoint returns what a stage of the compiler calls at each step, to be abandoned once ctx is done.
func Checkpoint(ctx context.Context) func() { return func() { sqlerr.Checkpoint(ctx) } }

// Guard turns a panic into an error, and places an error that has no place at the start of a statement.
func Guard(statement ir.Span, work func() error) error {
	err := sqlerr.Guard(work)
	if fault, ok := err.(*sqlerr.Error); ok { //nolint:errorlint // a wrapper must be kept
		return fault.At(ir.Span{Source: statement.Source, Start: statement.Start, End: statement.Start})
	}
	return err
}

// Plan takes an analysed query through the optimizer, up to a stage.
func (c *Compiler) Plan(ctx context.Context, plan ir.Plan, settings fn.Settings, stage Stage) (ir.Plan, error) {
	if stage == Analyzed {
		return plan, nil
	}
	ctx = c.Memory.Govern(ctx)
	optimizer := optimize.Optimizer{
		Functions:  registry.Builtins,
		Extra:      c.Extensions.optimizerRules,
		Strategies: c.Extensions.strategies,
		Off:        c.Debug.NoOptimizer,
		ForceJoins: c.Debug.ForceJoins,
		Checkpoint: Checkpoint(ctx),
	}
	if !c.Debug.NoFolding {
		optimizer.Evaluate = interp.Evaluator(ctx, settings)
	}
	if c.Debug.CheckPlans {
		optimizer.Observe = check.Rewrite
	}
	return sqlerr.Abandonable(ctx, func() (ir.Plan, error) {
		plan, err := collated.Plan(ir.WithLatestRows(plan), registry.Builtins)
		if err != nil {
			return nil, err
		}
		plan, err = optimizer.Optimize(plan)
		if err != nil || stage == Optimized {
			return plan, err
		}
		return optimizer.Physical(plan)
	})
}

// Lower takes an analysed query all the way to pipelines.
func (c *Compiler) Lower(ctx context.Context, plan ir.Plan, settings fn.Settings, options lower.Options) (*pipeline.Query, error) {
	physical, err := c.Plan(ctx, plan, settings, Physical)
	if err != nil {
		return nil, err
	}
	return c.Pipelines(ctx, physical, settings, options)
}

// Pipelines lowers a physical plan, and runs the passes.
func (c *Compiler) Pipelines(ctx context.Context, physical ir.Plan, settings fn.Settings, options lower.Options) (*pipeline.Query, error) {
	options.Evaluate = interp.Evaluator(c.Memory.Govern(ctx), settings)
	options.Checkpoint = Checkpoint(ctx)
	options.MostStatements = c.Debug.KernelSize
	return sqlerr.Abandonable(ctx, func() (*pipeline.Query, error) {
		q, err := lower.Lower(physical, options)
		if err != nil {
			return nil, err
		}
		return q, passes.Run(q, passes.Options{Off: c.Debug.NoOptimizer, Check: c.Debug.CheckPlans})
	})
}

// IsolateSites keeps the script's other statements, which may hold passwords, out of a program.
func IsolateSites(q *pipeline.Query) {
	sources := map[sqlerr.Source]*sqlerr.Source{}
	for i, site := range q.Program.Sites {
		site = parser.Isolate(site)
		if site.Source != nil {
			site.Source = cmp.Or(sources[*site.Source], site.Source)
			sources[*site.Source] = site.Source
			q.Program.Sites[i] = site
		}
	}
}
