package sqldriver_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"reflect"
	"strings"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/gotype"
	"github.com/sqlc-go/sqlc-go/sqldriver"
)

func Example() {
	db, err := sql.Open("sqlcgo", "threads=2")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	var total int
	err = db.QueryRow("SELECT sum(id) FROM range(10) WHERE id > :low", sql.Named("low", 6)).Scan(&total)
	fmt.Println(total, err)
	// Output: 24 <nil>
}

func open(t *testing.T) *sql.DB {
	db, err := sql.Open("sqlcgo", "engine=interpret&zone=UTC&warehouse=")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestArgumentsAndColumnTypes(t *testing.T) {
	db, moment := open(t), time.Date(2024, 2, 29, 1, 2, 3, 0, time.UTC)
	db.SetMaxIdleConns(0) // so that the table is seen from another connection
	if _, err := db.Exec("CREATE TABLE t (n INT NOT NULL, price DECIMAL(5,2), note STRING, at TIMESTAMP, tags ARRAY<STRING>)"); err != nil {
		t.Fatal(err)
	}
	insert, err := db.Prepare("INSERT INTO t VALUES (?, ?, ?, ?, ?)")
	if err == nil {
		_, err = insert.Exec(7, decimal.New(150, 2), sql.NullString{}, moment, []string{"a"})
	}
	if err != nil {
		t.Fatal(err)
	}
	rows, err := db.Query("TABLE t")
	if err != nil || !rows.Next() {
		t.Fatal(err)
	}
	defer rows.Close()
	columns, _ := rows.ColumnTypes()
	var targets []any
	var got []string
	for _, c := range columns {
		targets = append(targets, reflect.New(c.ScanType()).Interface())
	}
	if err := rows.Scan(targets...); err != nil {
		t.Fatal(err)
	}
	for i, c := range columns {
		nullable, _ := c.Nullable()
		got = append(got, fmt.Sprint(c.DatabaseTypeName(), " ", nullable, " ", reflect.ValueOf(targets[i]).Elem()))
	}
	const want = "INT false 7|DECIMAL true 1.50|STRING true <nil>|TIMESTAMP true 2024-02-29 01:02:03 +0000 UTC|ARRAY<STRING> true &[a]"
	if precision, scale, _ := columns[1].DecimalSize(); strings.Join(got, "|") != want || precision != 5 || scale != 2 {
		t.Errorf("got %q, DECIMAL(%d,%d)", got, precision, scale)
	}
}

func TestATimeAndAVariantAreText(t *testing.T) {
	var at gotype.TimeOfDay
	var body json.RawMessage
	var atText, bodyText string
	const query = "SELECT t, t, v, v FROM (SELECT :t + INTERVAL 1 HOUR AS t, variant_get(:v, '$.a') AS v)"
	row := open(t).QueryRow(query, sql.Named("t", gotype.TimeOfDay(time.Minute)), sql.Named("v", json.RawMessage(`{"a": [1]}`)))
	if err := row.Scan(&at, &atText, &body, &bodyText); err != nil {
		t.Fatal(err)
	}
	if at != gotype.TimeOfDay(61*time.Minute) || atText != "01:01:00" || string(body) != "[1]" || bodyText != "[1]" {
		t.Errorf("got %v, %q, %s and %q", at, atText, body, bodyText)
	}
}

func TestCancellationAndEarlyClose(t *testing.T) {
	db := open(t)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	var n int64
	err := db.QueryRowContext(ctx, "SELECT max(id % 7) FROM range(100000000000000)").Scan(&n)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	if err := db.QueryRow("SELECT id + 5 FROM range(100000000000000)").Scan(&n); err != nil || n != 5 {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestErrors(t *testing.T) {
	db := open(t)
	for query, class := range map[string]string{"SELECT nope": "UNRESOLVED_COLUMN", "SELECT 1 / id FROM range(1)": "DIVIDE_BY_ZERO"} {
		err := db.QueryRow(query).Scan(new(any))
		if fault, ok := errors.AsType[*sqlcgo.Error](err); !ok || string(fault.Class.Main()) != class {
			t.Errorf("%s: got %v", query, err)
		}
	}
	if _, err := db.Begin(); err == nil {
		t.Error("a transaction began")
	}
	for _, name := range []string{"thread=2", "threads=many", "engine=fast", "memory=lots", "zone=Nowhere"} {
		if _, err := sql.Open("sqlcgo", name); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestASharedSessionStaysOpen(t *testing.T) {
	s, _ := sqlcgo.Open()
	defer s.Close()
	if err := sqlcgo.FromSlice(s, []int{1, 2}).CreateTempView("v"); err != nil {
		t.Fatal(err)
	}
	db, n := sqldriver.Open(s), 0
	if err := errors.Join(db.QueryRow("SELECT sum(value) FROM v").Scan(&n), db.Close(), s.Table("v").Err()); err != nil || n != 3 {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestTheNameHoldsSettingsOfSpark(t *testing.T) {
	db, err := sql.Open("sqlcgo", "engine=interpret&warehouse=&spark.sql.ansi.enabled=false")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var n int
	if err := db.QueryRowContext(t.Context(), "SELECT int('12.9')").Scan(&n); err != nil || n != 12 {
		t.Errorf("got %d, %v", n, err)
	}
}
