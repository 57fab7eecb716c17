package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/sqlc-go/sqlc-go/bench/internal/job"
)

// loadDuckDB copies a Parquet file into DuckDB's compressed memory, and returns the name of the copy.
func (s *suite) loadDuckDB(name, parquet string) (string, error) {
	table := "m." + quoteName(name)
	_, err := s.db.Exec("ATTACH IF NOT EXISTS ':memory:' AS m (COMPRESS); CREATE TABLE " + table + " AS FROM " + parquet + "; CHECKPOINT m")
	return table, err
}

// tablesToCache returns those that a query names, since caching the rest for each query would only take time.
func (s *suite) tablesToCache(query string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.tables)), func(name string) bool {
		return !s.cached || !regexp.MustCompile(`(?i)\b`+regexp.QuoteMeta(name)+`\b`).MatchString(query)
	})
}

// reportCachedSize compares the bytes of all the cached tables with those of the generator's text.
func (s *suite) reportCachedSize() error {
	all, text := slices.Sorted(maps.Keys(s.tables)), int64(0)
	for _, name := range all {
		size, err := s.textSize(name)
		if text += size; err != nil {
			return err
		}
	}
	result, err := s.runWorker(job.Request{SQL: "SELECT 1", Tables: s.tables, Cached: all, Engine: "interpret", Threads: s.threads})
	if err != nil {
		return err
	}
	cached := result.CachedInMemory + result.CachedOnDisk
	fmt.Printf("The cached tables take %.1f MB (%.1f on disk), %.3f of the %.1f MB of their text form.\n",
		float64(cached)/1e6, float64(result.CachedOnDisk)/1e6, float64(cached)/float64(text), float64(text)/1e6)
	return nil
}

// textSize returns the bytes of a table as lines in which a bar follows each value. It counts no ".00", which dbgen
// leaves out of quantities, and so errs on the small side.
func (s *suite) textSize(table string) (size int64, _ error) {
	rows, err := duckRows(s.db, `SELECT count(*), sum(1 + coalesce(strlen(COLUMNS(*)) - 3 * suffix(COLUMNS(*), '.00')::INT, 0))::BIGINT
		FROM (SELECT COLUMNS(*)::VARCHAR FROM `+quoteName(table)+`)`)
	for _, part := range slices.Concat(rows...) {
		bytes, _ := part.(int64)
		size += bytes
	}
	return size, err
}
