//go:build duckdb_arrow

// Command arrow times the export of flat rows as Arrow records, against duckdb-go's. That needs a build tag:
//
//	go run -tags duckdb_arrow ./arrow
package main

import (
	"context"
	"database/sql/driver"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/duckdb/duckdb-go/v2"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/arrowio"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

const makeRows = `SELECT id, int(id % 1000) AS units, if(id % 10 = 0, NULL, id / 7) AS weight, CAST(id % 99991 / 100 AS DECIMAL(12,2)) AS price,
	date_add(DATE'2020-01-01', int(id % 2000)) AS day, CAST(timestamp_seconds(id * 61) AS TIMESTAMP_NTZ) AS seen,
	element_at(array('north', 'south', 'east', 'west'), int(id % 4) + 1) AS region, concat('customer-', id * 7919 % 1000003) AS name
	FROM range(?)`

// engine is one side of the comparison.
type engine struct {
	exec   func(statement string) error
	export func(query string) (array.RecordReader, error)
}

func main() {
	rows := flag.Int("rows", 1_000_000, "the rows to export")
	runs := flag.Int("runs", 10, "the runs, of which the fastest counts")
	threads := flag.Int("threads", runtime.GOMAXPROCS(0), "the threads of each engine")
	flag.Parse()
	if err := compare(context.Background(), *rows, *runs, *threads); err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, rows, runs, threads int) error {
	dir, err := os.MkdirTemp("", "sqlc-go-arrow-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	s, err := sqlcgo.Open(sqlcgo.WithThreads(threads))
	if err != nil {
		return err
	}
	defer s.Close()
	ours := engine{
		exec: func(statement string) error { return s.Exec(ctx, statement) },
		export: func(query string) (array.RecordReader, error) {
			return arrowio.Export(ctx, memory.DefaultAllocator, s.SQL(query))
		},
	}
	theirs, closeDuckDB, err := openDuckDB(ctx)
	if err != nil {
		return err
	}
	defer closeDuckDB()

	folder := filepath.Join(dir, "rows")
	if err := s.SQL(makeRows, rows).Write().Parquet(ctx, folder); err != nil {
		return err
	}
	err = errors.Join(
		ours.exec(fmt.Sprintf("CREATE TEMPORARY VIEW stored AS SELECT * FROM parquet.`%s`", folder)),
		theirs.exec(fmt.Sprintf("SET threads = %d; CREATE VIEW stored AS FROM '%s/*.parquet'", threads, folder)),
	)
	if err != nil {
		return err
	}
	if err := race("From Parquet", "SELECT * FROM stored", ours, theirs, runs); err != nil {
		return err
	}
	if err := errors.Join(ours.exec("CACHE TABLE stored"), theirs.exec("CREATE TABLE held AS FROM stored; CREATE OR REPLACE VIEW stored AS FROM held")); err != nil {
		return err
	}
	return race("From memory", "SELECT * FROM stored", ours, theirs, runs)
}

func openDuckDB(ctx context.Context) (_ engine, closeAll func(), _ error) {
	connector, err := duckdb.NewConnector("", nil)
	if err != nil {
		return engine{}, nil, err
	}
	conn, err := connector.Connect(ctx)
	if err != nil {
		return engine{}, nil, errors.Join(err, connector.Close())
	}
	closeAll = func() {
		conn.Close()
		connector.Close()
	}
	exporter, err := duckdb.NewArrowFromConn(conn)
	return engine{
		exec: func(statement string) error {
			_, err := conn.(driver.ExecerContext).ExecContext(ctx, statement, nil)
			return err
		},
		export: func(query string) (array.RecordReader, error) { return exporter.QueryContext(ctx, query) },
	}, closeAll, err
}

// race checks that both engines give the same records, and then times them in turns.
func race(title, query string, ours, theirs engine, runs int) error {
	if err := checkAgreement(query, ours, theirs); err != nil {
		return err
	}
	var best [2]measure.Times
	for range runs {
		for i, e := range []engine{ours, theirs} {
			took, err := measure.Once(func() error { return e.each(query, func(arrow.RecordBatch) {}) })
			if err != nil {
				return err
			}
			best[i] = best[i].Least(took)
		}
	}
	fmt.Printf("%s: sqlc-go %v (%v of CPU), duckdb-go %v (%v of CPU), a ratio of %.2f\n",
		title, best[0].Wall, best[0].CPU, best[1].Wall, best[1].CPU, best[1].Wall.Seconds()/best[0].Wall.Seconds())
	return nil
}

func (e engine) each(query string, visit func(arrow.RecordBatch)) error {
	reader, err := e.export(query)
	if err != nil {
		return err
	}
	defer reader.Release()
	for reader.Next() {
		visit(reader.RecordBatch())
	}
	return reader.Err()
}

func (e engine) table(query string) (arrow.Table, error) {
	var records []arrow.RecordBatch
	err := e.each(query, func(record arrow.RecordBatch) {
		record.Retain()
		records = append(records, record)
	})
	for _, record := range records {
		defer record.Release()
	}
	if err != nil || len(records) == 0 {
		return nil, errors.Join(errors.New("no rows were exported"), err)
	}
	return array.NewTableFromRecords(records[0].Schema(), records), nil
}

func checkAgreement(query string, ours, theirs engine) error {
	got, err := ours.table(query)
	if err != nil {
		return err
	}
	defer got.Release()
	want, err := theirs.table(query)
	if err != nil {
		return err
	}
	defer want.Release()
	for i := range int(want.NumCols()) {
		if !array.ChunkedEqual(got.Column(i).Data(), want.Column(i).Data()) {
			return fmt.Errorf("the engines differ in the column %s, of %s and %s", want.Column(i).Name(), got.Column(i).DataType(), want.Column(i).DataType())
		}
	}
	return nil
}
