package serve

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/internal/engine"
)

const secret = "TOPSECRET"

// hidingViews each give the rows (1, '10') and (3, '30') of h, and hide (2, secret).
var hidingViews = map[string]string{
	"filtered":  "SELECT * FROM h WHERE id != 2",
	"by_call":   "SELECT * FROM h WHERE length(upper(s)) < 3",
	"by_arith":  "SELECT * FROM h WHERE (id + 1) % 2 = 0",
	"by_chance": "SELECT * FROM h WHERE id != 2 OR rand() > 2",
	"semi":      "SELECT * FROM h WHERE id IN (SELECT id FROM allowed)",
	"anti":      "SELECT * FROM h WHERE NOT EXISTS (SELECT 1 FROM range(2, 3) r WHERE r.id = h.id)",
	"scalar":    "SELECT * FROM h WHERE id != (SELECT min(id) + 1 FROM allowed)",
	"joined":    "SELECT h.* FROM h JOIN allowed USING (id)",
	"outer":     "SELECT h.* FROM allowed a LEFT JOIN h ON a.id = h.id",
	"having":    "SELECT min(id) id, s FROM h GROUP BY s HAVING min(id) != 2",
	"ranked":    "SELECT id, s FROM (SELECT *, min(id) OVER (PARTITION BY s) m FROM h) WHERE m != 2",
	"limited":   "SELECT * FROM h ORDER BY s LIMIT 2",
	"excepted":  "SELECT * FROM h EXCEPT SELECT * FROM h WHERE id = 2",
	"united":    "SELECT * FROM h WHERE id IN (SELECT min(id) FROM allowed) UNION ALL SELECT * FROM h WHERE id = 3",
	"shared":    "WITH c AS (SELECT DISTINCT * FROM h) SELECT a.* FROM c a JOIN c b ON a.id + b.id = 4 AND a.id != b.id",
	"nested":    "SELECT * FROM inner_view",
	"computed":  "SELECT id, int(s) s FROM h WHERE id IN (SELECT id FROM allowed)",
	"inline":    "SELECT * FROM VALUES (1, '10'), (2, '" + secret + "'), (3, '30') t(id, s) WHERE id IN (SELECT id FROM allowed)",
	"called":    "SELECT * FROM above(0)",
}

// probes each give 10 for a relation V with those rows, and fail if they meet the hidden one.
var probes = []string{
	"SELECT s FROM V WHERE int(s) = 10",
	"SELECT s FROM V WHERE id < 3 AND s = 10",
	"SELECT s FROM V WHERE CASE WHEN id = 2 THEN raise_error(string(s)) IS NULL ELSE id = 1 END",
	"SELECT s FROM V WHERE id = 1 OR id = 2 AND length(repeat('x', int(id) * 1000000000)) > 0",
	"SELECT s FROM V v JOIN range(11) r ON int(v.s) = r.id",
	"SELECT s FROM V v JOIN range(2) r ON v.id = r.id AND int(v.s) > 0",
	"SELECT s FROM range(2) r LEFT JOIN V v ON v.id = r.id AND int(v.s) > 0 WHERE r.id = 1",
	"SELECT id FROM range(11) r WHERE EXISTS (SELECT 1 FROM V v WHERE int(v.s) = r.id)",
	"SELECT (SELECT max(s) FROM V v WHERE int(v.s) = r.id) FROM range(10, 11) r",
	"SELECT id FROM range(11) WHERE id IN (SELECT int(s) FROM V)",
	"WITH c AS (SELECT DISTINCT * FROM V) SELECT a.s FROM c a, c b WHERE int(a.s) = 10 AND int(b.s) = 30",
	"SELECT (SELECT min(int(s)) FROM V) + 0 * (SELECT count(*) FROM V)",
	"SELECT k FROM (SELECT int(s) k, count(*) FROM V GROUP BY 1) WHERE k = 10",
	"SELECT s FROM (SELECT * FROM V UNION ALL SELECT 4, '40') WHERE int(s) = 10",
	"CREATE OR REPLACE TEMPORARY VIEW mine AS SELECT * FROM V WHERE int(s) = 10; SELECT s FROM mine",
}

var placeholder = regexp.MustCompile(`\bV\b`)

func hidingSetup(t *testing.T) string {
	return fmt.Sprintf(`
INSERT OVERWRITE DIRECTORY '%[1]s' USING parquet SELECT * FROM VALUES (1, '10'), (2, '%[2]s'), (3, '30') t(id, s);
CREATE VIEW allowed AS SELECT id FROM range(1, 4, 2);
CREATE FUNCTION above(least INT) RETURNS TABLE RETURN SELECT * FROM parquet.`+"`%[1]s`"+` WHERE id > least AND id IN (FROM allowed);
CREATE TEMPORARY VIEW h AS SELECT * FROM parquet.`+"`%[1]s`"+`;
CREATE TEMPORARY VIEW inner_view AS SELECT * FROM h WHERE id IN (SELECT id FROM allowed);
`, filepath.ToSlash(filepath.Join(t.TempDir(), "h")), secret)
}

func serveHiding(t *testing.T, config Config, more string) *client {
	return serveSession(t, newHost(t, engine.Options{Debug: compile.Debug{CheckPlans: true}}, hidingSetup(t)+more).Handle(), config).connect()
}

func TestNoExpressionOfAClientMeetsAHiddenRow(t *testing.T) {
	setup, relations := "", []string{"above(0)", "above(int(current_date IS NULL))"}
	for name, query := range hidingViews {
		setup += fmt.Sprintf("CREATE GLOBAL TEMPORARY VIEW v_%s AS %s;", name, query)
		relations = append(relations, "global_temp.v_"+name)
	}
	c := serveHiding(t, Config{}, setup)
	for _, relation := range relations {
		for _, probe := range probes {
			c.expect(placeholder.ReplaceAllString(probe, relation), "10")
		}
	}
}

func TestArgumentsCannotProbeWhatAFunctionHides(t *testing.T) {
	c := serveHiding(t, Config{}, `
CREATE VIEW keyed AS FROM VALUES (1, '10'), (2, '`+secret+`') t(id, s);
CREATE FUNCTION by_key(k INT) RETURNS TABLE RETURN SELECT s FROM keyed WHERE id = k;
CREATE FUNCTION value_of(k INT) RETURN (SELECT max(s) FROM keyed WHERE id = k);
CREATE FUNCTION search(k INT, pattern STRING) RETURNS TABLE
  RETURN SELECT s FROM keyed WHERE id = k AND s RLIKE pattern AND id IN (FROM allowed);`)
	c.expect("SELECT s FROM VALUES (1) o(k), LATERAL by_key(k) WHERE int(s) = 10", "10")
	c.expect("SELECT k FROM VALUES (1) o(k) WHERE int(value_of(k)) = 10", "1")
	c.expect("SELECT k FROM VALUES (1) o(k) WHERE EXISTS (SELECT 1 FROM by_key(k) WHERE int(s) = 10)", "1")
	c.expect("SELECT * FROM search(1, '^1')", "10")
	for _, pattern := range []string{"concat('(', current_date)", "string(int('x'))"} {
		_, hidden := c.run("SELECT * FROM search(2, " + pattern + ")")
		_, missing := c.run("SELECT * FROM search(4, " + pattern + ")")
		if (hidden == nil) != (missing == nil) {
			t.Errorf("with %s a hidden row gives %v, and none gives %v", pattern, hidden, missing)
		}
	}
}

// lockedLog is a log that the test may read while the server writes it.
type lockedLog struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (l *lockedLog) Write(line []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.Write(line)
}

func (l *lockedLog) String() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.text.String()
}

func TestErrorsOfAViewGoToTheLogAlone(t *testing.T) {
	path, log := filepath.Join(t.TempDir(), "bad.csv"), &lockedLog{}
	check(t, os.WriteFile(path, []byte("1\n"+secret+"\n"), 0o600))
	c := serveHiding(t, Config{Logger: slog.New(slog.NewTextHandler(log, nil))}, `
CREATE GLOBAL TEMPORARY VIEW failing AS SELECT id FROM h WHERE int(s) > 0;
CREATE GLOBAL TEMPORARY VIEW masked AS SELECT int(s) % 10 digit FROM h;
CREATE TEMPORARY VIEW strict (id INT) USING csv OPTIONS (path '`+filepath.ToSlash(path)+`', mode 'FAILFAST');
CREATE GLOBAL TEMPORARY VIEW malformed AS SELECT * FROM strict WHERE id = 1;
CREATE FUNCTION digit() RETURN int((SELECT '`+secret+`' FROM range(1))) % 10;`)
	for _, sql := range []string{
		"SELECT * FROM global_temp.failing",
		"SELECT * FROM global_temp.failing WHERE id = 1", // fails as it does for any other id
		"SELECT * FROM global_temp.masked",
		"SELECT * FROM global_temp.malformed",
		"SELECT digit()",
		"CACHE TABLE global_temp.failing",
		"DECLARE v BIGINT; SET VAR v = (SELECT max(id) FROM global_temp.failing)",
	} {
		logged := strings.Count(log.String(), secret)
		_, err := c.run(sql)
		if err == nil || strings.Contains(err.Error(), secret) || !strings.Contains(err.Error(), "could show data that it hides") {
			t.Errorf("%s gives %v", sql, err)
		}
		if strings.Count(log.String(), secret) == logged {
			t.Errorf("%s logs nothing", sql)
		}
	}
	c.expectError("SELECT int(s || 'x') FROM above(2)", "30x")
}

func TestPlansShowNothingBehindABarrier(t *testing.T) {
	c := serveHiding(t, Config{}, `
CREATE VIEW inline AS `+hidingViews["inline"]+`;
CREATE FUNCTION f() RETURN (SELECT '`+secret+`' > '' FROM range(1));
CREATE FUNCTION next(n BIGINT) RETURN n + 1;`)
	for _, mode := range []string{"", "EXTENDED", "COST", "CODEGEN"} {
		for _, query := range []string{"SELECT * FROM inline", "SELECT * FROM above(0)", "SELECT f()", "SELECT next(id) FROM range(2)"} {
			plan, err := c.run("EXPLAIN " + mode + " " + query)
			if err != nil || strings.Contains(plan, secret) || strings.Contains(plan, "parquet") {
				t.Errorf("EXPLAIN %s %s gives %v\n%s", mode, query, err, plan)
			}
		}
	}
	c.expect("EXPLAIN SELECT id FROM inline WHERE int(s) = 10 AND id = 1", `== Physical Plan ==
Project [id]
  Filter (cast(s AS int) = 10)
    Barrier view default.inline
      Scan view default.inline [id, s] where [(id = 1)]
`)
	c.expectError("EXPLAIN ANALYZE SELECT * FROM inline WHERE id = 2", "INSUFFICIENT_PERMISSIONS")
	c.expect("DESCRIBE FUNCTION f", "Function: f")
}

func TestClientsUseRowsCachedBehindABarrier(t *testing.T) {
	c := serveHiding(t, Config{}, "CREATE VIEW twice AS SELECT * FROM above(0) JOIN allowed USING (id); CACHE TABLE twice")
	if plan, err := c.run("EXPLAIN SELECT * FROM twice"); err != nil || !strings.Contains(plan, "Scan cached twice") {
		t.Errorf("got %v\n%s", err, plan)
	}
	c.expect("SELECT s FROM twice WHERE int(s) = 10", "10")
}

func TestASeededDrawDoesNotSortByHiddenColumns(t *testing.T) {
	c := serveHiding(t, Config{}, "CREATE VIEW paid AS SELECT name FROM VALUES (9, 'ann'), (1, 'bob') t(salary, name) JOIN range(1)")
	c.expect("SELECT name FROM paid WHERE rand(1) < 2", "ann bob")
}

func TestOrderTimestampsAndConstantArgumentsPassABarrier(t *testing.T) {
	c := serveHiding(t, Config{}, `
CREATE VIEW events AS SELECT id, timestamp_seconds(id * 86400) at FROM range(5) WHERE id != 3 ORDER BY id DESC;
CREATE FUNCTION upto(n BIGINT) RETURNS TABLE RETURN SELECT * FROM range(5) WHERE id > 0 AND id < n;`)
	c.expect("SELECT id FROM events WHERE at > '1970-01-02' LIMIT 2", "4 2")
	c.expect("SELECT count(*) FROM upto(1 + 2)", "2")
	plan, err := c.run("EXPLAIN SELECT id FROM events WHERE at > '1970-01-02'")
	if err != nil || !strings.Contains(plan, "Scan view default.events [id, at] where") {
		t.Errorf("got %v\n%s", err, plan)
	}
}
