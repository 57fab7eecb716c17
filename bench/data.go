package main

import (
	"database/sql"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

var (
	//go:embed mixed.sql
	mixedTables string
	//go:embed draws.sql
	drawMacros string
	//go:embed everyday.sql
	everydayTables string
	//go:embed functions.sql
	functionsTable string
)

// dataSet is how DuckDB makes a suite's tables. Its script finds the scale factor in the variable "scale".
type dataSet struct{ name, script, compression string }

var (
	tpchData      = dataSet{"tpch", "CALL dbgen(sf = getvariable('scale'))", "snappy"}
	tpcdsData     = dataSet{"tpcds", "CALL dsdgen(sf = getvariable('scale'))", "snappy"}
	mixedData     = dataSet{"mixed", mixedTables, "zstd"}
	everydayData  = dataSet{"everyday", drawMacros + everydayTables, "snappy"}
	functionsData = dataSet{"functions", drawMacros + functionsTable, "snappy"}
)

// ensureData fills dir with one Parquet file for each table of a suite, unless dir exists.
func ensureData(set dataSet, scale float64, dir string) error {
	return ensureFolder(dir, func(tables, scratch string) error {
		return generate(set, scale, filepath.Join(scratch, "spill"), tables)
	})
}

// ensureFolder has fill make the files of dir in a draft, unless dir exists.
// The folder appears by a rename, so that an interrupted run leaves no partial data set.
func ensureFolder(dir string, fill func(draft, scratch string) error) error {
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
	if err := fill(tables, scratch); err != nil {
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
	if _, err := db.Exec(fmt.Sprintf("SET temp_directory = %s; SET VARIABLE scale = %g", quoteString(spill), scale)); err != nil {
		return err
	}
	if _, err := db.Exec(set.script); err != nil {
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
