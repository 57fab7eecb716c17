package metastore

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source/metastore/internal/hms"
)

func TestHiveTypes(t *testing.T) {
	for text, want := range map[string]string{
		"INT": "INT", "decimal(5, 2)": "DECIMAL(5,2)", "decimal": "DECIMAL(10,0)", "map<string, array<char(3)>>": "MAP<STRING, ARRAY<CHAR(3)>>",
		"struct<A:int,`b:``c`:struct<d:decimal(3,1)>>": "STRUCT<A: INT, `b:``c`: STRUCT<d: DECIMAL(3,1)>>",
		"": "", "array<int": "", "array<int>>": "", "map<int>": "", "struct<a>": "", "decimal(39,0)": "", "uniontype<int>": "",
	} {
		got, err := parseType(text)
		if (err != nil) != (want == "") || err == nil && got.SQL() != want {
			t.Errorf("%q: got %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestBadAddressesAreRefused(t *testing.T) {
	for _, uri := range []string{"", "host:9083", "http://host", "thrift://", "thrift://user:secret@host", "thrift://host,"} {
		if err := Open(uri).Err(); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: got %v", uri, err)
		}
	}
}

// impostor returns the address of a server that answers any call with reply, and then waits.
func impostor(t *testing.T, reply string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = io.WriteString(conn, reply)
			_, _ = io.Copy(io.Discard, conn)
		}
	}()
	return "thrift://" + listener.Addr().String()
}

func TestAnotherKindOfServerIsNamed(t *testing.T) {
	uri := impostor(t, "HTTP/1.1 400 Bad Request\r\n\r\n")
	_, err := Open(uri).Databases(t.Context())
	if err == nil || !strings.Contains(err.Error(), uri) || !strings.Contains(err.Error(), "does not answer as a metastore") {
		t.Errorf("got %v", err)
	}
}

func TestACallCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := Open(impostor(t, "")).Databases(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestWhoseFilesGoWithTheTable(t *testing.T) {
	const purge = "external.table.purge"
	for _, c := range []struct {
		kind       string
		parameters hms.Parameters
		path       string
		want       bool
	}{
		{hms.Managed, nil, "/t", true},
		{hms.External, nil, "/t", false},
		{hms.External, hms.Parameters{purge: "TRUE", "TRANSLATED_TO_EXTERNAL": "TRUE"}, "/t", true},
		{hms.External, hms.Parameters{purge: "false", "TRANSLATED_TO_EXTERNAL": "TRUE"}, "/t", false},
		{hms.External, hms.Parameters{purge: "true", providerKey: "csv"}, "/t/", true},
		{hms.External, hms.Parameters{purge: "true", providerKey: "csv"}, "/elsewhere/a.csv", false},
		{hms.External, hms.Parameters{purge: "true", "table_type": "ICEBERG"}, "/t", false},
	} {
		stored := &hms.Table{Type: c.kind, Parameters: c.parameters}
		stored.Storage.Location, stored.Storage.SerDe.Parameters = "file:/t", hms.Parameters{pathKey: c.path}
		if got := describe(t.Context(), stored).Managed; got != c.want {
			t.Errorf("%s with %v at %s: got %t", c.kind, c.parameters, c.path, got)
		}
	}
}

func TestOtherSystemsTablesAreRefusedByName(t *testing.T) {
	for want, signs := range map[string][]hms.Parameters{
		"Delta Lake": {{providerKey: "DELTA"}, {providerKey: "parquet", "table_type": "delta"}, {"storage_handler": "io.delta.hive.DeltaStorageHandler"}},
		"Iceberg":    {{providerKey: "parquet", "table_type": "ICEBERG"}, {"metadata_location": "/t/metadata/1.json"}},
		"Hudi":       {{providerKey: "org.apache.hudi"}, {providerKey: "parquet", "last_commit_time_sync": "20240101"}},
	} {
		for _, parameters := range signs {
			if fault := describe(t.Context(), &hms.Table{Parameters: parameters}).Fault; fault == nil || !strings.Contains(fault.Error(), want) {
				t.Errorf("%v: got %v", parameters, fault)
			}
		}
	}
}
