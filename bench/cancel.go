package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/internal/endless"
)

// canceller is the settings of the benchmark of cancellation.
type canceller struct {
	engine, scratch string
	threads         int
	limit           int64
	longest         time.Duration
}

// timeCancel cancels each statement at many moments, and reports the longest that it then took to return.
func timeCancel(args []string) (err error) {
	var c canceller
	flags := flag.NewFlagSet("cancel", flag.ExitOnError)
	flags.StringVar(&c.engine, "engine", "interpret", "the engine")
	flags.IntVar(&c.threads, "threads", 2, "threads")
	flags.Int64Var(&c.limit, "memory", 2<<30, "the memory limit in bytes")
	flags.DurationVar(&c.longest, "longest", 3*time.Second, "the latest moment at which to cancel")
	only := flags.String("only", "", "run just the statements whose name has this in it")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if c.scratch, err = os.MkdirTemp("", "sqlc-go-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(c.scratch)
	inference, err := c.inference()
	if err != nil {
		return err
	}
	fmt.Printf("%-28s %8s %10s %8s\n", "statement", "cancels", "slowest", "at")
	for _, statement := range slices.Concat(endless.Running(), endless.Planning(), inference) {
		if strings.Contains(statement.Name, *only) {
			if err := c.report(statement); err != nil {
				return fmt.Errorf("%s: %w", statement.Name, err)
			}
		}
	}
	return nil
}

// inference writes text files, and returns statements that must first find their types.
func (c canceller) inference() (cases []endless.Case, err error) {
	for _, file := range [][2]string{{"csv", "1,2.5,2020-01-01,x\n"}, {"json", `{"a":1,"b":[2.5],"c":"x"}` + "\n"}} {
		path := filepath.Join(c.scratch, "large."+file[0])
		err = errors.Join(err, os.WriteFile(path, []byte(strings.Repeat(file[1], 10_000_000)), 0o600))
		sql := fmt.Sprintf("CREATE TEMPORARY VIEW t USING %s OPTIONS (path '%s', inferSchema true); SELECT * FROM t", file[0], path)
		cases = append(cases, endless.Case{Name: "inferring " + file[0], SQL: sql})
	}
	return cases, err
}

func (c canceller) report(statement endless.Case) error {
	var slowest, at time.Duration
	cancels := 0
	for after := 50 * time.Millisecond; after <= c.longest; after *= 2 {
		delay, err := c.once(statement.SQL, after)
		if err == nil {
			break // it ended by itself
		}
		if !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		if cancels++; delay > slowest {
			slowest, at = delay, after
		}
	}
	fmt.Printf("%-28s %8d %7.1f ms %8v\n", statement.Name, cancels, float64(slowest)/float64(time.Millisecond), at)
	return nil
}

// once returns how long after its deadline a script ended. One that ends late without noticing counts as cancelled.
func (c canceller) once(script string, after time.Duration) (time.Duration, error) {
	s, err := sqlcgo.Open(sqlcgo.WithEngine(sqlcgo.Engine(c.engine)), sqlcgo.WithThreads(c.threads),
		sqlcgo.WithMemoryLimit(c.limit), sqlcgo.WithWarehouse(filepath.Join(c.scratch, "warehouse")))
	if err != nil {
		return 0, err
	}
	defer s.Close()
	runtime.GC()
	deadline := time.Now().Add(after)
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	if err = s.Exec(ctx, script); err == nil {
		err = ctx.Err()
	}
	return time.Since(deadline), err
}
