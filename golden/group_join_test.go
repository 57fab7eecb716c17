package golden

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/engine"
)

// groupingSessions have the same tables. In things, id and code are unique, twice is not, and holey has one NULL.
func groupingSessions(t *testing.T) map[string]*engine.Engine {
	const tables = `CREATE TEMP VIEW things AS SELECT id * 1000003 AS id, concat('c', id) AS code, id div 2 AS twice, nullif(id, 7) AS holey,
		  id % 5 AS kind, if(id % 9 = 0, NULL, array(id, 1)) AS list FROM range(30000);
		CREATE TEMP VIEW facts AS SELECT n * 1000003L AS id, concat('c', n) AS code, n div 2 AS twice, nullif(n, 7) AS holey, n % 5 AS kind, amount
		  FROM (SELECT pmod(hash(id), 33000L) AS n, id AS amount FROM range(150000));
		CACHE TABLE things; CACHE TABLE facts`
	sessions := map[string]*engine.Engine{}
	for name, options := range map[string]engine.Options{
		"one thread":    {Threads: 1},
		"three threads": {Threads: 3},
		"in 4 MiB":      {Threads: 2, Memory: memory.NewBudget(4 << 20)},
	} {
		options.Backend = backend.Interpret
		sessions[name] = mode{options: options}.open()
		if printed := runCase(t.Context(), sessions[name], tables); printed != "" {
			t.Fatal(printed)
		}
	}
	return sessions
}

func TestGroupJoinsAgreeWithGroupingTheJoinedRows(t *testing.T) {
	t.Parallel()
	sessions := groupingSessions(t)
	for _, c := range []struct {
		on, keys    string
		isGroupJoin bool
	}{
		{"f.id = t.id", "f.id", true},
		{"f.id = t.id", "t.id, t.code, t.holey", true},
		{"f.code = t.code AND f.amount > t.twice", "t.list, f.code, t.code", true},
		{"f.holey <=> t.holey", "f.holey, t.kind", true},
		{"f.holey = t.holey AND f.kind = t.kind", "t.kind, t.holey", true},
		{"f.twice = t.twice", "f.twice", true},
		{"f.twice = t.twice", "t.twice, t.kind", true},
		{"f.id = t.id AND f.kind = t.kind", "t.kind", false},
		{"f.id = t.id", "t.id, f.amount % 2", false},
	} {
		// The calls read both sides, so that neither can be aggregated before the join.
		const calls = "sum(f.amount * t.kind), count(*), max(concat(f.amount, t.code)), percentile(f.amount - t.twice, 0.5)"
		query := fmt.Sprintf("SELECT /*+ BROADCAST(t) */ %[1]s, %[2]s FROM facts f JOIN things t ON %[3]s GROUP BY %[1]s", c.keys, calls, c.on)
		// A second grouping set puts the rows through a pipeline that knows nothing of the join.
		reference := query + fmt.Sprintf(" GROUPING SETS ((%s), ()) HAVING grouping_id() = 0", c.keys)
		want := runCase(t.Context(), sessions["one thread"], digestOf(reference))
		if strings.Contains(want, "error") {
			t.Fatalf("%s gives %s", reference, want)
		}
		plan := runCase(t.Context(), sessions["one thread"], "EXPLAIN ANALYZE "+query)
		if strings.Contains(plan, "by the match") != c.isGroupJoin {
			t.Errorf("%s: want a group-join: %t\n%s", query, c.isGroupJoin, plan)
		}
		for name, session := range sessions {
			if got := runCase(t.Context(), session, digestOf(query)); got != want {
				t.Errorf("%s, %s:\n%s\nwant\n%s", query, name, got, want)
			}
		}
	}
}

// One thread merges nothing, and so is the reference for each way in which workers' groups are divided.
func TestMergingGroupsChangesNoAnswer(t *testing.T) {
	t.Parallel()
	sessions := groupingSessions(t)
	for _, key := range []string{
		"twice", "holey", "int(twice * 3 - 20000)", "smallint(twice)", "id", "amount div 3", "if(amount < 75000, amount, twice)",
		"twice + 9223372036854700000", "twice - 9223372036854775807 - 1", "if(amount = 5, 1e18, twice)::bigint", "twice, kind",
	} {
		query := digestOf(fmt.Sprintf("SELECT %[1]s, sum(amount), min(code) FROM facts GROUP BY %[1]s", key))
		want := runCase(t.Context(), sessions["one thread"], query)
		for name, session := range sessions {
			if got := runCase(t.Context(), session, query); got != want || strings.Contains(got, "error") {
				t.Errorf("%s, %s:\n%s\nwant\n%s", query, name, got, want)
			}
		}
	}
}
