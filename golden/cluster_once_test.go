package golden

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

type tick struct {
	ID      int64
	Name    string
	Version int64
}

// tickingTable is like a database's: a task can open it, and it has changed by each scan.
type tickingTable struct {
	source.Table
	version *atomic.Int64
}

func (t tickingTable) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	v := t.version.Add(1)
	return source.Slice([]tick{{1, "a", v}, {2, "b", v}, {3, "c", v}}).Scan(ctx, request)
}

func (tickingTable) Address() (source.Address, bool) { return source.Address{Format: "ticking"}, true }

func TestTasksSeeOneVersionOfATableThatDoesNotRepeat(t *testing.T) {
	table := tickingTable{source.Slice([]tick{}), &atomic.Int64{}}
	provider := source.Provider{Name: "ticking", Open: func(source.Definition) source.Table { return table }}
	cluster := &coordinator.Options{Cluster: coordinator.InProcess{Tasks: 3, Formats: source.Providers{provider}}, TaskBytes: 1, Always: true}
	session := engine.New(engine.Options{Cluster: cluster, Backend: backend.Interpret})
	if err := session.Session.Register("t", table); err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{
		"SELECT b.name, a.version - b.version FROM t a JOIN t b ON a.id + 1 = b.id WHERE a.name = 'a'":                "b | 0",
		"SELECT (SELECT max(version) FROM t WHERE id > 1 AND name < 'c') - (SELECT min(version) FROM t WHERE id > 1)": "0",
		"SELECT count(*), count(DISTINCT v) FROM (SELECT version v FROM t UNION ALL SELECT version FROM t, range(5))": "18 | 1",
		"SELECT (SELECT count(*) FROM t), (SELECT count(*) FROM t, range(2))":                                         "3 | 6",
		`WITH RECURSIVE r(n, v) AS (SELECT 1L, bigint(NULL) UNION ALL SELECT n + 1, version FROM r JOIN t ON id = n)
		 SELECT count(v), count(DISTINCT v) FROM r`: "3 | 1",
	} {
		before := table.version.Load()
		got := runCase(t.Context(), session, query)
		if scans := table.version.Load() - before; !strings.HasSuffix(got, "\n"+want) || scans != 1 {
			t.Errorf("%s\ngave %s in %d scans, want %s", query, got, scans, want)
		}
	}
}
