package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
	"github.com/sqlc-go/sqlc-go/runtime/output"
)

// TestPlugins runs testdata/plugin/*.txtar, in which $HOST is a program that loads plugins.
func TestPlugins(t *testing.T) {
	if err := (&build.Cache{Dir: filepath.Join(t.TempDir(), "cache")}).Check(t.Context()); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/plugin",
		Setup: func(env *testscript.Env) error {
			host, err := exec.LookPath("host")
			env.Vars = append(env.Vars, "HOST="+host, "GOCACHE="+strings.TrimSpace(string(goCache)), "SQLC_GO_CACHE="+env.WorkDir+"/cache")
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// hostMain is: host PLUGIN SETUP.sql [QUERY [NAME=VALUE...]]. It prints the query's rows, and how many a query over
// those finds. With no query it lists the names.
func hostMain() {
	if err := runLoaded(context.Background(), os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// argumentOf returns the Go value that a word stands for.
func argumentOf(text string) any {
	switch text {
	case "nil":
		return (*string)(nil)
	case "nils":
		return []*int32{nil}
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number
	}
	if moment, err := time.Parse(time.RFC3339, text); err == nil {
		return moment
	}
	return strings.TrimPrefix(text, "text:")
}

func runLoaded(ctx context.Context, path, setUp string, call []string) error {
	s, err := sqlcgo.Open(sqlcgo.WithTimeZone(time.UTC))
	if err != nil {
		return err
	}
	defer s.Close()
	script, _ := os.ReadFile(setUp)
	if err := s.Exec(ctx, string(script)); err != nil {
		return err
	}
	loaded, err := s.Load(path)
	if err != nil || len(call) == 0 {
		if err == nil {
			fmt.Println(loaded.Names())
		}
		return err
	}
	var args []any
	for _, arg := range call[1:] {
		name, text, _ := strings.Cut(arg, "=")
		args = append(args, sqlcgo.Named(name, argumentOf(text)))
	}
	df := loaded.Query(call[0], args...)
	if err := df.Print(ctx, os.Stdout, output.CSV); err != nil {
		return err
	}
	count, err := df.Count(ctx)
	fmt.Println(count, "rows")
	return err
}
