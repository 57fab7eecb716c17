package golden

import (
	"os"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/engine"
)

// largeTables have many batches, pages and splits: dense, sparse, skewed and NULL keys, numbers and strings.
const largeTables = `
CREATE TEMP VIEW facts AS SELECT id, id div 3 AS run, pmod(hash(id), 20000) AS dense, xxhash64(id % 30000) AS sparse,
  if(id % 2 = 0, 7, id % 5000) AS skewed, nullif(id % 11, 0) AS holey, concat('key', id % 25000) AS text, id % 1000 AS amount,
  nullif(concat('kind', id div 20000 + id % 3), 'kind4') AS kind
  FROM range(140000);
CREATE TEMP VIEW dims AS SELECT id AS k, xxhash64(id) AS sparse, concat('key', id) AS text, id % 7 AS tag, nullif(id, 5) AS holey
  FROM range(-10, 22000);
CREATE TEMP VIEW peers AS SELECT if(id < 9000, id % 40, dense) AS p, holey, sum(id) AS s, count(*) AS n FROM facts GROUP BY 1, 2;
CREATE TEMP VIEW few AS SELECT id AS k FROM range(3)`

// digestOf returns a query whose one row stands for all the rows of another, in any order.
func digestOf(query string) string {
	return "SELECT count(*) AS n, sum(cast(hash(*) AS BIGINT)) AS digest FROM (" + query + ")"
}

// largeQueries each come with another that must give the same rows by other means, or with none.
var largeQueries = [][2]string{
	{"SELECT run, count(*), sum(amount) FROM facts GROUP BY run", "SELECT -r, n, s FROM (SELECT -run r, count(*) n, sum(amount) s FROM facts GROUP BY 1)"},
	{"SELECT dense, max(text), avg(amount) FROM facts GROUP BY dense"},
	{"SELECT sparse, holey, min(id) FROM facts GROUP BY 1, 2"},
	{"SELECT text, sort_array(collect_list(id)), sort_array(collect_set(holey)), max_by(text, id) FROM facts GROUP BY text"},
	{"SELECT DISTINCT text, skewed FROM facts"},
	{"SELECT id, count(*), max(text) FROM facts GROUP BY id", "SELECT id, 1L, text FROM facts"},
	{"SELECT k, count(*) FROM (SELECT id % 69999 k FROM facts) GROUP BY k", "SELECT id, if(id < 2, 3L, 2L) FROM range(69999)"},
	{"SELECT xxhash64(id % 100000), sum(amount * 2), count(text) FROM facts GROUP BY 1",
		"SELECT xxhash64(id), amount * if(id < 40000, 4, 2), if(id < 40000, 2L, 1L) FROM facts WHERE id < 100000"},
	{"SELECT kind, concat(id % 130000), count(holey) FROM facts GROUP BY 1, 2"},
	{"SELECT min(n), max(n), count(*) FROM (SELECT count(*) n FROM facts GROUP BY dense * 5 + id % 5, kind)"},
	{"SELECT d.text, d.sparse, xxhash64(id, f.k), max(tag) FROM (SELECT * FROM facts, few) f JOIN dims d ON dense = d.k GROUP BY 1, 2, 3",
		"SELECT concat('key', dense), xxhash64(cast(dense AS BIGINT)), xxhash64(id, k), cast(dense % 7 AS BIGINT) FROM facts, few"},
	{"SELECT kind, count(DISTINCT sparse), count(DISTINCT text), sum(id) FROM facts GROUP BY kind",
		"SELECT kind, size(collect_set(sparse)) + 0L, size(collect_set(text)) + 0L, sum(id) FROM facts GROUP BY kind"},
	{"SELECT kind, holey, bit_xor(id) FROM facts GROUP BY ROLLUP (kind, holey)",
		"SELECT kind, holey, bit_xor(id) FROM facts GROUP BY 1, 2 UNION ALL SELECT kind, NULL, bit_xor(id) FROM facts GROUP BY 1 " +
			"UNION ALL SELECT NULL, NULL, bit_xor(id) FROM facts"},
	{"SELECT amount % 40, percentile_disc(0.5) WITHIN GROUP (ORDER BY sparse / 7) FROM facts GROUP BY 1",
		"SELECT amount % 40, sort_array(collect_list(sparse / 7))[1749] FROM facts GROUP BY 1"},
	{"SELECT a.id, b.kind, a.kind FROM facts a JOIN facts b ON a.kind = b.kind AND a.id = b.run"},
	{"SELECT text FROM facts EXCEPT ALL SELECT text FROM dims"},
	{"SELECT id, tag FROM facts JOIN dims ON dense = k", "SELECT id, cast(dense % 7 AS BIGINT) FROM facts"},
	{"SELECT id, k FROM facts f LEFT JOIN dims d ON f.sparse = d.sparse AND tag < amount"},
	{"SELECT id, k FROM facts f FULL JOIN dims d ON f.text = d.text AND tag = 1"},
	{"SELECT id, k FROM dims d LEFT JOIN facts f ON skewed = k"},
	{"SELECT a.id, b.id FROM facts a LEFT JOIN facts b ON if(a.id < 3, 7, a.id + 4990) = b.skewed AND b.amount < 900"},
	{"SELECT k FROM dims WHERE EXISTS (SELECT 1 FROM facts WHERE skewed = k AND amount > tag)"},
	{"SELECT id FROM facts WHERE NOT EXISTS (SELECT 1 FROM dims WHERE k = dense AND tag > 2)"},
	{"SELECT id FROM facts WHERE run NOT IN (SELECT k FROM dims)", "SELECT id FROM facts WHERE run >= 22000"},
	{"SELECT id, run NOT IN (SELECT holey FROM dims WHERE k <> 5) FROM facts", "SELECT id, run >= 22000 OR run = 5 FROM facts"},
	{"SELECT id, (SELECT text FROM dims WHERE k = run) FROM facts", "SELECT id, if(run < 22000, concat('key', run), NULL) FROM facts"},
	{"SELECT id, (SELECT max(text) FROM facts WHERE run = a.id) FROM (SELECT id FROM range(900) ORDER BY id DESC) a WHERE id IN (SELECT id * 3 FROM facts) LIMIT 7",
		"SELECT id, concat('key', id * 3 + 2) FROM range(879, 900, 3)"},
	{"SELECT id, k FROM facts FULL JOIN few ON id < k"},
	{"WITH t AS (SELECT id, text, rand() < 2 AS r FROM facts) SELECT a.id, b.r FROM t a JOIN t b ON a.id = b.id + 1"},
	{"SELECT id FROM (SELECT id FROM facts ORDER BY text DESC, holey, id LIMIT 60000 OFFSET 50000)",
		"SELECT id FROM (SELECT id, row_number() OVER (ORDER BY text DESC, holey, id) n FROM facts) WHERE n BETWEEN 50001 AND 110000"},
	{"SELECT id, sum(amount) OVER (PARTITION BY skewed) FROM facts",
		"SELECT id, s FROM facts JOIN (SELECT skewed, sum(amount) s FROM facts GROUP BY 1) USING (skewed)"},
	{"SELECT id, row_number() OVER w, lag(id) OVER w, rank() OVER w FROM facts WINDOW w AS (PARTITION BY text ORDER BY id)",
		"SELECT id, int(id div 25000 + 1), if(id < 25000, NULL, id - 25000), int(id div 25000 + 1) FROM facts"},
	{"SELECT id, count(*) OVER (PARTITION BY if(id % 2 = 0, 1, -1) * double(amount div 2) * 0d, amount div 2) FROM facts", "SELECT id, 280L FROM facts"},
	{"SELECT id, max(kind) OVER (PARTITION BY holey, kind, dense % 9 ORDER BY kind, id) FROM facts", "SELECT id, kind FROM facts"},
	{"SELECT id, collect_list(id) OVER (PARTITION BY amount ORDER BY id ROWS BETWEEN 20 PRECEDING AND 2 FOLLOWING) FROM facts",
		"SELECT id, sequence(greatest(id - 20000, amount), least(id + 2000, 139000 + amount), 1000) FROM facts"},
	{"SELECT id, sum(id) OVER (ORDER BY id ROWS BETWEEN 20000 PRECEDING AND 99 FOLLOWING) FROM facts",
		"SELECT id, (lo + hi) * (hi - lo + 1) div 2 FROM (SELECT id, greatest(id - 20000, 0) lo, least(id + 99, 139999) hi FROM facts)"},
	{"SELECT id, first(id) OVER w, last(id) OVER w FROM facts WINDOW w AS (ORDER BY id DESC RANGE BETWEEN 300 PRECEDING AND UNBOUNDED FOLLOWING)",
		"SELECT id, least(id + 300, 139999), 0L FROM facts"},
	{"SELECT id, dense_rank() OVER (ORDER BY run), rank() OVER (ORDER BY run), count(*) OVER (ORDER BY run) FROM facts",
		"SELECT id, cast(run + 1 AS INT), cast(run * 3 + 1 AS INT), least(run * 3 + 3, 140000) FROM facts"},
	{"SELECT id, min(id) OVER w, count(*) OVER w FROM facts WINDOW w AS (PARTITION BY kind, nullif(amount div 400 * 0d, holey))",
		"SELECT id, first(id) OVER w, count(*) OVER w FROM facts WINDOW w AS (PARTITION BY kind, nullif(amount div 400 * 0d, holey) " +
			"ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)"},
	{"SELECT id, max(id) OVER (PARTITION BY kind) FROM facts",
		"SELECT id, last(id) OVER (PARTITION BY kind ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) FROM facts"},
	{"SELECT id, sum(id) OVER (ORDER BY id), count(*) OVER (ORDER BY id * 2 + id % 3 RANGE 60 PRECEDING) > 0 FROM facts",
		"SELECT id, id * (id + 1) div 2, true FROM facts"},
	{"SELECT * FROM (SELECT id, rank() OVER (PARTITION BY sparse ORDER BY holey DESC) n FROM facts) WHERE n <= 2",
		"SELECT * FROM (SELECT id, rank() OVER (PARTITION BY sparse ORDER BY holey DESC) n FROM facts) WHERE n IN (1, 2, -1)"},
	{"SELECT * FROM (SELECT id, dense_rank() OVER (PARTITION BY skewed ORDER BY kind, holey) n FROM facts) WHERE n < 4",
		"SELECT * FROM (SELECT id, dense_rank() OVER (PARTITION BY skewed ORDER BY kind, holey) n FROM facts) WHERE n IN (1, 2, 3)"},
	{"SELECT * FROM (SELECT id, row_number() OVER (ORDER BY text DESC, id) n FROM facts) WHERE n <= 3",
		"SELECT * FROM (SELECT id, row_number() OVER (ORDER BY text DESC, id) n FROM facts) WHERE n IN (1, 2, 3)"},
	{"SELECT id, max(text) OVER (PARTITION BY id div 50000), size(collect_set(dense % 99) OVER ()), min(nullif(kind, kind)) OVER () FROM facts",
		"SELECT id, 'key9999', 99, string(NULL) FROM facts"},
	{"SELECT id, sum(id) OVER w, int(rank() OVER w) FROM facts WINDOW w AS (PARTITION BY if(id < 9000, id % 40, dense) ORDER BY holey DESC)",
		"SELECT id, s, r FROM (SELECT id, if(id < 9000, id % 40, dense) p, holey FROM facts) f JOIN (SELECT a.p, a.holey, sum(b.s) s, " +
			"int(1 + sum(if(a.holey <=> b.holey, 0, b.n))) r FROM peers a JOIN peers b ON a.p = b.p AND nvl(b.holey, 0) >= nvl(a.holey, 0) GROUP BY 1, 2) g " +
			"ON f.p = g.p AND f.holey <=> g.holey"},
	{"SELECT id, collect_list(id) OVER (PARTITION BY dense ORDER BY id) FROM facts",
		"SELECT a.id, sort_array(collect_list(b.id)) FROM facts a JOIN facts b ON a.dense = b.dense AND b.id <= a.id GROUP BY 1"},
	{"SELECT id, collect_list(id) OVER (PARTITION BY id % 9000 ORDER BY double(id) ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING) FROM facts",
		"SELECT id, filter(array(id - 27000, id - 18000, id - 9000), n -> n >= 0) FROM facts"},
	{"SELECT id, lag(text) OVER w, lead(text, 1, kind) OVER w FROM (SELECT id, kind, d.text FROM facts JOIN dims d ON k = id % 7) " +
		"WINDOW w AS (PARTITION BY id % 9000 ORDER BY id)",
		"SELECT id, if(id < 9000, NULL, concat('key', (id - 9000) % 7)), if(id < 131000, concat('key', (id + 9000) % 7), kind) FROM facts"},
	{"SELECT id, lag(if(id % 10000 = 0, id, NULL), 2) IGNORE NULLS OVER (ORDER BY id) FROM facts",
		"SELECT id, if(id > 10000, (id - 1) div 10000 * 10000 - 10000, NULL) FROM facts"},
}

func openLarge(t *testing.T, options engine.Options) *engine.Engine {
	options.Backend = backend.Interpret
	session := mode{options: options}.open()
	if printed := runCase(t.Context(), session, largeTables); printed != "" {
		t.Fatal(printed)
	}
	return session
}

func TestFewGroupsWithLargeStatesAreMerged(t *testing.T) {
	session := openLarge(t, engine.Options{Threads: 3})
	for query, same := range map[string]string{
		"SELECT hash(sort_array(collect_list(id))), median(id) FROM range(900000)": "SELECT hash(sequence(0L, 899999L)), 449999.5d",
		"SELECT id % 3, median(id) FROM range(900000) GROUP BY 1":                  "SELECT id, 449998.5d + id FROM range(3)",
	} {
		_, got, _ := strings.Cut(runCase(t.Context(), session, digestOf(query)), "\n")
		_, want, _ := strings.Cut(runCase(t.Context(), session, digestOf(same)), "\n")
		if got != want || got == "" {
			t.Errorf("%s gives %s, want %s", query, got, want)
		}
	}
}

func nowhereToSpill(t *testing.T) {
	for _, variable := range []string{"TMPDIR", "TMP"} {
		t.Setenv(variable, t.TempDir()+string(os.PathSeparator)+"missing")
	}
}

// Each of these has few enough groups or values to fit, however many rows it reads.
func TestMemoryFollowsTheDistinctValues(t *testing.T) {
	nowhereToSpill(t)
	session := openLarge(t, engine.Options{Threads: 1, Memory: memory.NewBudget(24 << 20)})
	for query, want := range map[string]string{
		"SELECT max(n) FROM (SELECT count(*) n FROM range(64 * 65536) GROUP BY id % 65536)": "64",
		"SELECT median(id % 1001) FROM range(1001 * 3000)":                                  "500.0",
	} {
		if got := runCase(t.Context(), session, query); !strings.HasSuffix(got, "\n"+want) {
			t.Errorf("%s gives %s", query, got)
		}
	}
}

// With nowhere to spill to, each kind of state must fail, which also shows that each of them does spill.
func TestNoRoomToSpillIsAClearError(t *testing.T) {
	nowhereToSpill(t)
	budget := memory.NewBudget(512 << 10)
	session := openLarge(t, engine.Options{Memory: budget})
	for _, query := range []string{
		"SELECT text, count(*) FROM facts GROUP BY text",
		"SELECT a.id, b.text FROM facts a JOIN facts b ON a.id = b.run",
		"SELECT id, rank() OVER (ORDER BY text) FROM facts",
		"WITH t AS (SELECT id, rand() r FROM facts) SELECT * FROM t UNION ALL SELECT * FROM t",
	} {
		if got := runCase(t.Context(), session, digestOf(query)); !strings.Contains(got, "[SPILL_OUT_OF_MEMORY]") || budget.Used() != 0 {
			t.Errorf("%s holds %d bytes and gives %s", query, budget.Used(), got)
		}
	}
}

func TestOneHugeGroupNamesTheAggregateAndTheLimit(t *testing.T) {
	session := openLarge(t, engine.Options{Memory: memory.NewBudget(1 << 20)})
	for _, call := range []string{"collect_list(repeat(text, 50))", "collect_set(rpad(id, 400))"} {
		for _, by := range []string{") FROM facts", ") FROM facts GROUP BY id < 0", " OVER ()) FROM facts"} {
			got := runCase(t.Context(), session, "SELECT size("+call+by)
			if !strings.Contains(got, "sql:1:13: error: [UNABLE_TO_ACQUIRE_MEMORY]") || !strings.Contains(got, "1MiB") {
				t.Errorf("%s%s gives %s", call, by, got)
			}
		}
	}
}
