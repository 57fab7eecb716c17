package engine

import (
	"context"
	"sync"
	"time"

	"github.com/sqlc-go/sqlc-go/gen/build"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/exec"
	"github.com/sqlc-go/sqlc-go/runtime/kernel"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// When the auto engine compiles. A build takes most of a second of one core, which it steals from the query.
const (
	// lookupDelay spares the smallest queries the cost of printing their code to look it up.
	lookupDelay = time.Millisecond
	// longRun is how long a query is interpreted before its plugin is built.
	longRun = 2 * time.Second
	// A query that has been interpreted this often and this long in all, by any process, is built for its next run.
	repeatRuns = 3
	repeatTime = 50 * time.Millisecond
)

// tiers moves queries from the interpreter to plugins.
type tiers struct {
	cache *build.Cache

	ctx      context.Context // of the background builds
	stop     context.CancelFunc
	mutex    sync.Mutex
	building bool // one build at a time leaves the other cores to queries
	builds   sync.WaitGroup
}

func newTiers(cache *build.Cache) *tiers {
	t := &tiers{cache: cache}
	t.ctx, t.stop = context.WithCancel(context.Background())
	return t
}

func (t *tiers) close(ctx context.Context) {
	defer context.AfterFunc(ctx, t.stop)()
	t.builds.Wait()
	t.stop()
}

// compile gives query the kernels of its plugin.
func (t *tiers) compile(ctx context.Context, q *pipeline.Query, query *exec.Query) error {
	plugin, err := t.cache.Plugin(q)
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
	timer := time.AfterFunc(lookupDelay, func() {
		defer close(done)
		_ = sqlerr.Guard(func() error {
			plugin, err := t.cache.Plugin(q)
			if err != nil {
				return err
			}
			if kernels, err := plugin.Cached(); use(kernels, query) || err != nil {
				return err
			}
			select {
			case <-time.After(longRun):
				if kernels, _ := plugin.Build(running); use(kernels, query) {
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
		if cancel(); !timer.Stop() {
			<-done
		}
	}
}

func (t *tiers) buildLater(plugin *build.Plugin) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.building {
		return
	}
	t.building = true
	t.builds.Go(func() {
		_, _ = plugin.Build(t.ctx)
		t.mutex.Lock()
		defer t.mutex.Unlock()
		t.building = false
	})
}
