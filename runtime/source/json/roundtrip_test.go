package json

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/output"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	. "github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func TestRandomTablesReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 150 {
		s := Random(random)
		var out bytes.Buffer
		err := s.Send(output.JSON(&out, s.Schema, time.UTC).Write)
		table := TableFS(Files("t.json", out.String()), "t.json")
		if round%10 == 0 {
			table = Table(filepath.Join(t.TempDir(), "t"))
			err = s.Write(table, source.Append)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Records(table); err != nil || !slices.Equal(got, s.Records()) {
			t.Fatalf("round %d:\n got %q, %v\nwant %q", round, got, err, s.Records())
		}
	}
}

func TestAnOverwrittenFileIsCompressedAsItsNameSays(t *testing.T) {
	rows := TableFS(Files("t.json", `{"a":1}`), "t.json")
	for name, magic := range map[string]string{"t.json": `{"a"`, "t.json.gz": "\x1f\x8b", "t.json.zst": "\x28\xb5",
		"t.json.bz2": "BZh", "t.json.lz4": "old"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
			t.Fatal(err)
		}
		err := Copy(rows, Table(path), source.Overwrite)
		if got, _ := os.ReadFile(path); !bytes.HasPrefix(got, []byte(magic)) || (err != nil) != (magic == "old") {
			t.Errorf("%s starts %q, and the write gave %v", name, got, err)
		}
	}
}

func TestTwoMembersOfOneNameAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		`{"m":{"a":1}} {"m":{"A":2}}`:         "m STRUCT<A: BIGINT>\n" + `{"A":1}` + "\n" + `{"A":2}`,
		`{"a":1,"a":2}`:                       "!t.json:1:1: the name a is there twice",
		`{"s":[{"a":1},{"a":1,"a":2}]}`:       "!the name a is there twice",
		`{"s":{"a":1,"A":2}}`:                 "!both a and A",
		`{"a":null} {"A":1,"a":2}`:            "!t.json:1:12: there are both A and a",
		`{"a":{"a":1},"s":[{"a":2},{"a":3}]}`: "a STRUCT<a: BIGINT>, s ARRAY<STRUCT<a: BIGINT>>\n" + `{"a":1}|[{"a":2},{"a":3}]`,
	} {
		Expect(t, Dump(TableFS(Files("t.json", content), "t.json")), want)
	}
}

func TestACompiledQueryGetsTheMemberThatMatchesInCaseToo(t *testing.T) {
	table := TableFS(Files("t.json", `{"s":{"key":1,"KEY":2}} {"s":{"KEY":3,"key":4}} {"s":{"KEY":5}}`), "t.json")
	rows, err := Rows(table, []types.Field{Column("s", types.Struct(Column("key", types.BigInt)))}, 1)
	if want := []string{`{"key":1}`, `{"key":4}`, `{"key":5}`}; err != nil || !slices.Equal(rows, want) {
		t.Errorf("got %q, %v", rows, err)
	}
}
