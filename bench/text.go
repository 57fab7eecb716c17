package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sqlc-go/sqlc-go/bench/internal/job"
)

// timeText runs queries over lineitem alone, Q1 unless told, from CSV and from JSON Lines.
// Neither engine is given the types. sqlc-go's first run infers them from every record, and DuckDB samples in each run.
func timeText(args []string) error {
	s, err := parseSuite("tpch", args)
	if err != nil {
		return err
	}
	s.only = cmp.Or(s.only, "1")
	return s.use((*suite).compareOnText)
}

func (s *suite) compareOnText(queries []job.Query) error {
	var failures error
	for _, format := range []string{"csv", "json"} {
		if err := s.useText(format); err != nil {
			return err
		}
		fmt.Printf("\nFrom %s. The first run also infers the types.\n", s.tables["lineitem"])
		failures = errors.Join(failures, s.compare(queries))
	}
	return failures
}

// useText makes both engines read lineitem from a file that DuckDB has written in a format.
func (s *suite) useText(format string) error {
	path := filepath.Join(s.dataDir+"-text", "lineitem."+format)
	if _, err := os.Stat(path); err != nil {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		original := quoteString(filepath.Join(s.dataDir, "lineitem.parquet"))
		if _, err := s.db.Exec(fmt.Sprintf("COPY (FROM %s) TO %s (FORMAT %s)", original, quoteString(path+".part"), format)); err != nil {
			return err
		}
		if err := os.Rename(path+".part", path); err != nil {
			return err
		}
	}
	s.tables = map[string]string{"lineitem": path}
	return addTables(s.db, s.tables, false)
}
