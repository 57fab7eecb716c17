//go:build slow && cgo && (linux || darwin || freebsd)

package main

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// buildReports compiles a script to a plugin for this test's own binary.
func buildReports(t *testing.T, script, plugin string) {
	host, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	build := exec.CommandContext(t.Context(), "go", "tool", "sqlc-go", "build", "--plugin", "--for", host, "-o", plugin, "-")
	build.Stdin = strings.NewReader(script)
	if printed, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
}

func TestReportsAreReloadedWhileTheyRun(t *testing.T) {
	const before, after = `{"id":4,"total":40.00}`, `{"id":0,"total":0.00}`
	all := newTenants(t)
	largest := func() string {
		_, answer := ask(all, "one", http.MethodGet, "/reports/Largest?n=1", "")
		return answer
	}
	plugin := filepath.Join(t.TempDir(), "reports.so")
	reload := func(want string, fails bool) {
		t.Helper()
		err := all.loadReports(plugin)
		if got := largest(); got != want || (err != nil) != fails {
			t.Errorf("got %s after the error %v, want %s", got, err, want)
		}
	}
	script, err := os.ReadFile("reports.sql")
	if err != nil {
		t.Fatal(err)
	}
	buildReports(t, string(script), plugin)
	reload(before, false)
	if _, answer := ask(all, "two", http.MethodGet, "/reports/Monthly", ""); answer != `{"month":2,"spent":40.00}` {
		t.Errorf("the other tenant got %s", answer)
	}

	buildReports(t, strings.Replace(string(script), "total DESC", "total", 1), plugin)
	asking, stop := context.WithCancel(t.Context())
	var client sync.WaitGroup
	defer client.Wait()
	defer stop()
	client.Go(func() {
		for asking.Err() == nil {
			if answer := largest(); answer != before && answer != after {
				t.Errorf("during a reload the answer was %s", answer)
				return
			}
		}
	})
	reload(after, false)

	if err := os.WriteFile(plugin, []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	reload(after, true)
}
