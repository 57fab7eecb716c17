package files_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/pairs"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func keyIs(key string) source.Filter {
	return source.Filter{Column: 1, Op: source.In, Values: []value.Packed{value.Packed(key)}}
}

func TestASnapshotKeepsItsRowsAlsoInAnotherProcess(t *testing.T) {
	table := pairs.Table(t.TempDir() + "/t")
	check(t, pairs.Save(table, source.Append, 1, "a", "b"))
	snapshot, err := table.(source.Snapshotter).Snapshot(t.Context(), nil)
	check(t, err)
	address, _ := snapshot.(source.Addressed).Address()
	check(t, pairs.Save(table, source.Append, 2, "a", "b", "c"))
	restored := address.Open(source.Providers{parquet.Provider})
	expect(t, snapshot, "a1 b1")
	expect(t, restored, "a1 b1")
	check(t, pairs.Save(table, source.Overwrite, 3, "a"))
	for _, stale := range []source.Table{snapshot, restored} {
		if got := pairs.Read(stale); !strings.Contains(got, "it changed while the query ran") {
			t.Errorf("after an overwrite, got %s", got)
		}
	}
}

// onlyFile returns the path and content of the file in a partition.
func onlyFile(t *testing.T, partition string) (string, []byte) {
	t.Helper()
	found, _ := filepath.Glob(partition + "/*.parquet")
	content, err := os.ReadFile(found[0])
	check(t, err)
	return found[0], content
}

// keepAdding puts files in a folder as other programs do, until the function that it returns says how many.
func keepAdding(t *testing.T, dir string, content []byte) (stop func() int) {
	ctx, cancel := context.WithCancel(t.Context())
	var adder sync.WaitGroup
	added := 0
	adder.Go(func() {
		for ; ctx.Err() == nil && added < 3000; added++ {
			draft, name := fmt.Sprintf("%s/%d.tmp", dir, added), fmt.Sprintf("%s/%d.parquet", dir, added)
			err := errors.Join(os.WriteFile(draft, content[:len(content)/2], 0o666), os.WriteFile(draft, content, 0o666), os.Rename(draft, name))
			if err != nil {
				t.Error(err)
			}
			time.Sleep(100 * time.Microsecond)
		}
	})
	return func() int {
		cancel()
		adder.Wait()
		return added
	}
}

func TestFilesThatKeepArrivingDisturbNoOtherPartition(t *testing.T) {
	dir := t.TempDir() + "/t"
	check(t, pairs.Save(pairs.Table(dir), source.Append, 0, "a", "busy"))
	_, content := onlyFile(t, dir+"/k=busy")
	writeFile(t, dir+"/k=busy/half.parquet", string(content[:len(content)/2]))
	stop := keepAdding(t, dir+"/k=busy", content)
	defer stop()
	overwrite := source.Write{Schema: pairs.Schema, Mode: source.Overwrite, Dynamic: true}
	for n := range int64(15) {
		table := parquet.Table(dir)
		_, err := table.Schema(t.Context())
		check(t, err)
		_, err = table.(source.Measured).Statistics(t.Context())
		check(t, err)
		check(t, source.Save(t.Context(), table, overwrite, pairs.Rows(n, "a").Each))
		expect(t, table, fmt.Sprint("a", n), keyIs("a"))
	}
	added := stop()
	if found, _ := filepath.Glob(dir + "/k=busy/*"); len(found) != added+2 {
		t.Errorf("%d files were added to 2, and there are %d", added, len(found))
	}
	if got := pairs.Read(parquet.Table(dir)); !strings.Contains(got, "half.parquet") {
		t.Errorf("a scan that needs the broken file gave %.100s", got)
	}
}

// rewrite changes a file in place and leaves its size and time as they were, as cp -p can.
func rewrite(t *testing.T, path string, content []byte) {
	t.Helper()
	info, err := os.Stat(path)
	check(t, err)
	time.Sleep(20 * time.Millisecond) // the system's clock for files is coarse
	check(t, errors.Join(os.WriteFile(path, content, 0o666), os.Chtimes(path, info.ModTime(), info.ModTime())))
}

func TestAFileThatChangesWhileItIsOpenIsAnError(t *testing.T) {
	dir := t.TempDir() + "/t"
	check(t, pairs.Save(pairs.Table(dir), source.Append, 1, "a", "b"))
	for n, change := range []func(path string, content []byte){
		func(path string, content []byte) { rewrite(t, path, bytes.ToUpper(content)[:len(content)]) },
		func(path string, content []byte) { check(t, os.WriteFile(path, append(content, 0), 0o666)) },
	} {
		path, content := onlyFile(t, dir+"/k=a")
		found, err := files.At(path).List(t.Context())
		check(t, err)
		reader, err := found[0].Open(t.Context())
		check(t, err)
		change(path, content)
		if _, err := reader.ReadAt(make([]byte, 4), 0); !errors.Is(err, files.ErrChanged) {
			t.Errorf("change %d: got %v", n, err)
		}
		check(t, reader.Close())
	}
}

func TestAnAppendDoesNotDisturbAnOpenFile(t *testing.T) {
	dir := t.TempDir() + "/t"
	check(t, pairs.Save(pairs.Table(dir), source.Append, 1, "a", "b"))
	found, err := files.At(dir).List(t.Context())
	check(t, err)
	reader, err := found[0].Open(t.Context())
	check(t, err)
	defer reader.Close()
	for range 3 {
		time.Sleep(10 * time.Millisecond)
		check(t, pairs.Save(pairs.Table(dir), source.Append, 2, "b", "c"))
		_, err = reader.ReadAt(make([]byte, 4), 0)
		check(t, err)
	}
}

func TestAReplacedFileIsNoticed(t *testing.T) {
	dir := t.TempDir()
	check(t, errors.Join(pairs.Save(pairs.Table(dir+"/one"), source.Append, 1, "a"), pairs.Save(pairs.Table(dir+"/two"), source.Append, 2, "a")))
	path, one := onlyFile(t, dir+"/one/k=a")
	_, two := onlyFile(t, dir+"/two/k=a")
	isTwo := source.Filter{Op: source.In, Values: []value.Packed{value.Pack(int64(2))}}

	table := pairs.Table(dir + "/one")
	expect(t, table, "", isTwo)
	rewrite(t, path, two)
	expect(t, table, "a2", isTwo)

	// This file system cannot tell.
	fsys := fstest.MapFS{"t/k=a/x.parquet": {Data: one}}
	table = parquet.TableFS(fsys, "t")
	expect(t, table, "", isTwo)
	fsys["t/k=a/x.parquet"].Data = two
	table.(source.Refresher).Refresh()
	expect(t, table, "a2", isTwo)
}

func TestAPartitionIsReadWithoutWhatItsTableHides(t *testing.T) {
	dir := t.TempDir()
	check(t, pairs.Save(pairs.Table(dir), source.Append, 1, "a"))
	writeFile(t, dir+"/k=a/uncommitted.parquet", "x")
	writeFile(t, dir+"/.sqlc-go-commit", `{"version":1,"hidden":["k=a/uncommitted.parquet"]}`)
	for _, path := range []string{dir + "/k=a", dir + "/k=a/*", filepath.Dir(dir) + "/*/k=a/*.parquet"} {
		if found, err := files.At(path).List(t.Context()); len(found) != 1 || err != nil {
			t.Errorf("%s: got %v, %v", path, found, err)
		}
	}
}

// closed is a file system with a folder that may not be read.
type closed struct {
	fs.FS
	dir string
}

func (c closed) Open(name string) (fs.File, error) {
	if name == c.dir || strings.HasPrefix(name, c.dir+"/") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return c.FS.Open(name)
}

func TestAGlobFailsOnAFolderThatItCannotRead(t *testing.T) {
	fsys := fstest.MapFS{"t/a/x": {Data: []byte("1")}, "t/b/x": {Data: []byte("1")}, "t/_temporary/x": {Data: []byte("1")}}
	for _, glob := range []string{"t/*/*", "t/*/x", "t/{a,b}/x"} {
		_, err := files.In(closed{fsys, "t/b"}, glob).List(t.Context())
		expectError(t, err, "permission denied")
		if found, err := files.In(closed{fsys, "t/_temporary"}, glob).List(t.Context()); len(found) != 2 || err != nil {
			t.Errorf("%s: got %v, %v", glob, found, err)
		}
	}
}

func TestALinkThatLeadsNowhereIsAnError(t *testing.T) {
	dir := t.TempDir()
	check(t, pairs.Save(pairs.Table(dir), source.Append, 1, "a"))
	check(t, os.Symlink("gone", dir+"/k=a/link.parquet"))
	for _, path := range []string{dir, dir + "/*/*"} {
		_, err := files.At(path).List(t.Context())
		expectError(t, err, "link.parquet does not exist")
	}
}

func TestALongPartitionValueLeavesTheTableWritable(t *testing.T) {
	dir, long := t.TempDir(), strings.Repeat("z", 300)
	check(t, pairs.Save(pairs.Table(dir), source.Append, 1, "a"))
	expectError(t, pairs.Save(pairs.Table(dir), source.Append, 2, "b", long), "INVALID_PARTITION_VALUE")
	check(t, pairs.Save(pairs.Table(dir), source.Append, 3, "c", "d"))
	// Release 0.1.0 left this after such a write.
	writeFile(t, dir+"/.sqlc-go-commit", `{"version":1,"hidden":["k=`+long+`/part.parquet"]}`)
	check(t, pairs.Save(pairs.Table(dir), source.Append, 4, "e"))
	expect(t, pairs.Table(dir), "a1 c3 d3 e4")
}
