package main

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
)

// suite is one run of a set of queries on both engines.
type suite struct {
	scale                         float64
	threads, runs                 int
	engine, only                  string
	dataDir, queryDir, profileDir string
	checkOnly, byCPU, cached      bool
	timeout                       time.Duration

	tables  map[string]string
	db      *sql.DB
	worker  string
	scratch string
}

func parseSuite(name string, args []string) (*suite, error) {
	s, flags := new(suite), flag.NewFlagSet(name, flag.ExitOnError)
	flags.Float64Var(&s.scale, "scale", 1, "the scale factor")
	flags.IntVar(&s.threads, "threads", 2, "threads for each engine")
	flags.IntVar(&s.runs, "runs", 5, "timed runs of each query, after one that warms up; the fastest counts")
	flags.StringVar(&s.engine, "engine", "plugin", "sqlc-go's engine: plugin, binary, interpret or auto")
	flags.StringVar(&s.only, "queries", "", "the queries to run, such as 1,6,14a (default all)")
	flags.StringVar(&s.dataDir, "data", "data", "the folder of data sets, such as "+name+"-sf1; a missing one is made")
	flags.StringVar(&s.queryDir, "query-dir", dataSets[name].queries, "the folder of .sql files")
	flags.StringVar(&s.profileDir, "cpuprofile", "", "write a CPU profile of each query's timed runs to this folder")
	flags.BoolVar(&s.checkOnly, "check", false, "only check the answers")
	flags.BoolVar(&s.cached, "cached", false, "query cached tables, and DuckDB's compressed ones in memory, in place of Parquet")
	flags.BoolVar(&s.byCPU, "cpu", false, "compare CPU time, which a busy machine disturbs less than elapsed time")
	flags.DurationVar(&s.timeout, "timeout", 10*time.Minute, "how long sqlc-go may take over all the runs of a query")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if flags.NArg() > 0 || s.runs < 1 || s.threads < 1 {
		return nil, errors.New("this command takes only flags, and at least one run and one thread")
	}
	if s.checkOnly {
		s.runs = 0
	}
	s.dataDir = filepath.Join(s.dataDir, fmt.Sprintf("%s-sf%g", name, s.scale))
	return s, nil
}

func runSuite(name string, args []string) error {
	s, err := parseSuite(name, args)
	if err != nil {
		return err
	}
	queries, err := s.queries()
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.open(name); err != nil {
		return err
	}
	if s.cached {
		if err := s.reportCachedSize(); err != nil {
			return err
		}
	}
	out := newReport(s)
	for _, path := range queries {
		outcome, err := s.run(path)
		out.add(stem(path), outcome, err)
	}
	return out.finish()
}

// open makes the data if it is missing, and readies both engines. Call close even if it fails.
func (s *suite) open(name string) (err error) {
	if err := ensureData(name, s.scale, s.dataDir); err != nil {
		return err
	}
	if s.scratch, err = os.MkdirTemp("", "sqlc-go-bench-"); err != nil {
		return err
	}
	if s.db, err = openDuckDB(s.threads); err != nil {
		return err
	}
	return s.prepare(s.scratch)
}

func (s *suite) close() {
	if s.db != nil {
		s.db.Close()
	}
	os.RemoveAll(s.scratch)
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// queries returns the files of the chosen queries.
func (s *suite) queries() ([]string, error) {
	all, _ := filepath.Glob(filepath.Join(s.queryDir, "*.sql"))
	if len(all) == 0 {
		return nil, fmt.Errorf("%s holds no .sql files", s.queryDir)
	}
	if s.only == "" {
		return all, nil
	}
	var chosen []string
	for name := range strings.SplitSeq(s.only, ",") {
		at := slices.IndexFunc(all, func(path string) bool { return strings.TrimLeft(stem(path), "q0") == strings.TrimLeft(name, "q0") })
		if at < 0 {
			return nil, fmt.Errorf("%s has no query %s", s.queryDir, name)
		}
		chosen = append(chosen, all[at])
	}
	return chosen, nil
}

// prepare gives DuckDB a view of each table, and builds the worker in scratch.
func (s *suite) prepare(scratch string) (err error) {
	paths, _ := filepath.Glob(filepath.Join(s.dataDir, "*.parquet"))
	s.tables = map[string]string{}
	for _, path := range paths {
		s.tables[stem(path)] = path
		rows := "read_parquet(" + quoteString(path) + ")"
		if s.cached {
			if rows, err = s.loadDuckDB(stem(path), rows); err != nil {
				return err
			}
		}
		if _, err := s.db.Exec("CREATE VIEW " + quoteName(stem(path)) + " AS FROM " + rows); err != nil {
			return err
		}
	}
	if s.profileDir != "" {
		if err := os.MkdirAll(s.profileDir, 0o777); err != nil {
			return err
		}
	}
	s.worker = filepath.Join(scratch, "worker.exe")
	if output, err := exec.Command("go", "build", "-o", s.worker, "./worker").CombinedOutput(); err != nil {
		return fmt.Errorf("building the worker: %w\n%s", err, output)
	}
	return nil
}

// outcome is the costs of a query whose answer was right.
type outcome struct {
	job.Result
	duckDB measure.Times
}

func (s *suite) run(path string) (o outcome, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return o, err
	}
	duckQuery := strings.ReplaceAll(string(text), "`", `"`)
	want, err := duckAnswer(s.db, duckQuery)
	if err == nil {
		o.duckDB, err = measure.Fastest(s.runs, func() error {
			_, err := duckRows(s.db, duckQuery)
			return err
		})
	}
	if err != nil {
		return o, fmt.Errorf("DuckDB: %w", err)
	}
	request := job.Request{SQL: string(text), Tables: s.tables, Engine: s.engine, Threads: s.threads, Runs: s.runs}
	request.Cached = s.tablesToCache(request.SQL)
	if s.profileDir != "" {
		request.Profile = filepath.Join(s.profileDir, stem(path)+".prof")
	}
	if o.Result, err = s.runWorker(request); err != nil {
		return o, err
	}
	if err := checkAnswer(s.db, duckQuery, o.Rows, want); err != nil {
		return o, fmt.Errorf("wrong answer: %w", err)
	}
	return o, nil
}

func (s *suite) runWorker(request job.Request) (result job.Result, err error) {
	input, err := json.Marshal(request)
	if err != nil {
		return result, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), s.timeout)
	defer cancel()
	var complaints bytes.Buffer
	worker := exec.CommandContext(ctx, s.worker)
	worker.Stdin, worker.Stderr = bytes.NewReader(input), &complaints
	worker.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", s.threads)) // the collector gets no extra cores
	output, err := worker.Output()
	if err != nil {
		return result, errors.New(cmp.Or(strings.TrimSpace(complaints.String()), cmp.Or(ctx.Err(), err).Error()))
	}
	return result, json.Unmarshal(output, &result)
}
