//go:build slow

package jdbc_test

import (
	"context"
	"testing"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
)

// countWhile reads a table's splits one by one, and runs a statement after each.
func (d *database) countWhile(name string, between func()) (rows, splits int) {
	table := jdbc.Table(d.db, name, source.With("partitionColumn", "k"), source.With("numPartitions", "2"),
		source.With("lowerBound", "0"), source.With("upperBound", "100"))
	scan, err := table.Scan(d.Context(), source.Request{Zone: time.UTC})
	d.check(err)
	defer scan.Close()
	for split := range scan.Splits() {
		reader := scan.NewReader()
		d.check(reader.Open(split))
		n, err := reader.Next()
		d.check(err)
		d.check(reader.Close())
		rows += n
		between()
	}
	return rows, scan.Splits()
}

func TestRangesAreOfOneVersion(t *testing.T) {
	onBoth(t, func(d *database) {
		d.create("moving", "(k int)", "SELECT n FROM "+d.series(100))
		rows, splits := d.countWhile("moving", func() { d.native("UPDATE moving SET k = k + 50") })
		if rows != 100 || d.isPostgres && splits != 2 {
			d.Errorf("read %d rows in %d splits", rows, splits)
		}
	})
}

func TestRangesOutlastWhatIgnoresSnapshots(t *testing.T) {
	d := postgres(t)
	d.inSchema(`CREATE TABLE t (k int) PARTITION BY RANGE (k); CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (50);
		CREATE TABLE high PARTITION OF t DEFAULT; INSERT INTO t SELECT generate_series(1, 100);
		CREATE EXTENSION file_fdw; CREATE SERVER programs FOREIGN DATA WRAPPER file_fdw;
		CREATE FOREIGN TABLE remote (k int) SERVER programs OPTIONS (program 'seq 100')`)
	truncate := func() { _, _ = d.db.Exec("SET LOCAL lock_timeout = 50; TRUNCATE o.high") } // it should time out
	if rows, _ := d.countWhile("o.t", truncate); rows != 100 {
		t.Errorf("read %d rows of a table whose partition was being truncated", rows)
	}
	if rows, splits := d.countWhile("o.remote", func() {}); rows != 100 || splits != 1 {
		t.Errorf("read %d rows of a foreign table in %d splits", rows, splits)
	}
}

func TestAllScansOfAStatementSeeOneVersion(t *testing.T) {
	onBoth(t, func(d *database) {
		d.create("ticking", "(id int, v int)", "VALUES (1, 0), (2, 0), (3, 0)")
		d.check(d.Register("handed", jdbc.Table(d.db, "ticking")))
		d.view("twin", "ticking", "")
		ctx, stop := context.WithCancel(d.Context())
		stopped := make(chan struct{})
		go func() {
			defer close(stopped)
			for ctx.Err() == nil {
				if _, err := d.db.Exec("UPDATE ticking SET v = v + 1"); err != nil {
					d.Error(err)
					return
				}
			}
		}()
		defer func() {
			stop()
			<-stopped
		}()
		for range 10 {
			d.expect("SELECT a.v - b.v FROM ticking a JOIN twin b ON a.id + 1 = b.id WHERE a.id = 1", "0")
			d.expect("SELECT (SELECT max(v) FROM handed WHERE id = 1) - (SELECT min(v) FROM handed WHERE id > 2)", "0")
			d.expect(`WITH RECURSIVE r(n, v) AS (SELECT 1, int(NULL) UNION ALL SELECT n + 1, t.v FROM r JOIN ticking t ON id = n)
				SELECT count(v), count(DISTINCT v) FROM r`, "3|1")
		}
	})
}

func TestACopyHasWhatEachScanNeeds(t *testing.T) {
	onBoth(t, func(d *database) {
		d.create("wide", "(id int, name varchar(9), day date)", "SELECT n, concat('n', n), '2024-01-01' FROM "+d.series(3000))
		d.native("UPDATE wide SET day = " + d.either("'infinity'", "'0000-00-00'") + " WHERE id = 2")
		d.expect("SELECT name FROM wide WHERE id = 2 UNION ALL SELECT string(day) FROM wide WHERE name = 'n7' AND id > 5", "n2;2024-01-01")
		d.expect("SELECT (SELECT count(*) FROM wide), (SELECT count(*) FROM (SELECT * FROM wide WHERE id > 9 LIMIT 5))", "3000|5")
		d.expectFailure("SELECT a.day FROM wide a JOIN wide b USING (id)", "column day", "does not fit")
		d.expect("SELECT 1 FROM wide WHERE id < 0 UNION ALL SELECT 2 FROM wide WHERE id > 5000", "")
	})
}
