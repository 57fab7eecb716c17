package golden

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/engine"
)

// A batch of 1,024 of these rows would take 40 MB, which is more than the least budget allows.
const wideRows = "CREATE TEMP VIEW wide AS SELECT id, repeat(lpad(id, 4, '0'), 10000) s FROM range(1100);"

func TestWideRowsAndLargeGroupsFitASmallBudget(t *testing.T) {
	t.Parallel()
	budget := memory.NewBudget(1 << 20)
	session := mode{options: engine.Options{Backend: backend.Interpret, Threads: 2, Memory: budget}}.open()
	if printed := runCase(t.Context(), session, wideRows); printed != "" {
		t.Fatal(printed)
	}
	table := func(name, clauses string) string {
		return fmt.Sprintf("CREATE TABLE %s USING parquet %s LOCATION '%s' AS SELECT s, id %% 2 p FROM wide; SELECT sum(length(s)) FROM %[1]s",
			name, clauses, filepath.ToSlash(t.TempDir()))
	}
	for sql, want := range map[string]string{
		"SELECT count(DISTINCT s) FROM wide":                                                         "1100",
		"SELECT count(*) FROM wide WHERE hash(s) <> hash(reverse(s)) OR id % 1 = 0":                  "1100",
		"SELECT sum(length(m)) FROM (SELECT max(s) m FROM wide GROUP BY id)":                         "44000000",
		"SELECT count_if(a.s = b.s) FROM wide a JOIN wide b ON hash(a.s) = hash(b.s)":                "1100",
		"SELECT count(*) FROM range(40) LATERAL VIEW explode(array_repeat(repeat(id, 99999), 20)) e": "800",
		"SELECT count_if(id = before + 1 AND least = s AND n = least(id + 1, 41)) FROM (SELECT id, s, int(left(lag(s) OVER w, 4)) before, " +
			"min(s) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND 2 FOLLOWING) least, count(s) OVER (ORDER BY id ROWS 40 PRECEDING) n " +
			"FROM wide WINDOW w AS (ORDER BY id))": "1099",

		"SELECT count(*) FROM range(1100) a JOIN range(1100) b ON a.id = b.id AND hash(rpad(a.id, 40000 + int(b.id))) <> 1":          "1100",
		"SELECT count(*) FROM range(9) a JOIN range(1100) b ON a.id = b.id % 2 AND hash(rpad(a.id, 40000 + int(b.id))) <> 1":         "1100",
		"SELECT count_if(left(m, 4) = '1099') FROM (SELECT max(s) OVER () m FROM wide)":                                              "1100",
		"SELECT count_if(m = rpad(id, 40000)) FROM (SELECT id, last(rpad(id, 40000)) OVER (ORDER BY id) m FROM range(1100))":         "1100",
		"SELECT sum(n) FROM (SELECT bitmap_count(bitmap_construct_agg(id) OVER (ORDER BY id ROWS 99 PRECEDING)) n FROM range(9000))": "895050",
		"SELECT sum(length(l)) FROM (SELECT lag(rpad(id, if(id < 1000, 20000, 1))) OVER (ORDER BY id) l FROM range(100000))":         "20098999",

		// Each row is a sorted run, and too many to merge at once. Rows with equal keys keep their order.
		"SELECT collect_list(int(left(s, 2))) = concat(sequence(0, 38, 2), sequence(1, 39, 2)) " +
			"FROM (SELECT rpad(id, 2500000) s FROM range(40) ORDER BY length(s) + id % 2)": "true",

		// Each worker sees all the values, and together they would hold too many.
		"SELECT size(collect_set(rpad(id % 10000, 1000))), count(*) FROM range(300000)": "10000 | 300000",
		// Some of these groups share a partition, and do not fit together.
		"SELECT count_if(a = b) FROM (SELECT min(s) a, max(s) b FROM (SELECT id, rpad(id, 9000000) s FROM range(20)) GROUP BY id)": "20",
		"SELECT sum(size(l)) FROM (SELECT collect_list(rpad(id, 500000)) l FROM range(120) GROUP BY id % 5)":                       "120",

		table("whole", ""):                    "44000000",
		table("parted", "PARTITIONED BY (p)"): "44000000",
	} {
		if got := runCase(t.Context(), session, sql); !strings.HasSuffix(got, "\n"+want) || budget.Used() != 0 {
			t.Errorf("%s holds %d bytes and gives %.300s", sql, budget.Used(), got)
		}
	}
}

func TestARefusalPointsAtTheCallsThatBuild(t *testing.T) {
	t.Parallel()
	const calls = "repeat(string(id), if(id < 5000, 1, 500000))"
	session := mode{options: engine.Options{Backend: backend.Interpret, Memory: memory.NewBudget(1 << 20)}}.open()
	got := runCase(t.Context(), session, "SELECT id, hash("+calls+") FROM range(6000) ORDER BY 2")
	if !strings.HasPrefix(got, "sql:1:17: error: [UNABLE_TO_ACQUIRE_MEMORY] a batch") || !strings.Contains(got, " "+strings.Repeat("^", len(calls))+" ") {
		t.Errorf("got %.500s", got)
	}
}

// With nowhere to spill to, the error shows that the states were counted.
func TestStatesOfGroupsThatAreAllNewAreCounted(t *testing.T) {
	nowhereToSpill(t)
	session := mode{options: engine.Options{Backend: backend.Interpret, Threads: 1, Memory: memory.NewBudget(32 << 20)}}.open()
	for _, call := range []string{"bitmap_construct_agg(1)", "approx_count_distinct(-id, 0.02)", "approx_percentile(id, array_repeat(0.5, 200))"} {
		got := runCase(t.Context(), session, digestOf("SELECT "+call+" FROM range(40000) GROUP BY xxhash64(id)"))
		if !strings.Contains(got, "[SPILL_OUT_OF_MEMORY]") {
			t.Errorf("%s gives %s", call, got)
		}
	}
}

func TestAGroupThatCannotSpillGivesWayToOtherQueries(t *testing.T) {
	t.Parallel()
	others := memory.Account{Budget: memory.NewBudget(64 << 20)}
	session := mode{options: engine.Options{Backend: backend.Interpret, Memory: others.Budget}}.open()
	for held, want := range map[int]string{32 << 20: "\n100000", 63 << 20: "[UNABLE_TO_ACQUIRE_MEMORY]"} {
		others.Hold(held)
		if got := runCase(t.Context(), session, "SELECT size(collect_set(id)) FROM range(100000)"); !strings.Contains(got, want) {
			t.Errorf("beside %d bytes, got %s", held, got)
		}
	}
}
