package golden

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	_ "github.com/sqlc-go/sqlc-go" // holds the source that queries are compiled against
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// mode is a way to run queries. All must give the same answers; -update records those of the first.
type mode struct {
	name    string
	options engine.Options
}

// The compiled modes fold no constants, so that the generated code really computes them.
var (
	optimized   = mode{"optimized", engine.Options{Backend: backend.Interpret}}
	unoptimized = mode{"unoptimized", engine.Options{Backend: backend.Interpret, Debug: compile.Debug{NoOptimizer: true}}}
	compiled    = mode{"compiled", engine.Options{Backend: backend.Plugin, Debug: compile.Debug{NoFolding: true}}}
	// This one has literals in its code, as a package or a binary does.
	compiledUnoptimized = mode{"compiled-unoptimized", engine.Options{Backend: backend.Plugin, Debug: compile.Debug{NoOptimizer: true, InlineLiterals: true}}}

	inTasks = mode{"in-tasks", onCluster(coordinator.InProcess{Formats: builtin.Providers}, 0)}

	modes = []mode{optimized, unoptimized, compiled, compiledUnoptimized, inTasks}
)

var cache build.Cache

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "golden")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	cache.Dir = dir
	m.Run()
}

func (m mode) open() *engine.Engine {
	m.options.Zone, m.options.Debug.CheckPlans, m.options.TrustSQL, m.options.Cache = time.UTC, true, true, cache
	m.options.Providers = builtin.Providers
	return engine.New(m.options)
}

// queriesPerPlugin spreads the cost of linking over many queries.
const queriesPerPlugin = 400

// prepare builds the plugins that a compiled mode will need, which it learns from a rehearsal in the interpreter.
func (m mode) prepare(t *testing.T, rehearse func(mode)) {
	if m.options.Backend != backend.Plugin {
		return
	}
	needPlugins(t)
	var mutex sync.Mutex
	var queries []*pipeline.Query
	m.options.Backend, m.options.Debug.OnLower = backend.Interpret, func(q *pipeline.Query) {
		mutex.Lock()
		defer mutex.Unlock()
		queries = append(queries, q)
	}
	rehearse(m)
	for some := range slices.Chunk(queries, queriesPerPlugin) {
		if err := cache.Preload(t.Context(), some...); err != nil {
			t.Fatal(err)
		}
	}
}

// needPlugins skips a test where Go has no plugins or no C compiler. CI has both.
func needPlugins(t *testing.T) {
	_, err := cache.Plugin()
	if fault, ok := errors.AsType[*sqlerr.Error](err); ok && fault.Class == build.Unavailable && os.Getenv("CI") == "" {
		t.Skip(fault.Message)
	}
}
