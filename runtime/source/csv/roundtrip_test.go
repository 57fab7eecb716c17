package csv

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	. "github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func expectRecords(t *testing.T, table source.Table, want []string, context string) {
	t.Helper()
	if got, err := Records(table); err != nil || !slices.Equal(got, want) {
		t.Fatalf("%s\n got %s, %v\nwant %s", context, strings.Join(got, "\n     "), err, strings.Join(want, "\n     "))
	}
}

func printed(t *testing.T, s Sample, format output.Format) string {
	var out bytes.Buffer
	w := format(&out, s.Schema, time.UTC)
	if err := errors.Join(s.Send(w.Write), w.Finish()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestRandomResultsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		s := Random(random)
		for name, format := range map[string]output.Format{"t.csv": output.CSVFile, "t.tsv": output.TSVFile} {
			content := printed(t, s, format)
			expectRecords(t, TableFS(Files(name, content), name), s.Records(), content)
		}
	}
}

func TestRandomOverwritesReadBack(t *testing.T) {
	random, path := rand.New(rand.NewPCG(5, 6)), filepath.Join(t.TempDir(), "t.csv")
	for range 100 {
		save(t, path, "old,older\n1,2\n")
		s := Random(random)
		if err := s.Write(Table(path), source.Overwrite); err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(path)
		expectRecords(t, Table(path), s.Records(), string(content))
	}
}

func save(t *testing.T, path, content string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestRandomInsertsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, old := range map[string]string{
		"a.csv":         "n,s,x\n1,a,0.5\n",
		"headless.csv":  "1,a,0.5\n2,b,1.5\n",
		"semicolon.csv": "\uFEFFn;s;x\r\n1;a;0,5\r\n",
		"points.csv":    "n;s;x\n1;a;0.5\n",
		"both.csv":      "1;a;0,5\n2;b;1,5\n",
		"a.tsv":         "n\ts\tx\n1\ta\t0.5\n",
		"bars.csv":      "Title\n\nn|s|x\n1|a|0.5\n2|b|1.5\n",
		"quoted.csv":    "\"n\",\"s\",\"x\"\n\"1\",\"a\",\"0.5\"\n",
		"escaped.csv":   "n,s,x\n1,\"a\\\"b\",0.5\n",
		"a.csv.gz":      gzipped("n,s,x\n1,a,0.5\n"),
	} {
		for round := range 8 {
			folder := t.TempDir()
			save(t, filepath.Join(folder, name), old)
			schema, err := Table(folder).Schema(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			want, _ := Records(Table(folder))
			s, mode := RandomOf(random, schema), source.Append
			if round%2 == 1 {
				want, mode = nil, source.Overwrite
			}
			if err := s.Write(Table(folder), mode); err != nil {
				t.Fatal(name, err)
			}
			got, err := Records(Table(folder))
			want = append(want, s.Records()...)
			slices.Sort(got)
			slices.Sort(want)
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("%s, round %d:\n got %q, %v\nwant %q", name, round, got, err, want)
			}
		}
	}
}

func TestSparksDefaultsReadBackByPath(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "t")
	texts := declared(t, "name,a;b\n\"x,\\\\\",c;d\n,\n", []types.Field{Column("_c0", types.String), Column("_c1", types.String)})
	want, _ := Records(texts)
	if err := Copy(texts, Provider.Open(source.Definition{Path: folder}), source.Append); err != nil || len(want) != 3 {
		t.Fatal(want, err)
	}
	expectRecords(t, Table(folder), want, "")
}

func TestAnOverwrittenFileKeepsItsForm(t *testing.T) {
	for name, content := range map[string]string{
		"a.csv": "\uFEFFn;x\n1;0,5\n", "a.tsv": "n\tx\n1\t0.5\n", "headless.csv": "1|0.5\n2|1.5\n", "a.csv.gz": gzipped("n,x\n1,0.5\n"),
	} {
		path := filepath.Join(t.TempDir(), name)
		save(t, path, content)
		if err := Copy(TableFS(Files(name, content), name), Table(path), source.Overwrite); err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(path)
		if isArchive := strings.HasSuffix(name, ".gz"); isArchive && !bytes.HasPrefix(got, []byte(content[:2])) || !isArchive && string(got) != content {
			t.Errorf("%s: got %q, want %q", name, got, content)
		}
	}
}

func TestWritesThatWouldBeMisreadAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.csv")
	save(t, path, "1,a\n2,b\n")
	err := Copy(declared(t, ",name\n", nil), Table(path), source.Overwrite)
	if err == nil || !strings.Contains(err.Error(), "would be read as one") {
		t.Errorf("a first row like a header gave %v", err)
	}
	Expect(t, Dump(Table(path)), "_c0 BIGINT, _c1 STRING\n1|a\n2|b")

	save(t, path, "a,b\n1,2\n")
	byPosition := Provider.Open(source.Definition{Path: filepath.Dir(path), Options: Options("header", "true")})
	if err := Copy(detected("b,a\n3,4\n"), byPosition, source.Append); err == nil || !strings.Contains(err.Error(), "in its order") {
		t.Errorf("columns in another order gave %v", err)
	}
}
