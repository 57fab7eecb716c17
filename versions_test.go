package sqlcgo_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	. "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
)

func mustExec(t *testing.T, s *Session, script string) {
	t.Helper()
	if err := s.Exec(t.Context(), script); err != nil {
		t.Fatal(err)
	}
}

func TestAFrameOfAReplacedTableReadsItOnlyByItsOwnDefinition(t *testing.T) {
	dir := t.TempDir()
	s, other := open(t, WithWarehouse(dir)), open(t, WithWarehouse(dir))
	mustExec(t, s, "CREATE TABLE t AS SELECT 1 a")
	frame := s.Table("t")
	mustExec(t, other, "CREATE OR REPLACE TABLE t AS SELECT 2 a")
	expect(t, frame, "a: 2")
	mustExec(t, other, "CREATE OR REPLACE TABLE t AS SELECT 3 b")
	_, err := Collect[Row](t.Context(), frame)
	expectClass(t, err, "CONCURRENT_WRITE")
	expect(t, s.Table("t"), "b: 3")
}

func TestAFrameOfAReplacedFileGivesNoNullsForTheColumnsThatHaveGone(t *testing.T) {
	s, ctx := open(t), t.Context()
	for _, format := range []string{"parquet", "json", "avro", "csv"} {
		path := filepath.Join(t.TempDir(), "t")
		write, read := func(query string) error {
			w := s.SQL(query).Write().Format(format).Mode(Overwrite)
			if format == "csv" {
				w = w.Option("header", true)
			}
			return w.Save(ctx, path)
		}, s.Read().Format(format)
		if format == "csv" {
			read = read.Option("header", true)
		}
		if err := write("SELECT 1 a"); err != nil {
			t.Fatal(err)
		}
		frame := read.Load(path)
		if err := write("SELECT 2 b"); err != nil {
			t.Fatal(err)
		}
		if rows, err := Collect[Row](ctx, frame); err == nil {
			t.Errorf("%s: got %v", format, rows)
		}
	}
}

func TestAPreparedQueryFollowsItsTables(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	s, other := open(t, WithWarehouse(dir), WithEngine(Interpret)), open(t, WithWarehouse(dir))
	mustExec(t, s, "CREATE TABLE t AS SELECT 1 a; CREATE TABLE u AS SELECT 1 a")
	if err := s.Register("files", parquet.Table(dir+"/u")); err != nil {
		t.Fatal(err)
	}
	stored, err := s.Prepare(ctx, "SELECT * FROM t")
	files, filesErr := s.Prepare(ctx, "SELECT * FROM files")
	if err := errors.Join(err, filesErr); err != nil {
		t.Fatal(err)
	}
	mustExec(t, other, "CREATE OR REPLACE TABLE t AS SELECT 2 b; CREATE OR REPLACE TABLE u AS SELECT 3 a, 4 c")
	expect(t, stored.With(), "b: 2")
	expect(t, files.With(), "a,c: 3 4")
}

func TestSavingOverAHiveTableReplacesAllOfIt(t *testing.T) {
	s := open(t)
	mustExec(t, s, "CREATE TABLE t (a INT) PARTITIONED BY (p INT) STORED AS PARQUET; INSERT INTO t VALUES (1, 1), (2, 2)")
	if err := s.SQL("SELECT 3 a, 2 p").Write().Mode(Overwrite).PartitionBy("p").SaveAsTable(t.Context(), "t"); err != nil {
		t.Fatal(err)
	}
	expect(t, s.Table("t"), "a,p: 3 2")
}

func TestAReplacementKeepsTheFoldersMode(t *testing.T) {
	dir := t.TempDir()
	s := open(t, WithWarehouse(dir))
	mustExec(t, s, "CREATE TABLE t AS SELECT 1 a")
	if err := os.Chmod(dir+"/t", 0o700); err != nil {
		t.Fatal(err)
	}
	mustExec(t, s, "CREATE OR REPLACE TABLE t AS SELECT 2 b")
	if info, err := os.Stat(dir + "/t"); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("got %v, %v", info.Mode(), err)
	}
}

func TestAWriterKeepsOtherPartitionsWhenItIsAskedTo(t *testing.T) {
	s, ctx, path := open(t), t.Context(), t.TempDir()
	all := s.SQL("FROM VALUES (1, 'x'), (2, 'y') t(v, p)").Write().Mode(Overwrite).PartitionBy("p")
	one := s.SQL("SELECT 9 v, 'x' p").Write().Mode(Overwrite).Option("partitionOverwriteMode", "dynamic")
	for _, write := range []func() error{
		func() error { return one.InsertInto(ctx, "t") },
		func() error { return one.SaveAsTable(ctx, "t") },
		func() error { return one.PartitionBy("p").SaveAsTable(ctx, "t") },
	} {
		if err := errors.Join(all.SaveAsTable(ctx, "t"), write()); err != nil {
			t.Fatal(err)
		}
		expect(t, s.Table("t"), "v,p: 9 x; 2 y")
	}
	expectClass(t, one.Option("bogus", 1).InsertInto(ctx, "t"), "UNSUPPORTED_FEATURE")
	expectClass(t, one.Format("json").SaveAsTable(ctx, "t"), "UNSUPPORTED_FEATURE")
	if err := errors.Join(all.Parquet(ctx, path), one.Parquet(ctx, path)); err != nil {
		t.Fatal(err)
	}
	expect(t, s.Read().Parquet(path), "v,p: 9 x; 2 y")
}
