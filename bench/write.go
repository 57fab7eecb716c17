package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/sqlc-go/sqlc-go/bench/internal/job"
)

// timeWrite has each engine copy lineitem from Parquet to Parquet, with Snappy and its own defaults.
func timeWrite(args []string) error {
	s, err := parseSuite("tpch", args)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.open(); err != nil {
		return err
	}
	theirs, ours := filepath.Join(s.scratch, "duckdb.parquet"), filepath.Join(s.scratch, "ours")
	duckDB, sqlcGo := s.duckDB(), s.ours()
	copied, err := s.race(job.Query{SQL: "COPY lineitem TO " + quoteString(theirs)}, duckDB)
	if err != nil {
		return err
	}
	insert := "INSERT OVERWRITE DIRECTORY " + strconv.Quote(ours) + " USING parquet SELECT * FROM lineitem"
	inserted, err := s.race(job.Query{Name: "write", SQL: insert}, sqlcGo)
	if err != nil {
		return err
	}
	duck, result := copied[duckDB], inserted[sqlcGo]
	ours = filepath.Join(ours, "*.parquet")
	if err := s.checkCopy(ours); err != nil {
		return err
	}
	fmt.Printf("%-12s %10s %10s %18s\n", "", "DuckDB", "sqlc-go", "DuckDB / sqlc-go")
	line := func(name string, theirs, ours float64) {
		fmt.Printf("%-12s %10.0f %10.0f %18.2f\n", name, theirs, ours, theirs/ours)
	}
	line("elapsed ms", milliseconds(duck.warm.Wall), milliseconds(result.warm.Wall))
	line("CPU ms", milliseconds(duck.warm.CPU), milliseconds(result.warm.CPU))
	line("file MiB", mebibytesOf(theirs), mebibytesOf(ours))
	line("peak MiB", float64(duck.peakMemory>>20), float64(result.peakMemory>>20))
	return nil
}

// checkCopy has DuckDB compare the copy's rows with lineitem's.
func (s *suite) checkCopy(glob string) error {
	const digest = "(SELECT (count(*), sum(hash(t))) FROM %s t)"
	var same bool
	err := s.db.QueryRow(fmt.Sprintf("SELECT "+digest+" = "+digest, "lineitem", "read_parquet("+quoteString(glob)+")")).Scan(&same)
	if err == nil && !same {
		err = fmt.Errorf("DuckDB finds other rows in %s than were written", glob)
	}
	return err
}

func mebibytesOf(glob string) (size float64) {
	paths, _ := filepath.Glob(glob)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += float64(info.Size()) / (1 << 20)
		}
	}
	return size
}
