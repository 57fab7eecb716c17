package sqlcgo_test

import (
	"context"
	"runtime/pprof"
	"strings"
	"sync"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/observe"
)

type observations struct {
	mutex   sync.Mutex
	reports []observe.Query
}

func (o *observations) add(_ context.Context, report observe.Query) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.reports = append(o.reports, report)
}

func (o *observations) last() observe.Query {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.reports[len(o.reports)-1]
}

func TestTheObserverIsToldOnceOfEachStatement(t *testing.T) {
	var seen observations
	s := open(t, sqlcgo.WithObserver(seen.add), sqlcgo.WithEngine(sqlcgo.Interpret))
	ctx := observe.WithName(t.Context(), "load")
	check(t, s.Exec(ctx, "CREATE TABLE t (n BIGINT, k INT) PARTITIONED BY (k); INSERT INTO t SELECT id, id % 4 FROM range(1000)"))
	if report := seen.last(); len(seen.reports) != 2 || report.Name != "load" || report.Rows != 1000 || !strings.HasPrefix(report.SQL, "INSERT") {
		t.Fatalf("got %+v", seen.reports)
	}

	expectRows(t, s.SQL("SELECT k, count(DISTINCT n) FROM t WHERE k % 2 = ? GROUP BY k ORDER BY k", 1), "1\t250\n3\t250\n")
	r := seen.last()
	if len(seen.reports) != 3 || r.Rows != 2 || r.RowsRead != 500 || r.FilesRead != 2 || r.PartitionsSkipped != 2 || r.BytesRead == 0 ||
		r.PeakMemory == 0 || r.Engine != "interpret" || r.Planning <= 0 || r.Elapsed < r.Planning || r.Err != nil {
		t.Errorf("got %+v", seen.reports[2:])
	}

	for _, failing := range []string{"SELEC", "SELECT absent", "SELECT 1 / k FROM t", "DROP TABLE absent"} {
		before := len(seen.reports)
		err := s.Exec(ctx, failing)
		if len(seen.reports) != before+1 || err == nil || seen.last().Err == nil {
			t.Errorf("%s gave %v and %+v", failing, err, seen.reports[before:])
		}
	}

	prepared, err := s.Prepare(ctx, "SELECT n FROM t WHERE n < ?", 0)
	check(t, err)
	before := len(seen.reports)
	_, err = sqlcgo.Collect[int64](ctx, prepared.With(7))
	check(t, err)
	check(t, s.Table("t").Write().CSV(ctx, t.TempDir()+"/out"))
	if got := seen.reports[before:]; len(got) != 2 || got[0].Rows != 7 || got[1].Rows != 1000 {
		t.Errorf("got %+v", got)
	}
}

func TestTheObserverSeesWhatAGuestMayNot(t *testing.T) {
	var seen observations
	host := open(t, sqlcgo.WithObserver(seen.add))
	view := host.SQL("SELECT CAST(concat('classified', id) AS INT) AS n FROM range(1)")
	guest := guestOf(t, host, sqlcgo.GuestConfig{Name: "a", Views: map[string]*sqlcgo.DataFrame{"v": view}})
	got := shown(t, guest.Table("v"))
	if report := seen.last(); strings.Contains(got, "classified") || report.Guest != "a" || !strings.Contains(report.Err.Error(), "classified") {
		t.Errorf("the guest saw %s, and the observer %+v", got, report)
	}
}

func TestWorkersCarryTheQuerysName(t *testing.T) {
	s := open(t, sqlcgo.WithThreads(2))
	var profile strings.Builder
	snapshot := sync.OnceValue(func() error { return pprof.Lookup("goroutine").WriteTo(&profile, 1) })
	check(t, s.RegisterFunction("sample", sqlcgo.Func1Err(func(n int64) (int64, error) { return n, snapshot() })))
	check(t, s.Exec(observe.WithName(t.Context(), "Sampled"), "SELECT sum(sample(id)) FROM range(100000)"))
	if !strings.Contains(profile.String(), `"`+observe.Label+`":"Sampled"`) {
		t.Errorf("no goroutine has the label:\n%s", profile.String())
	}
}
