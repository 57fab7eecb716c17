package sqlcgo_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/output"
)

func Example() {
	s, err := sqlcgo.Open()
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()

	df := s.SQL("SELECT id, id * id AS square FROM range(5) WHERE id > ?", 2)
	if err := df.Print(context.Background(), os.Stdout, output.CSV); err != nil {
		fmt.Println(err)
	}
	// Output:
	// id,square
	// 3,9
	// 4,16
}

func open(t *testing.T, options ...sqlcgo.Option) *sqlcgo.Session {
	s, err := sqlcgo.Open(append([]sqlcgo.Option{sqlcgo.WithTimeZone(time.UTC), sqlcgo.WithWarehouse(t.TempDir())}, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectRows(t *testing.T, df *sqlcgo.DataFrame, want string) {
	t.Helper()
	var got strings.Builder
	if err := df.Print(t.Context(), &got, output.Spark); err != nil || got.String() != want {
		t.Errorf("got %q, %v; want %q", got.String(), err, want)
	}
}

func expectClass(t *testing.T, err error, class string) {
	t.Helper()
	if fault := (*sqlcgo.Error)(nil); !errors.As(err, &fault) || string(fault.Class.Main()) != class {
		t.Errorf("got %v, want %s", err, class)
	}
}

func TestArgumentsStayValues(t *testing.T) {
	s := open(t)
	expectRows(t, s.SQL("SELECT ?, ?, ?, ?", "'; DROP TABLE t; ${x}", nil, int64(1<<40), time.Unix(1, 0)),
		"'; DROP TABLE t; ${x}\tNULL\t1099511627776\t1970-01-01 00:00:01\n")
	expectRows(t, s.SQL("SELECT IDENTIFIER(:c) FROM range(9) LIMIT :n", sqlcgo.Named("c", "id"), sqlcgo.Named("n", 1)), "0\n")
	expectClass(t, s.SQL("SELECT :a").Err(), "UNBOUND_SQL_PARAMETER")
	expectClass(t, s.SQL("SELECT ?", struct{}{}).Err(), "INVALID_SQL_ARG")
}

func TestSQLCannotReachOutsideUnlessAllowed(t *testing.T) {
	t.Setenv("SQLCGO_TEST", "secret")
	const query, script = "SELECT '${env:SQLCGO_TEST}'", "SELECT TRANSFORM(1) USING 'cat'"
	expectClass(t, open(t).SQL(query).Err(), "UNRESOLVED_VARIABLE")
	expectRows(t, open(t, sqlcgo.AllowScripts()).SQL(query), "secret\n")
	if open(t).SQL(script).Err() == nil {
		t.Error("TRANSFORM is allowed by default")
	}
	if err := open(t, sqlcgo.AllowScripts()).SQL(script).Err(); err != nil {
		t.Error(err)
	}
}

func TestConcurrentInsertsLoseNoRows(t *testing.T) {
	s := open(t)
	if err := s.Exec(t.Context(), "CREATE TABLE t (n INT); INSERT INTO t VALUES (100)"); err != nil {
		t.Fatal(err)
	}
	var workers sync.WaitGroup
	for i := range 8 {
		workers.Go(func() {
			if err := s.Exec(t.Context(), "INSERT INTO t VALUES (?); TABLE t", i); err != nil {
				t.Error(err)
			}
		})
	}
	workers.Wait()
	expectRows(t, s.SQL("SELECT count(*), sum(n) FROM t"), "9\t128\n")
}

func TestCloseEndsAQuery(t *testing.T) {
	s := open(t, sqlcgo.WithEngine(sqlcgo.Interpret))
	err := s.SQL("SELECT * FROM range(1000000000000)").EachBatch(t.Context(), func(sqlcgo.Batch) error { return s.Close() })
	if !errors.Is(err, sqlcgo.ErrClosed) || !errors.Is(s.SQL("SELECT 1").Err(), sqlcgo.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestTheVisitorsErrorComesBack(t *testing.T) {
	enough := errors.New("enough")
	if err := open(t).SQL("SELECT 1").EachBatch(t.Context(), func(sqlcgo.Batch) error { return enough }); !errors.Is(err, enough) {
		t.Errorf("got %v", err)
	}
}

func TestBadOptions(t *testing.T) {
	for _, option := range []sqlcgo.Option{sqlcgo.WithThreads(-1), sqlcgo.WithEngine("fast")} {
		if _, err := sqlcgo.Open(option); err == nil {
			t.Error("Open took a bad option")
		}
	}
}
