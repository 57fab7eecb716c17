package main

import (
	"database/sql"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

//go:embed mixed.sql
var mixedTables string

// dataSet is how DuckDB makes a suite's tables, and where the suite's queries are.
type dataSet struct {
	call, compression, queries string // call takes the scale factor
}

var dataSets = map[string]dataSet{
	"tpch":  {"CALL dbgen(sf = %g)", "snappy", "../../shared/corpus/tpch"},
	"tpcds": {"CALL dsdgen(sf = %g)", "snappy", "../../shared/corpus/tpcds"},
	"mixed": {"SET VARIABLE scale = %g;" + strings.ReplaceAll(mixedTables, "%", "%%"), "zstd", "queries/mixed"},
}

// ensureData fills dir with one Parquet file for each table of a suite, unless dir exists.
// The folder appears by a rename, so that an interrupted run leaves no partial data set.
func ensureData(suite string, scale float64, dir string) error {
	if _, err := os.Stat(dir); !os.IsNotExist(err) {
		return err
	}
	fmt.Fprintf(os.Stderr, "making %s\n", dir)
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), ".making-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	tables := filepath.Join(scratch, "tables")
	if err := os.Mkdir(tables, 0o777); err != nil {
		return err
	}
	if err := generate(dataSets[suite], scale, filepath.Join(scratch, "spill"), tables); err != nil {
		return fmt.Errorf("making %s: %w", dir, err)
	}
	return os.Rename(tables, dir)
}

// generate runs a generator and saves its tables in dir with the defaults of DuckDB's Parquet writer.
func generate(set dataSet, scale float64, spill, dir string) error {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Exec("SET temp_directory = " + quoteString(spill) + "; " + fmt.Sprintf(set.call, scale)); err != nil {
		return err
	}
	var tables string
	if err := db.QueryRow("SELECT string_agg(table_name, ' ') FROM duckdb_tables()").Scan(&tables); err != nil {
		return err
	}
	for table := range strings.FieldsSeq(tables) {
		file := quoteString(filepath.Join(dir, table+".parquet"))
		if _, err := db.Exec("COPY " + quoteName(table) + " TO " + file + " (FORMAT parquet, COMPRESSION " + set.compression + ")"); err != nil {
			return err
		}
	}
	return nil
}
