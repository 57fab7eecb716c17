package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
	"github.com/sqlc-go/sqlc-go/bench/internal/results"
)

// generated is a run of the benchmarks of generated packages. They are made afresh in scratch, which is in this module.
type generated struct {
	*suite
	scratch, tool string
}

// timeGenerated takes the flags of the tpch command. With -queries none, it leaves TPC-H out.
func timeGenerated(args []string) (err error) {
	var g generated
	if g.suite, err = parseSuite("tpch", args); err != nil {
		return err
	}
	if g.scratch, err = os.MkdirTemp(".", "_generated-"); err != nil {
		return err
	}
	defer os.RemoveAll(g.scratch)
	if g.scratch, err = filepath.Abs(g.scratch); err != nil {
		return err
	}
	if g.tool, err = buildCommand(g.scratch); err != nil {
		return err
	}
	if err := g.structs(); err != nil || g.only == "none" {
		return err
	}
	return g.use(func(_ *suite, queries []job.Query) error { return g.tpch(queries) })
}

// runIn runs a command in a folder, and returns its standard output.
func runIn(dir, name string, args ...string) ([]byte, error) {
	command := exec.Command(name, args...)
	command.Dir, command.Stderr = dir, os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", filepath.Base(name), strings.Join(args, " "), err)
	}
	return output, nil
}

// build generates the package in dir and builds it. It returns the program, and the time that generating took.
func (g generated) build(dir string) (program string, took measure.Times, err error) {
	took, err = measure.Once(func() error {
		_, err := runIn(dir, g.tool, "generate")
		return err
	})
	if program = filepath.Join(dir, "program.exe"); err == nil {
		_, err = runIn(dir, "go", "build", "-o", program, ".")
	}
	return program, took, err
}

const tpchMain = `package main

import "github.com/sqlc-go/sqlc-go/bench/internal/packaged"

func main() { packaged.Main(New) }
`

// tpchWorker builds the queries as a package with a schema.
func (g generated) tpchWorker(name, schema string, queries []job.Query) (*worker, error) {
	var annotated string
	for _, q := range queries {
		annotated += fmt.Sprintf("-- name: %s :many\n%s;\n", q.Method(), q.SQL)
	}
	dir := filepath.Join(g.scratch, name)
	err := os.Mkdir(dir, 0o777)
	for file, text := range map[string]string{"main.go": tpchMain, "schema.sql": schema, "query.sql": annotated} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666))
	}
	if err != nil {
		return nil, err
	}
	program, took, err := g.build(dir)
	fmt.Printf("generating %d queries, %s: %.2f s\n", len(queries), name, took.Wall.Seconds())
	return g.newWorker(name, program), err
}

var tableProperties = regexp.MustCompile(`(?s) TBLPROPERTIES \(.*?\n\)`)

// tpchWorkers returns the workers of a package with statistics, and of one without.
func (g generated) tpchWorkers(queries []job.Query) (informed, bare *worker, err error) {
	schema, err := runIn(".", g.tool, "schema", "--data", g.dataDir)
	if err != nil {
		return nil, nil, err
	}
	ddl := tableProperties.ReplaceAllString(string(schema), "")
	if strings.Contains(ddl, "TBLPROPERTIES") {
		return nil, nil, errors.New("statistics are left in the bare schema")
	}
	if informed, err = g.tpchWorker("statistics", string(schema), queries); err != nil {
		return nil, nil, err
	}
	bare, err = g.tpchWorker("bare", ddl, queries)
	return informed, bare, err
}

// tpch compares the two packages with DuckDB, and with the engine that compiles at run time.
func (g generated) tpch(queries []job.Query) error {
	informed, bare, err := g.tpchWorkers(queries)
	if err != nil {
		return err
	}
	duckDB, engine := g.duckDB(), g.ours()
	fmt.Printf("\n%s\nBare is the package from DDL with no statistics, Ratio is DuckDB's time over its time, and sqlc-go is the engine.\n", g.conditions())
	columns := []column{
		g.timeOf(duckDB), g.timeOf(engine), g.timeOf(informed), g.timeOf(bare),
		g.ratioOf(results.Ratio, duckDB, bare),
		g.ratioOf("statistics/sqlc-go", informed, engine),
		g.ratioOf("bare/sqlc-go", bare, engine),
	}
	return g.report(queries, columns, func(q job.Query) (outcomes, error) {
		return g.raceAndCheck(q, duckDB, engine, informed, bare)
	})
}
