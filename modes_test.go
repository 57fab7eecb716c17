package sqlcgo_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/sqlc-go/sqlc-go"
)

const ansiKey = "spark.sql.ansi.enabled"

func TestASessionStartsAndResetsWithItsSettings(t *testing.T) {
	s := open(t, WithSetting(ansiKey, "false"))
	quotient := func() *DataFrame { return s.Range(0, 1).Select(Expr("1 / id AS q")) }
	expect(t, quotient(), "q: <nil>")
	run(t, s, "SET "+ansiKey+" = true")
	if _, err := Collect[Row](t.Context(), quotient()); err == nil || !strings.Contains(err.Error(), "DIVIDE_BY_ZERO") {
		t.Errorf("in ANSI mode the error is %v", err)
	}
	run(t, s, "RESET")
	expect(t, quotient(), "q: <nil>")
	run(t, s, "SET spark:"+ansiKey+" = true; RESET spark:"+ansiKey+"; SET spark.sql.scripting.enabled = true")
	expect(t, quotient(), "q: <nil>")

	if _, err := Open(WithSetting(ansiKey, "maybe")); err == nil || !strings.Contains(err.Error(), "INVALID_CONF_VALUE") {
		t.Errorf("for a bad value the error is %v", err)
	}
}

func TestCachedRowsServeOnlyTheirOwnMode(t *testing.T) {
	s := open(t, WithSetting(ansiKey, "false"))
	const query = "SELECT int(id + 2147483648) AS n FROM range(1)"
	run(t, s, "CACHE TABLE wrapped AS "+query+"; SET "+ansiKey+" = true")
	expect(t, s.Table("wrapped"), "n: -2147483648")
	if _, err := Collect[Row](t.Context(), s.SQL(query)); err == nil || !strings.Contains(err.Error(), "CAST_OVERFLOW") {
		t.Errorf("the error is %v", err)
	}
}

func TestADataFrameReadsItsSQLInTheSessionsDialect(t *testing.T) {
	s := open(t, WithSetting("spark.sql.timestampType", "TIMESTAMP_NTZ"), WithSetting("spark.sql.caseSensitive", "true"),
		WithSetting("spark.sql.parser.escapedStringLiterals", "true"))
	df := s.Range(0, 1).Select(Call("typeof", Lit("2020").Cast("timestamp")).As("a"), Expr(`length('\n') AS b`))
	expect(t, df.WithColumn("A", Expr(`length('\t')`).Plus(1)), "a,b,A: timestamp_ntz 2 3")
}

func TestABadValueNamesNoOtherPartition(t *testing.T) {
	for _, ansi := range []string{"true", "false"} {
		s := open(t, WithSetting(ansiKey, ansi))
		run(t, s, "CREATE TABLE t (n INT, p INT) USING parquet PARTITIONED BY (p); INSERT INTO t VALUES (1, 1), (2, NULL)")
		for _, statement := range []string{
			"ALTER TABLE t DROP PARTITION (p = %s)", "TRUNCATE TABLE t PARTITION (p = %s)", "INSERT OVERWRITE t PARTITION (p = %s) VALUES (9)",
		} {
			for _, value := range []string{"'x'", "'1.5'", "1.5", "1.5D", "true", "4294967297"} {
				statement := fmt.Sprintf(statement, value)
				if err := s.Exec(t.Context(), statement); err == nil || !strings.Contains(err.Error(), "CAST_") {
					t.Errorf("with %s=%s, %s gives %v", ansiKey, ansi, statement, err)
				}
			}
		}
		expect(t, s.SQL("SELECT sum(n) AS n FROM t"), "n: 3")
		run(t, s, "SET spark.sql.storeAssignmentPolicy = LEGACY; ALTER TABLE t DROP PARTITION (p = 1.5)")
		expect(t, s.SQL("SELECT sum(n) AS n FROM t"), "n: 2")
	}
}

func TestADefaultDependsOnNeitherTheModeNorAVariable(t *testing.T) {
	s := open(t, WithSetting(ansiKey, "false"))
	run(t, s, "DECLARE v = 1")
	for _, statement := range []string{
		"CREATE TABLE t (n INT DEFAULT 'x')", "CREATE TABLE t (n INT DEFAULT v)", "BEGIN DECLARE i = 1; CREATE TABLE t (n INT DEFAULT i + 1); END",
	} {
		expectClass(t, s.Exec(t.Context(), statement), "INVALID_DEFAULT_VALUE")
	}
}

func TestADefaultMeansTheSameOnceItIsStored(t *testing.T) {
	s := open(t, WithWarehouse(t.TempDir()),
		WithSetting("spark.sql.parser.escapedStringLiterals", "true"), WithSetting("spark.sql.timestampType", "TIMESTAMP_NTZ"))
	for _, column := range []string{`STRING DEFAULT 'C:\tmp'`, "STRING DEFAULT TIMESTAMP '2020-01-01'", "STRING DEFAULT CAST('2020' AS TIMESTAMP)"} {
		expectClass(t, s.Exec(t.Context(), "CREATE TABLE t (c "+column+")"), "UNSUPPORTED_FEATURE")
	}
	run(t, s, `CREATE TABLE t (n INT DEFAULT (1 + 2) * -3, path STRING DEFAULT r'C:\tmp', day DATE DEFAULT current_date, k INT);
		INSERT INTO t (k) VALUES (0)`)
	expect(t, s.SQL("SELECT n, length(path) AS length FROM t"), "n,length: -9 6")
}
