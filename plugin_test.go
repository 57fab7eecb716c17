//go:build slow && cgo && (linux || darwin)

package sqlcgo_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

func TestFunctionsInPlugins(t *testing.T) {
	checkFunctions(t, withFunctions(t, sqlcgo.WithEngine(sqlcgo.Plugin)))
}

func TestANilPointerIsNullInAPlugin(t *testing.T) {
	const query = "SELECT count(*) AS n FROM range(3) WHERE (:s IS NULL OR string(id) = :s) AND (:a IS NULL OR array(id) = :a)"
	prepared, err := open(t, sqlcgo.WithEngine(sqlcgo.Plugin)).Prepare(t.Context(), query,
		sqlcgo.Named("s", (*string)(nil)), sqlcgo.Named("a", (*[]int64)(nil)))
	if err != nil {
		t.Fatal(err)
	}
	expect(t, prepared.With(sqlcgo.Named("s", (*string)(nil)), sqlcgo.Named("a", (*[]int64)(nil))), "n: 3")
	expect(t, prepared.With(sqlcgo.Named("s", new("1")), sqlcgo.Named("a", (*[]int64)(nil))), "n: 1")
}

func TestClosuresShareAPluginAndStayApart(t *testing.T) {
	s := open(t, sqlcgo.WithEngine(sqlcgo.Plugin))
	for n := range 3 {
		plus := sqlcgo.Map(s.Range(5, 6), func(id int) int { return id + n })
		expect(t, sqlcgo.Map(plus, func(id int) int { return id * n }), fmt.Sprint("value: ", (5+n)*n))
	}
}

func calledByPlugin() bool {
	stack := make([]byte, 1<<14)
	return strings.Contains(string(stack[:runtime.Stack(stack, false)]), "sqlc-go.invalid/")
}

func TestASwitchInMidQueryGivesTheSameRows(t *testing.T) {
	var interpreted, compiled atomic.Int32
	dawdle := func(id int) int { // holds up each interpreted batch, so that the query lasts until its plugin is there
		switch {
		case id%1024 != 0:
		case calledByPlugin():
			compiled.Add(1)
		default:
			interpreted.Add(1)
			time.Sleep(100 * time.Millisecond)
		}
		return id % 3
	}
	s := open(t, sqlcgo.WithThreads(1), sqlcgo.WithCacheDir(t.TempDir()))
	expect(t, sqlcgo.Map(s.Range(0, 3_000_000), dawdle).GroupBy("value").Count().OrderBy("value"),
		"value,count: 0 1000000; 1 1000000; 2 1000000")
	if interpreted.Load() == 0 || compiled.Load() == 0 {
		t.Errorf("%d batches were interpreted, and %d compiled", interpreted.Load(), compiled.Load())
	}
}

func TestAutoStartsInAPluginThatIsLoaded(t *testing.T) {
	dir := t.TempDir()
	for _, engine := range []sqlcgo.Engine{sqlcgo.Plugin, sqlcgo.Auto} {
		s := open(t, sqlcgo.WithEngine(engine), sqlcgo.WithCacheDir(dir))
		expect(t, sqlcgo.Map(s.Range(0, 1), func(int) bool { return calledByPlugin() }), "value: true")
	}
}

func TestAFreshModule(t *testing.T) {
	dir := freshModule(t)
	departments := open(t).SQL("SELECT * FROM VALUES (1, 'tools'), (2, 'sales') t(id, name)")
	if err := departments.Write().Parquet(t.Context(), filepath.Join(dir, "dept.parquet")); err != nil {
		t.Fatal(err)
	}
	for _, build := range []struct{ cgo, command, plugin string }{
		{"1", "run .", "true"},
		{"1", "test -race -trimpath -v -count=1 .", "true"},
		{"0", "run .", "false"},
	} {
		command := exec.CommandContext(t.Context(), "go", strings.Fields(build.command)...)
		command.Dir, command.Env = dir, append(os.Environ(), "CGO_ENABLED="+build.cgo, "GOFLAGS=-mod=mod", "GOWORK=off")
		out, err := command.CombinedOutput()
		if want := "[{tools 2}] plugin=[" + build.plugin + "]"; err != nil || !strings.Contains(string(out), want) {
			t.Errorf("CGO_ENABLED=%s go %s: %v, want %s in\n%s", build.cgo, build.command, err, want, out)
		}
	}
}

// freshModule returns a module outside the checkout that holds testdata/staff.
func freshModule(t *testing.T) string {
	const module = "github.com/sqlc-go/sqlc-go"
	dir := t.TempDir()
	checkout, _ := os.Getwd()
	sums, err := os.ReadFile("go.sum")
	if err != nil {
		t.Fatal(err)
	}
	mod := fmt.Appendf(nil, "module staff\n\ngo 1.26.0\n\nrequire %s v0.0.0\n\nreplace %s => %q\n", module, module, checkout)
	if err := errors.Join(os.CopyFS(dir, os.DirFS("testdata/staff")),
		os.WriteFile(filepath.Join(dir, "go.mod"), mod, 0o600), os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o600)); err != nil {
		t.Fatal(err)
	}
	return dir
}
