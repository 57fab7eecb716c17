package backend

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/plancache"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Result is rows that have yet to be computed.
type Result struct {
	Plan ir.Plan // analysed
	Zone *time.Location
	// Bound, if set, has Plan compiled already.
	Bound *Binding
	// Computed, if set, has the rows already.
	Computed *vector.Table

	runner   *Runner
	text     ir.Span
	settings fn.Settings
	// unreported, if set, is how long the analysis took, until an observer has been told.
	unreported *atomic.Int64
}

// Binding is a query that was compiled with its parameters left open, and their values.
type Binding struct {
	*Compiled
	Schema []types.Field
	Args   []value.Cell
	// Changes is the session's count at the time when the query was planned.
	Changes int64
}

// ResultOf returns the rows of the analysed query of a statement.
func (r *Runner) ResultOf(plan ir.Plan, statement ir.Span, settings fn.Settings) *Result {
	return &Result{Plan: plan, Zone: settings.Zone, runner: r, text: statement, settings: settings}
}

// Schema returns the result's columns.
func (r *Result) Schema() []types.Field {
	if r.Bound != nil {
		return slices.Clone(r.Bound.Schema)
	}
	return ir.ResultSchemaOf(r.Plan)
}

// HasAtMostOneRow is true for a total or a LIMIT 1. False says nothing.
func (r *Result) HasAtMostOneRow() bool {
	for plan := r.Plan; ; plan = plan.Children()[0] {
		switch n := plan.(type) {
		case *ir.Project, *ir.Filter, *ir.Sort:
		case *ir.Aggregate:
			return len(n.Keys) == 0
		case *ir.Limit:
			count, isLiteral := n.Count.(*ir.Literal)
			return isLiteral && !count.Null && count.V.Int64() <= 1
		default:
			return false
		}
	}
}

// Each runs the query. It may be called again, and then reads the clock again.
func (r *Result) Each(ctx context.Context, sink Sink) error {
	start := time.Now()
	settings := r.settings
	settings.Now = start.UnixMicro()
	if r.unreported != nil {
		start = start.Add(-time.Duration(r.unreported.Swap(0)))
	}
	_, err := r.runner.Observe(ctx, r.text, start, func(ctx context.Context) (*Result, error) {
		var rows int64
		err := compile.Guard(r.text, func() error { return r.run(ctx, settings, r.runner.Caps.capped(counting(sink, &rows))) })
		noteRows(ctx, rows)
		return nil, err
	})
	if log := r.runner.Logger; log.Enabled(ctx, slog.LevelDebug) {
		log.DebugContext(ctx, "query ran", "at", r.text.String(), "sql", r.text.Text(), "elapsed", time.Since(start), "error", err)
	}
	return err
}

// Compute runs the query as a part of its statement, and so tells no observer.
func (r *Result) Compute(ctx context.Context, sink Sink) error { return r.run(ctx, r.settings, sink) }

func (r *Result) run(ctx context.Context, settings fn.Settings, sink Sink) error {
	if r.Computed != nil {
		return r.Computed.Each(sink)
	}
	if r.runner.cluster.isRehearsing() {
		return r.runner.cluster.rehearse(ctx, r.Plan, settings, nil)
	}
	if r.Bound == nil || r.Bound.Changes != r.runner.Session.Changes() || r.usesCache() {
		return r.runner.Execute(ctx, r.Plan, settings, sink)
	}
	return concealing(ctx, r.runner.Session, r.Plan, sink, func(sink Sink) error {
		return r.runner.run(ctx, r.Bound.Compiled, r.Bound.Args, settings, sink)
	})
}

// Explain returns the query as it stands after a stage of the compiler.
func (r *Result) Explain(ctx context.Context, stage compile.Stage) (text string, err error) {
	err = compile.Guard(r.text, func() error {
		text, err = r.runner.Explain(ctx, r.Plan, r.settings, stage)
		return err
	})
	return text, err
}

// Draw returns the physical plan as a Mermaid flowchart, with a box around each fused pipeline.
// With analyze it runs the query, and adds rows and times.
func (r *Result) Draw(ctx context.Context, analyze bool) (chart string, err error) {
	err = compile.Guard(r.text, func() error {
		if analyze {
			chart, err = r.runner.measure(ctx, r.Plan, r.settings, compile.Measurement.Chart)
			return err
		}
		shown, err := shownTo(r.runner.Session, r.outline())
		if err != nil {
			return err
		}
		q, err := r.runner.Compiler.Lower(ctx, shown, r.settings, lower.Options{})
		if err == nil {
			chart = compile.Measurement{Query: q}.Chart()
		}
		return err
	})
	return chart, err
}

// Cache makes every later query that contains this one use its rows, which are computed when first needed.
func (r *Result) Cache() {
	r.runner.Session.Cache.Add(plancache.Definition{Name: "DataFrame", Plan: r.Plan, Zone: r.Zone.String()})
}

// Uncache undoes [Result.Cache].
func (r *Result) Uncache() { r.runner.Session.Cache.Remove(r.Plan) }

// IsCached reports whether just this query is cached.
func (r *Result) IsCached() bool { return r.runner.Session.Cache.Has(r.Plan, r.Zone.String()) }

// usesCache reports whether any part of the query is cached.
func (r *Result) usesCache() bool { return r.outline() != r.Plan }

func (r *Result) outline() ir.Plan { return r.runner.Session.Cache.Outline(r.Plan, r.Zone.String()) }
