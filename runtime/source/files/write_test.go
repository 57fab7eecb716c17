package files_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/pairs"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, table source.Table, want string, filters ...source.Filter) {
	t.Helper()
	if got := pairs.Read(table, filters...); got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %s", err, want)
	}
}

// everything lists all that lies below a folder, hidden or not.
func everything(t *testing.T, dir string) (names []string) {
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	}))
	return names
}

func TestSaveModes(t *testing.T) {
	dir := t.TempDir()
	table := pairs.Table(dir + "/new/t")
	check(t, pairs.Save(table, source.ErrorIfExists, 1, "a", "b"))
	expectError(t, pairs.Save(table, source.ErrorIfExists, 2, "a"), "PATH_ALREADY_EXISTS")
	check(t, pairs.Save(table, source.Ignore, 3, "a"))
	check(t, pairs.Save(table, source.Append, 4, "b", "c"))
	check(t, pairs.Save(parquet.Table(dir+"/new/t"), source.Append, 5, "d")) // finds the partitions by itself
	expect(t, table, "a1 b1 b4 c4 d5")

	write := source.Write{Schema: pairs.Schema, Mode: source.Overwrite, Dynamic: true}
	check(t, source.Save(t.Context(), table, write, pairs.Rows(6, "b", "e").Each))
	expect(t, table, "a1 b6 c4 d5 e6")
	write.Dynamic, write.Partition = false, map[string]value.Cell{"K": value.Some("c")}
	check(t, source.Save(t.Context(), table, write, pairs.Rows(0).Each))
	expect(t, table, "a1 b6 d5 e6")

	check(t, pairs.Save(table, source.Overwrite, 7, "f"))
	expect(t, table, "f7")
	if left := everything(t, dir+"/new"); len(left) != 5 { // itself, t, the marker, a partition and a file
		t.Errorf("the folder holds %v", left)
	}
	unpartitioned := parquet.Provider.Open(source.Definition{Path: dir + "/new/t", PartitionBy: []string{}})
	expectError(t, pairs.Save(unpartitioned, source.Append, 8, "g"), "CONFLICTING_PARTITION_COLUMN_NAMES")
}

func TestAnyKeyNamesItsOwnPartition(t *testing.T) {
	dir := t.TempDir()
	keys := []string{"c++", "tcp/ip", "10:30", "5%", "%41", "../..", "a=b", "x.", "é ü", "\n", "*"}
	check(t, pairs.Save(pairs.Table(dir+"/t"), source.Append, 1, keys...))
	for _, key := range keys {
		expect(t, pairs.Table(dir+"/t"), key+"1", source.Filter{Column: 1, Op: source.In, Values: []value.Packed{value.Packed(key)}})
	}
	expectError(t, pairs.Save(pairs.Table(dir+"/t"), source.Append, 1, "\xff"), "INVALID_PARTITION_VALUE")
}

func TestPrunedPartitionsAreNotOpened(t *testing.T) {
	dir := t.TempDir()
	check(t, pairs.Save(pairs.Table(dir), source.Append, 1, "a", "b"))
	check(t, os.WriteFile(dir+"/k=b/damaged.parquet", []byte("not Parquet at all"), 0o666))
	expect(t, pairs.Table(dir), "a1", source.Filter{Column: 1, Op: source.Less, Values: []value.Packed{"b"}})
}

func TestSpilledPartitionsGetOneFileEach(t *testing.T) {
	files.HoldAtMost(t, 1)
	dir, keys := t.TempDir(), slices.Repeat([]string{"a", "b", "c"}, 1000)
	check(t, pairs.Save(pairs.Table(dir), source.Append, 1, keys...))
	slices.Sort(keys)
	expect(t, pairs.Table(dir), strings.Join(keys, "1 ")+"1")
	if found, _ := filepath.Glob(dir + "/*/*"); len(found) != 3 {
		t.Errorf("the files are %v", found)
	}
}

func TestOverwriteKeepsWhatIsNotTheTables(t *testing.T) {
	dir := t.TempDir()
	table := pairs.Table(dir)
	check(t, pairs.Save(table, source.Append, 1, "a"))
	check(t, os.Mkdir(dir+"/.git", 0o777))
	for _, name := range []string{"_notes", ".git/HEAD", "k=a/.keep", "thesis.tex"} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o666))
	}
	expectError(t, pairs.Save(table, source.Overwrite, 2, "b"), "thesis.tex does not look like one of the table's files")
	check(t, os.Rename(dir+"/thesis.tex", dir+"/_thesis.tex"))
	check(t, pairs.Save(table, source.Overwrite, 2, "b"))
	expect(t, table, "b2")
	for _, name := range []string{"_notes", ".git/HEAD", "k=a/.keep", "_thesis.tex"} {
		_, err := os.Stat(filepath.Join(dir, name))
		check(t, err)
	}
}

// fullDisk is Parquet on a disk with room for one file.
type fullDisk struct {
	files.Format
	made *atomic.Int64
}

func (fullDisk) Extension() string { return ".parquet" }

func (f fullDisk) NewEncoder(ctx context.Context, w io.Writer, schema []types.Field, zone *time.Location) (files.Encoder, error) {
	if f.made.Add(int64(vector.Count(w != io.Discard))) > 1 {
		w = f
	}
	return parquet.Provider.Encode(ctx, w, schema, zone)
}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestFailedWritesLeaveNoTrace(t *testing.T) {
	dir := t.TempDir()
	check(t, pairs.Save(pairs.Table(dir+"/t"), source.Append, 1, "a", "b"))
	before := everything(t, dir)
	full := files.Kind{New: func(source.Definition) (files.Format, error) { return fullDisk{made: new(atomic.Int64)}, nil }}.Provider()
	for _, path := range []string{dir + "/t", dir + "/new"} {
		for _, mode := range []source.SaveMode{source.Append, source.Overwrite} {
			err := source.Save(t.Context(), pairs.Table(path), source.Write{Schema: pairs.Schema, Mode: mode}, func(sink source.Sink) error {
				return errors.Join(pairs.Rows(2, "a", "c").Each(sink), errors.New("the query failed"))
			})
			expectError(t, err, "the query failed")
			err = pairs.Save(full.Open(source.Definition{Path: path, PartitionBy: []string{"k"}}), mode, 2, "a", "c")
			expectError(t, err, syscall.ENOSPC.Error())
		}
	}
	if after := everything(t, dir); !slices.Equal(before, after) {
		t.Errorf("the folder held %v, and now holds %v", before, after)
	}
}

// Each writer adds one to what it reads, so a lost update or a torn read shows in the end.
func TestWritersTakeTurns(t *testing.T) {
	path := t.TempDir() + "/t"
	check(t, pairs.Save(pairs.Table(path), source.Append, 0, "a", "b"))
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			table := pairs.Table(path)
			err := source.Save(t.Context(), table, source.Write{Schema: pairs.Schema, Mode: source.Overwrite}, func(sink source.Sink) error {
				var a, b int64
				if _, err := fmt.Sscanf(pairs.Read(table), "a%d b%d", &a, &b); err != nil {
					return err
				}
				return pairs.Rows(min(a, b)+1, "a", "b").Each(sink)
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	expect(t, pairs.Table(path), "a8 b8")
}

var killedKeys = []string{"a", "b", "c", "d"}

// TestMain, in the process that TestKilledWriter starts, writes for ever: each n in every partition, by turns appending.
func TestMain(m *testing.M) {
	path := os.Getenv("TABLE_TO_WRITE")
	for n := int64(1); path != ""; n++ {
		if err := pairs.Save(pairs.Table(path), source.Append+source.SaveMode(n%2), n, killedKeys...); err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println("written")
	}
	m.Run()
}

func TestTheNextWriterRemovesADraftRecord(t *testing.T) {
	table := t.TempDir() + "/t"
	check(t, pairs.Save(pairs.Table(table), source.Append, 0, killedKeys...))
	draft := table + "/.sqlc-go-commit.draft"
	check(t, os.WriteFile(draft, []byte(`{"vers`), 0o666))
	check(t, pairs.Save(pairs.Table(table), source.Overwrite, 0, "z"))
	if _, err := os.Stat(draft); !os.IsNotExist(err) {
		t.Errorf("the draft is left: %v", err)
	}
}

func TestKilledWriter(t *testing.T) {
	// A writer that works inside the table's folder cannot swap it, and so commits by record.
	for name, workFolder := range map[string]string{"swap": ".", "record": "t"} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			check(t, pairs.Save(pairs.Table(dir+"/t"), source.Append, 0, killedKeys...))
			for round := range 20 {
				killWriter(t, dir+"/t", filepath.Join(dir, workFolder), round)
				rows := strings.Fields(pairs.Read(pairs.Table(dir + "/t")))
				each := len(rows) / len(killedKeys)
				for i, row := range rows {
					if each == 0 || each > 2 || len(rows)%len(killedKeys) != 0 || row != killedKeys[i/each]+rows[i%each][1:] {
						t.Fatalf("the table is torn: %v", rows)
					}
				}
				plain, _ := filepath.Glob(dir + "/t/*/*.parquet")
				if name == "swap" && runtime.GOOS == "linux" && len(plain) != len(rows) {
					t.Fatalf("another program would read %v, for the rows %v", plain, rows)
				}
			}
			check(t, pairs.Save(pairs.Table(dir+"/t"), source.Overwrite, 0, "z"))
			if left := slices.DeleteFunc(everything(t, dir), func(name string) bool { return !strings.Contains(name, ".") }); len(left) != 2 {
				t.Errorf("after the next write the folder holds %v", left)
			}
		})
	}
}

// killWriter kills a writer round tenths of a write after it has completed its second.
func killWriter(t *testing.T, table, workFolder string, round int) {
	self, err := os.Executable()
	check(t, err)
	writer := exec.Command(self)
	writer.Env, writer.Dir = append(os.Environ(), "TABLE_TO_WRITE="+table), workFolder
	stdout, err := writer.StdoutPipe()
	check(t, errors.Join(err, writer.Start()))
	lines := bufio.NewScanner(stdout)
	lines.Scan()
	start := time.Now()
	lines.Scan()
	time.Sleep(time.Since(start) * time.Duration(round) / 10)
	check(t, writer.Process.Kill())
	_ = writer.Wait()
	if lines.Text() != "written" {
		t.Fatalf("the writer said %q", lines.Text())
	}
}
