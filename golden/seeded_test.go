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

var seededQueries = []string{
	"SELECT id, rand(7), randn(7), uniform(0, 99, 7), randstr(2, 7), shuffle(array(1, 2, id), 7) FROM facts",
	"SELECT id FROM facts TABLESAMPLE (10 PERCENT) REPEATABLE (7)",
	"SELECT id, rand(7) FROM (SELECT id FROM facts UNION ALL SELECT k FROM dims)",
	"SELECT text, rand(7) FROM (SELECT text, count(*) FROM facts GROUP BY text)",
	"SELECT id, rand(7) FROM (SELECT id, map(id, kind) FROM facts WHERE id % 3 = 0 ORDER BY kind)",
	"SELECT id FROM facts, dims WHERE rand(7) < 0.5 AND run = k AND tag = 1",
	"SELECT id, r FROM (SELECT id, rand(7) r FROM facts) JOIN few ON id = k * 60000",
	"SELECT text FROM (SELECT DISTINCT text FROM facts) ORDER BY rand(7) LIMIT 10",
	"SELECT k, max(rand(7)) OVER (PARTITION BY k), row_number() OVER (ORDER BY rand(8)) FROM dims",
	"SELECT uniform(0, 9, 7) bucket, sum(k) FROM (SELECT DISTINCT k FROM dims ORDER BY k % 2) GROUP BY bucket",
	"SELECT x, rand(7) FROM (SELECT k + 1 x FROM dims ORDER BY k % 3 DESC) WHERE x IN (SELECT run FROM facts)",
	"SELECT x, y, rand(7) FROM (SELECT k % 5 x FROM dims) JOIN (SELECT -k y FROM few) ON x = -y",
}

func TestSeededDrawsAreTheSameHoweverAQueryRuns(t *testing.T) {
	t.Parallel()
	plain := openLarge(t, engine.Options{Threads: 1})
	others := map[string]*engine.Engine{
		"on 3 threads, in 1 MiB": openLarge(t, engine.Options{Threads: 3, Memory: memory.NewBudget(1 << 20)}),
		"by sort-merge":          openLarge(t, engine.Options{Threads: 2, Debug: compile.Debug{ForceJoins: strategy.Force{Strategy: ir.MergeHint}}}),
		"in tasks":               openLarge(t, onCluster(coordinator.InProcess{}, 1<<10)),
	}
	for _, query := range seededQueries {
		want := runCase(t.Context(), plain, digestOf(query))
		for name, session := range others {
			if got := runCase(t.Context(), session, digestOf(query)); got != want || strings.Contains(want, "error") {
				t.Errorf("%s, %s:\n%s\nwant\n%s", query, name, got, want)
			}
		}
	}
}

func TestASeededSampleOfCachedGroupsIsRepeatable(t *testing.T) {
	t.Parallel()
	script := "CACHE TABLE g AS SELECT DISTINCT text FROM facts; " + digestOf("SELECT * FROM g WHERE rand(7) < 0.5")
	want := runCase(t.Context(), openLarge(t, engine.Options{Threads: 1}), script)
	if got := runCase(t.Context(), openLarge(t, engine.Options{Threads: 3}), script); got != want || strings.Contains(want, "error") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
