package backend

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/backend/build"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// When the auto engine compiles. A build takes most of a second of one core, which it steals from the query.
const (
	// lookupDelay spares the smallest queries the cost of printing their code to look it up.
	lookupDelay = time.Millisecond
	// A query that has been interpreted this often and this long in all, by any process, is built for its next run.
	repeatRuns = 3
	repeatTime = 50 * time.Millisecond
)

// longRun is how long a query is interpreted before its plugin is built.
var longRun = 2 * time.Second

// retryDelay is how long the auto engine builds nothing after a build has failed. The next would most likely fail too.
const retryDelay = time.Minute

// tiers moves queries from the interpreter to plugins.
type tiers struct {
	cache *build.Cache

	ctx  context.Context // of the builds for later runs
	stop context.CancelFunc
	// turn is held during a build of the auto engine, since one at a time leaves the other cores to queries.
	turn    chan struct{}
	failure atomic.Pointer[failure]
}

type failure struct {
	err error
	at  time.Time
}

func newTiers(cache *build.Cache) *tiers {
	t := &tiers{cache: cache, turn: make(chan struct{}, 1)}
	t.ctx, t.stop = context.WithCancel(context.Background())
	return t
}

// close waits for the build under way, which ends at once if ctx is done, and allows no more.
func (t *tiers) close(ctx context.Context) {
	defer context.AfterFunc(ctx, t.stop)()
	t.turn <- struct{}{}
	t.stop()
	<-t.turn
}

func (t *tiers) recentFailure() error {
	if last := t.failure.Load(); last != nil && time.Since(last.at) < retryDelay {
		return last.err
	}
	return nil
}

// note returns a line for EXPLAIN if the auto engine cannot compile.
func (t *tiers) note(ctx context.Context) string {
	err := cmp.Or(t.cache.Check(ctx), t.recentFailure())
	if err == nil {
		return ""
	}
	return "Interpreted: " + sqlerr.Printable(sqlerr.From(err, sqlerr.Internal).Message) + "\n"
}

// print returns a query's plugin, which takes printing its source unless this process has met its like.
func (t *tiers) print(ctx context.Context, q *pipeline.Query) (*build.Plugin, error) {
	return sqlerr.Abandonable(ctx, func() (*build.Plugin, error) { return t.cache.Plugin(q) })
}

// compile gives query the kernels of its plugin.
func (t *tiers) compile(ctx context.Context, q *pipeline.Query, query *exec.Query) error {
	plugin, err := t.print(ctx, q)
	if err != nil || len(q.Kernels) == 0 {
		return err
	}
	kernels, err := plugin.Build(ctx)
	use(kernels, query)
	return err
}

func use(kernels [][]kernel.Func, query *exec.Query) bool {
	if kernels != nil {
		query.UseKernels(kernels[0])
	}
	return kernels != nil
}

// watch hands a query that is starting in the interpreter to its plugin, if that is cached or becomes worth building.
// Call the result when the query has ended. Whatever goes wrong, the query is simply left in the interpreter.
func (t *tiers) watch(ctx context.Context, q *pipeline.Query, query *exec.Query) (ended func()) {
	start, done := time.Now(), make(chan struct{})
	running, cancel := context.WithCancel(ctx)
	unwatch := context.AfterFunc(t.ctx, cancel)
	timer := time.AfterFunc(lookupDelay, func() {
		defer close(done)
		_ = sqlerr.Guard(func() error {
			plugin, err := t.print(ctx, q)
			if err != nil {
				return err
			}
			if kernels, err := plugin.Cached(); use(kernels, query) || err != nil {
				return err
			}
			select {
			case <-time.After(longRun):
				if use(t.buildNow(running, plugin), query) {
					return nil
				}
			case <-running.Done():
			}
			<-running.Done()
			runs, total, err := t.cache.CountRun(plugin.Key, time.Since(start))
			if ctx.Err() == nil && runs >= repeatRuns && total >= repeatTime {
				t.buildLater(plugin)
			}
			return err
		})
	})
	return func() {
		unwatch()
		cancel()
		if !timer.Stop() {
			<-done
		}
	}
}

// buildNow waits for its turn, and returns the plugin's kernels or nil.
func (t *tiers) buildNow(ctx context.Context, plugin *build.Plugin) [][]kernel.Func {
	select {
	case t.turn <- struct{}{}:
		return t.buildInTurn(ctx, plugin)
	case <-ctx.Done():
		return nil
	}
}

// buildLater builds in the background, unless another build is under way.
func (t *tiers) buildLater(plugin *build.Plugin) {
	select {
	case t.turn <- struct{}{}:
		go t.buildInTurn(t.ctx, plugin)
	default:
	}
}

func (t *tiers) buildInTurn(ctx context.Context, plugin *build.Plugin) (kernels [][]kernel.Func) {
	defer func() { <-t.turn }()
	if t.recentFailure() != nil || t.ctx.Err() != nil {
		return nil
	}
	err := sqlerr.Guard(func() (err error) {
		kernels, err = plugin.Build(ctx)
		return err
	})
	if err != nil && ctx.Err() == nil {
		t.failure.Store(&failure{err, time.Now()})
	}
	return kernels
}
