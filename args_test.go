package sqlcgo_test

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/sqldriver"
)

const marchDays = `CREATE TEMP VIEW days AS SELECT id AS n, DATE'2024-03-01' + CAST(id - 1 AS INT) AS d,
	make_timestamp_ntz(2024, 3, id, 2, 30, 0) AS ntz, make_timestamp(2024, 3, id, 12, 0, 0) AS ts FROM range(1, 21)`

// inZones runs a test on both sides of UTC.
func inZones(t *testing.T, test func(t *testing.T, s *sqlcgo.Session, zone *time.Location)) {
	for _, name := range []string{"America/New_York", "Asia/Tokyo"} {
		t.Run(name, func(t *testing.T) {
			zone, err := time.LoadLocation(name)
			if err != nil {
				t.Fatal(err)
			}
			s := open(t, sqlcgo.WithTimeZone(zone), sqlcgo.WithEngine(sqlcgo.Interpret), sqlcgo.WithWarehouse(""))
			if err := s.Exec(t.Context(), marchDays); err != nil {
				t.Fatal(err)
			}
			test(t, s, zone)
		})
	}
}

func only[T any](t *testing.T, df *sqlcgo.DataFrame) T {
	t.Helper()
	rows, err := sqlcgo.Collect[T](t.Context(), df)
	if err != nil || len(rows) != 1 {
		t.Fatalf("got %v, %v", rows, err)
	}
	return rows[0]
}

// expectEverywhere gives a query of one value its argument :p in each way that the library has.
func expectEverywhere(t *testing.T, s *sqlcgo.Session, query string, arg any, want string) {
	t.Helper()
	named := sqlcgo.Named("p", arg)
	got := map[string]string{"SQL": only[string](t, s.SQL(query, named))}
	for way, examples := range map[string][]any{"Prepare": nil, "Prepare with an example": {named}} {
		prepared, err := s.Prepare(t.Context(), query, examples...)
		if err == nil {
			got[way] = only[string](t, prepared.With(named))
		} else if examples != nil { // without one, a place may call for no type that makes sense
			t.Fatalf("%s: %v", query, err)
		}
	}
	db := sqldriver.Open(s)
	defer db.Close()
	var scanned string
	if err := db.QueryRow(query, sql.Named("p", arg)).Scan(&scanned); err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	got["database/sql"] = scanned
	for way, result := range got {
		if result != want {
			t.Errorf("%s: %s with %v: got %s, want %s", way, query, arg, result, want)
		}
	}
}

func TestATimeMeansWhatItsPlaceCallsFor(t *testing.T) {
	inZones(t, func(t *testing.T, s *sqlcgo.Session, zone *time.Location) {
		date := only[time.Time](t, s.SQL("SELECT d FROM days WHERE n = 10"))
		clock := only[time.Time](t, s.SQL("SELECT ntz FROM days WHERE n = 10")) // which New York skips
		evening := time.Date(2024, 3, 10, 18, 0, 0, 0, zone)
		for _, c := range []struct {
			where string
			arg   any
			want  string
		}{
			{"d = :p", date, "[10]"},
			{"d = :p", &date, "[10]"},
			{"d = :p", sql.NullTime{Time: date, Valid: true}, "[10]"},
			{"d <=> :p", (*time.Time)(nil), "[]"},
			{":p IS NULL OR d IN (:p, DATE'2024-03-01')", date, "[1, 10]"},
			{"d BETWEEN :p - INTERVAL 2 DAYS AND :p", date, "[8, 9, 10]"},
			{"d = date_add(:p, 1)", date, "[11]"},
			{"d = coalesce(:p, :p)", date, "[10]"},
			{"(d, n) IN (SELECT :p, 10)", date, "[10]"},
			{"d IN (SELECT x FROM VALUES (:p) AS v(x))", date, "[10]"},
			{"d = (WITH w AS (SELECT :p AS x) SELECT max(a.x) FROM w a, w b)", date, "[10]"},
			{"d IN (sqlc.slice(p))", []time.Time{date, date.AddDate(0, 0, 1)}, "[10, 11]"},
			{"array_contains(:p, d)", []*time.Time{&date, nil}, "[10]"},
			{"d = :p.day", struct{ Day time.Time }{date}, "[10]"},
			{"ntz = :p", clock, "[10]"},
			// A function that reads only the day calls for a date.
			{"d = to_date(:p)", date, "[10]"},
			{"d = try_to_date(coalesce(:p, :p))", date, "[10]"},
			{"d = date_trunc('MONTH', :p)", date.AddDate(0, 0, -9), "[1]"},
			{"months_between(d, :p) = 0", date, "[10]"},
			{"string(d) = date_format(:p, 'yyyy-MM-dd')", date, "[10]"},
			{"n = extract(DAY FROM :p)", date, "[10]"},
			{"d = timestampadd(DAY, 1, :p)", date, "[11]"},
			{"ntz = to_timestamp_ntz(:p)", clock, "[10]"},
			// So does another argument that is one.
			{"array_contains(array(d), :p)", date, "[10]"},
			{"array_contains(array(ntz), :p)", clock, "[10]"},
			{"array_contains(array(:p), d)", date, "[10]"},
			{"arrays_overlap(array(d), :p)", []time.Time{date}, "[10]"},
			{"size(array_remove(array(d), :p)) = 0", date, "[10]"},
			{"map_contains_key(map(d, 1), :p)", date, "[10]"},
			{"timestampdiff(HOUR, d, :p) = 0", date, "[10]"},
			{"d - :p = INTERVAL 1 DAY", date, "[11]"},
			{"n = 1 AND unix_date(:p) = 19792", date, "[1]"},
			{"d IN (SELECT explode(sequence(:p, :p + INTERVAL 1 DAY)))", date, "[10, 11]"},
			// A time of day is never dropped, and an instant stays one.
			{"d >= :p AND n < 13", evening, "[11, 12]"},
			{"d <= :p AND ts <= :p AND n > 8", evening, "[9, 10]"},
			{"ts = :p", evening.Add(-6 * time.Hour).UTC(), "[10]"},
			{"n = 1 AND unix_seconds(:p) = 1710028800", date, "[1]"},
			{"n = 1 AND unix_seconds(date_trunc('HOUR', :p)) = 1710028800", date, "[1]"},
			{"n = 1 AND date_format(:p, 'HH') = date_format(timestamp_seconds(1710028800), 'HH')", date, "[1]"},
			{"n = 1 AND timestampdiff(DAY, timestamp_seconds(1710028800 - 86400), :p) = 1", date, "[1]"},
		} {
			expectEverywhere(t, s, "SELECT string(sort_array(collect_list(n))) FROM days WHERE "+c.where, c.arg, c.want)
		}
		expectEverywhere(t, s, "SELECT string(typeof(:p))", date, "timestamp")

		d := sqlcgo.Col("d")
		expect(t, s.Table("days").Where(d.Eq(date).Or(d.IsIn(date.AddDate(0, 0, 2)))).Select("n").OrderBy("n"), "n: 10; 12")
	})
}

func TestAPreparedQueryTellsADateFromAnInstant(t *testing.T) {
	inZones(t, func(t *testing.T, s *sqlcgo.Session, zone *time.Location) {
		evening, date := time.Date(2024, 3, 10, 18, 0, 0, 0, zone), time.Date(2024, 3, 10, 0, 0, 0, 0, time.UTC)
		prepared, err := s.Prepare(t.Context(), "SELECT count(*) AS n FROM days WHERE d = ?", evening)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, prepared.With(date), "n: 1")
		expect(t, prepared.With(evening), "n: 0")
		expect(t, prepared.With(date), "n: 1")
	})
}

func TestAnInsertedDateStaysThatDay(t *testing.T) {
	inZones(t, func(t *testing.T, s *sqlcgo.Session, _ *time.Location) {
		err := s.Exec(t.Context(), `CREATE TABLE log (ntz TIMESTAMP_NTZ, d DATE) PARTITIONED BY (d);
			INSERT INTO log VALUES (:p, :p);
			INSERT INTO log PARTITION (d = :p) SELECT :p;
			INSERT INTO log SELECT :p, to_date(:p);
			INSERT INTO log BY NAME SELECT * FROM (SELECT :p AS d, :p AS ntz UNION ALL SELECT :p, :p)`,
			sqlcgo.Named("p", time.Date(2024, 3, 10, 0, 0, 0, 0, time.UTC)))
		if err != nil {
			t.Fatal(err)
		}
		expect(t, s.SQL("SELECT count(*) AS n FROM log WHERE d = '2024-03-10' AND ntz = '2024-03-10'"), "n: 5")
	})
}

// bigDecimal and uuid are shaped as those of the usual libraries are.
type (
	bigDecimal struct{ digits string }
	uuid       [16]byte
	zipCode    struct{ digits string }
)

func (d bigDecimal) Value() (driver.Value, error) { return d.digits, nil }
func (d bigDecimal) Sign() int                    { return 1 }
func (z zipCode) Value() (driver.Value, error)    { return z.digits, nil }

func (u uuid) Value() (driver.Value, error) {
	return fmt.Sprintf("%x-%x-%x-%x-%x", u[:4], u[4:6], u[6:8], u[8:10], u[10:]), nil
}

func TestAValuerKeepsItsMeaning(t *testing.T) {
	s, id := open(t, sqlcgo.WithEngine(sqlcgo.Interpret)), uuid{0: 0xab, 15: 1}
	for _, c := range []struct {
		expr string
		arg  any
		want string
	}{
		{"0.10 * :p", bigDecimal{"3.3"}, "0.330"},
		{"0.10 * :p", &bigDecimal{"12345678901234567890.1"}, "1234567890123456789.010"},
		{"0.10 * :p", sql.Null[bigDecimal]{V: bigDecimal{"3.3"}, Valid: true}, "0.330"},
		{"0.10 * :p", zipCode{"3.3"}, "0.330"},
		{"0.10 * :p IS NULL", (*bigDecimal)(nil), "true"},
		{"typeof(:p)", bigDecimal{"3.3"}, "decimal(2,1)"},
		{":p = '3.30'", bigDecimal{"3.3"}, "false"},
		{":p", zipCode{"01234"}, "01234"},
		{"typeof(0.10 * :p)", sql.NullString{String: "3.3", Valid: true}, "double"},
		{"x'ab000000000000000000000000000001' = :p", id, "true"},
		{"'ab000000-0000-0000-0000-000000000001' = :p", id, "true"},
		{"'ab000000-0000-0000-0000-000000000001' = :p", &id, "true"},
	} {
		expectEverywhere(t, s, "SELECT string("+c.expr+")", c.arg, c.want)
	}
	if err := s.SQL("SELECT 2 * ?", bigDecimal{"1e40"}).Err(); err == nil {
		t.Error("a decimal of 41 digits was taken")
	}
}

func TestSurplusArgumentsAreRefused(t *testing.T) {
	s := open(t, sqlcgo.WithEngine(sqlcgo.Interpret))
	const query = "SELECT count(*), '?' FROM range(9) WHERE id >= ? -- AND tenant = ?"
	expectClass(t, s.SQL(query, 0, 2).Err(), "INVALID_SQL_ARG")
	expectClass(t, s.SQL("SELECT :a", sqlcgo.Named("a", 1), 2).Err(), "INVALID_SQL_ARG")
	expectClass(t, s.SQL("SELECT 'open, ?", 1).Err(), "PARSE_SYNTAX_ERROR")
	_, err := s.Prepare(t.Context(), query, 0, 2)
	expectClass(t, err, "INVALID_SQL_ARG")
	prepared, err := s.Prepare(t.Context(), query, 0)
	if err != nil {
		t.Fatal(err)
	}
	expectClass(t, prepared.With(0, 2).Err(), "INVALID_SQL_ARG")
	expectRows(t, prepared.With(4), "5\t?\n")

	const script = "DECLARE n = 0; SET VAR n = ? + ?; SELECT ?"
	expectClass(t, s.Exec(t.Context(), script, 1, 2, 3), "INVALID_SQL_ARG")
	if err := s.Exec(t.Context(), script, 1, 2); err != nil { // it could not declare n twice
		t.Fatal(err)
	}
	runScript(t, s, "SET pair = ?, ?")
	expectRows(t, s.SQL("SELECT n, ${pair}", 4, 5), "3\t4\t5\n")

	db := sqldriver.Open(s)
	defer db.Close()
	statement, err := db.PrepareContext(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	defer statement.Close()
	expectClass(t, db.QueryRowContext(t.Context(), query, 0, 2).Err(), "INVALID_SQL_ARG")
	expectClass(t, statement.QueryRowContext(t.Context(), 0, 2).Err(), "INVALID_SQL_ARG")
	_, err = statement.ExecContext(t.Context(), 0, 2)
	expectClass(t, err, "INVALID_SQL_ARG")
}
