//go:build linux || darwin

package backend_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
)

// probe returns a query over some batches that prints a sum and the tiers that ran it, and that sum.
func probe(batches, factor, pause int) (query, sum string) {
	n := batches * 1024
	return fmt.Sprintf("SELECT sum(id * %d), bit_or(tier(id, %d)) FROM range(%d)", factor, pause, n), fmt.Sprint(factor*n*(n-1)/2, "\t")
}

func TestLaterProcessesNeedNoCompiler(t *testing.T) {
	needPlugins(t)
	query, sum := probe(3, 5, 0)
	expect(t, host(t, sqlcgo.Plugin, query, noGo), 1, "there is no go command on PATH")
	expect(t, host(t, sqlcgo.Plugin, query), 0, sum+"2\n")
	expect(t, host(t, sqlcgo.Plugin, query, noGo), 0, sum+"2\n")

	// Only the literals differ. The interpreter starts, and would take minutes to finish.
	query, sum = probe(2000, 9, 100)
	printed := expect(t, host(t, sqlcgo.Auto, query, noGo), 0, sum)
	if strings.HasSuffix(printed, "\t1\n") || len(inCache("built/*.so")) != 1 {
		t.Errorf("got %q, with the plugins %v", printed, inCache("built/*.so"))
	}
	for _, path := range append(inCache("*"), inCache("built/*.sum")...) {
		if mode := must(t, os.Stat, path).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, mode)
		}
	}
}

func TestABadPluginInTheCacheIsNeverOpened(t *testing.T) {
	needPlugins(t)
	expect(t, host(t, sqlcgo.Plugin, "SELECT max(-id) FROM range(9)"), 0, "0\n")
	stranger := inCache("built/*.so")[0]
	query, sum := probe(4, 3, 10)
	expect(t, host(t, sqlcgo.Plugin, query), 0, sum)
	path := slices.DeleteFunc(inCache("built/*.so"), func(path string) bool { return path == stranger })[0]
	whole, wholeSum := must(t, os.ReadFile, path), must(t, os.ReadFile, path+".sum")
	flipped := bytes.Clone(whole)
	flipped[len(flipped)/3] ^= 4
	for name, files := range map[string][2][]byte{
		"empty":           {nil, wholeSum},
		"truncated":       {whole[:len(whole)/2], wholeSum},
		"a flipped bit":   {flipped, wholeSum},
		"another version": {bytes.ReplaceAll(whole, []byte("go1."), []byte("go0.")), wholeSum},
		"stale":           {must(t, os.ReadFile, stranger), must(t, os.ReadFile, stranger+".sum")},
		"a torn checksum": {whole, wholeSum[:5]},
	} {
		t.Run(name, func(t *testing.T) {
			if err := errors.Join(os.WriteFile(path, files[0], 0o600), os.WriteFile(path+".sum", files[1], 0o600)); err != nil {
				t.Fatal(err)
			}
			expect(t, host(t, sqlcgo.Auto, query, noGo), 0, sum+"1\n")
			expect(t, host(t, sqlcgo.Plugin, query, noGo), 1, "there is no go command on PATH")
		})
	}
	expect(t, host(t, sqlcgo.Plugin, query), 0, sum+"2\n")
}

func TestRepeatsCountAcrossProcesses(t *testing.T) {
	needPlugins(t)
	for run := 1; run <= 3; run++ {
		if built := inCache("built/*.so"); built != nil {
			t.Fatalf("%v was built before run %d", built, run)
		}
		query, sum := probe(10, run+1, 50)
		expect(t, host(t, sqlcgo.Auto, query), 0, sum+"1\n")
	}
	query, sum := probe(1, 7, 0)
	expect(t, host(t, sqlcgo.Plugin, query, noGo), 0, sum+"2\n")
}

func TestAPluginTakesOverALongQuery(t *testing.T) {
	needPlugins(t)
	const query = `SELECT *, bit_or(tiers) OVER () FROM (
		SELECT name, count(*), sum(id * 0.5), max(concat(name, id)), avg(id), bit_or(tier(id, %d)) AS tiers
		FROM range(1000000) JOIN VALUES (0, 'a'), (1, 'b'), (2, NULL) AS v (k, name) ON id %% 4 = k GROUP BY name) ORDER BY name`
	want := expect(t, host(t, sqlcgo.Interpret, fmt.Sprintf(query, 0)), 0, "\t1\t1\n")
	want = strings.NewReplacer("\t1\t1\n", "\t3\t3\n", "\t0\t1\n", "\t0\t3\n").Replace(want)
	expect(t, host(t, sqlcgo.Auto, fmt.Sprintf(query, 500), "LONG_RUN=10ms"), 0, want)
}

func TestAutoInterpretsAndExplainsWhy(t *testing.T) {
	query, sum := probe(4, 3, 20)
	check := func(t *testing.T, env, why string) {
		expect(t, host(t, sqlcgo.Auto, query, env, "LONG_RUN=1ms"), 0, sum+"1\n")
		expect(t, host(t, sqlcgo.Auto, "EXPLAIN "+query, env), 0, "\nInterpreted: cannot compile: "+why)
		expect(t, host(t, sqlcgo.Plugin, query, env), 1, why)
	}
	if _, err := new(build.Cache).Plugin(); err != nil && strings.Contains(err.Error(), "cgo") {
		check(t, "A=", "this program was built without cgo")
		return
	}
	needPlugins(t)
	open := t.TempDir()
	if err := os.Chmod(open, 0o777); err != nil {
		t.Fatal(err)
	}
	check(t, noGo, "there is no go command on PATH")
	check(t, fakeGo(t, "go1.21.0", "/bin/sh", "exit 1"), "this program was built with go1.")
	check(t, fakeGo(t, runtime.Version(), "no-such-cc", "exit 1"), "plugins need a C compiler")
	check(t, "SQLC_GO_CACHE="+filepath.Join(os.DevNull, "cache"), "the cache folder cannot be made")
	check(t, "SQLC_GO_CACHE="+open, "other users can write to the cache folder")
	if plan := expect(t, host(t, sqlcgo.Auto, "EXPLAIN "+query), 0, "Aggregate"); strings.Contains(plan, "Interpreted") {
		t.Errorf("this program can compile, but EXPLAIN says %s", plan)
	}
}

func TestCancellingACompileLeavesNothing(t *testing.T) {
	needPlugins(t)
	for name, pause := range map[sqlcgo.Engine]int{sqlcgo.Plugin: 0, sqlcgo.Auto: 50} {
		note := filepath.Join(t.TempDir(), "pid")
		stuck := fakeGo(t, runtime.Version(), "/bin/sh", `touch "$GOTMPDIR/half"; sleep 600 & echo $! > '`+note+`'; wait`)
		query, _ := probe(100_000, 3, pause)
		cmd, pid := host(t, name, query, stuck, "LONG_RUN=1ms"), []byte{}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		await(t, "the compiler starts", func() bool {
			pid, _ = os.ReadFile(note)
			return bytes.HasSuffix(pid, []byte("\n"))
		})
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
			t.Errorf("%s: %v", name, err)
		}
		await(t, "the compiler's child ends", func() bool { return !isRunning(string(bytes.TrimSpace(pid))) })
		if left := append(inCache("scratch/*"), inCache("built/*.so*")...); left != nil {
			t.Errorf("%s left %v", name, left)
		}
	}
}

// isRunning is false for a process that has ended, even if no parent has collected it.
func isRunning(pid string) bool {
	if stat, err := os.ReadFile("/proc/" + pid + "/stat"); runtime.GOOS == "linux" {
		return err == nil && !bytes.Contains(stat, []byte(") Z"))
	}
	return exec.Command("ps", "-p", pid).Run() == nil
}
