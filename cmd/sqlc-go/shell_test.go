//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestShellEditsOverSeveralLines(t *testing.T) {
	t.Parallel()
	term := openShell(t, t.TempDir())
	term.press("SELECT 'a;\rb' AS x,\r2 -- not yet;\r", `sql> SELECT 'a;\n     b' AS x,\n     2 -- not yet;$`)
	term.enter("AS y;"+up+"\x014"+down, `\| x     \|  y \|.*\| a;\\nb \| 42 \|.*\n1 row\nTime taken`)
	if !strings.Contains(term.raw(), "\x1b[1;34mSELECT") {
		t.Error("keywords are not highlighted")
	}
	term.press(up, `sql> SELECT 'a;\n[^|]*42 -- not yet;\n     AS y;$`)
	term.enter(ctrlC+"SELECT 'afresh';", `\| afresh \|`)
	term.press(ctrlD, ``)
	term.exits(0)
}

func TestShellKeepsItsPlaceAtTheBottomOfTheScreen(t *testing.T) {
	t.Parallel()
	term := openShell(t, t.TempDir())
	term.enter("SELECT * FROM range(100);", `^sql> SELECT \* FROM range.*\| id \|.*\| 13 \|\n\+----\+\n100 rows \(14 shown\)`)
	term.press("SELECT\r1,\r2,\r3", `100 rows \(14 shown\)\nTime taken: \S+ seconds\nsql> SELECT\n     1,\n     2,\n     3$`)
}

func TestShellTakesWideAndCombiningCharacters(t *testing.T) {
	t.Parallel()
	term := openShell(t, t.TempDir())
	term.enter("SELECT 'ab' AS x;"+strings.Repeat(left, len("b' AS x;"))+"日本e\u0301é", "\\| a日本e\u0301éb \\|")
	term.enter("SELECT '日本', nope;", `<input>:1:14: error: \[UNRESOLVED_COLUMN.*\n {19}\^\^\^\^`)
}

func TestShellRunsAPastedScript(t *testing.T) {
	t.Parallel()
	term := openShell(t, t.TempDir())
	script := "CREATE TEMP VIEW v AS\r\tSELECT 'x\ty\x1b[2J' AS t;\r.timing off\rSELECT\t* FROM v;\rSELECT\tnope;\rDROP VIEW v;\r"
	term.press(pasteOn+script+pasteOff, `^Spark SQL.*DROP VIEW v;$`)
	term.enter("", `\| x\\ty\\x1b\[2J \|.*1 row\n<input>:5:8: error.*The rest of the entry did not run`)
	term.enter("SELECT\tlength(t)\tAS\tn\r\tFROM v;", `\| n \|.*\| 7 \|`) // as a terminal without bracketed paste sends it
	term.enter(".plan", `Project`)
	if strings.Contains(term.raw(), "y\x1b[2J") {
		t.Error("the pasted escape sequence reached the terminal")
	}
}

func TestShellTakesABlockAndAFile(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	file := filepath.Join(folder, "setup.sql")
	if err := os.WriteFile(file, []byte("DECLARE base = 40;\nSELECT nope;\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	term := openShell(t, folder)
	term.enter("source '"+file+"';", `setup.sql:2:8: error`)
	term.press("BEGIN\rDECLARE x = base + 2;\rSELECT x;\r", `sql> BEGIN\n +DECLARE x = base \+ 2;\n +SELECT x;$`)
	term.enter("END;", `\| 42 \|`)
}

func TestShellCompletes(t *testing.T) {
	t.Parallel()
	term := openShell(t, t.TempDir())
	term.enter("CREATE TEMP VIEW v AS SELECT 1 AS `名前 a`;", `Time taken`)
	term.press("sel\t", `sql> select$`)
	term.press(" array_ma\t", `select array_max\($`)
	term.press("array(tot\t", `array\(total$`)
	term.press(")) from ord\t", `from orders$`)
	term.press(" o, v where o.\t", `where o\.\nday +id +total$`)
	term.press("id = `名\t", "where o.id = `名前 a`$")
	term.enter(";", `\n1 row`)
}

func TestShellFitsTablesToTheTerminal(t *testing.T) {
	t.Parallel()
	term := openShell(t, t.TempDir())
	term.enter("SELECT repeat('x', 99) AS a;", `\n\| x{75}… \|\n`)
	term.resize(40)
	term.enter(up, `\n\| x{35}… \|\n`)
	term.enter(".rows 1\rTABLE orders;", `3 rows \(1 shown\)`)
	term.enter("DESCRIBE orders;", `\| total .*\n3 rows\n`+"Time")
	term.enter("DESCRIBE FUNCTION substr;", `\nFunction: substr\nUsage: [^…]*Returns[^…]*\nTime`)
	term.enter(".fit off\rSELECT repeat('y', 37) AS a;", `\| y{37}\n\|`)
}

func TestShellCommands(t *testing.T) {
	t.Parallel()
	term := openShell(t, t.TempDir())
	term.enter(".go", `No query has run yet`)
	term.enter(".tables", `\| orders `)
	term.enter(".format csv\rSELECT sum(id * 3) AS s FROM orders;", `\ns\n18`)
	term.enter(".plan", `Scan orders \[id\]`)
	term.enter(".go", `\n}`)
	if !strings.Contains(term.raw(), "DO NOT EDIT") {
		t.Error(".go did not print generated Go")
	}
	term.enter(".rows many", `written \.rows N`)
	term.enter(".nothing", `try \.help`)
	term.enter("help", `\.quit +Leave`)
	term.press("exit;\r", ``)
	term.exits(0)
}

func TestCtrlCCancelsTheQueryAndKeepsTheShell(t *testing.T) {
	t.Parallel()
	term := openShell(t, t.TempDir())
	term.enter("CREATE TEMP VIEW kept AS SELECT 'still here';", `Time taken`)
	term.press(pasteOn+endlessQuery+" DROP VIEW kept;"+pasteOff+"\r", `\n\S+ s  stage 1 of 2 +0% \[ +\]$`)
	term.press(ctrlC, `kept;\nCancelled\.\nThe rest of the entry did not run\.\nsql>$`)
	term.enter("TABLE kept;", `\| still here \|`)
	if err := term.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	term.exits(130)
}

func TestHistoryOutlastsTheShellButSecretsDoNot(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	term := openShell(t, home)
	term.enter("SELECT 'one'\rAS a;", `\| one \|`)
	term.enter("CRATE TABLE t USING jdbc OPTIONS (password 'hunter2');", `PARSE_SYNTAX_ERROR`)
	term.press(ctrlD, ``)
	term.exits(0)
	if saved, err := os.ReadFile(filepath.Join(home, ".sqlc-go_history")); err != nil || strings.Contains(string(saved), "hunter2") {
		t.Errorf("got %q, %v", saved, err)
	}
	term = openShell(t, home)
	term.press(up, `sql> SELECT 'one'\n     AS a;$`)
	term.press(ctrlC, `\nsql>$`)
	term.press("\x12one", `search.*one`)
	term.enter("", `\| one \|`)
}

func TestNoColorTurnsHighlightingOff(t *testing.T) {
	t.Parallel()
	term := openShell(t, t.TempDir(), "NO_COLOR=1")
	term.enter("SELECT 'a', 1; -- # b", `1 row`)
	if colour := regexp.MustCompile(`\x1b\[(\d+;)*(\d\d?;\d+|[1-9]|[39][0-7])m`).FindString(term.raw()); colour != "" {
		t.Errorf("got %q", colour)
	}
}

func TestADumbTerminalGetsPlainLines(t *testing.T) {
	t.Parallel()
	term := openShell(t, t.TempDir(), "TERM=dumb")
	term.press("SELECT nope\r", `\.\.\.>$`)
	term.press(ctrlC, `\nsql>$`)
	term.press("SELECT 6 *\r", `6 \*\n\.\.\.>$`)
	term.enter("7;", `\| +42 \|`)
	term.press(ctrlD, ``)
	term.exits(0)
	if strings.Contains(term.raw(), "\x1b") {
		t.Errorf("got %q", term.raw())
	}
}

func TestQueryShowsProgressOnATerminal(t *testing.T) {
	t.Parallel()
	var rows strings.Builder
	cmd := commandIn(t, "query", t.TempDir(), "--format", "csv", "-e", "SELECT 1 AS a; "+endlessQuery)
	cmd.Stdout = &rows
	term := inTerminal(t, cmd)
	term.shows(`^\S+ s  stage 1 of 2 +0% \[ +\]$`)
	term.press(ctrlC, `^$`)
	term.exits(130)
	if rows.String() != "a\n1\n" {
		t.Errorf("got %q on standard output", &rows)
	}
}
