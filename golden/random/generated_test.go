//go:build slow

package random

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/golden/random/internal/client"
	"github.com/sqlc-go/sqlc-go/internal/gosyntax"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// forMethod is byPlace for what a generated method takes: its slices have no NULL among their elements.
func forMethod(use *node) string {
	p := use.parameter
	for round := range rounds {
		if (p.kind == integers || p.kind == texts) && !p.isNull(round) && strings.Contains(p.literal(round), "NULL") {
			return ""
		}
	}
	return byPlace(use)
}

// runGenerated generates a package in a fresh module, and calls its methods from testdata/app.
func (w *world) runGenerated(command string) [][]answer {
	dir, values := w.newModule(), valueTable{}
	var script strings.Builder
	var calls []client.Call
	for i, q := range w.queries {
		fmt.Fprintf(&script, "-- name: %s %s\n%s;\n", queryName(i), []string{":many", ":iter"}[i%2], q.withParameters(forMethod))
		for round := range q.rounds() {
			call := client.Call{Method: queryName(i), Arguments: map[string]client.Argument{}}
			call.Columns = w.expected(q.withLiterals(forMethod, round)).columns
			for _, p := range q.parameters(forMethod) {
				call.Arguments[p.name] = values.add(p, round)
			}
			calls = append(calls, call)
		}
	}
	fmt.Fprintf(&script, "-- name: %s :many\n%s;\n", client.ValuesMethod, values.query())
	writeFile(w.t, filepath.Join(dir, "schema.sql"), w.schema())
	writeFile(w.t, filepath.Join(dir, "queries.sql"), script.String())
	runCommand(w.t, dir, nil, command, "generate")

	loneParameters := w.loneParameters(filepath.Join(dir, "sqlc.gen.go"))
	for i := range calls {
		calls[i].Lone = loneParameters[calls[i].Method]
	}
	replies := w.callApp(dir, calls)
	answers := make([][]answer, len(w.queries))
	for i, q := range w.queries {
		for _, reply := range replies[:q.rounds()] {
			answers[i] = append(answers[i], answerOf(reply))
		}
		replies = replies[q.rounds():]
	}
	return answers
}

func answerOf(reply client.Reply) answer {
	if reply.Class == "" {
		return answer{outcome: answered, rows: reply.Rows}
	}
	err := sqlerr.New(reply.Class, "%s", reply.Message)
	return answer{outcome: outcomeOf(err), err: err}
}

// newModule returns the folder of a main package whose module requires this one.
func (w *world) newModule() string {
	checkout, err := filepath.Abs("../..")
	if err != nil {
		w.t.Fatal(err)
	}
	dir := w.t.TempDir()
	_, requirements, _ := strings.Cut(w.readFile(filepath.Join(checkout, "go.mod")), "\n")
	module := fmt.Sprintf("module example.com/app\n%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", requirements, gosyntax.Module, checkout)
	writeFile(w.t, filepath.Join(dir, "go.mod"), module)
	writeFile(w.t, filepath.Join(dir, "go.sum"), w.readFile(filepath.Join(checkout, "go.sum")))
	writeFile(w.t, filepath.Join(dir, "main.go"), w.readFile("testdata/app/main.go"))
	if err := os.CopyFS(filepath.Join(dir, "client"), os.DirFS("internal/client")); err != nil {
		w.t.Fatal(err)
	}

	// A method that reflection found by its name would keep the linker from dropping any.
	methods := "package main\n\nimport \"reflect\"\n\nfunc methodsOf(q *Queries) map[string]reflect.Value {\nreturn map[string]reflect.Value{\n"
	for i := range w.queries {
		methods += fmt.Sprintf("%q: reflect.ValueOf(q.%[1]s),\n", queryName(i))
	}
	methods += fmt.Sprintf("%q: reflect.ValueOf(q.%[1]s),\n}\n}\n", client.ValuesMethod)
	writeFile(w.t, filepath.Join(dir, "methods.go"), methods)
	return dir
}

func (w *world) readFile(path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		w.t.Fatal(err)
	}
	return string(content)
}

var loneParameter = regexp.MustCompile(`func \(q \*Queries\) (\w+)\(ctx context.Context, (p\d+) `)

// loneParameters returns the name of the parameter of each method that takes just one, which reflection cannot tell.
func (w *world) loneParameters(generated string) map[string]string {
	names := map[string]string{}
	for _, match := range loneParameter.FindAllStringSubmatch(w.readFile(generated), -1) {
		names[match[1]] = match[2]
	}
	return names
}

func (w *world) callApp(dir string, calls []client.Call) (replies []client.Reply) {
	runCommand(w.t, dir, nil, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-gcflags=-dwarf=false", "-o", "app")
	var request bytes.Buffer
	if err := gob.NewEncoder(&request).Encode(calls); err != nil {
		w.t.Fatal(err)
	}
	arguments := []string{w.zone.String()}
	for _, t := range w.tables {
		arguments = append(arguments, w.store(t).path)
	}
	printed := runCommand(w.t, dir, &request, filepath.Join(dir, "app"), arguments...)
	if err := gob.NewDecoder(bytes.NewReader(printed)).Decode(&replies); err != nil {
		w.t.Fatal(err)
	}
	return replies
}

// valueTable gathers the literals that the package must return, so that they can be passed back to it.
type valueTable []valueColumn

type valueColumn struct {
	sqlType  string
	literals []string
}

func (v *valueTable) add(p *parameter, round int) client.Argument {
	at := slices.IndexFunc(*v, func(c valueColumn) bool { return c.sqlType == p.sqlType })
	if at < 0 {
		at = len(*v)
		*v = append(*v, valueColumn{sqlType: p.sqlType})
	}
	column, argument := &(*v)[at], client.Argument{Column: at, IsList: p.isList}
	for _, literal := range p.literals[round] {
		if !slices.Contains(column.literals, literal) {
			column.literals = append(column.literals, literal)
		}
		argument.Members = append(argument.Members, slices.Index(column.literals, literal))
	}
	return argument
}

func (v valueTable) query() string {
	arrays := make([]string, len(v))
	for i, column := range v {
		arrays[i] = fmt.Sprintf("array(%s) AS v%d", strings.Join(column.literals, ", "), i)
	}
	return "SELECT " + strings.Join(arrays, ", ")
}
