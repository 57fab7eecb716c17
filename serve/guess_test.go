package serve

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/csv"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// guessable is what a table of text files can do.
type guessable interface {
	source.Table
	source.Guesser
	source.FileBacked
}

// watchedTable notes whether it has had to infer its columns in full.
type watchedTable struct {
	guessable
	inferred atomic.Bool
}

func (w *watchedTable) Schema(ctx context.Context) ([]types.Field, error) {
	w.inferred.Store(true)
	return w.guessable.Schema(ctx)
}

func TestAClientGetsTheTypesOfAllRecords(t *testing.T) {
	// The last record lies beyond the sample, and makes a DOUBLE of late.
	text := "early,late,note\n" + strings.Repeat("1,1,"+strings.Repeat("x", 100)+"\n", 12_000) + "2,1.5,x\n"
	path := filepath.Join(t.TempDir(), "t.csv")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	for _, c := range []struct {
		query, want string
		infers      bool
	}{
		{"SELECT sum(early) FROM t", "12002", false},
		{"SELECT sum(late) FROM t", "12001.5", true},
		{"SELECT string(late) FROM t LIMIT 1", "1.0", true},
		{"SELECT DISTINCT string(late) FROM t WHERE early = 1", "1.0", true},
		{"SELECT repeat(note, 10) FROM t WHERE early = 1", strings.TrimSpace(strings.Repeat(strings.Repeat("x", 1000)+" ", 12_000)), true}, // too large to hold back
	} {
		host, err := sqlcgo.Open(sqlcgo.WithEngine(sqlcgo.Interpret), sqlcgo.WithWarehouse(""))
		check(t, err)
		t.Cleanup(func() { host.Close() })
		table := &watchedTable{guessable: csv.Table(path).(guessable)}
		check(t, host.Register("t", table))
		got, err := serveSession(t, host, Config{}).connect().query(c.query)
		if got != c.want || err != nil {
			t.Errorf("%s\ngot %.80q of %d bytes, %v\nwant %.80q of %d", c.query, got, len(got), err, c.want, len(c.want))
		}
		if table.inferred.Load() != c.infers {
			t.Errorf("that %s needs full inference is %t", c.query, c.infers)
		}
	}
}
