package compile

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/check"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/rule"
	"github.com/sqlc-go/sqlc-go/optimize/strategy"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Extensions are what a program adds to the compiler. A fault in one is the query's error, and names it.
type Extensions struct {
	analyzerRules, optimizerRules []rule.Rule
	strategies                    []strategy.Strategy
}

// AddAnalyzerRule adds a rewrite of unresolved trees.
func (x *Extensions) AddAnalyzerRule(r rule.Rule) {
	x.analyzerRules = append(x.analyzerRules, rule.Rule{Name: r.Name, Apply: func(plan ir.Plan) ir.Plan {
		defer blame("rule", r.Name)
		return r.Apply(plan)
	}})
}

// AnalyzerRules returns those that have been added.
func (x *Extensions) AnalyzerRules() []rule.Rule { return x.analyzerRules }

// AddOptimizerRule adds a rewrite of logical plans. What it returns is checked.
func (x *Extensions) AddOptimizerRule(r rule.Rule) {
	x.optimizerRules = append(x.optimizerRules, rule.Rule{Name: r.Name, Apply: func(plan ir.Plan) ir.Plan {
		defer blame("rule", r.Name)
		next := r.Apply(plan)
		if next != plan {
			if err := check.Rewrite(r.Name, plan, next); err != nil {
				panic(err)
			}
		}
		return next
	}})
}

// AddStrategy adds a way to plan an operator.
func (x *Extensions) AddStrategy(name string, s strategy.Strategy) {
	x.strategies = append(x.strategies, func(logical ir.Plan, planInput func(ir.Plan) ir.Plan) ir.Plan {
		defer blame("strategy", name)
		chosen := s(logical, planInput)
		if chosen != nil && !slices.Equal(chosen.Output(), logical.Output()) {
			panic("its operator has other columns than the one that it replaces")
		}
		return chosen
	})
}

// blame puts a name to a panic, for [sqlerr.Guard]. An extension may also panic with an error of its own choice.
func blame(kind, name string) {
	switch cause := recover().(type) {
	case nil:
	case *sqlerr.Error:
		panic(cause)
	default:
		panic(sqlerr.New("FAILED_EXECUTE_EXTENSION", "%s %s: %v", kind, name, cause))
	}
}
