//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestShellShowsNoRowOfAWrongGuess(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	path := filepath.Join(folder, "t.csv")
	// The last record lies beyond the sample, and makes a DOUBLE of late.
	text := "late,note\n" + strings.Repeat("1,"+strings.Repeat("x", 100)+"\n", 40_000) + "1.5,x\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	term := inTerminal(t, commandIn(t, "shell", folder, "--table", "t="+path))
	term.shows(`sql>$`)
	term.enter("SELECT concat('glance ', late) AS a FROM t LIMIT 1;", `\| glance 1 \|`) // which shows that the console guesses
	term.enter("SELECT concat('all ', late) AS a FROM t;", `\| all 1\.0 \|.*40,?001 rows`)
	if raw := term.raw(); strings.Contains(raw, "all 1 ") || strings.Contains(raw, "error") {
		t.Errorf("the attempt that failed was seen:\n%s", raw)
	}
}
