package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sqlc-go/sqlc-go/bench/internal/job"
	"github.com/sqlc-go/sqlc-go/bench/internal/measure"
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
	g.tool = filepath.Join(g.scratch, "sqlc-go.exe")
	if _, err := runIn("..", "go", "build", "-o", g.tool, "./cmd/sqlc-go"); err != nil {
		return err
	}
	if err := g.structs(); err != nil || g.only == "none" {
		return err
	}
	return g.tpch()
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

func methodOf(path string) string { return strings.ToUpper(stem(path)) }

// tpchWorker builds the queries as a package with a schema.
func (g generated) tpchWorker(name, schema string, paths []string) (string, error) {
	var queries string
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		queries += fmt.Sprintf("-- name: %s :many\n%s;\n", methodOf(path), text)
	}
	dir := filepath.Join(g.scratch, name)
	err := os.Mkdir(dir, 0o777)
	for file, text := range map[string]string{"main.go": tpchMain, "schema.sql": schema, "query.sql": queries} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o666))
	}
	if err != nil {
		return "", err
	}
	program, took, err := g.build(dir)
	fmt.Printf("generating %d queries, %s: %.2f s\n", len(paths), name, took.Wall.Seconds())
	return program, err
}

var tableProperties = regexp.MustCompile(`(?s) TBLPROPERTIES \(.*?\n\)`)

// tpchWorkers returns the workers of the plugin engine, of a package with statistics, and of one without.
func (g generated) tpchWorkers(paths []string) (workers [3]string, err error) {
	if err := g.prepare(g.scratch); err != nil {
		return workers, err
	}
	schema, err := runIn(".", g.tool, "schema", "--data", g.dataDir)
	if workers[0] = g.worker; err != nil {
		return workers, err
	}
	if workers[1], err = g.tpchWorker("with-statistics", string(schema), paths); err != nil {
		return workers, err
	}
	workers[2], err = g.tpchWorker("bare", tableProperties.ReplaceAllString(string(schema), ""), paths)
	return workers, err
}

func (g generated) tpch() error {
	paths, err := g.queries()
	if err == nil {
		err = ensureData("tpch", g.scale, g.dataDir)
	}
	if err != nil {
		return err
	}
	if g.db, err = openDuckDB(g.threads); err != nil {
		return err
	}
	defer g.db.Close()
	workers, err := g.tpchWorkers(paths)
	if err != nil {
		return err
	}
	fmt.Printf("\n%s, %d threads: least time of %d warm runs. Ratios are to the engine %s.\n",
		g.dataDir, g.threads, g.runs, g.engine)
	fmt.Printf("%-6s %10s %14s %6s %9s %6s\n", "query", "engine ms", "statistics ms", "ratio", "bare ms", "ratio")
	var logs [len(workers)]float64
	for _, path := range paths {
		var ms [len(workers)]float64
		for i, worker := range workers {
			if ms[i], err = g.timeOn(worker, path); err != nil {
				return fmt.Errorf("%s on %s: %w", stem(path), worker, err)
			}
			logs[i] += math.Log(ms[i]/ms[0]) / float64(len(paths))
		}
		fmt.Printf("%-6s %10.1f %14.1f %6.2f %9.1f %6.2f\n", stem(path), ms[0], ms[1], ms[1]/ms[0], ms[2], ms[2]/ms[0])
	}
	fmt.Printf("\ngeometric mean %.2f with statistics, %.2f bare; all answers agree with DuckDB's\n",
		math.Exp(logs[1]), math.Exp(logs[2]))
	return nil
}

// timeOn runs a query on a worker, checks the answer, and returns the milliseconds.
func (g generated) timeOn(worker, path string) (float64, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	g.worker = worker
	result, err := g.runWorker(job.Request{
		SQL: string(text), Method: methodOf(path), Tables: g.tables, Engine: g.engine, Threads: g.threads, Runs: g.runs,
	})
	if err != nil {
		return 0, err
	}
	want, err := duckAnswer(g.db, string(text))
	if err != nil {
		return 0, err
	}
	return g.milliseconds(result.Warm), checkAnswer(g.db, string(text), result.Rows, want)
}
