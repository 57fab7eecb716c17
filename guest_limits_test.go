package sqlcgo_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

func TestAGuestsRowsAreCapped(t *testing.T) {
	guest := guestOf(t, open(t), sqlcgo.GuestConfig{MaxRows: 3, MemoryLimit: 8 << 20})
	expectRows(t, guest.SQL("SELECT id FROM range(100000) ORDER BY id LIMIT 3"), "0\n1\n2\n")
	for _, query := range []string{"SELECT * FROM range(4)", "SELECT * FROM range(1000000000000)", "SHOW FUNCTIONS"} {
		_, err := sqlcgo.Collect[sqlcgo.Row](t.Context(), guest.SQL(query))
		expectClass(t, err, "RESULT_TOO_LARGE")
	}
}

func TestAGuestSpillsWithinItsCaps(t *testing.T) {
	const query = "SELECT count(*) FROM (SELECT DISTINCT md5(CAST(id AS STRING)) FROM range(500000))"
	var seen observations
	host := open(t, sqlcgo.WithObserver(seen.add))

	expectRows(t, guestOf(t, host, sqlcgo.GuestConfig{MemoryLimit: 8 << 20}).SQL(query), "500000\n")
	if report := seen.last(); report.SpilledBytes == 0 || report.PeakMemory > 12<<20 {
		t.Errorf("got %+v", report)
	}

	capped := guestOf(t, host, sqlcgo.GuestConfig{MemoryLimit: 8 << 20, MaxSpill: 1 << 20})
	if err := capped.Exec(t.Context(), query); err == nil || !strings.Contains(err.Error(), "disk") {
		t.Errorf("got %v", err)
	}
	expectRows(t, capped.SQL("SELECT count(DISTINCT id) FROM range(1000)"), "1000\n")

	expectRows(t, host.SQL(query), "500000\n")
	if report := seen.last(); report.SpilledBytes != 0 {
		t.Errorf("the host spilled: %+v", report)
	}
}

func TestAGuestCannotFillTheMemoryWithValues(t *testing.T) {
	guest := guestOf(t, open(t), sqlcgo.GuestConfig{MemoryLimit: 8 << 20})
	for _, query := range []string{
		"SELECT length(repeat('x', 200000000))", "SELECT length(repeat('x', 200000000 + id)) FROM range(2)",
		"SELECT size(sequence(1, 50000000 + id)) FROM range(2)", "SELECT size(collect_list(id)) FROM range(20000000)",
	} {
		if err := guest.Exec(t.Context(), query); err == nil {
			t.Errorf("%s ran", query)
		}
	}
	var err error
	for i := 0; i < 100 && err == nil; i++ {
		err = guest.Exec(t.Context(), fmt.Sprintf("DECLARE v%d = repeat('x', 100000)", i))
	}
	if err == nil || !strings.Contains(err.Error(), "too many") {
		t.Errorf("got %v", err)
	}
}

func TestAGuestsStatementMustFitItsMemory(t *testing.T) {
	guest := guestOf(t, open(t), sqlcgo.GuestConfig{MemoryLimit: 8 << 20})
	check(t, guest.Exec(t.Context(), "DECLARE v = repeat('x', 100000)"))
	check(t, guest.Exec(t.Context(), "CREATE TEMP VIEW listed AS SELECT id FROM range(2) WHERE id IN (0"+strings.Repeat(",1", 5000)+")"))
	for _, query := range []string{
		"SELECT 1" + strings.Repeat(", length(v)", 200), "TABLE listed" + strings.Repeat(" UNION ALL TABLE listed", 30),
	} {
		expectClass(t, guest.SQL(query).Err(), "FAILED_TO_PARSE_TOO_COMPLEX")
	}
}

func TestAGuestsStatementsEnd(t *testing.T) {
	const endless = "SELECT count(*) FROM range(1000000) a, range(1000000) b WHERE xxhash64(a.id, b.id) = 0"
	host := open(t)
	err := guestOf(t, host, sqlcgo.GuestConfig{Timeout: 30 * time.Millisecond}).Exec(t.Context(), endless)
	expectClass(t, err, "QUERY_TIMEOUT")
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}

	guest := guestOf(t, host, sqlcgo.GuestConfig{})
	err = guest.SQL("SELECT * FROM range(1000000000000)").EachBatch(t.Context(), func(sqlcgo.Batch) error { return host.Close() })
	if !errors.Is(err, sqlcgo.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestClosingAGuestFreesItsCachedRows(t *testing.T) {
	host := open(t)
	guest := guestOf(t, host, sqlcgo.GuestConfig{})
	check(t, guest.Exec(t.Context(), "CACHE TABLE c AS SELECT xxhash64(id) FROM range(10000)"))
	if held, _ := guest.CachedSize(); held == 0 {
		t.Error("nothing was cached")
	}
	check(t, guest.Close())
	if held, _ := host.CachedSize(); held != 0 {
		t.Errorf("%d bytes are still held", held)
	}
	expectRows(t, host.SQL("SELECT 1"), "1\n")
}
