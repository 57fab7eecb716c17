package golden

import (
	"strings"
	"testing"
)

// These need filters to sink, so they cannot be among the result files, which also run without the optimizer.
func TestACTEThatIsReadTwiceFailsOnlyOnWhatAReaderWants(t *testing.T) {
	session := optimized.open()
	runCase(t.Context(), session, "CREATE TABLE t AS SELECT id, id % 2 k, if(id % 2 = 1, 'x', '1') v FROM range(4)")
	const sums = "WITH c AS (SELECT k, sum(int(v)) s FROM t GROUP BY k)"
	for query, want := range map[string]string{
		sums + "SELECT (SELECT s FROM c WHERE k = 0) + (SELECT count(*) FROM c)":                                                                  "4",
		sums + "SELECT sum(a.s + b.s) FROM c a JOIN c b ON a.k = b.k WHERE a.k = 0":                                                               "4",
		sums + "SELECT (SELECT s FROM c WHERE k + 1 = 1) + (SELECT s FROM c WHERE k * 2 = 0)":                                                     "4",
		sums + ", d AS (SELECT k, max(s) m FROM c GROUP BY k) SELECT sum(m) FROM d, c WHERE d.k = 0":                                              "4",
		sums + ", d AS (SELECT k, max(s) m FROM c GROUP BY k) SELECT sum(a.m) FROM d a, d b, c WHERE a.k = 0":                                     "8",
		sums + "SELECT (SELECT s FROM c WHERE k = 0) + (SELECT s FROM c WHERE k < 1)":                                                             "4",
		sums + "SELECT (SELECT s FROM c WHERE k = 0) + (SELECT count(*) FROM c WHERE k = 1)":                                                      "3",
		sums + ", d AS (SELECT k, max(s) m FROM c GROUP BY k) SELECT sum(a.m + b.m + c.s) FROM d a, d b, c WHERE a.k = 0 AND b.k < 1 AND c.k = 0": "6",
		sums + "SELECT (SELECT s FROM c WHERE k = 0) + (SELECT max(s) FROM c)":                                                                    "CAST_INVALID_INPUT",
		"WITH c AS (SELECT k, sum(k * 9223372036854775807) s FROM t GROUP BY k) SELECT sum(a.s) FROM c a, c b WHERE a.k = 0":                      "0",
		"WITH c AS (SELECT k, max(int(v)) OVER (PARTITION BY k) m FROM t) SELECT sum(a.m) FROM c a, c b WHERE a.k = 0":                            "8",
		"WITH c AS (SELECT k, int(v) i FROM t UNION ALL SELECT 5, 5) SELECT sum(a.i) FROM c a, c b WHERE a.k = 0":                                 "10",
		"WITH c AS (SELECT k, (SELECT id FROM t WHERE id * 2 > u.k * 5) i FROM t u) SELECT sum(a.i) FROM c a, c b WHERE a.k = 1":                  "24",
	} {
		got := runCase(t.Context(), session, query)
		if !strings.HasSuffix(got, "\n"+want) && !strings.Contains(got, "["+want+"]") {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}
