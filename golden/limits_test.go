package golden

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/engine"
)

// chain joins n copies of a link, in each of which %[1]d is its number, from 0, and %[2]d the next.
func chain(n int, link string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, link, i, i+1)
	}
	return text.String()
}

func nest(n int, before, core, after string) string {
	return strings.Repeat(before, n) + core + strings.Repeat(after, n)
}

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	if raceDetector {
		t.Skip("it is slow, and nothing in it runs in parallel")
	}
	t.Parallel()
	const one = "WITH t0 AS (SELECT id a FROM range(1))"
	for name, c := range map[string]struct{ sql, want string }{
		"length":      {"SELECT '" + strings.Repeat("x", 16<<20) + "'", "TOO_COMPLEX"},
		"parentheses": {"SELECT " + nest(100_000, "(", "1", ")"), "nested more than 1000 deep"},
		"operators":   {"SELECT 1" + strings.Repeat(" + 1", 6000), "more than 5000 levels"},
		"views": {"CREATE TEMP VIEW v0 AS SELECT 1 a;" + chain(8, "CREATE TEMP VIEW v%[2]d AS SELECT 1 a FROM v%[1]d, v%[1]d;") +
			"SELECT 1 FROM v8" + strings.Repeat(", v8", 30), "views and functions more than 10000 times"},
		"functions": {"CREATE TEMP FUNCTION f0() RETURN 1;" + chain(8, "CREATE TEMP FUNCTION f%[2]d() RETURN f%[1]d() + f%[1]d();") +
			"SELECT f8()" + strings.Repeat(", f8()", 30), "views and functions more than 10000 times"},
		"clauses": {"CREATE TEMP VIEW v AS SELECT 1" + strings.Repeat(" UNION ALL SELECT 1", 100) + "; SELECT 1 FROM v" +
			strings.Repeat(", v", 600), "more than 100000 tables, clauses and joins"},
		"type depth": {one + chain(30, ", t%[2]d AS (SELECT "+nest(40, "array(", "a", ")")+" a FROM t%[1]d)") + " FROM t30 SELECT a",
			"type is nested more than 1000 deep"},
		"type size": {one + chain(40, ", t%[2]d AS (SELECT struct(a, a) a FROM t%[1]d)") + " FROM t40 SELECT a", "1000000 members"},
		"JSON":      {"SELECT from_json(repeat('[', 2000), 'a INT', map('mode', 'FAILFAST'))", "MALFORMED_RECORD"},
		"value":     {"SELECT array_repeat(1, 2000000000)", "more than 2 GiB"},
		"recursion": {"WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT max(n) FROM r", "after 100 levels"},
		"regexp":    {"SELECT 'a' RLIKE repeat('(', 600) || repeat(')', 600)", "nesting more than 500"},
	} {
		if got := runCase(t.Context(), optimized.open(), c.sql); !strings.Contains(got, "error: [") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %.300s", name, got)
		}
	}
}

// Each of these would take time that doubles with every link, if some stage copied what the query shares.
func TestWhatIsWithinTheLimitsIsAnswered(t *testing.T) {
	t.Parallel()
	const one = "WITH t0 AS (SELECT id + 1 a FROM range(1))"
	for sql, want := range map[string]string{
		one + chain(50, ", t%[2]d AS (SELECT a + a a FROM t%[1]d)") + " SELECT a FROM t50":                      "1125899906842624",
		one + chain(40, ", t%[2]d AS (SELECT max(x.a + y.a) a FROM t%[1]d x, t%[1]d y)") + " SELECT a FROM t40": "1099511627776",
		"SELECT a50 FROM (SELECT id + 1 a0" + chain(50, ", a%[1]d + a%[1]d a%[2]d") + " FROM range(1))":         "1125899906842624",
		"SELECT " + nest(50, "nullif(", "id", ", 1)") + " a FROM range(1)":                                      "0",
		"SELECT " + nest(50, "CASE ", "id", " WHEN 0 THEN 1 WHEN 1 THEN 0 END") + " a FROM range(1)":            "0",
		"SELECT " + nest(50, "(", "id = 0", " BETWEEN true AND true)") + " a FROM range(1)":                     "true",
	} {
		if got := runCase(t.Context(), optimized.open(), sql); !strings.HasSuffix(got, "\n"+want) {
			t.Errorf("%.100s gives %.300s", sql, got)
		}
	}
}

// allocatedBy returns the bytes that the process allocated while f ran.
func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Each of these would take a gigabyte or more.
func TestHugeValuesAreRefusedBeforeTheyAreMade(t *testing.T) {
	session := mode{options: engine.Options{Backend: backend.Interpret, Threads: 1, Memory: memory.NewBudget(64 << 20)}}.open()
	for _, sql := range []string{
		"SELECT length(repeat('x', 1000000000))",
		"SELECT length(lpad('x', 1000000000))",
		"SELECT length(randstr(1000000000))",
		"SELECT length(format_string('%1000000000d', 1))",
		"SELECT length(replace(space(40000), ' ', space(40000)))",
		"CREATE TABLE padded (c CHAR(1000000000)); INSERT INTO padded VALUES ('a')",
		"SELECT size(sequence(1, 200000000))",
		"SELECT size(flatten(array_repeat(sequence(1, 1000000), 200)))",
		"SELECT length(aggregate(sequence(1, 30), 'x', (a, x) -> a || a))",
		"SELECT size(collect_list(space(5000000))) FROM range(1000)",
	} {
		var got string
		allocated := allocatedBy(func() { got = runCase(t.Context(), session, sql) })
		if !strings.Contains(got, "[UNABLE_TO_ACQUIRE_MEMORY]") || !strings.Contains(got, "64MiB") || allocated > 400<<20 {
			t.Errorf("%s allocates %d MiB and gives %.300s", sql, allocated>>20, got)
		}
	}
}

func TestLongStringsAreReadBackUnderTheLimitThatWroteThem(t *testing.T) {
	session := mode{options: engine.Options{Backend: backend.Interpret, Threads: 1, Memory: memory.NewBudget(64 << 20)}}.open()
	got := runCase(t.Context(), session, "CREATE TABLE t USING parquet LOCATION '"+filepath.ToSlash(t.TempDir())+"' AS "+
		"SELECT s, array(s, NULL) a FROM (SELECT if(id % 10 = 0, NULL, rpad(id, 5000, 'x')) s FROM range(5000));"+
		"SELECT sum(length(s)), count_if(s = a[0]) FROM t")
	if !strings.HasSuffix(got, "\n22500000 | 4500") {
		t.Errorf("got %s", got)
	}
}
