package sqlcgo_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/rule"
)

// planning counts the work of the analyzer and of the optimizer.
type planning struct{ analysed, optimized atomic.Int64 }

func (p *planning) options() []sqlcgo.Option {
	analysed := func(plan ir.Plan) ir.Plan {
		switch plan.(type) {
		case *syntax.Select, *syntax.Values:
			p.analysed.Add(1)
		default:
		}
		return plan
	}
	optimized := func(plan ir.Plan) ir.Plan {
		p.optimized.Add(1)
		return plan
	}
	return []sqlcgo.Option{
		sqlcgo.WithEngine(sqlcgo.Interpret),
		sqlcgo.WithAnalyzerRule(rule.Rule{Name: "count analyses", Apply: analysed}),
		sqlcgo.WithOptimizerRule(rule.Rule{Name: "count optimizations", Apply: optimized}),
	}
}

func TestALoopPlansItsBodyOnce(t *testing.T) {
	const script = `BEGIN
	  DECLARE i = 0;
	  DECLARE name = 't';
	  WHILE i < :rounds DO
	    BEGIN
	      DECLARE next = i + 1;
	      INSERT INTO IDENTIFIER(name) SELECT next;
	      SET i = next;
	      SET total = (SELECT sum(n) FROM t WHERE n <= i);
	      FOR r AS SELECT id FROM range(2) WHERE id < i DO
	        CASE r.id WHEN 0 THEN SELECT i, total; ELSE SET name = 't'; END CASE;
	      END FOR;
	    END;
	  END WHILE;
	END`
	work := func(rounds int) [2]int64 {
		var counts planning
		s := open(t, counts.options()...)
		check(t, s.Exec(t.Context(), "CREATE TABLE t (n INT); DECLARE total BIGINT"))
		expectRows(t, s.SQL(script, sqlcgo.Named("rounds", rounds)), fmt.Sprintf("%d\t%d\n", rounds, rounds*(rounds+1)/2))
		return [2]int64{counts.analysed.Load(), counts.optimized.Load()}
	}
	if few, many := work(2), work(9); few != many || few[0] == 0 || few[1] == 0 {
		t.Errorf("2 rounds took %v analyses and optimizations, and 9 took %v", few, many)
	}
}

func TestALoopFollowsWhatAnotherProcessRedefines(t *testing.T) {
	const script = `BEGIN
	  DECLARE i = 0L;
	  WHILE i < 2 DO
	    INSERT INTO t (round, n) SELECT i, n FROM v;
	    SET i = redefine(i);
	  END WHILE;
	  SELECT * FROM t WHERE round = 1;
	END`
	for _, c := range []struct{ name, change, want string }{
		{"function", "CREATE OR REPLACE FUNCTION f() RETURN 2", "1\t2\n"},
		{"view", "ALTER VIEW v AS SELECT 3 AS n", "1\t3\n"},
		{"dropped target", "DROP TABLE t; CREATE TABLE t (n STRING, round BIGINT)", "1\t1\n"},
		{"renamed target", "ALTER TABLE t RENAME TO old; CREATE TABLE t AS TABLE old", "1\t1\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			warehouse := sqlcgo.WithWarehouse(t.TempDir())
			s, other := open(t, warehouse), open(t, warehouse)
			check(t, s.Exec(t.Context(), `CREATE FUNCTION f() RETURN 1; CREATE VIEW v AS SELECT f() AS n;
				CREATE TABLE t (round BIGINT, n INT) USING parquet LOCATION '`+t.TempDir()+"'"))
			redefine := sync.OnceFunc(func() {
				if err := other.Exec(t.Context(), c.change); err != nil {
					t.Error(err)
				}
			})
			check(t, s.RegisterFunction("redefine", sqlcgo.Func1(func(i int64) int64 {
				redefine()
				return i + 1
			})))
			expectRows(t, s.SQL(script), c.want)
		})
	}
}

func TestAScriptsVariablesAreItsOwn(t *testing.T) {
	s := open(t)
	var running sync.WaitGroup
	for step := 1; step <= 4; step++ {
		running.Go(func() {
			const script = "BEGIN DECLARE i, n = 0; WHILE i < 200 DO SET i = i + 1, n = n + ?; END WHILE; SELECT n; END"
			expectRows(t, s.SQL(script, step), fmt.Sprintln(200*step))
		})
	}
	running.Wait()
	expectClass(t, s.SQL("SELECT n").Err(), "UNRESOLVED_COLUMN")
}

func TestAScriptCountsItsRowsAndKeepsItsResult(t *testing.T) {
	s := open(t)
	written, err := s.ExecRows(t.Context(), `CREATE TABLE t AS SELECT 0L AS id;
		BEGIN INSERT INTO t SELECT * FROM range(1, 5000); EXECUTE IMMEDIATE 'INSERT INTO t SELECT ?' USING ?; END`, 5000)
	if written != 5001 || err != nil {
		t.Fatalf("it wrote %d rows, with error %v", written, err)
	}
	result := s.SQL("BEGIN SELECT id, string(id) AS text FROM t; DROP TABLE t; END")
	expectRows(t, result.Where(sqlcgo.Col("id").Eq(5000)), "5000\t5000\n")
	if count, err := result.Count(t.Context()); count != 5001 || err != nil {
		t.Errorf("it has %d rows, with error %v", count, err)
	}
}

// caught puts statements under a handler for every error.
func caught(statements string) string {
	return "BEGIN DECLARE EXIT HANDLER FOR SQLEXCEPTION SELECT 'caught'; " + statements + " END"
}

func TestNoHandlerCatchesACancellation(t *testing.T) {
	s := open(t)
	for _, endless := range []string{
		"l: LOOP ITERATE l; END LOOP;", "WHILE true DO BEGIN END; END WHILE;",
		"SELECT count(*) FROM range(1000000) a, range(1000000) b WHERE xxhash64(a.id, b.id) = 0;",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if err := s.Exec(ctx, caught(endless)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s gave %v", endless, err)
		}
		cancel()
		guest := guestOf(t, s, sqlcgo.GuestConfig{Timeout: 20 * time.Millisecond})
		expectClass(t, guest.Exec(t.Context(), caught(endless)), "QUERY_TIMEOUT")
	}
}

func TestNoHandlerCatchesAGuestsLimit(t *testing.T) {
	guest := guestOf(t, open(t), sqlcgo.GuestConfig{MaxRows: 3, MemoryLimit: 8 << 20})
	var many strings.Builder
	for i := range 20 {
		fmt.Fprintf(&many, "DECLARE v%d = repeat('x', 500000);", i)
	}
	for statements, class := range map[string]string{
		"SELECT * FROM range(4);":                                    "RESULT_TOO_LARGE",
		"EXECUTE IMMEDIATE 'SELECT * FROM range(4)';":                "RESULT_TOO_LARGE",
		"BEGIN DECLARE s = 'x'; LOOP SET s = s || s; END LOOP; END;": "UNABLE_TO_ACQUIRE_MEMORY",
		"BEGIN " + many.String() + " END;":                           "UNABLE_TO_ACQUIRE_MEMORY",
	} {
		expectClass(t, guest.Exec(t.Context(), caught(statements)), class)
	}
	expectRows(t, guest.SQL(caught("SELECT 1 / 0;")), "caught\n")
}

func TestForSpillsALargeResult(t *testing.T) {
	const script = `BEGIN
	  DECLARE n = 0;
	  rows: FOR SELECT id, sha2(string(id), 512) AS text FROM range(60000) DO
	    SET n = n + length(text);
	    IF id = 2 THEN LEAVE rows; END IF;
	  END FOR;
	  SELECT n;
	END`
	host := open(t)
	expectRows(t, guestOf(t, host, sqlcgo.GuestConfig{MemoryLimit: 8 << 20}).SQL(script), "384\n")
	capped := guestOf(t, host, sqlcgo.GuestConfig{MemoryLimit: 8 << 20, MaxSpill: 1 << 20})
	expectClass(t, capped.Exec(t.Context(), script), "UNABLE_TO_ACQUIRE_MEMORY")
}
