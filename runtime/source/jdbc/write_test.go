//go:build slow

package jdbc_test

import (
	"strings"
	"sync"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
)

func (d *database) writer(query, table string, mode sqlcgo.SaveMode) sqlcgo.Writer {
	return d.SQL(query).Write().Format("jdbc").Option("url", d.url).Option("dbtable", table).Mode(mode)
}

func (d *database) save(query, table string, mode sqlcgo.SaveMode) error {
	return d.SQL(query).Write().Mode(mode).JDBC(d.Context(), d.url.String(), table)
}

func TestEveryTypeComesBack(t *testing.T) {
	onBoth(t, func(d *database) {
		d.vacate("copied")
		d.run("SET TIME ZONE 'Europe/Oslo'")
		query := `SELECT true b, 1y t, 2s s, 3 ` + "`a \"b``c?`" + `, -9223372036854775808L l, 1.2345678f f, 0.1d x,
			123456789012345678901234567890.12345678 m, 'é😀\\ \'' text, '' empty, X'41' bytes, X'' none, DATE'1582-10-10' day,
			TIMESTAMP'2024-10-27 00:30:00.000001Z' at, TIMESTAMP_NTZ'2024-03-31 02:30' wall, string(NULL) missing` +
			d.either(`, double('-inf') low, array('a"\\,', NULL, 'NULL') texts, array(X'41') blobs, array(1.5, NULL) numbers,
				array(TIMESTAMP'2024-01-01') times, array(true) flags, array(float('nan'), 1e30f) floats`, "")
		want, err := d.answer(query)
		d.check(err)
		d.run("CREATE TABLE copied " + d.using("copied", "") + " AS " + query)
		d.expect("SELECT * FROM copied", want)
		d.view("again", "copied", ", preferTimestampNTZ true")
		d.expect("SELECT * FROM again", want)
		d.expectError(d.save("SELECT map(1, 2) pairs", "copied", sqlcgo.Overwrite), "column pairs", "MAP")
	})
}

func TestATimeIsWrittenAndReadWhenDeclared(t *testing.T) {
	onBoth(t, func(d *database) {
		d.vacate("clocks")
		d.run("SET TIME ZONE 'Europe/Oslo'")
		d.check(d.save("SELECT TIME'23:59:59.999999' at"+d.either(", array(TIME'01:00', NULL) times", ""), "clocks", sqlcgo.ErrorIfExists))
		d.view("usual", "clocks", "")
		d.expect("SELECT at FROM usual", "1970-01-01 23:59:59.999999")
		d.run("CREATE TEMPORARY VIEW declared (at TIME" + d.either(", times ARRAY<TIME>) ", ") ") + d.using("clocks", ""))
		d.run("INSERT INTO declared (at) VALUES (TIME'00:00')")
		d.expect("SELECT * FROM declared WHERE at > '12:00'", "23:59:59.999999"+d.either("|[01:00:00,null]", ""))
		d.expect("SELECT min(at) FROM declared", "00:00:00")
		d.native("INSERT INTO clocks (at) VALUES ('24:00:00')")
		d.expectFailure("SELECT at FROM declared", "24:00:00", "does not fit TIME")
	})
}

func TestSaveModes(t *testing.T) {
	onBoth(t, func(d *database) {
		d.vacate("saved")
		d.check(d.save("SELECT id FROM range(2500)", "saved", sqlcgo.ErrorIfExists))
		d.view("saved", "saved", "")
		d.expectError(d.save("SELECT 1L id", "saved", sqlcgo.ErrorIfExists), "ALREADY_EXISTS")
		d.check(d.save("SELECT 1L id", "saved", sqlcgo.Ignore))
		d.check(d.save("SELECT 7 ID", "saved", sqlcgo.Append))
		d.run("INSERT INTO saved VALUES (NULL)")
		d.expect("SELECT count(*), sum(id) FROM saved", "2502|3123757")
		d.run("INSERT OVERWRITE saved SELECT id + 1 FROM saved WHERE id < 2")
		d.expect("SELECT * FROM saved ORDER BY id", "1;2")

		d.expectError(d.writer("SELECT 'x' name", "saved", sqlcgo.Overwrite).Option("truncate", true).Save(d.Context()), "no column name")
		d.check(d.writer("SELECT string(id) name FROM saved", "saved", sqlcgo.Overwrite).
			Option("createTableColumnTypes", "name VARCHAR(3)").Save(d.Context()))
		d.view("saved", "saved", "")
		d.expect("DESCRIBE saved", "name|varchar(3)|")
		d.expect("SELECT * FROM saved ORDER BY name", "1;2")
	})
}

func TestAFailedWriteLeavesTheOldRows(t *testing.T) {
	onBoth(t, func(d *database) {
		d.create("kept", "(id int PRIMARY KEY, name varchar(3))", "VALUES (1, 'old')")
		d.vacate("never")
		const late = " FROM range(3000)"
		for _, mode := range []sqlcgo.SaveMode{sqlcgo.Append, sqlcgo.Overwrite} {
			d.expectError(d.save("SELECT int(id % 2999 + 5) id, 'new' name"+late, "kept", mode), "table kept", "uplicate")
			d.expectError(d.save("SELECT int(id + 5) id, string(id) name"+late, "kept", mode), "column name of the database table kept")
			d.expectError(d.save("SELECT int(9 / (2999 - id)) id"+late, "kept", mode), "DIVIDE_BY_ZERO")
		}
		d.expectError(d.save("SELECT 3000000000 id", "kept", sqlcgo.Append), "column id of the database table kept")
		unfit := "SELECT if(id < 2999, 'a', string(X'FF')) other" + late
		d.expectError(d.save(unfit, "kept", sqlcgo.Overwrite), "column other")
		d.expectError(d.save(unfit, "never", sqlcgo.Append), "column other")
		d.expect("SELECT * FROM kept", "1|old")
		d.check(d.Register("tables", jdbc.Query(d.db, "SELECT table_name AS name FROM information_schema.tables")))
		d.expect("SELECT count(*) FROM tables WHERE name = 'never' OR name LIKE 'sqlcgo%'", "0")
	})
}

func TestWritesThatCouldLoseRowsAreRefused(t *testing.T) {
	onBoth(t, func(d *database) {
		d.native("DROP TABLE IF EXISTS child")
		d.create("parent", "(id int PRIMARY KEY)", "VALUES (1)")
		d.create("child", "(id int, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE)", "VALUES (1)")
		d.expectFailure("INSERT OVERWRITE parent VALUES (1)", "foreign key of child")
		d.expect("SELECT * FROM child", "1")
		if !d.isPostgres {
			d.create("fragile", "(id int) ENGINE = MyISAM", "VALUES (1)")
			d.expectFailure("INSERT INTO fragile VALUES (2)", "MyISAM")
		}
	})
}

func TestTwoOverwritesDoNotMix(t *testing.T) {
	onBoth(t, func(d *database) {
		d.create("contested", "(writer int)", "VALUES (0)")
		var writers sync.WaitGroup
		for _, writer := range strings.Fields("1 2 3") {
			writers.Go(func() {
				if err := d.save("SELECT "+writer+" writer FROM range(5000)", "contested", sqlcgo.Overwrite); err != nil {
					d.Error(err)
				}
			})
		}
		writers.Wait()
		d.expect("SELECT count(DISTINCT writer), count(*) FROM contested", "1|5000")
	})
}

func TestOneConnectionIsEnough(t *testing.T) {
	onBoth(t, func(d *database) {
		d.create("lone", "(id int)", "SELECT n FROM "+d.series(3000))
		d.db.SetMaxOpenConns(1)
		d.check(d.Register("t", jdbc.Table(d.db, "lone", source.With("partitionColumn", "id"), source.With("numPartitions", "3"),
			source.With("lowerBound", "0"), source.With("upperBound", "3000"))))
		d.run("INSERT OVERWRITE t SELECT a.id * 2 FROM t a JOIN t b ON a.id = b.id + 1")
		d.expect("SELECT count(*), max(id) FROM t", "2999|6000")
	})
}
