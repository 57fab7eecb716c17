//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// setTitle is what a file would hold to retitle a terminal's window.
const setTitle = "\x1b]0;title\a"

func fileWith(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSchemaRefusesNamesThatSteerATerminal(t *testing.T) {
	t.Parallel()
	for _, path := range []string{
		fileWith(t, "column.csv", "a"+setTitle+",b\n1,2\n"),
		fileWith(t, "field.json", `{"s": [{"a\u009b2J": 1}]}`),
		fileWith(t, "table"+setTitle+".csv", "a,b\n1,2\n"),
	} {
		printed, err := exec.CommandContext(t.Context(), "sqlc-go", "schema", path).CombinedOutput()
		if text := string(printed); err == nil || strings.ContainsAny(text, "\x1b\a\u009b") || !strings.Contains(text, "control character") {
			t.Errorf("%q gives %v and %q", path, err, printed)
		}
	}
}

func TestSchemaDeclaresOddNamesAsTheyAre(t *testing.T) {
	t.Parallel()
	path := fileWith(t, "odd.json", `{"${x}": 1, "a\nb": 2, "c`+"`"+`d": 3}`)
	ddl, err := exec.CommandContext(t.Context(), "sqlc-go", "schema", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	printed, err := commandIn(t, "query", t.TempDir(), "--format", "spark", "-e", string(ddl)+"SHOW COLUMNS IN odd").CombinedOutput()
	if want := "${x}\na\nb\nc`d\n"; err != nil || string(printed) != want {
		t.Errorf("got %v and %q, want %q", err, printed, want)
	}
}

func TestNoFormatSteersATerminal(t *testing.T) {
	t.Parallel()
	path := fileWith(t, "t.csv", "a"+setTitle+",b\nv"+setTitle+"\u009b,2\n")
	for _, format := range []string{"table", "csv", "tsv", "json", "spark"} {
		args := []string{"--table", "t=" + path, "--format", format, "-e", "DESCRIBE t; SELECT * FROM t; EXPLAIN CODEGEN SELECT * FROM t"}
		term := inTerminal(t, commandIn(t, "query", t.TempDir(), args...))
		term.exits(0)
		if shown := term.raw(); strings.Contains(shown, "\x1b]") || strings.Contains(shown, "\u009b") || !strings.Contains(shown, "]0;title") {
			t.Errorf("%s shows %q", format, shown)
		}
	}
	piped, err := commandIn(t, "query", t.TempDir(), "--table", "t="+path, "--format", "csv", "-e", "SELECT * FROM t").Output()
	if err != nil || !strings.Contains(string(piped), "v"+setTitle) {
		t.Errorf("a pipe gets %v and %q", err, piped)
	}
}
