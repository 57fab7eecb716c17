//go:build slow && (linux || darwin)

package backend_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
)

func TestProcessesBuildAtOnceAfterOneWasKilled(t *testing.T) {
	needPlugins(t)
	query, sum := probe(2, 3, 0)
	done := t.TempDir() + "/done"
	// This go writes half of its output, which is its fifth argument, and kills the host.
	killer := fakeGo(t, runtime.Version(), "/bin/sh", `echo half > "$5"; kill -9 $PPID; touch '`+done+`'`)
	expect(t, host(t, sqlcgo.Plugin, query, killer), -1, "")
	await(t, "the compiler ends", func() bool {
		_, err := os.Stat(done)
		return err == nil
	})
	defer os.RemoveAll(sharedCache + "/scratch")
	if err := os.RemoveAll(sharedCache + "/modules"); err != nil || len(inCache("scratch/*/*.so")) != 1 {
		t.Fatalf("%v, and the killed host left %v", err, inCache("scratch/*/*"))
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { expect(t, host(t, sqlcgo.Plugin, query), 0, sum+"2\n") })
	}
	group.Wait()
	expect(t, host(t, sqlcgo.Plugin, query, noGo), 0, sum+"2\n")
}

func TestTenThousandQueriesLeaveMemoryBounded(t *testing.T) {
	needPlugins(t)
	defer func(old int) { build.MaxLoaded = old }(build.MaxLoaded)
	build.MaxLoaded = build.Loaded() + 5
	s, err := sqlcgo.Open(sqlcgo.WithCacheDir(sharedCache))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	heap := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	var early uint64
	for i := range 10_000 {
		// Each query has code of its own: a + or a - for each bit of i. Prepare compiles it for as long as it can.
		signs := strings.NewReplacer("0", " - id", "1", " + id").Replace(fmt.Sprintf("%014b", i))
		prepared, err := s.Prepare(t.Context(), "SELECT sum(id"+signs+") FROM range(3)")
		if err != nil {
			t.Fatal(err)
		}
		want := int64(3 * (2*strings.Count(signs, "+") - 13))
		if got, err := sqlcgo.Collect[int64](t.Context(), prepared.With()); err != nil || got[0] != want {
			t.Fatalf("%s: got %v, %v; want %d", signs, got, err, want)
		}
		if i == 500 {
			early = heap()
		}
	}
	if late := heap(); build.Loaded() != build.MaxLoaded || len(inCache("built/*.so")) != 5 || late > early+1<<20 {
		t.Errorf("%d plugins are loaded, and the heap grew from %d to %d", build.Loaded(), early, late)
	}
	if plan, _ := s.SQL("SELECT 1").Explain(t.Context()); !strings.Contains(plan, "Go cannot unload one") {
		t.Errorf("EXPLAIN does not tell of the cap: %s", plan)
	}
}
