//go:build slow

package random

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// byFlag is byPlace for what --param can give: no nested value, and no NULL.
func byFlag(use *node) string {
	if p := use.parameter; p.isList || p.nullable || collectors[p.kind] != nil {
		return ""
	}
	return byPlace(use)
}

// separator is the row that a program prints after each query. It has one column, where the queries have more.
const separator = "end"

// runProgram builds a program from the tables' declarations, and gives it their files and the zone when it runs.
func (w *world) runProgram(command string) [][]answer {
	dir, script := w.t.TempDir(), w.schema()
	for _, q := range w.queries {
		script += fmt.Sprintf("%s;\nSELECT '%s';\n", q.withParameters(byFlag), separator)
	}
	writeFile(w.t, filepath.Join(dir, "queries.sql"), script)
	runCommand(w.t, dir, nil, command, "build", "-o", "program", "queries.sql")

	answers := make([][]answer, len(w.queries))
	for round := range rounds {
		printed := string(runCommand(w.t, dir, nil, filepath.Join(dir, "program"), w.programFlags(script, round)...))
		lines := strings.Split(printed, "\n")
		for i, q := range w.queries {
			end := slices.Index(lines, separator)
			if round < q.rounds() {
				answers[i] = append(answers[i], answer{outcome: answered, rows: lines[:end]})
			}
			lines = lines[end+1:]
		}
	}
	return answers
}

func (w *world) programFlags(script string, round int) []string {
	flags := []string{"--format", "spark", "--threads", "2", "--time-zone", w.zone.String()}
	for _, t := range w.tables {
		if strings.Contains(script, t.name+" r") {
			flags = append(flags, "--table", t.name+"="+w.store(t).path)
		}
	}
	for _, q := range w.queries {
		for _, p := range q.parameters(byFlag) {
			flags = append(flags, "--param", p.name+"="+w.printed(p.kind, p.literal(round)))
		}
	}
	return flags
}

// printed returns a literal as a query gives it in text. A time that the clocks show twice has its offset too.
func (w *world) printed(k kind, literal string) string {
	text := "string(" + literal + ")"
	if k == timestamp {
		text = fmt.Sprintf("%[1]s || if(timestamp(%[1]s) = %[2]s, '', date_format(%[2]s, 'XXX'))", text, literal)
	}
	a := w.expected("SELECT " + text)
	if a.outcome != answered {
		w.t.Fatalf("%s: %v", text, a.err)
	}
	return a.rows[0]
}

// runPlugin builds a plugin for this process, and loads it into a session.
func (w *world) runPlugin(command string) [][]answer {
	dir, script := w.t.TempDir(), w.schema()
	for i, q := range w.queries {
		script += fmt.Sprintf("-- name: %s\n%s;\n", queryName(i), q.withParameters(byPlace))
	}
	writeFile(w.t, filepath.Join(dir, "queries.sql"), script)
	host, err := os.Executable()
	if err != nil {
		w.t.Fatal(err)
	}
	runCommand(w.t, dir, nil, command, "build", "--plugin", "--for", host, "-o", "queries.so", "queries.sql")

	l := w.openLibrary()
	loaded, err := l.session.Load(filepath.Join(dir, "queries.so"))
	if err != nil {
		w.t.Fatal(err)
	}
	answers := make([][]answer, len(w.queries))
	for i, q := range w.queries {
		for round := range q.rounds() {
			frame := loaded.Query(queryName(i), l.values.named(q.parameters(byPlace), round)...)
			answers[i] = append(answers[i], l.collect(frame))
		}
	}
	return answers
}
