package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// library is the settings of the benchmarks of sqlc-go as a library.
type library struct {
	threads, runs   int
	pairs, messages int64
	engine, between string
	scratch         string
}

func timeLibrary(args []string) (err error) {
	var l library
	flags := flag.NewFlagSet("library", flag.ExitOnError)
	flags.IntVar(&l.threads, "threads", 2, "threads for each side")
	flags.IntVar(&l.runs, "runs", 3, "runs of each experiment; the fastest counts")
	flags.Int64Var(&l.pairs, "pairs", 1e9, "rows of the aggregation")
	flags.Int64Var(&l.messages, "messages", 5e6, "rows of the word count")
	flags.StringVar(&l.engine, "engine", "plugin", "the engine of the two experiments")
	flags.StringVar(&l.between, "between", "parquet", "the format of the file between the word count's two steps")
	only := flags.String("only", "", "run just one of session, command, pairs and words")
	profile := flags.String("cpuprofile", "", "write a CPU profile to this file")
	if err := flags.Parse(args); err != nil {
		return err
	}
	l.scratch, err = os.MkdirTemp("", "sqlc-go-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(l.scratch)
	return runParts(*only, *profile, []part{{"session", l.smallSession}, {"command", l.commandStart}, {"pairs", l.averagePairs}, {"words", l.countWords}})
}

func (l library) open() (*sqlcgo.Session, error) {
	return sqlcgo.Open(sqlcgo.WithThreads(l.threads), sqlcgo.WithEngine(sqlcgo.Engine(l.engine)))
}

// latency prints the time of the first of many runs, and the median.
func latency(what string, work func() error) error {
	times := make([]time.Duration, 51)
	for i := range times {
		once, err := measure.Once(work)
		if err != nil {
			return err
		}
		times[i] = once.Wall
	}
	first := times[0]
	slices.Sort(times)
	fmt.Printf("%s: median %.2f ms of %d runs, first %.2f ms\n", what, milliseconds(times[len(times)/2]), len(times), milliseconds(first))
	return nil
}

func (l library) smallSession(ctx context.Context) error {
	type row struct{ ID, Dept int }
	rows := make([]row, 100)
	for i := range rows {
		rows[i] = row{i, i % 10}
	}
	return latency("open a session, join 100 rows to 10, group, collect and close", func() error {
		s, err := sqlcgo.Open(sqlcgo.WithThreads(l.threads))
		if err != nil {
			return err
		}
		defer s.Close()
		emp, dept := sqlcgo.FromSlice(s, rows), sqlcgo.FromSlice(s, rows[:10])
		counts, err := sqlcgo.Collect[sqlcgo.Row](ctx, emp.Join(dept, emp.Col("dept").Eq(dept.Col("id"))).GroupBy(dept.Col("id")).Count())
		if err == nil && len(counts) != 10 {
			return fmt.Errorf("got %d groups", len(counts))
		}
		return err
	})
}

// buildCommand returns the path of a new sqlc-go in dir.
func buildCommand(dir string) (string, error) {
	path := filepath.Join(dir, "sqlc-go.exe")
	_, err := runIn("..", "go", "build", "-o", path, "./cmd/sqlc-go")
	return path, err
}

func (l library) commandStart(ctx context.Context) error {
	path, err := buildCommand(l.scratch)
	if err != nil {
		return err
	}
	return latency("sqlc-go query -e 'SELECT 1'", func() error { return exec.CommandContext(ctx, path, "query", "-e", "SELECT 1").Run() })
}

// race prints the times of two ways to do the same work, and their ratio.
func (l library) race(what, peerName string, ours, peer func() error) error {
	if err := ours(); err != nil { // compiles
		return err
	}
	a, err := measure.Fastest(l.runs, ours)
	if err != nil {
		return err
	}
	b, err := measure.Fastest(l.runs, peer)
	if err != nil {
		return err
	}
	fmt.Printf("%s: %.0f ms; %s: %.0f ms; ratio %.2f, or by CPU time %.2f\n", what, milliseconds(a.Wall), peerName, milliseconds(b.Wall),
		b.Wall.Seconds()/a.Wall.Seconds(), b.CPU.Seconds()/a.CPU.Seconds())
	return nil
}
