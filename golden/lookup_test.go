package golden

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/coordinator"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// lookupRows has columns that ascend, descend, tie, are NULL in stretches, or have NaNs, zeros of both signs and long strings.
const lookupRows = `SELECT id, 20000 - id + pmod(hash(id), 90) AS falling, int(pmod(hash(id, 1), 5000)) AS noise, tinyint(id % 3) AS tie,
  if(id BETWEEN 3000 AND 8999 OR id % 4001 = 0, NULL, id % 2500) AS holey, id % 2 = 0 AS even,
  CASE WHEN id = 7000 THEN double('NaN') WHEN id % 1500 = 1 THEN -0d ELSE (id div 2 % 4000) * 0.5d END AS real, float(id % 777 - 300) AS small,
  cast(pmod(hash(id, 2), 99999) AS DECIMAL(30, 2)) AS wide, concat(repeat('z', if(id > 12000, 300, 70)), id % 1000) AS long,
  nullif(concat('k', id div 2000 + id % 2), 'k3') AS kind, array(id, id % 5) AS list,
  if(id % 900 = 0, NULL, struct(id div 7 AS a, string(id) AS b)) AS pair, nullif(int(id div 6000), 1) AS part
  FROM range(20000)`

var lookupColumns = strings.Fields("id falling noise tie holey even real small wide long kind part")

var lookupFilters = []string{
	"true", "true", "id >= 2500", "id BETWEEN 100 AND 14000", "holey IS NULL", "holey IS NOT NULL", "part = 2", "part IS NULL", "noise < 20",
	"kind <> 'k1'", "kind LIKE 'k%'", "real < 5000", "real > 1990", "id % 7 = 0", "tie IN (0, 1, 2)", "id < 0",
}

// openLookups returns sessions with the same rows as t: first as a view, which has no summaries, and then in other forms.
func openLookups(t *testing.T) (plain *engine.Engine, others map[string]*engine.Engine) {
	dir := t.TempDir()
	open := func(m mode, script string) *engine.Engine {
		session := m.open()
		script += "; CREATE TEMP VIEW few AS SELECT id % 3 AS k, id AS other FROM range(1, 6)"
		if printed := runCase(t.Context(), session, script); printed != "" {
			t.Fatal(printed)
		}
		return session
	}
	with := func(threads int, budget *memory.Budget) mode {
		return mode{options: engine.Options{Backend: backend.Interpret, Threads: threads, Memory: budget}}
	}
	files := func(name, clause string) string {
		return fmt.Sprintf("CREATE TABLE t USING parquet OPTIONS (maxRecordsPerFile 2500) %s LOCATION '%s/%s'", clause, dir, name)
	}
	small := memory.NewBudget(2 << 20)
	t.Cleanup(func() {
		if small.Used() != 0 {
			t.Errorf("%d bytes of the budget were not given back", small.Used())
		}
	})
	return open(with(1, nil), "CREATE TEMP VIEW t AS "+lookupRows), map[string]*engine.Engine{
		"from files":  open(with(3, nil), files("flat", "")+" AS "+lookupRows),
		"in pieces":   open(with(4, nil), fmt.Sprintf("CREATE TABLE t USING parquet LOCATION '%s/whole' AS %s", dir, lookupRows)),
		"in 2 MiB":    open(with(2, small), files("flat", "")),
		"in tasks":    open(mode{options: onCluster(coordinator.InProcess{Formats: builtin.Providers}, 0)}, files("flat", "")),
		"partitioned": open(with(1, nil), files("parts", "PARTITIONED BY (part)")+" AS "+lookupRows),
		"cached":      open(with(2, nil), "CREATE TEMP VIEW t AS "+lookupRows+"; CACHE TABLE t"),
	}
}

func oneOf(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// randomTopK returns a query with a limit, and one that finds its rows by a whole sort.
func randomTopK(random *rand.Rand) (query, reference string) {
	var keys []string
	for range 1 + random.IntN(2) {
		key := oneOf(random, append(lookupColumns, "list", "-real", "pair.a", "size(list)")...)
		keys = append(keys, key+oneOf(random, "", " DESC")+oneOf(random, "", " NULLS FIRST", " NULLS LAST"))
	}
	from := oneOf(random, "(SELECT *, 0 AS other FROM t)", "(SELECT *, upper(kind) AS other FROM t)", "t JOIN few ON tie = k", "t LEFT JOIN few ON holey = k",
		"t LATERAL VIEW posexplode(list) AS other, member", "(SELECT *, 1 AS other FROM t UNION ALL SELECT *, 2 FROM t WHERE even)")
	rows := fmt.Sprintf("SELECT id, other, %s AS carried FROM %s WHERE %s ORDER BY %s, id, other",
		oneOf(random, "long", "list", "holey", "kind", "lower(long)", "pair", "pair.b", "exists(list, x -> x = 3)"), from, oneOf(random, lookupFilters...), strings.Join(keys, ", "))
	limit := fmt.Sprintf(" LIMIT %s OFFSET %s", oneOf(random, "0", "1", "3", "10", "40"), oneOf(random, "0", "0", "5", "2600"))
	inOrder := func(query string) string {
		return "SELECT collect_list(struct(*)) AS found FROM (" + query + limit + ")"
	}
	return inOrder(rows), inOrder("SELECT * FROM (" + rows + ") WHERE rand() < 2")
}

func randomSummary(random *rand.Rand) string {
	var calls []string
	for range 1 + random.IntN(3) {
		call := oneOf(random, "min(_)", "max(_)", "min(_)", "max(_)", "count(_)", "count(*)", "count_if(_ IS NULL)", "sum(noise)", "count(list)")
		calls = append(calls, strings.Replace(call, "(_", "("+oneOf(random, lookupColumns...), 1))
	}
	groups := oneOf(random, "", "", "", " GROUP BY part ORDER BY part", " GROUP BY tie ORDER BY tie")
	query := "SELECT " + strings.Join(calls, ", ") + " FROM t WHERE " + oneOf(random, lookupFilters...) + groups
	return strings.ReplaceAll(query, "min(real)", "min(real) + 0d") // which zero is the least depends on the order of the rows
}

func TestSummariesChangeNoAnswer(t *testing.T) {
	t.Parallel()
	plain, others := openLookups(t)
	random := rand.New(rand.NewPCG(1, 2))
	check := func(query, reference string) {
		want := runCase(t.Context(), plain, reference)
		if strings.Contains(want, "error") {
			t.Fatalf("%s gives %s", reference, want)
		}
		for name, session := range others {
			if got := runCase(t.Context(), session, query); got != want {
				t.Fatalf("%s, %s:\n%s\nwant\n%s", query, name, got, want)
			}
		}
	}
	for range 25 {
		check(randomTopK(random))
		query := randomSummary(random)
		check(query, query)
	}
	for _, filter := range []string{"holey IS NULL", "holey IS NOT NULL", "holey IS NOT NULL AND holey > 3", "holey >= 0"} {
		query := "SELECT count(*), count(holey), max(holey) FROM t WHERE " + filter
		check(query, query)
	}
}

func TestTopKStillRaisesTheErrorsOfLosingRows(t *testing.T) {
	t.Parallel()
	_, sessions := openLookups(t)
	for name, session := range sessions {
		if got := runCase(t.Context(), session, "SELECT 1 / (id - 19000) FROM t ORDER BY id LIMIT 1"); !strings.Contains(got, "DIVIDE_BY_ZERO") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

// countingTable has three columns: the number of each row, that number's remainder by 7, and its square.
// It counts the batches of each that are loaded.
type countingTable struct{ loads [3]atomic.Int64 }

const (
	countingSplits    = 5
	countingSplitRows = 12000
	countingPageRows  = 1500
)

func (*countingTable) Schema(context.Context) ([]types.Field, error) {
	return []types.Field{{Name: "n", Type: types.BigInt}, {Name: "seventh", Type: types.BigInt}, {Name: "square", Type: types.BigInt}}, nil
}

func (c *countingTable) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	schema, _ := c.Schema(ctx)
	columns, err := source.FitColumns(schema, request.Columns, func(int) bool { return false })
	return &countingScan{countingTable: c, columns: columns}, err
}

// countingScan is its own reader.
type countingScan struct {
	*countingTable
	columns           []int
	first, start, end int64
}

func (s *countingScan) Splits() int    { return countingSplits }
func (s *countingScan) Rows(int) int64 { return countingSplitRows }
func (s *countingScan) Close() error   { return nil }

func (s *countingScan) NewReader() source.Reader { return new(*s) }

func (s *countingScan) boundsOf(column int, start, end int64) source.Bounds {
	least, greatest := [3]int64{start, 0, start * start}, [3]int64{end - 1, 6, (end - 1) * (end - 1)}
	at := s.columns[column]
	return source.Bounds{NoNulls: true, Counted: true, HasRange: true, Exact: true, Min: value.Pack(least[at]), Max: value.Pack(greatest[at])}
}

func (s *countingScan) Bounds(split, column int) source.Bounds {
	return s.boundsOf(column, int64(split)*countingSplitRows, int64(split+1)*countingSplitRows)
}

func (s *countingScan) Pages(column int) (pages []source.Page, _ error) {
	for start := int64(0); start < countingSplitRows; start += countingPageRows {
		end := start + countingPageRows
		pages = append(pages, source.Page{Start: start, End: end, Bounds: s.boundsOf(column, s.first+start, s.first+end)})
	}
	return pages, nil
}

func (s *countingScan) Open(split int) error {
	s.first = int64(split) * countingSplitRows
	s.end = s.first
	return nil
}

func (s *countingScan) Next() (int, error) {
	s.start, s.end = s.end, min(s.end+vector.Size, s.first+countingSplitRows)
	return int(s.end - s.start), nil
}

func (s *countingScan) Load(column int, rows []vector.Row, into *vector.Vector) error {
	into.Reset()
	s.loads[s.columns[column]].Add(1)
	for _, i := range rows {
		n := s.start + int64(i)
		vector.Values[int64](into)[i] = [3]int64{n, n % 7, n * n}[s.columns[column]]
	}
	return nil
}

func TestLookupsLoadOnlyWhatTheyNeed(t *testing.T) {
	for _, c := range []struct {
		query, rows string
		loads       [3]int64
	}{
		{"SELECT square FROM t ORDER BY n DESC LIMIT 1", "3599880001", [3]int64{2, 0, 1}},
		{"SELECT square FROM t ORDER BY n LIMIT 1 OFFSET 2", "4", [3]int64{2, 0, 1}},
		{"SELECT sum(n), count(*) FROM (SELECT n FROM t ORDER BY n DESC LIMIT 3000)", "175498500 | 3000", [3]int64{12, 0, 0}},
		{"SELECT n FROM t ORDER BY seventh DESC LIMIT 1 OFFSET 1", "13", [3]int64{1, 2, 0}},
		{"SELECT min(n), max(square), count(seventh), count(*) FROM t", "0 | 3599880001 | 60000 | 60000", [3]int64{}},
		{"SELECT max(square), count(*) FROM t WHERE n < 13000", "168974001 | 13000", [3]int64{48, 0, 1}},
		{"SELECT count(*), max(n) FROM t WHERE n < year(current_date) div 9999 + 12000", "12000 | 11999", [3]int64{48, 0, 0}},
		{"SELECT n FROM t WHERE n < bigint(timestamp '1970-01-02') ORDER BY n DESC LIMIT 1", "59999", [3]int64{2, 0, 0}},
		{"SELECT sum(seventh), max(n) FROM t WHERE square >= 0", "179994 | 59999", [3]int64{0, 60, 0}},
	} {
		session, table := mode{options: engine.Options{Backend: backend.Interpret, Threads: 1}}.open(), &countingTable{}
		if err := session.Session.Register("t", table); err != nil {
			t.Fatal(err)
		}
		got := runCase(t.Context(), session, c.query)
		loads := [3]int64{table.loads[0].Load(), table.loads[1].Load(), table.loads[2].Load()}
		if !strings.HasSuffix(got, "\n"+c.rows) || loads != c.loads {
			t.Errorf("%s loads %v batches, and gives\n%s\nwant %v and %s", c.query, loads, got, c.loads, c.rows)
		}
	}
}

func TestTimeRangesHoldInEveryZone(t *testing.T) {
	t.Parallel()
	const rows = "SELECT ts, cast(ts AS TIMESTAMP_NTZ) AS wall, date(ts) AS day FROM (SELECT timestamp_seconds(1703000000 + id * 1800) AS ts FROM range(1100))"
	for _, zone := range []string{"+18:00", "-18:00", "Europe/Oslo"} {
		session := optimized.open()
		script := fmt.Sprintf("SET TIME ZONE '%s'; CREATE TEMP VIEW plain AS %s; "+
			"CREATE TABLE files USING parquet OPTIONS (maxRecordsPerFile 100) LOCATION '%s' AS %[2]s", zone, rows, t.TempDir())
		if printed := runCase(t.Context(), session, script); strings.Contains(printed, "error") {
			t.Fatal(printed)
		}
		for _, test := range []string{
			"date(ts) _ '2023-12-25'", "date(wall) _ '2023-12-25'", "year(ts) _ 2024", "year(wall) _ 2023", "year(day) _ 2024",
			"ts _ '2023-12-25'", "date_trunc('month', timestamp '2024-01-20') _ ts", "day _ date(timestamp '2023-12-25') + 3",
			"day _ try_cast(concat('x', current_date) AS DATE)",
		} {
			for _, op := range strings.Fields("= <> < <= > >=") {
				query := "SELECT count(*), min(ts), max(ts) FROM %s WHERE " + strings.Replace(test, " _ ", " "+op+" ", 1)
				got, want := runCase(t.Context(), session, fmt.Sprintf(query, "files")), runCase(t.Context(), session, fmt.Sprintf(query, "plain"))
				if got != want || strings.Contains(got, "error") {
					t.Errorf("in %s, %s gives\n%s\nwant\n%s", zone, query, got, want)
				}
			}
		}
		const failing = " day < date(concat('x', current_date)) ORDER BY ts LIMIT 1"
		if got := runCase(t.Context(), session, "SELECT ts FROM files WHERE"+failing); !strings.Contains(got, "CAST_INVALID_INPUT") {
			t.Errorf("a bound that fails gives %s", got)
		}
		if got := runCase(t.Context(), session, "SELECT ts FROM files WHERE wall IS NULL AND"+failing); strings.Contains(got, "error") {
			t.Errorf("a bound that no row reaches gives %s", got)
		}
	}
}
