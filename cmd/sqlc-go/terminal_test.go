//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
)

// terminal is sqlc-go in a pseudo-terminal, behind an emulator that gives every character one column.
type terminal struct {
	*testing.T
	cmd    *exec.Cmd
	pty    *os.File
	screen vt10x.Terminal
	ended  chan struct{}

	mu      sync.Mutex
	written strings.Builder
}

const (
	up, down, left         = "\x1b[A", "\x1b[B", "\x1b[D"
	ctrlC, ctrlD           = "\x03", "\x04"
	pasteOn, pasteOff      = "\x1b[200~", "\x1b[201~"
	endlessQuery           = "SELECT sum(hash(id)) FROM range(1000000000000000);"
	screenCols, screenRows = 80, 24
)

// commandIn returns sqlc-go with a home of its own, and the table orders.
func commandIn(t *testing.T, name, home string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "sqlc-go", name, "--engine", "interpret", "--threads", "1",
		"--table", "orders=testdata/orders.parquet", "--warehouse", filepath.Join(home, "warehouse"))
	cmd.Args = append(cmd.Args, args...)
	cmd.Env = append(os.Environ(), "HOME="+home, "TERM=xterm", "NO_COLOR=", "INPUTRC="+os.DevNull)
	return cmd
}

func inTerminal(t *testing.T, cmd *exec.Cmd) *terminal {
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: screenCols, Rows: screenRows})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{T: t, cmd: cmd, pty: file, screen: vt10x.New(vt10x.WithSize(screenCols, screenRows)), ended: make(chan struct{})}
	go term.display(bufio.NewReader(file))
	t.Cleanup(func() {
		<-term.ended
		file.Close()
	})
	return term
}

func (t *terminal) display(from io.RuneReader) {
	defer close(t.ended)
	for r, _, err := from.ReadRune(); err == nil; r, _, err = from.ReadRune() {
		t.mu.Lock()
		t.written.WriteRune(r)
		t.mu.Unlock()
		_, _ = io.WriteString(t.screen, string(r))
	}
	_ = t.cmd.Wait() // exits checks the status
}

func openShell(t *testing.T, home string, env ...string) *terminal {
	cmd := commandIn(t, "shell", home)
	cmd.Env = append(cmd.Env, env...)
	term := inTerminal(t, cmd)
	term.shows(`sql>$`)
	return term
}

// raw returns all that the program has written.
func (t *terminal) raw() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.written.String()
}

var trailingSpace = regexp.MustCompile(` +\n`)

func (t *terminal) text() string {
	return strings.TrimRight(trailingSpace.ReplaceAllString(t.screen.String(), "\n"), "\n")
}

// shows waits until the screen matches a pattern, in which a dot may be a line end.
func (t *terminal) shows(pattern string) {
	t.Helper()
	want := regexp.MustCompile("(?s)" + pattern)
	for deadline := time.Now().Add(time.Minute); !want.MatchString(t.text()); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("want %s on the screen:\n%s", pattern, t.text())
		}
	}
}

// press types keys, and waits for their effect.
func (t *terminal) press(keys, pattern string) {
	t.Helper()
	if _, err := t.pty.WriteString(keys); err != nil {
		t.Fatal(err)
	}
	t.shows(pattern)
}

// enter types an entry, and waits for its output and the next prompt.
func (t *terminal) enter(keys, pattern string) {
	t.Helper()
	t.press(keys+"\r", pattern+`.*\nsql>$`)
}

func (t *terminal) resize(cols int) {
	t.screen.Resize(cols, screenRows)
	if err := pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(cols), Rows: screenRows}); err != nil {
		t.Fatal(err)
	}
}

func (t *terminal) exits(status int) {
	t.Helper()
	select {
	case <-t.ended:
	case <-time.After(time.Minute):
		t.Fatalf("it is still running:\n%s", t.text())
	}
	if got := t.cmd.ProcessState.ExitCode(); got != status {
		t.Errorf("got status %d, want %d:\n%s", got, status, t.text())
	}
}
