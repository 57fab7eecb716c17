package build

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

type sourcesIn struct{ files fs.FS }

func (s sourcesIn) Core() fs.FS  { return s.files }
func (s sourcesIn) Whole() fs.FS { return s.files }

func TestMain(m *testing.M) {
	Module = sourcesIn{os.DirFS("../../..")}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(c *Cache, name string, content []byte) (string, error) {
	return c.obtain(name, func(_, path string) error { return os.WriteFile(path, content, 0o600) })
}

func age(t *testing.T, by time.Duration, paths ...string) {
	for _, path := range paths {
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-by)))
	}
}

func TestTheCacheKeepsWhatWasUsedLastWithinItsSize(t *testing.T) {
	c := &Cache{Dir: filepath.Join(t.TempDir(), "cache"), MaxSize: 350_000}
	for i := range 10 {
		path, err := put(c, fmt.Sprint(i), make([]byte, 100_000))
		check(t, err)
		age(t, time.Duration(20-i)*time.Minute, path, path+".sum")
		if first, _ := c.lookup("0"); first == "" {
			t.Fatalf("entry %d pushed out the one in use", i)
		}
	}
	if got, err := fs.Glob(os.DirFS(filepath.Join(c.Dir, entriesDir)), "?"); err != nil || fmt.Sprint(got) != "[0 8 9]" {
		t.Errorf("the cache holds %s", got)
	}
}

func TestWhatKilledProcessesLeftIsRemovedLater(t *testing.T) {
	c := &Cache{Dir: filepath.Join(t.TempDir(), "cache")}
	old, err := c.scratch()
	check(t, err)
	recent, err := c.scratch()
	check(t, err)
	age(t, 2*scratchLifetime, old)
	_, err = put(c, "a", nil)
	check(t, err)
	if left, _ := filepath.Glob(filepath.Join(c.Dir, scratchDir, "*")); len(left) != 1 || left[0] != recent {
		t.Errorf("%v is left, want only %s", left, recent)
	}
}

func TestAnEntryAppearsWholeOrNotAtAll(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	broken := errors.New("broken")
	_, err := (&Cache{Dir: dir}).obtain("a", func(_, path string) error {
		return errors.Join(os.WriteFile(path, []byte{1}, 0o600), broken)
	})
	if left, _ := filepath.Glob(filepath.Join(dir, "*", "*")); !errors.Is(err, broken) || left != nil {
		t.Fatalf("got %v, and %v is left", err, left)
	}
	var group sync.WaitGroup
	for writer := range byte(8) {
		group.Go(func() {
			for i := range 10 {
				path, err := put(&Cache{Dir: dir}, fmt.Sprint(i), bytes.Repeat([]byte{writer}, 50_000))
				if got, _ := os.ReadFile(path); err != nil || len(got) != 50_000 || bytes.Count(got, got[:1]) != len(got) {
					t.Errorf("entry %d is torn, with %d bytes: %v", i, len(got), err)
				}
			}
		})
	}
	group.Wait()
}

func TestADamagedModuleIsMended(t *testing.T) {
	c := &Cache{Dir: filepath.Join(t.TempDir(), "cache")}
	tree := sourceTree{"go.mod": []byte("module m\n"), "a/a.go": []byte("package a\n")}
	dir, err := c.install("m", tree)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "a", "a.go"), []byte("pack"), 0o600))
	if again, err := c.install("m", tree); again != dir || !tree.isIn(dir) {
		t.Errorf("got %s, %v", again, err)
	}
}

func TestATornCountStartsAgain(t *testing.T) {
	c := &Cache{Dir: filepath.Join(t.TempDir(), "cache")}
	count := func(want int) {
		t.Helper()
		if runs, total, err := c.CountRun("key", time.Second); runs != want || total != time.Duration(want)*time.Second {
			t.Errorf("got %d runs in %v, %v; want %d", runs, total, err, want)
		}
	}
	count(1)
	count(2)
	check(t, os.WriteFile(filepath.Join(c.Dir, entriesDir, "key.runs"), []byte("\x00\xff"), 0o600))
	count(1)
}
