//go:build slow && unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestSubmit runs testdata/cluster/*.txtar in a package whose constant work is the script's folder.
func TestSubmit(t *testing.T) {
	master := serverAddress(t, "SQLC_GO_TEST_MASTER")
	runInModule(t, "testdata/cluster", func(env *testscript.Env, checkout string) error {
		for _, name := range []string{"SPARK_HOME", "JAVA_HOME", "PYSPARK_PYTHON", "SPARK_LOCAL_IP"} {
			env.Setenv(name, os.Getenv(name))
		}
		env.Setenv("MASTER", master.String())
		env.Setenv("SQLC_GO_CACHE", t.TempDir())
		if err := os.WriteFile(filepath.Join(env.WorkDir, "work.go"), fmt.Appendf(nil, "package app\n\nconst work = %q\n", env.WorkDir), 0o666); err != nil {
			return err
		}
		return requireCheckout(env, checkout)
	})
}

func TestSubmitLeavesNothingRunning(t *testing.T) {
	master := serverAddress(t, "SQLC_GO_TEST_MASTER")
	for signal, status := range map[os.Signal]int{os.Interrupt: 130, os.Kill: -1} {
		// The task holds a pipe open through its script, which ends only with it.
		dir := t.TempDir()
		fifo := filepath.Join(dir, "fifo")
		if err := exec.Command("mkfifo", fifo).Run(); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), "sqlc-go", "submit", "--master", master.String(), "--tasks", "1", "--format", "csv", "-e",
			"SELECT count(*) FROM (SELECT TRANSFORM(id) USING 'yes >"+fifo+"' FROM range(9))")
		stderr := &strings.Builder{}
		cmd.Dir, cmd.Stderr = dir, stderr
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		opened := make(chan *os.File)
		go func() {
			rows, _ := os.Open(fifo)
			opened <- rows
		}()
		var rows *os.File
		select {
		case rows = <-opened:
		case <-time.After(3 * time.Minute):
			t.Fatalf("no task started: %s", stderr)
		}
		if _, err := bufio.NewReader(rows).ReadString('\n'); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		giveUp := time.AfterFunc(2*time.Minute, func() { rows.Close() })
		if _, err := io.Copy(io.Discard, rows); err != nil || !giveUp.Stop() {
			t.Errorf("the task outlives %v: %v", signal, err)
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != status || strings.Contains(stderr.String(), "error") {
			t.Errorf("%v gave %v and %q", signal, err, stderr)
		}
	}
}
