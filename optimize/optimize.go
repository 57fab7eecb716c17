// Package optimize turns an analysed plan into a physical one. batches.go is the table of its rules,
// and docs/contributing/optimizer.md explains them.
package optimize

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/rule"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
	"github.com/sqlc-go/sqlc-go/optimize/internal/pass"
	"github.com/sqlc-go/sqlc-go/optimize/strategy"
)

// Optimizer rewrites plans. It holds no state, so it may serve several queries at once.
type Optimizer struct {
	Functions ir.Functions
	// Evaluate folds constants. If it is nil, none are folded.
	Evaluate ir.Evaluator
	// Off leaves only the rewrites without which a plan cannot run.
	Off bool
	// Observe, if set, sees each pass that changed the plan. Tests set it to check.Rewrite.
	Observe func(pass string, before, after ir.Plan) error
	// Trace, if set, is told each time that a rule fires.
	Trace func(rule string)
	// Checkpoint, if set, is called at each step, and may panic to abandon the work.
	Checkpoint func()
	// Extra rules run to a fixed point once the plan is normalized, and it is normalized again after them.
	Extra []rule.Rule
	// Strategies are tried, in order, before the planner's own.
	Strategies []strategy.Strategy
	// ForceJoins overrides hints and costs, so that tests can try each strategy on any query.
	ForceJoins strategy.Force
}

// Optimize returns a logical plan with the same rows and the same columns.
func (o Optimizer) Optimize(plan ir.Plan) (ir.Plan, error) {
	return rule.Executor{Batches: o.batches(&pass.Builder{Trace: o.Trace, Checkpoint: o.Checkpoint}), Observe: o.Observe}.Run(plan)
}

// Physical returns the physical form of a plan that Optimize has returned.
func (o Optimizer) Physical(plan ir.Plan) (ir.Plan, error) {
	physical, err := strategy.Plan(plan, strategy.Options{Strategies: o.Strategies, Force: o.ForceJoins})
	if err == nil && o.Observe != nil {
		err = o.Observe("strategy", plan, physical)
	}
	return physical, err
}

// Rules returns the names of the rules, sorted.
func (o Optimizer) Rules() []string {
	var b pass.Builder
	o.batches(&b)
	return slices.Compact(slices.Sorted(slices.Values(b.Names)))
}

// EstimatedRows returns the number of rows that the optimizer expects of each operator of a plan.
func EstimatedRows(root ir.Plan) func(operator ir.Plan) float64 {
	estimates := estimate.New(root)
	return func(operator ir.Plan) float64 { return estimates.Of(operator).Rows }
}
