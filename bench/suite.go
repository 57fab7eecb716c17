package main

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
)

// suites gives the data of each suite, and the folder of its queries.
var suites = map[string]struct {
	data     dataSet
	queryDir string
}{
	"tpch":      {tpchData, "../../shared/corpus/tpch"},
	"tpcds":     {tpcdsData, "../../shared/corpus/tpcds"},
	"mixed":     {mixedData, "queries/mixed"},
	"everyday":  {everydayData, "queries/everyday"},
	"holdout":   {everydayData, "queries/holdout"},
	"functions": {functionsData, "queries/functions"},
}

// suite is a set of queries, its data, and how to run them.
type suite struct {
	scale                             float64
	threads, runs                     int
	memoryLimit                       int64
	name, engine, only, python        string
	dataSetsDir, queryDir, profileDir string
	checkOnly, byCPU, cached          bool
	alone, nonANSI                    bool
	savePath, master, skipped         string
	timeout                           time.Duration

	dataDir string
	tables  map[string]string
	db      *sql.DB // checks answers, and is never timed
	program string  // sqlc-go's worker
	scratch string
}

func parseSuite(name string, args []string) (*suite, error) {
	s, flags := &suite{name: name}, flag.NewFlagSet(name, flag.ExitOnError)
	flags.Float64Var(&s.scale, "scale", 1, "the scale factor")
	flags.IntVar(&s.threads, "threads", 2, "threads for each engine")
	flags.IntVar(&s.runs, "runs", 5, "timed runs of each query, after one that warms up; the fastest counts")
	flags.StringVar(&s.engine, "engine", "plugin", "sqlc-go's engine: plugin, binary, interpret, auto, or package for one generated from bare DDL; with -check, also tasks or shuffles, for a cluster's plans with and without broadcasts")
	flags.StringVar(&s.only, "queries", "", "the queries to run, such as 1,6,14a or json_*,time_read (default all)")
	flags.StringVar(&s.skipped, "skip", "", "a query to leave out")
	flags.StringVar(&s.dataSetsDir, "data", "data", "the folder of data sets, such as "+suites[name].data.name+"-sf1; a missing one is made")
	flags.StringVar(&s.queryDir, "query-dir", suites[name].queryDir, "the folder of .sql files")
	flags.StringVar(&s.profileDir, "cpuprofile", "", "write a CPU profile of each query's timed runs to this folder")
	flags.BoolVar(&s.checkOnly, "check", false, "only check the answers")
	flags.BoolVar(&s.cached, "cached", false, "query cached tables, and DuckDB's compressed ones in memory, in place of Parquet")
	flags.BoolVar(&s.byCPU, "cpu", false, "compare CPU time, which a busy machine disturbs less than elapsed time")
	flags.DurationVar(&s.timeout, "timeout", 10*time.Minute, "how long a run may take")
	flags.BoolVar(&s.alone, "alone", false, "time only sqlc-go; DuckDB runs each query once, for its answer")
	flags.BoolVar(&s.nonANSI, "non-ansi", false, "run sqlc-go in non-ANSI mode")
	flags.StringVar(&s.savePath, "save", "", "also write the figures to `FILE`, as JSON")
	flags.StringVar(&s.python, "spark", "", "also time Spark, through this `PYTHON`, which has pyspark")
	flags.StringVar(&s.master, "master", "", "for the command cluster, the `URL` of Spark's master")
	flags.Func("memory-limit", "hold sqlc-go to `SIZE`, such as 512MiB, as its --memory-limit does", func(text string) (err error) {
		s.memoryLimit, err = memory.ParseSize(text)
		return err
	})
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if s.nonANSI && slices.Contains([]string{"package", "tasks", "shuffles"}, s.engine) {
		return nil, fmt.Errorf("-non-ansi does not work with the engine %s", s.engine)
	}
	if flags.NArg() > 0 || s.runs < 1 || s.threads < 1 {
		return nil, errors.New("this command takes only flags, and at least one run and one thread")
	}
	if s.byCPU && s.python != "" {
		return nil, errors.New("only Spark's elapsed time is known, so -spark cannot go with -cpu")
	}
	if s.cached && s.engine == packageEngine {
		return nil, errors.New("a generated package is given Parquet files, so -cached cannot go with -engine package")
	}
	if s.checkOnly {
		s.runs = 0
	}
	s.setScale(s.scale)
	return s, nil
}

// withSuite opens the suite that args describe, and gives it and its queries to run.
func withSuite(name string, args []string, run func(*suite, []job.Query) error) error {
	s, err := parseSuite(name, args)
	if err != nil {
		return err
	}
	return s.use(run)
}

func (s *suite) use(run func(*suite, []job.Query) error) error {
	queries, err := s.queries()
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.open(); err != nil {
		return err
	}
	return run(s, queries)
}

func (s *suite) setScale(scale float64) {
	s.scale, s.dataDir = scale, filepath.Join(s.dataSetsDir, fmt.Sprintf("%s-sf%g", suites[s.name].data.name, scale))
}

// open makes the data if it is missing, and readies both engines. Call close even if it fails.
func (s *suite) open() (err error) {
	if err := ensureData(suites[s.name].data, s.scale, s.dataDir); err != nil {
		return err
	}
	if s.scratch, err = os.MkdirTemp("", "sqlc-go-bench-"); err != nil {
		return err
	}
	if s.db, err = openDuckDB(s.threads); err != nil {
		return err
	}
	return s.prepare()
}

func (s *suite) close() {
	if s.db != nil {
		s.db.Close()
	}
	os.RemoveAll(s.scratch)
}

// prepare gives the DuckDB that checks answers a view of each table, and builds sqlc-go's worker.
func (s *suite) prepare() error {
	paths, _ := filepath.Glob(filepath.Join(s.dataDir, "*.parquet"))
	s.tables = map[string]string{}
	for _, path := range paths {
		s.tables[stem(path)] = path
	}
	if err := addTables(s.db, s.tables, false); err != nil {
		return err
	}
	if s.profileDir != "" {
		if err := os.MkdirAll(s.profileDir, 0o777); err != nil {
			return err
		}
	}
	s.program = filepath.Join(s.scratch, "worker.exe")
	_, err := runIn(".", "go", "build", "-o", s.program, "./worker")
	return err
}
