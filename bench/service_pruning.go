package main

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

// pruningForm is a condition with the parameter :p, and a plain one that keeps the same files.
type pruningForm struct {
	condition, plain string
	// arg is a number, or a day.
	arg any
}

func pruningForms(today time.Time) []pruningForm {
	literal := func(day time.Time) string { return "DATE '" + day.Format(time.DateOnly) + "'" }
	weekAgo, first := today.AddDate(0, 0, -7), today.AddDate(0, 0, -364)
	month := today.AddDate(0, -6, 1-today.Day())
	return []pruningForm{
		{"day = :p", "day = " + literal(weekAgo), weekAgo},
		{"(:p IS NULL OR day >= :p)", "day >= " + literal(weekAgo), weekAgo},
		{"day >= current_date - :p", "day >= " + literal(weekAgo), int32(7)},
		{"day < date_add(:p, 1)", "day <= " + literal(first), first},
		{"month(day) = :p", "day BETWEEN " + literal(month) + " AND " + literal(month.AddDate(0, 1, -1)), int32(month.Month())},
	}
}

// pruning times conditions on the day over a year of hourly files, whose table is declared or only a path.
func (s service) pruning(ctx context.Context) error {
	today := time.Now().UTC().Truncate(24 * time.Hour)
	folder := filepath.Join(s.scratch, "events")
	db, err := openDuckDB(s.threads)
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.ExecContext(ctx, fmt.Sprintf(`SET GLOBAL TimeZone = 'UTC';
		COPY (SELECT i AS id, hash(i)::HUGEINT::DOUBLE AS noise, i %% 1000 AS amount, current_date - (i // 24000)::INT AS day, (i // 1000 %% 24)::INT AS hour
			FROM range(8760000) t(i)) TO %s (FORMAT parquet, PARTITION_BY (day, hour));
		CREATE VIEW events AS FROM read_parquet(%s, hive_partitioning = true)`, quoteString(folder), quoteString(folder+"/*/*/*.parquet")))
	if err != nil {
		return err
	}
	session, err := s.open("pruning")
	if err != nil {
		return err
	}
	defer session.Close()
	err = session.Exec(ctx, fmt.Sprintf(`
		CREATE TABLE declared (id BIGINT, noise DOUBLE, amount BIGINT, day DATE, hour INT) USING parquet PARTITIONED BY (day, hour) LOCATION %[1]s;
		CREATE TEMPORARY VIEW inferred USING parquet OPTIONS (path %[1]s)`, quoteString(folder)))
	if err != nil {
		return err
	}
	fmt.Printf("%-9s %-26s %9s %12s %10s %10s %10s\n", "table", "condition", "plain ms", "prepared ms", "as text ms", "to plain", "DuckDB ×")
	for _, table := range []string{"declared", "inferred"} {
		for _, form := range pruningForms(today) {
			times, err := s.timeForm(ctx, session, db, table, form)
			if err != nil {
				return fmt.Errorf("%s: %w", form.condition, err)
			}
			plain, prepared, text, duck := times[0], times[1], times[2], times[3]
			fmt.Printf("%-9s %-26s %9.2f %12.2f %10.2f %10.2f %10.1f\n", table, form.condition, plain, prepared, text, prepared/plain, duck/max(prepared, text))
		}
	}
	return nil
}

// timeForm returns the milliseconds of the plain condition and of the form, both prepared, of the form as text, and of DuckDB.
func (s service) timeForm(ctx context.Context, session *sqlcgo.Session, db *sql.DB, table string, form pruningForm) ([]float64, error) {
	const query = "SELECT CAST(sum(amount + id) AS BIGINT) FROM %s WHERE %s"
	marker := "$1::INT"
	if _, isDay := form.arg.(time.Time); isDay {
		marker = "$1::DATE"
	}
	inDuckDB := fmt.Sprintf(query, "events", strings.NewReplacer("date_add(:p, 1)", marker+" + 1", ":p", marker).Replace(form.condition))
	var want int64
	duck := func() error { return db.QueryRowContext(ctx, inDuckDB, form.arg).Scan(&want) }
	if err := duck(); err != nil {
		return nil, err
	}
	text, arg := fmt.Sprintf(query, table, form.condition), sqlcgo.Named("p", form.arg)
	plain, err := session.Prepare(ctx, fmt.Sprintf(query, table, form.plain))
	if err != nil {
		return nil, err
	}
	prepared, err := session.Prepare(ctx, text, arg)
	if err != nil {
		return nil, err
	}
	ours, err := medians(3*s.runs,
		expecting(ctx, want, func() *sqlcgo.DataFrame { return plain.With() }),
		expecting(ctx, want, func() *sqlcgo.DataFrame { return prepared.With(arg) }),
		expecting(ctx, want, func() *sqlcgo.DataFrame { return session.SQL(text, arg) }))
	if err != nil {
		return nil, err
	}
	theirs, err := medians(s.runs, duck) // apart, since its threads stay busy for a while
	return append(ours, theirs...), err
}
