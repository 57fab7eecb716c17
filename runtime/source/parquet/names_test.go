package parquet

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/sparktype"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/write"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// unchecked returns a table of one file, whose names no one has checked, and its footer.
func unchecked(t *testing.T, s tabletest.Sample, options write.Options) (source.Table, *file) {
	var out bytes.Buffer
	w, err := write.New(t.Context(), &out, s.Schema, options)
	for i := 0; i < 10 && err == nil; i++ { // enough for dictionaries
		err = s.Send(w.Write)
	}
	if err != nil || w.Finish() != nil {
		t.Fatal(err)
	}
	fsys := tabletest.Files("t.parquet", out.String())
	listed := must(files.In(fsys, "t.parquet").List(t.Context()))
	return TableFS(fsys, "t.parquet"), must(new(footerReader).read(t.Context(), listed[0]))
}

func TestTwoColumnsOfOneNameAreRefused(t *testing.T) {
	one, two := value.Some(value.Pack(int32(1))), value.Some(value.Pack(int32(2)))
	a, z := tabletest.Column("a", types.Int), tabletest.Column("z", types.Int)
	others := tabletest.Sample{}.With("z", types.Int, one)
	for _, second := range []string{"a", "A"} {
		pair := types.Struct(a, tabletest.Column(second, types.Int))
		for declared, s := range map[types.Field]tabletest.Sample{
			a:                                      others.With("a", types.Int, one).With(second, types.Int, two),
			tabletest.Column("s", types.Struct(a)): others.With("s", pair, value.Some(value.ListOf(one, two))),
		} {
			table, _ := unchecked(t, s, write.Options{})
			tabletest.Expect(t, tabletest.Dump(table), "!COLUMN_ALREADY_EXISTS")
			if rows, err := tabletest.Rows(table, []types.Field{declared}, 1); err == nil || !strings.Contains(err.Error(), "t.parquet") {
				t.Errorf("%s gave %v, %v", declared.Name, rows, err)
			}
			if _, err := tabletest.Rows(table, []types.Field{z}, 1); err != nil {
				t.Error(err)
			}
			if _, err := Provider.Encode(t.Context(), new(bytes.Buffer), s.Schema, time.UTC); err == nil {
				t.Errorf("%v was written", s.Schema)
			}
		}
	}
}

func TestFilesForHive(t *testing.T) {
	usual, usualFooter := unchecked(t, tabletest.AllTypes(), write.Options{})
	forHive, hiveFooter := unchecked(t, tabletest.AllTypes(), write.Options{ForHive: true})
	tabletest.Expect(t, tabletest.Dump(forHive), tabletest.Dump(usual))
	for name, want := range map[string]format.Type{"instant": format.Int96, "money": format.FixedLenByteArray} {
		if column, _ := hiveFooter.root.member(name); column.element.GetType() != want {
			t.Errorf("%s is stored as %s", name, column.element.GetType())
		}
	}
	for _, f := range []*file{usualFooter, hiveFooter} {
		if version, _ := f.property(sparktype.VersionKey); version < "3.1" {
			t.Errorf("with the version %q, Spark cannot tell the calendar", version)
		}
	}
}
