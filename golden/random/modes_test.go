package random

import (
	"strings"
	"time"

	_ "github.com/sqlc-go/sqlc-go" // holds the source that queries are compiled against
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/strategy"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
)

// mode is a way to run a query, which must agree with its base.
type mode struct {
	name    string
	base    *mode
	leeway  leeway
	options engine.Options
	storage storage
	// text is the query as the mode puts it, if not as it is.
	text func(query) string
	// smallOnly spares large tables a mode whose time is quadratic.
	smallOnly bool
	// joinsOnly is for a mode that, without a join, would repeat another.
	joinsOnly bool
}

var (
	unoptimized = &mode{name: "unoptimized", options: engine.Options{Debug: compile.Debug{NoOptimizer: true}}, storage: inMemory}
	optimized   = &mode{name: "optimized", base: unoptimized, leeway: baseMayFail,
		options: engine.Options{Debug: compile.Debug{CheckPlans: true}}, storage: inMemory}

	interpretedModes = []*mode{
		unoptimized,
		optimized,
		{name: "on 3 threads", base: unoptimized, leeway: baseMayFail, options: engine.Options{Threads: 3}, storage: awkwardly},
		{name: "in tiny kernels", base: unoptimized, leeway: baseMayFail, options: engine.Options{Debug: compile.Debug{KernelSize: 2}}, storage: inMemory},
		{name: "from Parquet", base: unoptimized, leeway: baseMayFail, storage: inParquet},
		{name: "cached", base: unoptimized, leeway: baseMayFail, storage: cached},
		{name: "planned for other data", base: unoptimized, leeway: baseMayFail, storage: misdescribed},
		{name: "planned for far more rows", base: unoptimized, leeway: baseMayFail, storage: inflated, options: engine.Options{Debug: compile.Debug{CheckPlans: true}}},
		{name: "planned without statistics", base: unoptimized, leeway: baseMayFail, storage: undescribed, joinsOnly: true},
		spilling(&mode{name: "planned by cost", base: unoptimized, leeway: baseMayFail, storage: awkwardly}),
		joining("shared hash joins", ir.BroadcastHint, false, inMemory),
		joining("shared hash joins, flipped", ir.BroadcastHint, true, awkwardly),
		spilling(joining("partitioned hash joins", ir.ShuffleHashHint, false, awkwardly)),
		joining("partitioned hash joins, flipped", ir.ShuffleHashHint, true, inMemory),
		joining("sort-merge joins", ir.MergeHint, false, inMemory),
		spilling(joining("sort-merge joins, flipped", ir.MergeHint, true, awkwardly)),
		joining("nested loops", ir.NestedLoopHint, false, inMemory),
		joining("nested loops, flipped", ir.NestedLoopHint, true, inMemory),
		inTasks("shuffling", 0, inMemory),
		inTasks("broadcasting", 1<<20, inParquet),
		{name: "in three parts", base: optimized, leeway: eitherMayFail, storage: inMemory, text: query.parts},
		{name: "through CTEs", base: optimized, leeway: eitherMayFail, storage: inMemory, text: query.throughCTEs},
	}

	// The compiled modes have the plans of their bases, so they must fail on the same queries.
	compiledModes = []*mode{
		{name: "compiled", base: &mode{name: "interpreted", storage: awkwardly}, storage: awkwardly,
			options: engine.Options{Backend: backend.Plugin}},
		{name: "compiled for other data", base: &mode{name: "interpreted", storage: misdescribed}, storage: misdescribed,
			options: engine.Options{Backend: backend.Plugin, Debug: compile.Debug{InlineLiterals: true}}},
		{name: "compiled with its literals", base: unoptimized, storage: inMemory,
			options: engine.Options{Backend: backend.Plugin, Debug: compile.Debug{NoOptimizer: true, InlineLiterals: true}}},
		{name: "compiled in small kernels", base: unoptimized, storage: inMemory,
			options: engine.Options{Backend: backend.Plugin, Debug: compile.Debug{NoOptimizer: true, KernelSize: 8}}},
	}
)

// joining returns the mode in which every join takes one strategy, if it can.
func joining(name string, hint ir.JoinHint, flip bool, in storage) *mode {
	return &mode{name: name, base: optimized, leeway: eitherMayFail, storage: in, smallOnly: hint == ir.NestedLoopHint, joinsOnly: true,
		options: engine.Options{Debug: compile.Debug{ForceJoins: strategy.Force{Strategy: hint, Flip: flip}}}}
}

func inTasks(name string, broadcastBytes int64, in storage) *mode {
	cluster := &coordinator.Options{Cluster: coordinator.InProcess{Tasks: 3, Formats: builtin.Providers}, BroadcastBytes: broadcastBytes, TaskBytes: 1, Always: true}
	return &mode{name: "in tasks, " + name, base: optimized, leeway: eitherMayFail, storage: in, joinsOnly: broadcastBytes > 0,
		options: engine.Options{Cluster: cluster}}
}

func spilling(m *mode) *mode {
	m.name += ", spilling"
	m.options.Threads, m.options.Memory = 2, memory.NewBudget(16<<10)
	return m
}

var cache build.Cache

func (m *mode) configured(zone *time.Location) engine.Options {
	options := m.options
	options.Zone, options.Threads, options.Cache = zone, max(options.Threads, 1), cache
	if options.Backend == "" {
		options.Backend = backend.Interpret
	}
	return options
}

func (m *mode) run(w *world, q query) answer { return m.runText(w, m.put(q)) }

func (m *mode) runText(w *world, text string) answer {
	options, joins, generates := m.configured(w.zone), false, false
	if options.Debug.OnLower == nil {
		options.Debug.OnLower = func(q *pipeline.Query) {
			plan := q.Operators[len(q.Operators)-1].Plan
			joins, generates = tree.Has[*physical.Join](plan), tree.Has[*ir.Generate](plan)
		}
	}
	session := engine.New(options)
	if err := session.Session.Settings.Set(settings.ANSIKey, w.ansiEnabled()); err != nil {
		w.t.Fatal(err)
	}
	for i, t := range w.tables {
		if err := session.Session.Register(t.name, m.storage(w, i)); err != nil {
			w.t.Fatal(err)
		}
	}
	limit := patience
	if m.options.Backend == backend.Plugin {
		limit = time.Minute
	}
	a := ask(w.t.Context(), session, text, limit)
	a.joins, a.generates = joins, generates
	return a
}

func (m *mode) put(q query) string {
	if m.text != nil {
		return m.text(q)
	}
	return q.String()
}

func (m *mode) difference(q query, base, got answer) string {
	return difference(base, got, q.isOrdered(), widened(m.leeway, q, base))
}

// widened returns the leeway for a query. As in Spark, a filter may move below a generator or a join, also that of a
// subquery, and fail on a row that it would have dropped.
func widened(allowed leeway, q query, base answer) leeway {
	if strings.Contains(q.String(), "LIMIT") || allowed == baseMayFail && (base.joins || base.generates) {
		return eitherMayFail
	}
	return allowed
}
