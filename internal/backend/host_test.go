//go:build linux || darwin

package backend_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// engineVariable makes the test binary a host: a process that runs its argument on that engine, and prints the rows.
// A plugin can neither be unloaded nor, if it is bad, survived, so each step of a test gets a process of its own.
const engineVariable = "ENGINE_TEST_HOST"

// sharedCache is the cache folder of all tests that compile, since each new one takes seconds to fill.
var sharedCache string

func TestMain(m *testing.M) {
	var err error
	if name := os.Getenv(engineVariable); name != "" {
		err = serve(sqlcgo.Engine(name), os.Args[1])
	} else if sharedCache, err = os.MkdirTemp("", "engine"); err == nil {
		defer os.RemoveAll(sharedCache)
		m.Run()
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

// What the function tier returns, as bits.
const (
	interpreted = 1
	compiled    = 2
)

// tier says, once for each batch, what is running it. In the interpreter it also pauses.
func tier(id int64, milliseconds int32) int32 {
	switch {
	case id%vector.Size != 0:
		return 0
	case strings.Contains(string(debug.Stack()), "sqlc-go.invalid"):
		return compiled
	}
	time.Sleep(time.Duration(milliseconds) * time.Millisecond)
	return interpreted
}

func serve(name sqlcgo.Engine, query string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	*backend.LongRun = time.Hour
	if wait, err := time.ParseDuration(os.Getenv("LONG_RUN")); err == nil {
		*backend.LongRun = wait
	}
	s, err := sqlcgo.Open(sqlcgo.WithEngine(name), sqlcgo.WithThreads(2))
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.RegisterFunction("tier", sqlcgo.Func2(tier)); err != nil {
		return err
	}
	return s.SQL(query).Print(ctx, os.Stdout, output.Spark)
}

// noGo hides the toolchain from a host.
const noGo = "PATH=/nowhere"

// host returns a process that has no network and an empty module cache, which plugins must not need.
func host(t *testing.T, name sqlcgo.Engine, query string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], query)
	cmd.Env = append(os.Environ(), engineVariable+"="+string(name), "SQLC_GO_CACHE="+sharedCache, "GOPROXY=off", "GOMODCACHE="+t.TempDir())
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

func expect(t *testing.T, cmd *exec.Cmd, status int, want string) string {
	t.Helper()
	printed, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(printed), want) {
		t.Errorf("%s: %v\n%s\nwant status %d and %q", cmd.Args[1], err, printed, status, want)
	}
	return string(printed)
}

// needPlugins skips a test where this program cannot compile. In CI it must be able to.
func needPlugins(t *testing.T) {
	if err := (&build.Cache{Dir: sharedCache}).Check(t.Context()); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err := os.RemoveAll(filepath.Join(sharedCache, "built")); err != nil {
		t.Fatal(err)
	}
}

func inCache(pattern string) []string {
	found, _ := filepath.Glob(filepath.Join(sharedCache, pattern))
	return found
}

func must[T any](t *testing.T, f func(string) (T, error), arg string) T {
	t.Helper()
	v, err := f(arg)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// fakeGo returns the setting of PATH under which the go command is a script. It reports a version and a C compiler.
func fakeGo(t *testing.T, version, compiler, onBuild string) string {
	dir := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nPATH=/usr/bin:/bin\nif [ $1 = env ]; then echo '%s'; echo '%s'; exit; fi\n%s\n", version, compiler, onBuild)
	if err := os.WriteFile(filepath.Join(dir, "go"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return "PATH=" + dir
}

// await returns once a condition holds. The deadline only ends a test that has failed.
func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}
