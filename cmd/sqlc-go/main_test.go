package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sqlc-go": main, "host": hostMain}) }

// TestScripts runs testdata/*.txtar. $ORDERS is a Parquet file of three rows: id INT, day DATE, total DECIMAL(6,2).
// $EXAMPLES is the folder of the manual's examples.
func TestScripts(t *testing.T) {
	orders, err := filepath.Abs("testdata/orders.parquet")
	if err != nil {
		t.Fatal(err)
	}
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("ORDERS", orders)
			env.Setenv("EXAMPLES", examples)
			env.Setenv("TZ", "UTC")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "holds": holds, "unprivileged": unprivileged},
	})
}

// exits runs a command that must fail with a given status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want status %s", err, args[0])
	}
}

// holds checks how many entries a folder has, hidden ones too.
func holds(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	if strconv.Itoa(len(entries)) != args[1] {
		ts.Fatalf("%s holds %v, want %s entries", args[0], entries, args[1])
	}
}

// unprivileged is exec for a command that must heed the modes of files, even if root runs the tests.
func unprivileged(ts *testscript.TestScript, fails bool, args []string) {
	if os.Geteuid() == 0 {
		args = append([]string{"setpriv", "--bounding-set", "-dac_override,-dac_read_search"}, args...)
	}
	if err := ts.Exec(args[0], args[1:]...); (err != nil) != fails {
		ts.Fatalf("got %v", err)
	}
}
