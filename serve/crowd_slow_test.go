//go:build slow

package serve

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	hive "github.com/beltran/gohive/hiveserver"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/internal/store"
)

// errands are what a client in the crowd does. Each is given a number from 1 to 1,000, and checks its answer.
var errands = []func(c *client, n int) error{
	func(c *client, n int) error {
		return c.answers(fmt.Sprintf("SELECT count(*), sum(id) FROM facts WHERE id < %d", n), fmt.Sprintf("%d|%d", n, n*(n-1)/2))
	},
	func(c *client, n int) error {
		return c.answers(fmt.Sprintf("SELECT count(DISTINCT id) FROM facts JOIN kinds USING (kind) WHERE name = 'k%d'", n%100), "500")
	},
	func(c *client, n int) error {
		const ranked = "SELECT id, rank() OVER (ORDER BY id DESC) AS r FROM facts"
		return c.answers(fmt.Sprintf("SELECT id FROM (%s) WHERE r = %d", ranked, n), strconv.Itoa(50000-n))
	},
	func(c *client, n int) error {
		const script = "SET n = %d; CREATE OR REPLACE TEMPORARY VIEW own AS SELECT * FROM range(${n}); CACHE TABLE own; SELECT count(*) FROM own"
		return c.answers(fmt.Sprintf(script, n), strconv.Itoa(n))
	},
	func(c *client, _ int) error {
		resp, err := answered(c.GetColumns(c.t.Context(), &hive.TGetColumnsReq{SessionHandle: c.session, TableName: new(hive.TPatternOrIdentifier("facts"))}))
		if err != nil {
			return err
		}
		return c.counts(resp.OperationHandle, 2)
	},
	func(c *client, n int) error {
		op, err := c.submit(fmt.Sprintf("SELECT id, repeat('x', 100) FROM facts WHERE id < %d", 30*n))
		if err != nil {
			return err
		}
		return c.counts(op, 30*n)
	},
	func(c *client, _ int) error {
		op, err := c.submit(endlessWork)
		if err != nil {
			return err
		}
		return c.cancel(op)
	},
}

func (c *client) answers(script, want string) error {
	if got, err := c.run(script); got != want || err != nil {
		return fmt.Errorf("%s: got %q, want %q: %w", script, got, want, err)
	}
	return nil
}

func (c *client) counts(op *hive.TOperationHandle, want int) error {
	if rows, err := c.rest(op); len(rows) != want || err != nil {
		return fmt.Errorf("got %d rows, want %d: %w", len(rows), want, err)
	}
	return nil
}

// visit runs some errands, and then vanishes in the middle of a result.
func visit(t *testing.T, server *running, done *atomic.Int64) error {
	socket, err := net.Dial("tcp", server.Addr().String())
	if err != nil {
		return err
	}
	defer socket.Close()
	c, err := logInAs(t, socket, server.Password(), nil)
	for left := rand.N(20); left > 0 && err == nil; left-- {
		err = errands[rand.N(len(errands))](c, 1+rand.N(1000))
		done.Add(1)
	}
	if err != nil {
		return err
	}
	op, err := c.submit(endlessRows)
	if err == nil {
		_, err = c.page(op, 10)
	}
	return err
}

// holdings is what a leak would add to. Files are counted only on Linux.
type holdings struct {
	goroutines, files int
	budget, heap      int64
}

func holdingsNow(budget *memory.Budget) holdings {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties the pools
	runtime.ReadMemStats(&stats)
	files, _ := os.ReadDir("/proc/self/fd")
	return holdings{runtime.NumGoroutine(), len(files), budget.Used(), int64(stats.HeapAlloc)}
}

var crowdTime = flag.Duration("crowd", 15*time.Second, "how long the crowd of clients stays")

func TestACrowdMeetsNoErrorAndLeavesNothing(t *testing.T) {
	const clients, slack = 32, 4 << 20
	length := *crowdTime
	budget := memory.NewBudget(64 << 20)
	host := newHost(t, engine.Options{Memory: budget, Store: store.Config{Warehouse: t.TempDir()}}, `
		CREATE TABLE facts AS SELECT id, id % 100 AS kind FROM range(50000);
		CREATE TABLE kinds AS SELECT id AS kind, 'k' || id AS name FROM range(100);
		CACHE TABLE kinds`)
	server := serveSession(t, host.Handle(), Config{})
	server.connect().expect("SELECT count(*) FROM facts", "50000")
	before := holdingsNow(budget)

	ctx, stop := context.WithTimeout(t.Context(), length)
	defer stop()
	var crowd sync.WaitGroup
	var done, visits atomic.Int64
	for range clients {
		crowd.Go(func() {
			for ; ctx.Err() == nil; visits.Add(1) {
				if err := visit(t, server, &done); err != nil {
					t.Error(err)
					stop()
				}
			}
		})
	}
	crowd.Wait()

	var after holdings
	defer func() {
		t.Logf("%d errands on %d connections; before %+v, after %+v", done.Load(), visits.Load(), before, after)
	}()
	eventually(t, "all is given back", func() bool {
		after = holdingsNow(budget)
		return after.goroutines <= before.goroutines && after.files <= before.files &&
			after.budget == before.budget && after.heap <= before.heap+slack
	})
}
