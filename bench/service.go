package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/sqldriver"
)

// service is the settings of the benchmarks of what a long-lived program asks again and again.
type service struct {
	threads, runs int
	scratch       string
}

func timeService(args []string) (err error) {
	var s service
	flags := flag.NewFlagSet("service", flag.ExitOnError)
	flags.IntVar(&s.threads, "threads", 2, "threads for each side")
	flags.IntVar(&s.runs, "runs", 15, "runs of each query, in turns with what it is compared to; the median counts")
	only := flags.String("only", "", "run just one of pruning, stmt, guests and tables")
	profile := flags.String("cpuprofile", "", "write a CPU profile to this file")
	if err := flags.Parse(args); err != nil {
		return err
	}
	s.scratch, err = os.MkdirTemp("", "sqlc-go-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(s.scratch)
	return runParts(*only, *profile, []part{{"pruning", s.pruning}, {"stmt", s.statement}, {"guests", s.guests}, {"tables", s.manyTables}})
}

func (s service) open(warehouse string) (*sqlcgo.Session, error) {
	return sqlcgo.Open(sqlcgo.WithThreads(s.threads), sqlcgo.WithTimeZone(time.UTC), sqlcgo.WithWarehouse(filepath.Join(s.scratch, warehouse)))
}

// medians runs each piece of work in turn, so that noise hits all alike, and returns their median milliseconds.
func medians(runs int, works ...func() error) ([]float64, error) {
	times := make([][]time.Duration, len(works))
	for range runs {
		for i, work := range works {
			start := time.Now()
			if err := work(); err != nil {
				return nil, err
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	var middles []float64
	for _, each := range times {
		slices.Sort(each)
		middles = append(middles, milliseconds(each[runs/2]))
	}
	return middles, nil
}

// expecting returns work that fails unless a query gives one number.
func expecting(ctx context.Context, want int64, query func() *sqlcgo.DataFrame) func() error {
	return func() error {
		got, err := sqlcgo.Collect[int64](ctx, query())
		if err == nil && !slices.Equal(got, []int64{want}) {
			return fmt.Errorf("got %v, want %d", got, want)
		}
		return err
	}
}

func (s service) statement(ctx context.Context) error {
	type item struct{ ID, Kind int64 }
	items := make([]item, 1000)
	for i := range items {
		items[i] = item{int64(i), int64(i % 10)}
	}
	session, err := s.open("stmt")
	if err != nil {
		return err
	}
	defer session.Close()
	if err := sqlcgo.FromSlice(session, items).CreateTempView("items"); err != nil {
		return err
	}
	const total = "SELECT sum(a.id) FROM items a JOIN items b ON a.kind = b.id WHERE b.id = ?"
	return errors.Join(
		s.compareStatement(ctx, session, "a total over a join of 1,000 rows", total, 49800),
		s.compareStatement(ctx, session, "the groups of that join", total+" GROUP BY b.id", 49800),
		s.compareStatement(ctx, session, "a look-up in 1,000 rows", "SELECT kind FROM items WHERE id = ?", 3))
}

func (s service) compareStatement(ctx context.Context, session *sqlcgo.Session, name, query string, want int64) error {
	const kind = 3
	prepared, err := session.Prepare(ctx, query, kind)
	if err != nil {
		return err
	}
	statement, err := sqldriver.Open(session).PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer statement.Close()
	times, err := medians(1000*s.runs, expecting(ctx, want, func() *sqlcgo.DataFrame { return prepared.With(kind) }), func() error {
		var got int64
		err := statement.QueryRowContext(ctx, kind).Scan(&got)
		if err == nil && got != want {
			return fmt.Errorf("got %d, want %d", got, want)
		}
		return err
	})
	if err == nil {
		fmt.Printf("%s: Prepare %.1f µs, sql.Stmt %.1f µs, %.2f times as long\n", name, 1000*times[0], 1000*times[1], times[1]/times[0])
	}
	return err
}

func (s service) manyTables(ctx context.Context) error {
	const tables = 5000
	empty, err := s.open("empty")
	if err != nil {
		return err
	}
	defer empty.Close()
	full, err := s.open("full")
	if err != nil {
		return err
	}
	defer full.Close()
	for i := range tables {
		if err := full.Exec(ctx, fmt.Sprintf("CREATE TABLE t%d (n INT)", i)); err != nil {
			return err
		}
	}
	selectOne := func(session *sqlcgo.Session) func() error {
		return expecting(ctx, 1, func() *sqlcgo.DataFrame { return session.SQL("SELECT 1") })
	}
	times, err := medians(100*s.runs, selectOne(empty), selectOne(full))
	if err == nil {
		fmt.Printf("SELECT 1: %.1f µs beside no table, %.1f µs beside %d, %.2f times as long\n", 1000*times[0], 1000*times[1], tables, times[1]/times[0])
	}
	return err
}
