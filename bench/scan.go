package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// timeScan gives the CPU time of each column. DuckDB has to use the values, so it is asked for any one.
func timeScan(args []string) error {
	flags := flag.NewFlagSet("scan", flag.ExitOnError)
	columns := flags.String("columns", "", "the columns to time, with commas between (default all)")
	density := flags.Float64("density", 1, "the share of rows that sqlc-go loads")
	runs := flags.Int("runs", 7, "runs of each column; the fastest counts")
	profile := flags.String("cpuprofile", "", "write a CPU profile to this file, and leave DuckDB out")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() != 1 {
		return errors.New("usage: go run . scan [FLAGS] FILE.parquet")
	}
	table := parquet.Table(flags.Arg(0))
	schema, err := table.Schema(context.Background())
	if err != nil {
		return err
	}
	db, err := openDuckDB(1)
	if err != nil {
		return err
	}
	defer db.Close()
	stop, err := measure.StartProfile(*profile)
	if err != nil {
		return err
	}
	defer stop()
	fmt.Printf("%-24s %10s %10s\n", "column", "DuckDB ms", "sqlc-go ms")
	for _, column := range schema {
		if *columns != "" && !slices.Contains(strings.Split(*columns, ","), column.Name) {
			continue
		}
		ours, err := measure.Fastest(*runs, func() error {
			_, err := scanColumn(table, column, *density, func(int, []vector.Row, *vector.Vector) {})
			return err
		})
		var theirs measure.Times
		if err == nil && *profile == "" {
			theirs, err = measure.Fastest(*runs, func() error {
				_, err := db.Exec("SELECT any_value(" + quoteName(column.Name) + ") FROM read_parquet(" + quoteString(flags.Arg(0)) + ")")
				return err
			})
		}
		if err != nil {
			return err
		}
		fmt.Printf("%-24s %10.1f %10.1f\n", column.Name, milliseconds(theirs.CPU), milliseconds(ours.CPU))
	}
	return nil
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
