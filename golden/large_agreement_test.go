//go:build slow

package golden

import (
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/strategy"
)

func TestThreadsAndSpillingChangeNoAnswer(t *testing.T) {
	t.Parallel()
	small, middling := memory.NewBudget(512<<10), memory.NewBudget(8<<20)
	plain := openLarge(t, engine.Options{Threads: 1})
	others := map[string]*engine.Engine{
		"on 3 threads":             openLarge(t, engine.Options{Threads: 3}),
		"on 3 threads, in 512 KiB": openLarge(t, engine.Options{Threads: 3, Memory: small}),
		"cached":                   openLarge(t, engine.Options{Threads: 2}),
		"partitioned, in 8 MiB":    openLarge(t, engine.Options{Threads: 2, Memory: middling, Debug: compile.Debug{ForceJoins: strategy.Force{Strategy: ir.ShuffleHashHint}}}),
		"by sort-merge":            openLarge(t, engine.Options{Threads: 2, Debug: compile.Debug{ForceJoins: strategy.Force{Strategy: ir.MergeHint}}}),
	}
	if printed := runCase(t.Context(), others["cached"], "CACHE TABLE facts; CACHE TABLE dims"); printed != "" {
		t.Fatal(printed)
	}
	for _, pair := range largeQueries {
		want := runCase(t.Context(), plain, digestOf(pair[0]))
		_, rows, _ := strings.Cut(want, "\n")
		if strings.Contains(want, "error") || strings.HasPrefix(rows, "0 ") {
			t.Errorf("%s gives %s", pair[0], want)
		}
		if pair[1] != "" && !raceDetector && !strings.HasSuffix(runCase(t.Context(), plain, digestOf(pair[1])), "\n"+rows) {
			t.Errorf("%s differs from %s", pair[0], pair[1])
		}
		for name, session := range others {
			if got := runCase(t.Context(), session, digestOf(pair[0])); got != want {
				t.Errorf("%s, %s:\n%s\nwant\n%s", pair[0], name, got, want)
			}
		}
	}
	if left := small.Used() + middling.Used(); left != 0 {
		t.Errorf("%d bytes of the budgets were not given back", left)
	}
}

func TestTasksGiveTheAnswersOfOneMachine(t *testing.T) {
	t.Parallel()
	plain := openLarge(t, engine.Options{Threads: 1})
	clusters := map[string]*engine.Engine{
		"broadcasting":       openLarge(t, onCluster(coordinator.InProcess{}, 1<<20)),
		"shuffling in 2 MiB": openLarge(t, onCluster(coordinator.InProcess{Memory: memory.NewBudget(2 << 20)}, 0)),
	}
	queries := []string{
		"SELECT id, holey FROM facts WHERE id % 50 = 0 ORDER BY holey DESC NULLS FIRST, text, id",
		"SELECT id, (SELECT max(tag) FROM dims WHERE k = dense) FROM facts WHERE id % 50 = 0 ORDER BY -id",
		"SELECT holey, min(text), max_by(array(id), id), stddev(amount) > 0, count(*) FROM facts GROUP BY holey",
		"WITH RECURSIVE r(n) AS (SELECT max(k) FROM few UNION ALL SELECT n * 2 + tag FROM r JOIN dims ON n = k) SELECT * FROM r",
	}
	for i, pair := range largeQueries {
		if !raceDetector || i%5 == 0 {
			queries = append(queries, digestOf(pair[0]))
		}
	}
	for _, query := range queries {
		want := runCase(t.Context(), plain, query)
		for name, session := range clusters {
			if got := runCase(t.Context(), session, query); got != want || strings.Contains(want, "error") {
				t.Errorf("%s, %s:\n%.300s\nwant\n%.300s", query, name, got, want)
			}
		}
	}
}
