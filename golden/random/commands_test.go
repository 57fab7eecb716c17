//go:build slow

package random

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// compiledInterface is a way to compile all the queries of a world at once, with the command, and to run them.
type compiledInterface struct {
	name    string
	spelled spelling
	// stopsAtError is set if one query's error keeps the later ones from running.
	stopsAtError bool
	// run returns the answers to each of the world's queries, by round.
	run func(w *world, command string) [][]answer
}

// There are three, so that the seeds pair each with each of the five zones.
var compiledInterfaces = []compiledInterface{
	{name: "a generated package", spelled: forMethod, run: (*world).runGenerated},
	{name: "a built program", spelled: byFlag, stopsAtError: true, run: (*world).runProgram},
	{name: "a built plugin", spelled: byPlace, run: (*world).runPlugin},
}

func (w *world) compiledInterface() int { return int(w.seed % uint64(len(compiledInterfaces))) }

// TestCompiledArgumentsAgree does not shrink a fault, since each step would compile.
func TestCompiledArgumentsAgree(t *testing.T) {
	command := filepath.Join(t.TempDir(), "sqlc-go")
	runCommand(t, ".", nil, "go", "build", "-o", command, "../../cmd/sqlc-go")
	cache.Dir = t.TempDir()
	t.Setenv("SQLC_GO_CACHE", cache.Dir)
	var answers [][]answer
	covered, tried := make([]coverage, len(compiledInterfaces)), make([]int, len(compiledInterfaces))
	prepare := func(w *world) {
		way := compiledInterfaces[w.compiledInterface()]
		w.queries = slices.DeleteFunc(w.queries, func(q query) bool { return !way.takes(w, q) })
		answers = way.run(w, command)
	}
	eachQuery(t, len(compiledInterfaces)*queriesPerWorld, prepare, func(w *world, q query) answer {
		i := w.compiledInterface()
		way := compiledInterfaces[i]
		var trials []trial
		for round, got := range answers[slices.Index(w.queries, q)] {
			trials = append(trials, trial{q.withLiterals(way.spelled, round), got})
		}
		wrong, found, compared := w.judge(q, trials)
		tried[i]++
		covered[i].add(q.parameters(way.spelled), compared)
		if found != "" {
			w.fail(way.name, found, q, describeFault(q.withParameters(way.spelled), wrong))
		}
		return w.expected(q.String())
	})
	for i, way := range compiledInterfaces {
		covered[i].check(t, way.name, tried[i])
	}
}

// takes reports whether a query has an answer to compare with in each round.
func (way compiledInterface) takes(w *world, q query) bool {
	for round := range q.rounds() {
		ending := w.expected(q.withLiterals(way.spelled, round)).outcome
		if ending != answered && (ending != failed || way.stopsAtError) {
			return false
		}
	}
	return !q.mayFail || !way.stopsAtError
}

// schema sets the mode and declares the tables, and says nothing of where their rows are.
func (w *world) schema() string {
	var text strings.Builder
	text.WriteString(w.setMode() + ";\n")
	for _, t := range w.tables {
		fmt.Fprintf(&text, "CREATE TABLE %s USING parquet;\n", t.declaration())
	}
	return text.String()
}

func queryName(i int) string { return fmt.Sprint("Q", i) }

func writeFile(t *testing.T, path, content string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// runCommand returns what a command prints, and ends the test if it fails.
func runCommand(t *testing.T, dir string, input io.Reader, name string, arguments ...string) []byte {
	var complaints bytes.Buffer
	command := exec.CommandContext(t.Context(), name, arguments...)
	command.Dir, command.Stdin, command.Stderr = dir, input, &complaints
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", filepath.Base(name), err, &complaints)
	}
	return printed
}
