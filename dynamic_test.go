package sqlcgo_test

import (
	"database/sql"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/sqldriver"
)

// arguments are the values of a query's parameters.
type arguments map[string]any

// answer is the rows of a query of one STRING column, or else its error.
type answer struct {
	rows []sql.NullString
	err  error
}

// dynamicQuery runs one query, for any arguments, in each way that the library has.
type dynamicQuery struct {
	*testing.T
	text     string
	session  *sqlcgo.Session
	prepared *sqlcgo.Prepared
	stmt     *sql.Stmt
}

func newDynamicQuery(t *testing.T, s *sqlcgo.Session, text string) dynamicQuery {
	t.Helper()
	prepared, err := s.Prepare(t.Context(), text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	db := sqldriver.Open(s)
	t.Cleanup(func() { db.Close() })
	stmt, err := db.PrepareContext(t.Context(), text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	t.Cleanup(func() { stmt.Close() })
	return dynamicQuery{T: t, text: text, session: s, prepared: prepared, stmt: stmt}
}

func (q dynamicQuery) collect(df *sqlcgo.DataFrame) ([]sql.NullString, error) {
	return sqlcgo.Collect[sql.NullString](q.Context(), df)
}

func (q dynamicQuery) answers(args arguments) map[string]answer {
	var named, forDriver []any
	for name, value := range args {
		named = append(named, sqlcgo.Named(name, value))
		forDriver = append(forDriver, sql.Named(name, value))
	}
	collect := func(df *sqlcgo.DataFrame) answer {
		rows, err := q.collect(df)
		return answer{rows, err}
	}
	return map[string]answer{
		"SQL":          collect(q.session.SQL(q.text, named...)),
		"Prepare":      collect(q.prepared.With(named...)),
		"database/sql": q.throughDriver(forDriver),
	}
}

func (q dynamicQuery) throughDriver(args []any) (got answer) {
	rows, err := q.stmt.QueryContext(q.Context(), args...)
	if err != nil {
		return answer{err: err}
	}
	defer rows.Close()
	for rows.Next() {
		var row sql.NullString
		if err := rows.Scan(&row); err != nil {
			return answer{err: err}
		}
		got.rows = append(got.rows, row)
	}
	got.err = rows.Err()
	return got
}

// agreesWith expects the rows of a query that has no parameters.
func (q dynamicQuery) agreesWith(static string, args arguments) {
	q.Helper()
	want, err := q.collect(q.session.SQL(static))
	if err != nil || len(want) == 0 {
		q.Fatalf("%s: %d rows, %v", static, len(want), err)
	}
	for way, got := range q.answers(args) {
		if got.err != nil || !slices.Equal(got.rows, want) {
			q.Errorf("%s: %s with %v:\ngot  %.200s, %v\nwant %.200s", way, q.text, args, fmt.Sprint(got.rows), got.err, fmt.Sprint(want))
		}
	}
}

func (q dynamicQuery) fails(args arguments, message string) {
	q.Helper()
	for way, got := range q.answers(args) {
		if got.err == nil || !strings.Contains(got.err.Error(), message) {
			q.Errorf("%s: %s with %v: got %v, want %q", way, q.text, args, got.err, message)
		}
	}
}

// openEvents has a table of several files, with NULLs and ties in each column but id.
func openEvents(t *testing.T) *sqlcgo.Session {
	s := open(t, sqlcgo.WithEngine(sqlcgo.Interpret), sqlcgo.WithWarehouse(t.TempDir()))
	const script = `CREATE TABLE events USING parquet PARTITIONED BY (day) AS SELECT id,
		if(id % 17 = 0, NULL, timestamp_seconds(1700000000 + id div 3 * 60)) AS ts,
		if(id % 13 = 0, NULL, CAST(id * 7919 % 1000 / 4 AS DECIMAL(12,2))) AS amount,
		if(id % 11 = 0, NULL, concat(char(65 + id % 2 * 32 + id * 31 % 26), id % 5)) AS kind,
		DATE'2026-01-01' + CAST(id div 1500 AS INT) AS day FROM range(6000)`
	if err := s.Exec(t.Context(), script); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAChosenOrderIsThatOfTheStaticQuery(t *testing.T) {
	s := openEvents(t)
	orders := map[string]string{
		"": "ts", "ts": "ts", "ts desc": "ts DESC", "name": "lower(kind)", "name desc": "lower(kind) DESC",
		"amount": "amount", "amount desc": "amount DESC",
	}
	for _, form := range []string{
		"SELECT string(id) AS s FROM events e ORDER BY %s, id LIMIT 20",
		"SELECT string(id) AS s FROM events e WHERE id %% 3 > 0 ORDER BY %s NULLS LAST, id DESC LIMIT 20 OFFSET 5",
		"SELECT string(id) AS s FROM events e ORDER BY day DESC, %s NULLS FIRST, id LIMIT 700",
		"SELECT string(id) AS s FROM events e ORDER BY %s, id",
		"SELECT string(min(id)) FROM events e GROUP BY ts, kind, amount ORDER BY %s, min(id) LIMIT 9",
		"SELECT string(row_number() OVER (PARTITION BY day ORDER BY %s, id)) FROM events e ORDER BY id",
		"SELECT listagg(string(id), ',') WITHIN GROUP (ORDER BY %s, id) FROM events e WHERE id < 50",
		"FROM events e |> ORDER BY %s, id |> LIMIT 5 |> SELECT string(id)",
	} {
		q := newDynamicQuery(t, s, fmt.Sprintf(form, "sqlc.order(sort, ts, lower(kind) AS name, e.amount)"))
		for _, choice := range slices.Sorted(maps.Keys(orders)) {
			q.agreesWith(fmt.Sprintf(form, orders[choice]), arguments{"sort": choice})
		}
	}
}

func TestAnOrderThatIsNoChoiceIsRefused(t *testing.T) {
	s := openEvents(t)
	for _, text := range []string{
		"SELECT string(id) AS s FROM events ORDER BY sqlc.order(sort, ts, amount) LIMIT 1",
		"SELECT string(count(*)) FROM (SELECT * FROM events ORDER BY sqlc.order(sort, ts, amount))", // its plan has no sort
	} {
		q := newDynamicQuery(t, s, text)
		for _, bad := range []any{"id", "TS", "ts; DROP TABLE events", 1, nil, (*string)(nil)} {
			q.fails(arguments{"sort": bad}, "parameter sort must be one of 'ts', 'ts desc', 'amount', 'amount desc', not ")
		}
	}
}

func TestAKeyThatIsNotChosenIsNotComputed(t *testing.T) {
	q := newDynamicQuery(t, openEvents(t), "SELECT string(id) AS s FROM events ORDER BY sqlc.order(sort, id, 1 / id AS inverse) LIMIT 2")
	q.agreesWith("VALUES '5999', '5998'", arguments{"sort": "id desc"})
	q.fails(arguments{"sort": "inverse"}, "DIVIDE_BY_ZERO")
}

func TestAQueryCanReadItsChoice(t *testing.T) {
	q := newDynamicQuery(t, openEvents(t), "SELECT concat(:sort, id) FROM events ORDER BY sqlc.order(sort, id, ts) LIMIT 1")
	q.agreesWith("VALUES 'id0'", arguments{"sort": ""})
	q.agreesWith("VALUES 'id desc5999'", arguments{"sort": "id desc"})
}

func TestAnOptionalFilterHasTheTypeOfItsColumn(t *testing.T) {
	const all = "SELECT string(count(*)) FROM events"
	q := newDynamicQuery(t, openEvents(t), all+" WHERE sqlc.narg(least) IS NULL OR id >= :least")
	q.agreesWith(all, arguments{"least": nil})
	q.agreesWith(all, arguments{"least": (*int64)(nil)})
	q.agreesWith(all+" WHERE id >= 900", arguments{"least": new(int64(900))})
}

func TestAnEmptySliceCanMeanAll(t *testing.T) {
	const all = "SELECT string(count(*)) FROM events"
	q := newDynamicQuery(t, openEvents(t), all+" WHERE sqlc.empty(kinds) OR kind IN (sqlc.slice(kinds))")
	for _, none := range []any{[]string{}, []string(nil), nil} {
		q.agreesWith(all, arguments{"kinds": none})
	}
	q.agreesWith(all+" WHERE kind IN ('A0', 'f1')", arguments{"kinds": []string{"f1", "A0"}})
	q.agreesWith(all+" WHERE false", arguments{"kinds": []*string{nil}})
}

// A case has a parameter, and the literal that it stands for.
type constantCase struct {
	form    string // with %s in the place of either
	arg     any
	literal string
}

func (c constantCase) query(operand string) string {
	return "SELECT string(" + strings.ReplaceAll(c.form, "%s", operand)
}

func TestAParameterStandsWhereSparkWantsAConstant(t *testing.T) {
	const rows = ") AS s FROM events WHERE id < 200 ORDER BY id"
	const groups = ") FROM events GROUP BY day ORDER BY day"
	window := func(call string) string {
		return "window) || count(*) AS s FROM events GROUP BY " + call + " ORDER BY s"
	}
	s := openEvents(t)
	for _, c := range []constantCase{
		{"percentile(amount, %s)" + groups, 0.9, "0.9"},
		{"percentile(amount, array(%s, 0.5))" + groups, 0.25, "0.25"},
		{"percentile(amount, CAST(%s AS ARRAY<DOUBLE>))" + groups, []float64{0.1, 1}, "array(0.1, 1)"},
		{"percentile_cont(%s) WITHIN GROUP (ORDER BY amount DESC)" + groups, 0.1, "0.1"},
		{"percentile_disc(%s) WITHIN GROUP (ORDER BY amount)" + groups, 0.1, "0.1"},
		{"percentile(amount, %s) OVER (PARTITION BY id div 50)" + rows, 0.3, "0.3"},
		{"approx_percentile(amount, %s)" + groups, 0.75, "0.75"},
		{"approx_percentile(amount, 0.3, %s)" + groups, 10, "10"},
		{"histogram_numeric(id, %s)) FROM events WHERE id < 9", 3, "3"},
		{"listagg(kind, %s) WITHIN GROUP (ORDER BY id)) FROM events WHERE id < 9", "; ", "'; '"},
		{"lag(amount, %s) OVER (ORDER BY id)" + rows, 3, "3"},
		{"lag(amount, %s, 0) OVER (ORDER BY id)" + rows, -2, "-2"},
		{"lag(amount, %s) OVER (ORDER BY id) IS NULL" + rows, math.MinInt32, "-2147483648"},
		{"lead(amount, %s + 1) IGNORE NULLS OVER (PARTITION BY id div 50 ORDER BY id)" + rows, 12, "12"},
		{"lead(amount, %s) OVER (ORDER BY id)" + rows, int64(0), "0"},
		{"nth_value(amount, %s) OVER (ORDER BY id)" + rows, 4, "4"},
		{"ntile(%s) OVER (ORDER BY id)" + rows, 7, "7"},
		{"ntile(%s) OVER (ORDER BY id)" + rows, int64(7), "7"},
		{"sum(amount) OVER (ORDER BY id ROWS %s PRECEDING)" + rows, 6, "6"},
		{"sum(amount) OVER (ORDER BY id ROWS BETWEEN %s PRECEDING AND %s FOLLOWING)" + rows, int64(2), "2"},
		{"sum(amount) OVER (ORDER BY id ROWS BETWEEN 5 PRECEDING AND %s PRECEDING)" + rows, 2, "2"},
		{"count(*) OVER (ORDER BY amount DESC RANGE BETWEEN %s PRECEDING AND %s FOLLOWING)" + rows, 20, "20"},
		{"count(*) OVER (ORDER BY ts RANGE %s PRECEDING)" + rows, 5 * time.Minute, "INTERVAL 5 MINUTES"},
		{"count(*) OVER (ORDER BY day RANGE %s PRECEDING)) AS s FROM events ORDER BY id", 1, "1"},
		{window("window(ts, %s)"), 90 * time.Minute, "'90 minutes'"},
		{window("window(ts, %s)"), "90 minutes", "'90 minutes'"},
		{window("window(ts, '3 hours', %s)"), time.Hour, "'1 hour'"},
		{window("window(ts, %s, %s, '5 minutes')"), time.Hour, "'1 hour'"},
		{window("window(ts, '3 hours', '1 hour', %s)"), -time.Minute, "'-1 minute'"},
	} {
		newDynamicQuery(t, s, c.query(":p")).agreesWith(c.query(c.literal), arguments{"p": c.arg})
	}
}

// The table has no such rows, so only a check at the start can find these.
func TestSuchAParameterIsCheckedAsTheConstantIs(t *testing.T) {
	const none = ") FROM events WHERE id < 0"
	s := openEvents(t)
	for _, c := range []struct {
		form  string
		arg   any
		class string
	}{
		{"percentile(amount, :p)" + none, 1.5, "VALUE_OUT_OF_RANGE"},
		{"percentile(amount, :p)" + none, math.NaN(), "VALUE_OUT_OF_RANGE"},
		{"percentile(amount, :p)" + none, (*float64)(nil), "UNEXPECTED_NULL"},
		{"percentile(amount, CAST(:p AS ARRAY<DOUBLE>))" + none, []float64{0.5, -1}, "VALUE_OUT_OF_RANGE"},
		{"percentile(amount, CAST(:p AS ARRAY<DOUBLE>))" + none, []*float64{nil}, "DATATYPE_MISMATCH"},
		{"approx_percentile(amount, 0.5, :p)" + none, 0, "VALUE_OUT_OF_RANGE"},
		{"histogram_numeric(id, :p)" + none, 1, "VALUE_OUT_OF_RANGE"},
		{"ntile(:p) OVER (ORDER BY id)" + none, 0, "VALUE_OUT_OF_RANGE"},
		{"nth_value(id, :p) OVER (ORDER BY id)" + none, -1, "VALUE_OUT_OF_RANGE"},
		{"lag(id, :p) OVER (ORDER BY id)" + none, (*int32)(nil), "UNEXPECTED_NULL"},
		{"sum(id) OVER (ORDER BY id ROWS :p PRECEDING)" + none, (*int32)(nil), "UNEXPECTED_NULL"},
		{"sum(id) OVER (ORDER BY id RANGE :p PRECEDING)" + none, (*int64)(nil), "UNEXPECTED_NULL"},
		{"sum(id) OVER (ORDER BY id ROWS BETWEEN :p PRECEDING AND 3 PRECEDING)" + none, 2, "WRONG_COMPARISON"},
		{"window(ts, :p)" + none, time.Duration(0), "VALUE_OUT_OF_RANGE"},
		{"window(ts, :p)" + none, "1 month", "months or years"},
		{"window(ts, '1 hour', :p)" + none, 2 * time.Hour, "PARAMETER_CONSTRAINT_VIOLATION"},
	} {
		newDynamicQuery(t, s, "SELECT string("+c.form).fails(arguments{"p": c.arg}, c.class)
	}
}

func TestACountOfRowsIsAnyIntegerOrComputed(t *testing.T) {
	const ids = "SELECT string(id) AS s FROM events ORDER BY id "
	s := openEvents(t)
	q := newDynamicQuery(t, s, ids+"LIMIT :n OFFSET :skip")
	for _, n := range []any{3, int8(3), int16(3), int32(3), int64(3), uint32(3), new(int64(3))} {
		q.agreesWith(ids+"LIMIT 3 OFFSET 3", arguments{"n": n, "skip": n})
	}
	q.agreesWith(ids+"OFFSET 5990", arguments{"n": int64(math.MaxInt64), "skip": int64(5990)})
	q.fails(arguments{"n": int64(-1), "skip": 0}, "IS_NEGATIVE")
	q.fails(arguments{"n": 1.5, "skip": 0}, "LIMIT must be an INT")
	q.fails(arguments{"n": (*int64)(nil), "skip": 0}, "NULL")
	q.fails(arguments{"n": 1, "skip": nil}, "NULL")

	q = newDynamicQuery(t, s, ids+"LIMIT :n + 1 OFFSET :page * 10")
	q.agreesWith(ids+"LIMIT 11 OFFSET 20", arguments{"n": int64(10), "page": 2})
	q.fails(arguments{"n": 1, "page": -1}, "IS_NEGATIVE")

	q = newDynamicQuery(t, s, ids+"LIMIT sqlc.narg(n) OFFSET sqlc.narg(skip)")
	q.agreesWith(ids, arguments{"n": nil, "skip": (*int32)(nil)})
	q.agreesWith(ids+"OFFSET 7", arguments{"n": (*int32)(nil), "skip": 7})
	q.agreesWith(ids+"LIMIT 2", arguments{"n": 2, "skip": nil})
}

func TestAPageCanStartAfterARow(t *testing.T) {
	const page = "SELECT string(id) AS s FROM events WHERE (ts, id) > (%s, %s) ORDER BY ts, id LIMIT 5"
	q := newDynamicQuery(t, openEvents(t), fmt.Sprintf(page, ":a", ":b"))
	q.agreesWith(fmt.Sprintf(page, "timestamp_seconds(1700000600)", "30L"), arguments{"a": time.Unix(1700000600, 0), "b": 30})

	const count = "SELECT string(count(*)) FROM events WHERE "
	q = newDynamicQuery(t, q.session, count+"(:d, :a) >= (day, amount)")
	q.agreesWith(count+"day = DATE'2026-01-01' OR day = DATE'2026-01-02' AND (amount <= 20 OR amount IS NULL)",
		arguments{"d": time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC), "a": 20})
	newDynamicQuery(t, q.session, count+"(id, kind) NOT IN ((:id, :kind), (0, NULL), (2, 'x'))").
		agreesWith(count+"id > 1", arguments{"id": 1, "kind": "f1"})
	newDynamicQuery(t, q.session, count+"(id div 10, id) BETWEEN (:a, :b) AND (:a + 1, :b)").
		agreesWith(count+"id BETWEEN 15 AND 19", arguments{"a": 1, "b": 15})
}

func TestADurationCanBeTakenFromNow(t *testing.T) {
	const count = "SELECT string(count(*)) FROM events WHERE "
	s := openEvents(t)
	age := time.Since(time.Unix(1700000600+30, 0)) // half way between two rows
	newDynamicQuery(t, s, count+"ts > now() - :d").agreesWith(count+"ts > timestamp_seconds(1700000600)", arguments{"d": age})
	newDynamicQuery(t, s, count+"day > DATE'2026-01-04' - :n").agreesWith(count+"day > DATE'2026-01-02'", arguments{"n": 2})
	newDynamicQuery(t, s, count+"ts - :since > INTERVAL 1 HOUR").
		agreesWith(count+"ts > timestamp_seconds(1700003600)", arguments{"since": time.Unix(1700000000, 0)})
}

func TestAParameterIsNoKeyToOrderBy(t *testing.T) {
	s := openEvents(t)
	for _, order := range []string{":col", "id, ? DESC", "sqlc.arg(col)", "id ?", "id :direction"} {
		_, err := s.Prepare(t.Context(), "SELECT id FROM events ORDER BY "+order)
		if err == nil || !strings.Contains(err.Error(), "sqlc.order") {
			t.Errorf("ORDER BY %s: %v", order, err)
		}
	}
}

func TestAParameterNamesThePartitionToOverwrite(t *testing.T) {
	const overwrite = "INSERT OVERWRITE events PARTITION (day = :day) SELECT id, ts, amount, kind FROM events WHERE id < :n"
	s := openEvents(t)
	if err := s.Exec(t.Context(), overwrite, sqlcgo.Named("day", time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)), sqlcgo.Named("n", 2)); err != nil {
		t.Fatal(err)
	}
	db := sqldriver.Open(s)
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), overwrite, sql.Named("day", "2026-01-03"), sql.Named("n", 0)); err != nil {
		t.Fatal(err)
	}
	if _, err := db.ExecContext(t.Context(), overwrite, sql.Named("day", "soon"), sql.Named("n", 0)); err == nil {
		t.Error("a day that is no date was taken")
	}
	newDynamicQuery(t, s, "SELECT concat(day(day), ':', count(*)) FROM events GROUP BY day ORDER BY day").agreesWith("VALUES '1:1500', '2:2', '4:1500'", nil)
}
