//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// endless starts a query that prints for ever, and waits until it has begun to.
func endless(t *testing.T) (cmd *exec.Cmd, stdout io.ReadCloser, stderr *strings.Builder) {
	cmd = exec.CommandContext(t.Context(), "sqlc-go", "query", "--engine", "interpret", "--format", "csv", "--keep-going",
		"-e", "SELECT * FROM range(1000000000000); SELECT nothing")
	stderr = &strings.Builder{}
	cmd.Stderr = stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = stdout.Read(make([]byte, 1))
	}
	if err != nil {
		t.Fatal(err)
	}
	return cmd, stdout, stderr
}

func expectQuietExit(t *testing.T, cmd *exec.Cmd, stderr *strings.Builder, status int) {
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != status || stderr.Len() > 0 {
		t.Errorf("got %v and %q, want status %d and no message", err, stderr, status)
	}
}

func TestAClosedPipeEndsItQuietly(t *testing.T) {
	cmd, stdout, stderr := endless(t)
	if err := stdout.Close(); err != nil {
		t.Fatal(err)
	}
	expectQuietExit(t, cmd, stderr, 141)
}

func TestAnInterruptEndsItQuietly(t *testing.T) {
	cmd, stdout, stderr := endless(t)
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if _, err := io.Copy(io.Discard, stdout); err != nil {
		t.Fatal(err)
	}
	expectQuietExit(t, cmd, stderr, 130)
}
