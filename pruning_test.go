package sqlcgo_test

import (
	"fmt"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

// The table has a file for each of the 90 days up to today in UTC, and one for NULL.
const daysScript = `
	CREATE TABLE events (n BIGINT, day DATE, kind STRING) PARTITIONED BY (day, kind);
	INSERT INTO events SELECT id, IF(id < 90, date_sub(current_date, CAST(id AS INT)), NULL), IF(id % 2 = 0, 'even', 'odd') FROM range(91);
	CREATE TEMPORARY VIEW whole AS SELECT * FROM events LIMIT 1000`

func TestAnyConditionOnPartitionsSkipsFiles(t *testing.T) {
	var seen observations
	s := open(t, sqlcgo.WithObserver(seen.add), sqlcgo.WithEngine(sqlcgo.Interpret))
	check(t, s.Exec(t.Context(), daysScript))
	day := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -5)
	for _, c := range []struct {
		condition string
		arg       any
		// extra is how many files may be read whose rows are not kept.
		extra int64
	}{
		{"day = :p", day, 0},
		{"(:p IS NULL OR day >= :p)", day, 0},
		{"(:p IS NULL OR day >= :p)", (*time.Time)(nil), 0},
		{"(day = :p OR :p IS NULL) AND kind = 'odd'", day, 0},
		{"day >= coalesce(:p, day)", day, 0},
		{"day >= current_date - :p", 7, 0},
		{"day < date_add(:p, 1)", day, 0},
		{"month(day) = :p", int(day.Month()), 0},
		{"CAST(day AS STRING) LIKE :p", "%1", 0},
		{"CAST(day AS TIMESTAMP) > :p", day.Add(time.Hour), 0},
		{"day = :p OR kind = 'odd' AND dayofweek(day) = 1", day, 0},
		{"day <=> :p", (*time.Time)(nil), 0},
		{"NOT day BETWEEN date_sub(:p, 80) AND :p", day, 0},
		{"day = :p AND n < 0 OR day IS NULL", day, 1},
		{"CASE WHEN day = :p THEN n >= 0 ELSE 1 / datediff(day, :p) > 0 END", day, 91},
		{"day <> :p AND 1 / datediff(day, :p) > 0", day, 1},
	} {
		for _, zone := range []string{"UTC", "Pacific/Kiritimati"} {
			check(t, s.Exec(t.Context(), "SET TIME ZONE '"+zone+"'"))
			arg := sqlcgo.Named("p", c.arg)
			want, err := sqlcgo.Collect[int64](t.Context(), s.SQL("SELECT n FROM whole WHERE "+c.condition+" ORDER BY n", arg))
			check(t, err)
			query := "SELECT n FROM events WHERE " + c.condition + " ORDER BY n"
			prepared, err := s.Prepare(t.Context(), query, arg)
			check(t, err)
			for how, df := range map[string]*sqlcgo.DataFrame{"directly": s.SQL(query, arg), "prepared": prepared.With(arg)} {
				got, err := sqlcgo.Collect[int64](t.Context(), df)
				report := seen.last()
				if err != nil || len(want) == 0 || fmt.Sprint(got) != fmt.Sprint(want) || report.FilesRead+report.FilesSkipped > int64(len(want))+c.extra {
					t.Errorf("%s, %s in %s: got %v, %v and %+v; want %v", c.condition, how, zone, got, err, report, want)
				}
			}
		}
	}
}

func TestAConditionThatFailsForAPartitionFailsTheQuery(t *testing.T) {
	s := open(t)
	check(t, s.Exec(t.Context(), daysScript))
	expectClass(t, s.Exec(t.Context(), "SELECT * FROM events WHERE CAST(kind AS INT) = 1"), "CAST_INVALID_INPUT")
}
