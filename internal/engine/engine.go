// Package engine wires the compiler's stages together and runs statements.
package engine

import (
	"cmp"
	"context"
	"log/slog"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/internal/plancache"
	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/internal/store"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/optimize/strategy"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Backend is a way to run a query.
type Backend string

// The back ends. One that is asked for by name is used or refused, never swapped for another.
const (
	Auto      Backend = "auto"
	Plugin    Backend = "plugin"
	Binary    Backend = "binary"
	Interpret Backend = "interpret"
)

// Backends lists every back end.
var Backends = []Backend{Auto, Plugin, Binary, Interpret}

// Options configure an Engine. The zero value works.
type Options struct {
	Backend Backend        // Auto by default
	Threads int            // by default, one for each core
	Memory  *memory.Budget // by default, the process's
	Zone    *time.Location // the time zone that a session starts in; by default the machine's
	Cache   build.Cache    // where compiled queries are kept
	// Cluster, if set, runs queries in place of the Backend.
	Cluster *coordinator.Options

	// Providers are what USING can name.
	Providers source.Providers
	// Extensions are the program's own rules and strategies.
	Extensions Extensions
	// Logger is told of each query that runs. By default nothing is logged.
	Logger *slog.Logger
	// Store is where created tables last. By default they live in memory.
	Store store.Config
	// Variables are what ${name} stands for until SET changes it.
	Variables map[string]string
	// TrustSQL lets statements run programs with TRANSFORM, and read the environment with ${env:NAME}.
	TrustSQL bool
	// SparkLayout shapes the results of DESCRIBE and SHOW TABLES as the spark-sql command does.
	SparkLayout bool

	// NoOptimizer runs only the rules without which a plan cannot run. CheckPlans checks the plan after each rule.
	NoOptimizer, CheckPlans bool
	// ForceJoins gives every join one strategy, for tests.
	ForceJoins strategy.Force
	// KernelSize has expressions cut into kernels as only huge ones are otherwise, for tests.
	KernelSize int
	// NoFolding leaves constant expressions for the back end. InlineLiterals writes literals into plugins, as they are
	// into packages and binaries. OnLower sees each query that is about to run. All three are for tests of generated code.
	NoFolding, InlineLiterals bool
	OnLower                   func(*pipeline.Query)
}

// Engine is one session: a catalog and settings. It is safe for concurrent use.
type Engine struct {
	*shared
	options  Options
	catalog  *catalog.Catalog
	cached   *plancache.Cache
	settings *settings.Settings
	user     string // empty unless the session is a guest
	rights   Rights
	foreseen *coordinator.Code // set once the engine only rehearses
}

// shared is what a session has in common with its guests.
type shared struct {
	host  *Engine
	tiers *tiers
	store store.Store
	// temporary is the store of what does not last.
	temporary store.Memory
	writing   sync.Mutex // held by a statement that reads a table in memory in order to replace its rows

	functions atomic.Pointer[functionSet]
	changes   atomic.Int64 // counts whatever could make a prepared plan out of date
}

// New returns an engine with an empty catalog.
func New(options Options) *Engine {
	options.Backend = cmp.Or(options.Backend, Auto)
	options.Memory = cmp.Or(options.Memory, memory.Default)
	options.Threads = cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Zone == nil {
		options.Zone = datetime.LocalZone()
	}
	e := &Engine{options: options, cached: plancache.New(), settings: options.newSettings(), rights: AllRights}
	if !options.TrustSQL {
		e.rights &^= Scripts | Environment
	}
	e.shared = &shared{host: e}
	e.store = options.Store.Open(store.Host{Providers: options.Providers, Redefined: func() { e.changes.Add(1) }})
	e.catalog = catalog.NewRemote(e.store)
	e.tiers = newTiers(&e.options.Cache)
	e.catalog.Files = e.openFiles
	return e
}

func (o Options) newSettings() *settings.Settings {
	return settings.New(settings.Initial{Zone: o.Zone, Variables: o.Variables, Providers: o.Providers})
}

func (e *Engine) storeFor(c syntax.Creation) store.Store {
	if c.Temporary {
		return &e.temporary
	}
	return e.store
}

func (e *Engine) openFiles(_ context.Context, format, path string) (source.Table, error) {
	if provider, ok := e.options.Providers.Named(format); ok && provider.Extensions != nil {
		return provider.Open(source.Definition{Path: path}), nil
	}
	return nil, nil
}

// Close frees the cached rows and ends the builds under way. It waits for those of repeated queries, which a short-lived process would
// otherwise never finish, unless ctx is done. A guest frees only what is its own.
func (e *Engine) Close(ctx context.Context) {
	if e != e.host {
		e.cached.RemoveIf(func(d plancache.Definition) bool { return d.Private })
		return
	}
	e.cached.Clear()
	e.tiers.close(ctx)
}

// Register makes rows a table of the current database, in place of any of that name.
func (e *Engine) Register(name string, rows source.Table) error {
	defer e.changes.Add(1)
	defer e.uncacheDropped()
	return e.catalog.CreateTable(catalog.Name{name}, catalog.NewTable(rows, nil, nil), catalog.Permanent, catalog.Replace)
}
