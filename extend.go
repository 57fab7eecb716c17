package sqlcgo

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir/rule"
	"github.com/sqlc-go/sqlc-go/optimize/strategy"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// WithAnalyzerRule has a rule rewrite each query, subquery, view and step of a DataFrame before its names are resolved.
// It sees the nodes of package frontend/syntax. To refuse a query it panics with an *Error.
func WithAnalyzerRule(r rule.Rule) Option {
	return Option{func(o *engine.Options) { o.Extensions.AddAnalyzerRule(r) }}
}

// WithOptimizerRule has a rule rewrite each logical plan until it changes nothing, once subqueries have become joins
// and filters have been pushed down. It sees the nodes of package ir, and must keep the plan's rows and columns.
func WithOptimizerRule(r rule.Rule) Option {
	return Option{func(o *engine.Options) { o.Extensions.AddOptimizerRule(r) }}
}

// WithStrategy lets s choose the physical form of each logical operator before the planner does.
// It builds that from the operators of packages ir/physical and ir.
func WithStrategy(name string, s strategy.Strategy) Option {
	return Option{func(o *engine.Options) { o.Extensions.AddStrategy(name, s) }}
}

// WithProvider adds a data source, which USING and [Reader.Format] can then name. Package datasource helps to write one.
func WithProvider(p source.Provider) Option {
	return Option{func(o *engine.Options) { o.Providers = append(slices.Clip(o.Providers), p) }}
}
