package golden

import (
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// numbered joins n copies of text, in which # counts from 1.
func numbered(n int, text, separator string) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.ReplaceAll(text, "#", strconv.Itoa(i+1))
	}
	return strings.Join(copies, separator)
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // the first only ages what is pooled
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// It measures the whole process, so it is not parallel.
func TestHundredsOfOperatorsKeepToTheLimit(t *testing.T) {
	const limit = 32 << 20
	wide := "(SELECT " + numbered(150, "id + # c#", ", ") + " FROM range(10))"
	path := filepath.ToSlash(t.TempDir())
	session := mode{options: engine.Options{Backend: backend.Interpret, Threads: 2, Memory: memory.NewBudget(limit)}}.open()
	if printed := runCase(t.Context(), session, "INSERT OVERWRITE DIRECTORY '"+path+"' USING parquet SELECT * FROM "+wide); printed != "" {
		t.Fatal(printed)
	}
	for name, c := range map[string]struct {
		sql  string
		want int64
	}{
		"distinct": {"SELECT " + numbered(150, "count(DISTINCT c#)", " + ") + " FROM " + wide, 1500},
		"windows":  {"SELECT max(n) FROM (SELECT " + numbered(120, "count(*) OVER (PARTITION BY c#)", " + ") + " n FROM " + wide + ")", 120},
		"grouping sets": {
			"SELECT count(*) FROM (SELECT 1 FROM " + wide + " GROUP BY GROUPING SETS (" + numbered(60, "(c#), (c#, c61), (c#, c62)", ", ") + "))", 1800,
		},
		"union": {
			"SELECT count(*) + 0 * max(hash(*)) FROM (" + numbered(70, "SELECT * FROM parquet.`"+path+"` WHERE c# > 0", " UNION ALL ") + ")", 700,
		},
		"joins that repeat rows": {
			"SELECT max(length(concat(" + numbered(100, "a#.s", ", ") + "))) + 0L FROM range(1) a0 " +
				numbered(100, "LEFT JOIN VALUES (0, 'x'), (1, 'y'), (1, 'z') a#(k, s) ON a#.k = a0.id", " "), 100,
		},
	} {
		result, err := session.Run(t.Context(), parser.Whole(&sqlerr.Source{Text: c.sql}), command.Params{})
		if err != nil {
			t.Fatal(name, err)
		}
		var got, held int64
		before := liveHeap()
		err = result.Each(t.Context(), func(columns []*vector.Vector, rows []vector.Row) error {
			got, held = columns[0].Cell(rows[0]).V.Int64(), liveHeap()-before
			return nil
		})
		if err != nil || got != c.want || held > limit {
			t.Errorf("%s: got %d and %v with %s in use; want %d", name, got, err, memory.FormatSize(held), c.want)
		}
	}
}

func TestABatchThatCannotFitIsRefused(t *testing.T) {
	t.Parallel()
	session := mode{options: engine.Options{Backend: backend.Interpret, Memory: memory.NewBudget(32 << 20)}}.open()
	got := runCase(t.Context(), session, "SELECT "+numbered(8000, "string(id + #)", ", ")+" FROM range(1)")
	if !strings.Contains(got, "[UNABLE_TO_ACQUIRE_MEMORY] a batch with this many columns") {
		t.Errorf("got %.300s", got)
	}
}
