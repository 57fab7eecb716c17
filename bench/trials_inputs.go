package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The columns of the inputs, from the everyday set's visits.
const (
	flatVisits   = "visit_id, customer_id, basket, seen, action, region, latency, link, keywords, total, risk"
	nestedVisits = flatVisits + ", labels, lines, place"
)

// ensureInputs has DuckDB write the visits in each format, unless it has done so before.
func (t *trials) ensureInputs() error {
	tables, err := filepath.Abs(filepath.Join(t.dataSetsDir, fmt.Sprintf("%s-sf%g", everydayData.name, t.scale)))
	if err != nil {
		return err
	}
	t.inputsDir = tables + "-files"
	return ensureFolder(t.inputsDir, func(dir, _ string) error {
		if err := ensureData(everydayData, t.scale, tables); err != nil {
			return err
		}
		visits := quoteString(filepath.Join(tables, "visits.parquet"))
		half := fmt.Sprintf(" LIMIT (SELECT count(*) // 2 FROM %s)", visits)
		flat := "SELECT " + flatVisits + " FROM " + visits
		nested := "SELECT " + nestedVisits + " FROM " + visits + half
		for _, input := range []struct{ name, rows, options string }{
			{"flat.parquet", flat, ""},
			{"flat.csv", flat, ""},
			{"flat.csv.gz", flat + half, ""},
			{"nested.parquet", nested, ""},
			{"nested.json", nested, ""},
			{"many", "SELECT *, visit_id % 2000 AS part FROM (" + flat + ")", "(FORMAT parquet, PARTITION_BY (part))"},
		} {
			statement := fmt.Sprintf("COPY (%s) TO %s %s", input.rows, quoteString(filepath.Join(dir, input.name)), input.options)
			if _, err := t.db.Exec(statement); err != nil {
				return err
			}
		}
		return nil
	})
}

// input returns the path of an input.
func (t *trials) input(name string) string { return filepath.Join(t.inputsDir, name) }

// duckTable returns how DuckDB names a file, or a folder of Parquet files in partitions.
func duckTable(path string) string {
	if filepath.Ext(path) == "" {
		path = filepath.Join(path, "*", "*.parquet")
	}
	return quoteString(path)
}

// over returns a query of the table t in DuckDB's dialect, with a file or a folder in that table's place.
func over(query, path string) string {
	return strings.Replace(query, "FROM t", "FROM "+duckTable(path), 1)
}

// sizeOf returns the bytes of a file, or of all the files under a folder.
func sizeOf(path string) (size int64, _ error) {
	err := filepath.Walk(path, func(_ string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	})
	return size, err
}
