package golden

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/endless"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/internal/store"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// A statement that misses its cancellation runs into the test's time limit. `bench cancel` times the others.
func TestCancellingLeavesNothingBehind(t *testing.T) {
	dir, budget := t.TempDir(), memory.NewBudget(1<<30)
	session := mode{options: engine.Options{Backend: backend.Interpret, Threads: 2, Memory: budget, Store: store.Config{Warehouse: dir}}}.open()
	before := runtime.NumGoroutine()
	for _, statement := range endless.Running() {
		reason := errors.New("no longer wanted")
		ctx, cancel := context.WithTimeoutCause(t.Context(), 50*time.Millisecond, reason)
		if _, err := session.Exec(ctx, &sqlerr.Source{Text: statement.SQL}, command.Params{}); !errors.Is(err, reason) || budget.Used() != 0 {
			t.Errorf("%s holds %d bytes and gives %v", statement.Name, budget.Used(), err)
		}
		cancel()
	}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.Errorf("%s is left", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
	for wait := 0; runtime.NumGoroutine() > before; wait++ { // a search that backtracks ends at its own time limit
		time.Sleep(10 * time.Millisecond)
		if wait == 3000 {
			t.Fatalf("%d goroutines are left of %d", runtime.NumGoroutine(), before)
		}
	}
}
