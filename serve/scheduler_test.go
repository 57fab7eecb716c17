package serve

import (
	"slices"
	"strings"
	"testing"
	"time"

	hive "github.com/beltran/gohive/hiveserver"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/internal/engine"
)

func TestLongQueriesTakeTurnsWithOtherClients(t *testing.T) {
	server := serveScript(t, Config{MaxQueries: 2}, "")
	ann, bob := server.connect(), server.connect()
	long := []*hive.TOperationHandle{ann.start(endlessWork), ann.start(endlessWork), ann.start(endlessWork)}
	ann.awaitState(long[1], hive.TOperationState_RUNNING_STATE)
	bob.awaitState(bob.start("SELECT 1"), hive.TOperationState_FINISHED_STATE)
	if state := ann.state(long[2]); state != hive.TOperationState_PENDING_STATE {
		t.Errorf("the third query of one client is %s", state)
	}

	// Now two clients have one place each.
	bob.awaitState(bob.start(endlessWork), hive.TOperationState_RUNNING_STATE)
	cat := server.connect()
	cat.awaitState(cat.start("SELECT 1"), hive.TOperationState_FINISHED_STATE)
	for _, op := range long {
		check(t, ann.cancel(op)) // also one that is paused
	}
}

func TestAStatementThatHoldsMuchMemoryIsNotPaused(t *testing.T) {
	budget := memory.NewBudget(32 << 20)
	server := serveSession(t, newHost(t, engine.Options{Memory: budget, Threads: 1}, "").Handle(), Config{MaxQueries: 1})
	ann, bob := server.connect(), server.connect()
	heavy := ann.start("SELECT size(collect_list(id)) FROM range(1000000000000) WHERE id < 500000 OR length(string(id)) = 0")
	eventually(t, "the list is held", func() bool { return budget.Used() > budget.Limit()/10 })
	waiting := bob.start("SELECT 1")
	time.Sleep(timeSlice * 3 / 2)
	if state := bob.state(waiting); state != hive.TOperationState_PENDING_STATE {
		t.Errorf("the second statement is %s", state)
	}
	check(t, ann.cancel(heavy))
	bob.awaitState(waiting, hive.TOperationState_FINISHED_STATE)
}

func TestIdleResultsGiveWayToOtherClients(t *testing.T) {
	server := serveSession(t, newHost(t, engine.Options{Memory: memory.NewBudget(64 << 20)}, "").Handle(), Config{})
	idle := server.connect()
	light := idle.start(endlessRows)
	var heavy []*hive.TOperationHandle
	for range 3 {
		op := idle.start("SELECT repeat('x', 9000000 + int(id)) FROM range(2)")
		idle.awaitState(op, hive.TOperationState_FINISHED_STATE)
		heavy = append(heavy, op)
	}
	server.connect().expect("SELECT length(repeat('x', 15000000 + int(id))) FROM range(1)", "15000000")

	if _, err := idle.page(light, 1); err != nil {
		t.Errorf("a statement that holds no large value gives %v", err)
	}
	if !slices.ContainsFunc(heavy, func(op *hive.TOperationHandle) bool {
		_, err := idle.page(op, 1)
		return err != nil && strings.Contains(err.Error(), "another client needed the memory")
	}) {
		t.Error("no statement says that it gave way")
	}
}

func TestIdleTablesGiveWayToAGroupThatCannotSpill(t *testing.T) {
	budget := memory.NewBudget(64 << 20)
	server := serveSession(t, newHost(t, engine.Options{Memory: budget, Threads: 1}, "").Handle(), Config{})
	idle := server.connect()
	idle.awaitState(idle.start("SELECT id, repeat('x', 100) FROM range(100000) ORDER BY hash(id)"), hive.TOperationState_FINISHED_STATE)
	cached := memory.Account{Budget: budget}
	cached.Hold(int(budget.Limit() - budget.Used()))
	server.connect().expect("SELECT size(collect_list(id)) FROM range(300000)", "300000")
}
