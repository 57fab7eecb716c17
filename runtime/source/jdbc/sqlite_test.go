//go:build slow && cgo

package jdbc_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	_ "github.com/mattn/go-sqlite3"

	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc"
)

func TestSQLiteOverwritesOnlyItsOwnRows(t *testing.T) {
	d := newDatabase(t)
	var err error
	d.db, err = sql.Open("sqlite3", filepath.Join(t.TempDir(), "db")+"?_foreign_keys=on")
	d.check(err)
	defer d.db.Close()
	d.native("CREATE TABLE parent (id INTEGER PRIMARY KEY)", "CREATE TABLE child (id INTEGER REFERENCES parent ON DELETE CASCADE)",
		"INSERT INTO parent VALUES (1), (2)", "INSERT INTO child VALUES (1)")
	d.check(d.Register("parent", jdbc.Table(d.db, "parent")))
	d.check(d.Register("child", jdbc.Table(d.db, "child")))
	d.expectFailure("INSERT OVERWRITE parent VALUES (1)", "would change other rows")
	d.run("INSERT OVERWRITE child SELECT id + 1 FROM child")
	d.expect("SELECT * FROM child UNION ALL SELECT count(*) FROM parent a, parent b", "2;4")
}
