package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// timeWrite has each engine copy lineitem from Parquet to Parquet, with Snappy and its own defaults.
func timeWrite(args []string) error {
	s, err := parseSuite("tpch", args)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.open("tpch"); err != nil {
		return err
	}
	theirs, ours := filepath.Join(s.scratch, "duckdb.parquet"), filepath.Join(s.scratch, "ours")
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // forgets the peak memory of making the data, on Linux
	duck, err := measure.Fastest(s.runs+1, func() error {
		_, err := s.db.Exec("COPY lineitem TO " + quoteString(theirs))
		return err
	})
	if err != nil {
		return err
	}
	duckMemory := measure.PeakMemory()
	request := job.Request{Tables: s.tables, Engine: s.engine, Threads: s.threads, Runs: s.runs}
	request.SQL = "INSERT OVERWRITE DIRECTORY " + strconv.Quote(ours) + " USING parquet SELECT * FROM lineitem"
	if s.profileDir != "" {
		request.Profile = filepath.Join(s.profileDir, "write.prof")
	}
	result, err := s.runWorker(request)
	if err != nil {
		return err
	}
	ours = filepath.Join(ours, "*.parquet")
	if err := s.checkCopy(ours); err != nil {
		return err
	}
	fmt.Printf("%-12s %10s %10s %18s\n", "", "DuckDB", "sqlc-go", "DuckDB / sqlc-go")
	line := func(name string, theirs, ours float64) {
		fmt.Printf("%-12s %10.0f %10.0f %18.2f\n", name, theirs, ours, theirs/ours)
	}
	line("elapsed ms", 1000*duck.Wall.Seconds(), 1000*result.Warm.Wall.Seconds())
	line("CPU ms", 1000*duck.CPU.Seconds(), 1000*result.Warm.CPU.Seconds())
	line("file MiB", mebibytesOf(theirs), mebibytesOf(ours))
	line("peak MiB", float64(duckMemory>>20), float64(result.PeakMemory>>20))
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
