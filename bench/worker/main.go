// Command worker runs one query of the benchmark on sqlc-go. It is a process of its own, with no DuckDB in it,
// so that its peak memory is that of the query.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/bench/internal/answer"
	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func main() {
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve() error {
	var request job.Request
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return err
	}
	session, err := sqlcgo.Open(
		sqlcgo.WithEngine(sqlcgo.Engine(request.Engine)), sqlcgo.WithThreads(request.Threads), sqlcgo.WithTimeZone(time.UTC))
	if err != nil {
		return err
	}
	defer session.Close()
	for name, path := range request.Tables {
		provider, _ := files.Detect(context.Background(), builtin.Providers, path)
		if err := session.Register(name, provider.Open(source.Definition{Path: path, Detect: true})); err != nil {
			return err
		}
	}
	for _, name := range request.Cached {
		if err := session.Exec(context.Background(), "CACHE TABLE "+types.QuoteName(name)); err != nil {
			return err
		}
	}
	result, err := run(session, request)
	if err != nil {
		return err
	}
	result.CachedInMemory, result.CachedOnDisk = session.CachedSize()
	return json.NewEncoder(os.Stdout).Encode(result)
}

// run starts every run from the query's text and keeps its rows, as is done for DuckDB. It returns those of the last.
func run(session *sqlcgo.Session, request job.Request) (result job.Result, err error) {
	var kept *vector.Table
	query := func() error {
		df := session.SQL(request.SQL)
		kept = new(vector.Table)
		for _, column := range df.Schema() {
			kept.Columns = append(kept.Columns, vector.NewColumn(column.Type))
		}
		return df.EachBatch(context.Background(), func(b sqlcgo.Batch) error {
			kept.Append(b.Columns, b.Rows)
			return nil
		})
	}
	if result.First, err = measure.Once(query); err != nil {
		return result, err
	}
	stop, err := measure.StartProfile(request.Profile)
	if err != nil {
		return result, err
	}
	result.Warm, err = measure.Fastest(request.Runs, query)
	stop()
	result.PeakMemory, result.Rows = measure.PeakMemory(), make([]answer.Row, kept.Len)
	for i := range result.Rows {
		for _, column := range kept.Columns {
			result.Rows[i] = append(result.Rows[i], answer.Of(column.Cell(i), column.Type))
		}
	}
	return result, err
}
