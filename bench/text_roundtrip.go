package main

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/builtin"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
)

// flatColumns has every type that both engines can put in CSV, with awkward values and NULLs.
const flatColumns = `i::INT AS id, i % 3 AS part, if(i % 7 = 0, NULL, i % 2 = 0) AS flag, (i % 256 - 128)::TINYINT AS tiny,
	(i - 9000)::SMALLINT AS small, if(i % 5 = 0, NULL, 9223372036854775807 - i) AS big, (i / 7)::FLOAT AS single,
	if(i % 11 = 0, NULL, pow(-1.1, i % 900 - 450)) AS wide, (i * 0.01)::DECIMAL(9, 2) AS money,
	(1234567890123456789012345.0123456789 - i)::DECIMAL(38, 10) AS exact,
	['plain', 'a,b', 'say "hi"', 'two' || chr(10) || 'lines', ' padded ', 'C:\dir\', 'über 東京 😀', NULL, '"'][i % 9 + 1] AS text,
	DATE '1500-01-01' + (i * 13)::INT AS day, TIMESTAMP '1969-12-31 23:59:59.000001' + to_seconds(i * 4001) AS clock,
	(TIMESTAMP '2024-02-29 01:02:03.456789' + to_seconds(i))::TIMESTAMPTZ AS instant`

const nestedColumns = `, if(i % 4 = 0, NULL, [i, NULL]) AS list, {'n': i, 'tags': ['x', '']} AS record, MAP {'k': i} AS lookup`

// checkText has each engine write CSV and JSON, whole and partitioned, and the other read them.
// Parquet carries what sqlc-go has read or is to write, and DuckDB compares.
func checkText([]string) error {
	scratch, err := os.MkdirTemp("", "sqlc-go-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	db, err := openDuckDB(1)
	if err != nil {
		return err
	}
	defer db.Close()
	for _, format := range []string{"csv", "json"} {
		for _, partitions := range [][]string{nil, {"part"}} {
			trip := roundTrip{db, format, partitions, filepath.Join(scratch, fmt.Sprint(format, len(partitions)))}
			if err := trip.run(); err != nil {
				return fmt.Errorf("%s, partitioned by %v: %w", format, partitions, err)
			}
			fmt.Printf("%s, partitioned by %v: each engine reads what the other wrote\n", format, partitions)
		}
	}
	return nil
}

type roundTrip struct {
	db         *sql.DB
	format     string
	partitions []string
	prefix     string // of the paths of its files
}

func (t roundTrip) run() error {
	columns, layout := flatColumns, ""
	if t.format == "json" {
		columns += nestedColumns
	}
	if t.partitions != nil {
		layout = ", PARTITION_BY (part)"
	}
	original, theirs, ours, read := t.prefix+".parquet", t.prefix+"-theirs", t.prefix+"-ours", t.prefix+"-read"
	_, err := t.db.Exec(fmt.Sprintf(`CREATE OR REPLACE TABLE original AS SELECT %s FROM range(20000) r(i);
		COPY original TO %s; COPY original TO %s (FORMAT %s%s)`, columns, quoteString(original), quoteString(theirs), t.format, layout))
	if err != nil {
		return err
	}
	schema, err := parquet.Table(original).Schema(context.Background())
	if err != nil {
		return err
	}
	provider, _ := builtin.Providers.Named(t.format)
	open := func(path string) source.Table {
		return provider.Open(source.Definition{Path: path, Schema: schema, PartitionBy: t.partitions, Detect: true})
	}
	if err := copyTable(open(theirs), parquet.Table(read)); err != nil {
		return err
	}
	if err := t.compare("*", quoteString(read+"/*.parquet")); err != nil {
		return fmt.Errorf("sqlc-go's reading: %w", err)
	}
	if err := copyTable(parquet.Table(original), open(ours)); err != nil {
		return err
	}
	return t.compareText(ours)
}

func (t roundTrip) compareText(folder string) error {
	var types string
	err := t.db.QueryRow(`SELECT map(list(column_name), list(data_type))::JSON::VARCHAR
		FROM duckdb_columns() WHERE table_name = 'original' AND (column_name <> 'part' OR ?)`, t.partitions == nil).Scan(&types)
	if err != nil {
		return err
	}
	columns, argument := "*", "header = true, types"
	if t.format == "json" { // DuckDB takes a number in JSON for a DOUBLE before it makes a decimal of it
		columns, argument = "* REPLACE (exact::FLOAT AS exact)", "columns"
	}
	files, literal := quoteString(folder+"/**/*."+t.format), strings.ReplaceAll(types, `"`, `'`)
	return t.compare(columns, fmt.Sprintf("read_%s(%s, %s = %s)", t.format, files, argument, literal))
}

// compare fails with the first rows in which a table and the original differ.
func (t roundTrip) compare(columns, table string) error {
	differing, err := duckRows(t.db, fmt.Sprintf(`WITH want AS (SELECT %s FROM original),
		got AS (SELECT %[1]s FROM (FROM original WHERE false UNION ALL BY NAME FROM %s))
		(FROM want EXCEPT ALL FROM got) UNION ALL (FROM got EXCEPT ALL FROM want) ORDER BY id LIMIT 2`, columns, table))
	if err == nil && len(differing) > 0 {
		err = fmt.Errorf("rows differ: %v", differing)
	}
	return err
}

func copyTable(from, to source.Table) error {
	session, err := sqlcgo.Open(sqlcgo.WithEngine("interpret"), sqlcgo.WithTimeZone(time.UTC))
	if err != nil {
		return err
	}
	defer session.Close()
	if err := session.Register("input", from); err != nil {
		return err
	}
	ctx, rows := context.Background(), session.SQL("SELECT * FROM input")
	return source.Save(ctx, to, source.Write{Schema: rows.Schema(), Zone: time.UTC}, func(sink source.Sink) error {
		return rows.EachBatch(ctx, func(b sqlcgo.Batch) error { return sink(b.Columns, b.Rows) })
	})
}
