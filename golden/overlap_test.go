package golden

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// scanCounts follows the scans of several tables.
type scanCounts struct{ open, mostOpen atomic.Int32 }

// watchedTable has one row, and calls onLoad before it gives that.
type watchedTable struct {
	*scanCounts
	onLoad func() error
}

func (watchedTable) Schema(context.Context) ([]types.Field, error) {
	return []types.Field{{Name: "n", Type: types.BigInt}}, nil
}

func (w watchedTable) Scan(context.Context, source.Request) (source.Scan, error) {
	w.mostOpen.Store(max(w.mostOpen.Load(), w.open.Add(1)))
	return watchedScan{source.Indexed(1, func(_, _ int, _ []vector.Row, into *vector.Vector) error {
		vector.Values[int64](into)[0] = 21
		return w.onLoad()
	}), w.scanCounts}, nil
}

type watchedScan struct {
	source.Scan
	*scanCounts
}

func (w watchedScan) Close() error {
	w.open.Add(-1)
	return nil
}

type independentTable struct{ watchedTable }

func (independentTable) HoldsNothing() {}

// addUp runs a query whose two scans share no state.
func addUp(t *testing.T, a, b source.Table) string {
	session := mode{options: engine.Options{Backend: backend.Interpret, Threads: 2}}.open()
	for name, table := range map[string]source.Table{"a": a, "b": b} {
		if err := session.Session.Register(name, table); err != nil {
			t.Fatal(err)
		}
	}
	return runCase(t.Context(), session, "SELECT /*+ BROADCAST(a, b) */ max(a.n + b.n) FROM range(5000) LEFT JOIN a ON id = a.n LEFT JOIN b ON id % 50 = b.n")
}

func TestIndependentScansRunTogether(t *testing.T) {
	t.Parallel()
	var counts scanCounts
	bothBegun, begun := make(chan struct{}), atomic.Int32{}
	meet := func() error {
		if begun.Add(1) == 2 {
			close(bothBegun)
		}
		select {
		case <-bothBegun:
			return nil
		case <-time.After(30 * time.Second):
			return errors.New("the other scan never began")
		}
	}
	table := independentTable{watchedTable{&counts, sync.OnceValue(meet)}}
	other := independentTable{watchedTable{&counts, sync.OnceValue(meet)}}
	if got := addUp(t, table, other); !strings.Contains(got, "42") || counts.open.Load() != 0 {
		t.Errorf("got %s, with %d scans left open", got, counts.open.Load())
	}
}

func TestOtherScansAreOpenOneAtATime(t *testing.T) {
	t.Parallel()
	var counts scanCounts
	table := watchedTable{&counts, func() error { return nil }}
	if got := addUp(t, table, table); !strings.Contains(got, "42") || counts.mostOpen.Load() != 1 {
		t.Errorf("got %s, with %d scans open at once", got, counts.mostOpen.Load())
	}
}

func TestAFailureClosesAllScansThatOverlap(t *testing.T) {
	t.Parallel()
	var counts scanCounts
	sound := independentTable{watchedTable{&counts, func() error { return nil }}}
	failing := independentTable{watchedTable{&counts, func() error { return errors.New("the disk is gone") }}}
	for _, tables := range [][2]source.Table{{sound, failing}, {failing, sound}} {
		if got := addUp(t, tables[0], tables[1]); !strings.Contains(got, "the disk is gone") || counts.open.Load() != 0 {
			t.Errorf("got %s, with %d scans left open", got, counts.open.Load())
		}
	}
}
