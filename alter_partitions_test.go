package sqlcgo_test

import (
	"io"
	"os"
	"strings"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/output"
)

func TestAPartitionInsideItsTableMovesWithIt(t *testing.T) {
	dir := t.TempDir()
	s := stored{t, func() *sqlcgo.Session { return open(t, sqlcgo.WithWarehouse(dir), sqlcgo.WithEngine(sqlcgo.Interpret)) }}
	s.run("CREATE TABLE t (n INT, p INT) PARTITIONED BY (p)", "INSERT INTO t VALUES (1, 1)",
		"ALTER TABLE t ADD PARTITION (p = 9) LOCATION '"+dir+"/t/extra'",
		"INSERT OVERWRITE DIRECTORY '"+dir+"/t/extra' USING parquet SELECT 9 AS n", "ALTER TABLE t RENAME TO u")
	s.expect("SELECT * FROM u ORDER BY n", "1|1 9|9")
	s.run("ALTER TABLE u DROP PARTITION (p = 9)", "MSCK REPAIR TABLE u")
	s.expect("TABLE u", "1|1")
	check(t, os.RemoveAll(dir+"/u/extra"))
	s.run("MSCK REPAIR TABLE u", "ALTER TABLE u RENAME COLUMN n TO m")
	s.expect("SELECT m FROM u", "1")
}

func TestRowsThatHaveLeftATableStayOut(t *testing.T) {
	const (
		external = " LOCATION 'DIR/t'"
		moveOne  = "ALTER TABLE t PARTITION (p = 1) SET LOCATION 'DIR/gone'"
	)
	rename := func(from, to string) string {
		return "ALTER TABLE t PARTITION (p = " + from + ") RENAME TO PARTITION (p = " + to + ")"
	}
	for name, c := range map[string]struct {
		location string
		steps    []string
		want     string
	}{
		"dropped, then renamed":    {external, []string{"ALTER TABLE t DROP PARTITION (p = 1)", "INSERT INTO t VALUES (3, 1)", rename("1", "5"), rename("5", "1")}, "2|2 3|1"},
		"renamed, then moved":      {external, []string{rename("2", "5"), "ALTER TABLE t PARTITION (p = 5) SET LOCATION 'DIR/gone'"}, "1|1"},
		"name taken, then dropped": {external, []string{rename("1", "5"), rename("2", "1"), "ALTER TABLE t DROP PARTITION (p = 1)"}, "1|5"},
		"moved, then name taken":   {"", []string{moveOne, rename("1", "5"), rename("2", "1")}, "2|1"},
		"moved, then repaired":     {"", []string{moveOne, "MSCK REPAIR TABLE t DROP PARTITIONS"}, "2|2"},
		"moved and back":           {external, []string{moveOne, "ALTER TABLE t PARTITION (p = 1) SET LOCATION 'DIR/t/p=1'"}, "1|1 2|2"},
	} {
		t.Run(name, func(t *testing.T) {
			s, dir := inWarehouse(t), t.TempDir()
			create := []string{"CREATE TABLE t (n INT, p INT) PARTITIONED BY (p)" + c.location, "INSERT INTO t VALUES (1, 1), (2, 2)"}
			for _, statement := range append(create, c.steps...) {
				s.run(strings.ReplaceAll(statement, "DIR", dir))
			}
			s.expect("SELECT * FROM t ORDER BY n", c.want)
		})
	}
}

func TestPartitionsStayWhenTheirTableIsGivenAnotherLocation(t *testing.T) {
	inEachStore(t, func(s stored) {
		dir := s.TempDir()
		s.run("CREATE TABLE t (n INT, p INT) PARTITIONED BY (p) LOCATION '"+dir+"/old'", "INSERT INTO t VALUES (0, 1), (2, 2)",
			"ALTER TABLE t DROP PARTITION (p = 1)", "INSERT INTO t VALUES (1, 1)",
			"ALTER TABLE t SET LOCATION '"+dir+"/new'", "INSERT INTO t VALUES (3, 3)")
		s.expect("SELECT * FROM t ORDER BY n", "1|1 2|2 3|3")
		s.expect("TABLE parquet.`"+dir+"/new`", "3|3")
		s.run("ALTER TABLE t SET LOCATION '"+dir+"/old'", "INSERT INTO t VALUES (4, 2)")
		s.expect("SELECT * FROM t ORDER BY n", "1|1 2|2 3|3 4|2")

		s.run("ALTER TABLE t DROP PARTITION (p = 1)")
		check(s.T, os.RemoveAll(dir+"/old/p=1"))
		s.run("ALTER TABLE t SET LOCATION '" + dir + "/last'")
		check(s.T, os.Rename(dir+"/old", dir+"/last"))
		s.run("MSCK REPAIR TABLE t SYNC PARTITIONS")
		s.expect("SELECT * FROM t ORDER BY n", "2|2 3|3 4|2")
	})
}

func TestAPartitionWithAMistakenLocationCanBeDropped(t *testing.T) {
	s, dir := inWarehouse(t), t.TempDir()
	s.run("CREATE TABLE t (n INT, a INT, b INT) PARTITIONED BY (a, b) LOCATION '"+dir+"'", "INSERT INTO t VALUES (1, 1, 1), (2, 1, 2)")
	for _, location := range []string{dir, dir + "/a=1"} {
		s.run("ALTER TABLE t ADD PARTITION (a = 9, b = 9) LOCATION '" + location + "'")
		s.expect("SHOW PARTITIONS t", "a=1/b=1 a=1/b=2 a=9/b=9")
		s.run("ALTER TABLE t DROP PARTITION (a = 9)")
		s.expect("SELECT * FROM t ORDER BY n", "1|1|1 2|1|2")
	}
}

func TestADataFrameShowsNoRowsThatHaveLeftItsTable(t *testing.T) {
	failsAfter := func(s stored, location string, statements ...string) {
		s.run("CREATE TABLE t (n INT, p INT) PARTITIONED BY (p)"+location, "INSERT INTO t VALUES (1, 1)")
		held := s.session().Table("t")
		s.run("ALTER TABLE t ADD PARTITION (p = 2)", "INSERT INTO t VALUES (2, 2)")
		expectRows(s.T, held.OrderBy("n"), "1\t1\n2\t2\n")
		s.run(statements...)
		expectClass(s.T, held.Print(s.Context(), io.Discard, output.Spark), "CONCURRENT_WRITE")
	}
	failsAfter(inWarehouse(t), " LOCATION '"+t.TempDir()+"'", "ALTER TABLE t DROP PARTITION (p = 1)")
	inEachStore(t, func(s stored) { failsAfter(s, "", "ALTER TABLE t ADD COLUMN late INT", "TRUNCATE TABLE t") })
}

func TestADatabaseCannotTakeTheFolderOfAnother(t *testing.T) {
	dir := t.TempDir()
	s := open(t, sqlcgo.WithWarehouse(dir))
	check(t, s.Exec(t.Context(), "CREATE DATABASE a LOCATION '"+dir+"/b.db'"))
	expectClass(t, s.Exec(t.Context(), "CREATE DATABASE b"), "LOCATION_ALREADY_EXISTS")
}
