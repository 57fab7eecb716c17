package sqlcgo_test

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/sqldriver"
)

// arguments are the values of a query's parameters.
type arguments map[string]any

// answer is the rows of a query of one STRING column, or else its error.
type answer struct {
	rows []string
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

func (q dynamicQuery) answers(args arguments) map[string]answer {
	var named, forDriver []any
	for name, value := range args {
		named = append(named, sqlcgo.Named(name, value))
		forDriver = append(forDriver, sql.Named(name, value))
	}
	collect := func(df *sqlcgo.DataFrame) answer {
		rows, err := sqlcgo.Collect[string](q.Context(), df)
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
		var row string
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
	want, err := sqlcgo.Collect[string](q.Context(), q.session.SQL(static))
	if err != nil || len(want) == 0 {
		q.Fatalf("%s: %d rows, %v", static, len(want), err)
	}
	for way, got := range q.answers(args) {
		if got.err != nil || !slices.Equal(got.rows, want) {
			q.Errorf("%s: %s with %v:\ngot  %.10q, %v\nwant %.10q", way, q.text, args, got.rows, got.err, want)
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
