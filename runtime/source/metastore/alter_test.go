//go:build slow

package metastore_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
)

// sparkSees expects the first column of a statement in Spark.
func (w *world) sparkSees(statement string, want ...string) {
	w.Helper()
	if got := w.sparks(statement); !slices.Equal(got, want) {
		w.Errorf("%s: Spark has %q, want %q", statement, got, want)
	}
}

// sparkShows expects some words in a statement's result in Spark.
func (w *world) sparkShows(statement string, words ...string) {
	w.Helper()
	got := strings.Join(w.sparks(statement), "\n")
	for _, word := range words {
		if !strings.Contains(got, word) {
			w.Errorf("%s: Spark has no %q in\n%s", statement, word, got)
		}
	}
}

func TestSparkSeesEachAlterationOfATable(t *testing.T) {
	w := newWorld(t)
	for name, format := range map[string]string{"listed": "USING parquet", "hive": "STORED AS TEXTFILE"} {
		elsewhere := t.TempDir()
		do := func(script string) { w.ours(strings.ReplaceAll(script, "@", name)) }
		w.sparks("CREATE TABLE old_" + name + " (n INT) " + format + " PARTITIONED BY (p INT)")
		do(`INSERT INTO old_@ VALUES (1, 1), (2, 2), (3, 3), (4, 4);
			ALTER TABLE old_@ RENAME TO @;
			ALTER TABLE @ ADD COLUMNS (Late STRING COMMENT 'first');
			ALTER TABLE @ ALTER COLUMN Late COMMENT 'second';
			INSERT INTO @ VALUES (5, 'x', 1);
			ALTER TABLE @ DROP PARTITION (p = 2);
			ALTER TABLE @ PARTITION (p = 3) RENAME TO PARTITION (p = 30);
			TRUNCATE TABLE @ PARTITION (p = 4);
			ALTER TABLE @ ADD PARTITION (p = 5) PARTITION (p = 6);
			ALTER TABLE @ PARTITION (p = 6) SET LOCATION '` + elsewhere + `';
			INSERT INTO @ VALUES (6, 'y', 6);
			ALTER TABLE @ SET TBLPROPERTIES (kept = 'yes', gone = 'yes');
			ALTER TABLE @ UNSET TBLPROPERTIES (gone);
			COMMENT ON TABLE @ IS 'noted';
			ANALYZE TABLE @ COMPUTE STATISTICS FOR ALL COLUMNS`)
		w.agree("TABLE "+name, 4)
		w.sparkSees("SHOW PARTITIONS "+name, "p=1", "p=30", "p=4", "p=5", "p=6")
		w.expect("SHOW PARTITIONS "+name, "p=1", "p=30", "p=4", "p=5", "p=6")
		w.sparkShows("DESCRIBE EXTENDED "+name+" AS JSON", `"comment":"second"`, `"comment":"noted"`, `"kept":"yes"`, `"num_rows":4`)
		w.sparkSees("SELECT n FROM "+name+" WHERE input_file_name() LIKE '%"+elsewhere+"%'", "6")
		if keys := w.sparks("SHOW TBLPROPERTIES " + name); slices.Contains(keys, "gone") {
			t.Errorf("Spark still has %q", keys)
		}
		w.sparkSees("SHOW TABLES LIKE 'old*'")
	}
}

func TestSparkSeesDefaultsLocationsAndRepairs(t *testing.T) {
	w, first, second := newWorld(t), t.TempDir(), t.TempDir()
	w.writeFile(first+"/p=1/a.csv", "1\n")
	w.writeFile(second+"/a.csv", "8;9\n")
	w.ours("CREATE TABLE t (n INT, p INT) USING csv PARTITIONED BY (p) LOCATION '" + first + "'")
	w.writeFile(first+"/p=2/a.csv", "2\n")
	w.ours("MSCK REPAIR TABLE t; ALTER TABLE t ADD COLUMN d INT DEFAULT 7; ALTER TABLE t ALTER COLUMN d SET DEFAULT 8; ALTER TABLE t DROP PARTITION (p = 1)")
	w.sparks("INSERT INTO t (n, p) VALUES (3, 3)")
	w.agree("TABLE t", 2)
	w.expect("TABLE t", "2\t7\t2", "3\t8\t3")
	w.ours("ALTER TABLE t RECOVER PARTITIONS")
	w.agree("TABLE t", 3)

	w.ours("CREATE TABLE u (a INT, b INT) USING csv LOCATION '" + t.TempDir() + "'; ALTER TABLE u SET LOCATION '" + second + "';" +
		"ALTER TABLE u SET SERDEPROPERTIES (sep = ';')")
	w.sparkSees("SELECT a + b FROM u", "17")

	w.ours("CREATE TABLE b CLUSTERED BY (id) SORTED BY (id) INTO 4 BUCKETS AS SELECT id FROM range(40); INSERT INTO b VALUES (7)")
	w.sparkSees("SET spark.sql.sources.bucketing.autoBucketedScan.enabled = false;\nSELECT count(*) FROM b WHERE id IN (7, 8, 9)", "4")
}

func TestEachUsesTheOthersViewsAndFunctions(t *testing.T) {
	w := newWorld(t)
	w.ours(`CREATE TABLE t AS SELECT 1 AS a;
		CREATE VIEW old COMMENT 'noted' AS SELECT 0 AS a;
		ALTER VIEW old AS TABLE t; ALTER VIEW old RENAME TO v; ALTER VIEW v SET TBLPROPERTIES (k = 'v'); ALTER VIEW v WITH SCHEMA EVOLUTION;
		ALTER TABLE t ADD COLUMN b INT;
		CREATE FUNCTION plus(n INT, m INT DEFAULT 2) RETURN n + m;
		CREATE FUNCTION most() RETURN SELECT max(a) FROM t;
		CREATE FUNCTION pairs(n INT) RETURNS TABLE RETURN SELECT n, id FROM range(2);
		ALTER DATABASE ` + w.database + ` SET DBPROPERTIES (lead = 'first')`)
	w.sparks("CREATE FUNCTION minus(n INT) RETURNS INT RETURN -n;\nCREATE FUNCTION ids(n INT) RETURNS TABLE (id BIGINT) RETURN SELECT id + n FROM range(2)")
	w.agree("SELECT plus(1) AS p, most() AS m, minus(1) AS q, * FROM v, pairs(3), ids(1) AS i(k)", 4)
	w.sparkShows("SHOW CREATE TABLE v", "COMMENT 'noted'", "'k' = 'v'", "WITH SCHEMA EVOLUTION")
	w.ours("DROP FUNCTION minus")
	w.sparkSees("SHOW USER FUNCTIONS LIKE 'mi*'")
	if stored, err := w.client.Database(t.Context(), w.database); err != nil || stored.Parameters["lead"] != "first" {
		t.Errorf("the database has %v, %v", stored.Parameters, err)
	}
}

func TestStatementsShowWhatSparksDo(t *testing.T) {
	w := newWorld(t)
	w.ours(`CREATE TABLE t (a INT COMMENT 'key', s STRUCT<x: ARRAY<DECIMAL(3,1)>> DEFAULT NULL, p STRING) USING json OPTIONS (compression 'gzip')
			PARTITIONED BY (p) CLUSTERED BY (a) INTO 2 BUCKETS COMMENT 'it\'s' TBLPROPERTIES (k = 'v', password = 'x');
		INSERT INTO t (a, p) VALUES (1, 'a/b'), (2, NULL)`)
	for _, statement := range []string{"SHOW CREATE TABLE t", "SHOW PARTITIONS t", "SHOW TBLPROPERTIES t", "DESCRIBE EXTENDED t", "DESCRIBE EXTENDED t a"} {
		frame := w.SQL(statement)
		got, err := sqlcgo.Collect[string](t.Context(), frame.Select(frame.Columns()[0]))
		w.check(err)
		// Spark also shows the classes with which it stands in for the table in Hive.
		want := slices.DeleteFunc(w.sparks(statement), func(label string) bool { return strings.HasSuffix(label, "putFormat") || label == "Serde Library" })
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", statement, got, want)
		}
	}
}

// TestSparkReadsThePipelinesFiles uses no metastore on our side.
func TestSparkReadsThePipelinesFiles(t *testing.T) {
	w, warehouse := newWorld(t), t.TempDir()
	for _, day := range []string{"day1", "day2", "day3"} {
		script, err := os.ReadFile("../../../examples/pipeline/" + day + ".sql")
		w.check(err)
		w.Session, err = sqlcgo.Open(sqlcgo.WithWarehouse(warehouse), sqlcgo.WithEngine(sqlcgo.Interpret))
		w.check(err)
		w.check(w.Register("orders", parquet.Table("../../../examples/shop/orders.parquet")))
		w.ours(string(script))
		t.Cleanup(func() { _ = w.Close() })
	}
	w.ours("CREATE TEMPORARY VIEW monthly AS TABLE sales.monthly")
	w.sparks("CREATE OR REPLACE TEMPORARY VIEW monthly USING parquet OPTIONS (mergeSchema true, path '" + warehouse + "/sales.db/monthly')")
	w.agree("SELECT month, count(*) AS n, sum(spent) AS spent, sum(orders) AS orders, sum(hash(*)) AS digest FROM monthly GROUP BY month", 3)
}
