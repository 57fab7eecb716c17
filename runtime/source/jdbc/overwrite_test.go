//go:build slow

package jdbc_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

// inSchema runs statements, with semicolons between them, in a new schema o of PostgreSQL's.
func (d *database) inSchema(script string) {
	d.Helper()
	d.native("DROP SCHEMA IF EXISTS o CASCADE", "CREATE SCHEMA o", "SET LOCAL search_path = o; "+script)
	d.Cleanup(func() { d.native("DROP SCHEMA IF EXISTS o CASCADE") })
}

// count asks the database itself.
func (d *database) count(from string) (n int) {
	d.Helper()
	d.check(d.db.QueryRow("SELECT count(*) FROM " + from).Scan(&n))
	return n
}

// limitedUser makes the user "limited", who has the tester's password and these privileges alone.
func (d *database) limitedUser(grants ...string) {
	d.Helper()
	user := d.either("limited", "limited@'127.0.0.1'")
	d.native("DROP USER IF EXISTS "+user, fmt.Sprintf("CREATE USER %s %s '%s'", user, d.either("PASSWORD", "IDENTIFIED BY"), d.password()))
	for _, grant := range grants {
		d.native("GRANT " + grant + " TO " + user)
	}
}

func (d *database) overwriteAsLimited(query, table string) error {
	address := *d.url
	if strings.HasPrefix(table, "apart.") {
		address.Path = "/apart"
	}
	return d.writer(query, table, sqlcgo.Overwrite).Option("url", &address).Option("user", "limited").Save(d.Context())
}

const (
	tableAndOther = "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1); CREATE TABLE other (id int); INSERT INTO other VALUES (1);"
	partitioned   = `CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (99);
		INSERT INTO t VALUES (1); CREATE TABLE other (id int); INSERT INTO other VALUES (1);`
	wipeFunction = "CREATE FUNCTION wipe() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM o.other; RETURN OLD; END';"
	sameColumns  = "SELECT 7 id"
	newColumns   = "SELECT 7 id, 'x' name"
)

func TestPostgresRefusesAnOverwriteThatReachesOtherTables(t *testing.T) {
	d := postgres(t)
	const cascades = "ALTER TABLE other ADD FOREIGN KEY (id) REFERENCES %s ON DELETE CASCADE;"
	for _, c := range []struct{ script, target, query, want string }{
		{tableAndOther + "ALTER TABLE other ALTER id SET NOT NULL, INHERIT t", "t", sameColumns, "o.other inherits"},
		{tableAndOther + "CREATE VIEW v AS SELECT * FROM other", "v", sameColumns, "o.v is a view"},
		{partitioned + fmt.Sprintf(cascades, "low"), "t", sameColumns, "foreign key of o.other"},
		{partitioned + fmt.Sprintf(cascades, "t"), "low", sameColumns, "foreign key of o.other"},
		{partitioned, "low", newColumns, "part of o.t"},
		{tableAndOther + wipeFunction + "CREATE TRIGGER g AFTER DELETE ON t EXECUTE FUNCTION wipe()", "t", sameColumns, "trigger g"},
		{partitioned + wipeFunction + "CREATE TRIGGER g AFTER DELETE ON low FOR EACH ROW EXECUTE FUNCTION wipe()", "t", sameColumns, "trigger g"},
		{tableAndOther + "CREATE RULE r AS ON DELETE TO t DO ALSO DELETE FROM other", "t", sameColumns, "rule r"},
		{tableAndOther + "CREATE RULE r AS ON INSERT TO t DO INSTEAD INSERT INTO other VALUES (NEW.id)", "t", sameColumns, "rule r"},
		{tableAndOther + "ALTER TABLE t ENABLE ROW LEVEL SECURITY", "t", newColumns, "row-level security"},
	} {
		d.inSchema(c.script)
		d.expectError(d.save(c.query, "o."+c.target, sqlcgo.Overwrite), "cannot be overwritten", c.want)
		if d.count("o.other") != 1 || d.count("ONLY o.other WHERE id = 1") != 1 || d.count("o.t WHERE id = 1") == 0 {
			t.Errorf("rows changed after %s", c.script)
		}
	}
}

func TestPostgresOverwritesWhatIsSafe(t *testing.T) {
	d := postgres(t)
	for _, c := range []struct{ script, target string }{
		{partitioned, "t"},
		{partitioned, "low"},
		{partitioned + "ALTER TABLE t ADD FOREIGN KEY (id) REFERENCES t ON DELETE CASCADE", "t"},
		{tableAndOther + wipeFunction + "CREATE TRIGGER g AFTER TRUNCATE ON t EXECUTE FUNCTION wipe()", "t"},
		{tableAndOther + "ALTER TABLE t ENABLE ROW LEVEL SECURITY", "t"}, // which does not bind this user
	} {
		d.inSchema(c.script)
		d.check(d.writer(sameColumns, "o."+c.target, sqlcgo.Overwrite).Option("truncate", true).Save(d.Context()))
		if d.count("o.other") != 1 || d.count("o.t") != 1 || d.count("o.t WHERE id = 7") != 1 {
			t.Errorf("wrong rows after %s", c.script)
		}
	}
}

func TestAnOverwriteLeavesNoRowsThatAPolicyHides(t *testing.T) {
	d := postgres(t)
	d.inSchema(tableAndOther + "ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t USING (id > 5)")
	d.limitedUser("USAGE ON SCHEMA o", "ALL ON o.t")
	d.expectError(d.overwriteAsLimited(sameColumns, "o.t"), "row-level security", "limited")
	if d.count("o.t") != 1 {
		t.Error("the table changed")
	}
}

func TestAKeyThatIsAddedWhileAnOverwriteWaitsIsSeen(t *testing.T) {
	d := postgres(t)
	d.inSchema(tableAndOther)
	tx, err := d.db.Begin()
	d.check(err)
	defer tx.Rollback() //nolint:errcheck // it does nothing after the commit
	_, err = tx.Exec("ALTER TABLE o.other ADD FOREIGN KEY (id) REFERENCES o.t ON DELETE CASCADE")
	d.check(err)
	written := make(chan error, 1)
	go func() { written <- d.save(sameColumns, "o.t", sqlcgo.Overwrite) }()
	d.awaitLockWait()
	d.check(tx.Commit())
	d.expectError(<-written, "foreign key of o.other")
}

// awaitLockWait returns once some session of PostgreSQL's is waiting for a lock.
func (d *database) awaitLockWait() {
	d.Helper()
	for deadline := time.Now().Add(time.Minute); d.count("pg_locks WHERE NOT granted") == 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Fatal("nobody waits for a lock")
		}
	}
}

func TestMySQLKeysAndTriggersThatTheUserCannotSee(t *testing.T) {
	d := mariadb(t)
	const key = "CREATE TABLE unseen (id int, FOREIGN KEY (id) REFERENCES seen (id) ON DELETE %s)"
	for _, c := range []struct{ script, query string }{
		{fmt.Sprintf(key, "CASCADE"), sameColumns},
		{fmt.Sprintf(key, "SET NULL"), sameColumns},
		{fmt.Sprintf(key, "RESTRICT"), sameColumns},
		{fmt.Sprintf(key, "CASCADE") + "; " +
			"ALTER TABLE seen ADD up int, ADD FOREIGN KEY (up) REFERENCES seen (id) ON DELETE CASCADE", "SELECT 7 id, int(NULL) up"},
		{fmt.Sprintf(key, "CASCADE"), newColumns},
		{fmt.Sprintf(key, "RESTRICT"), newColumns},
		{"CREATE TABLE unseen (id int) ENGINE = MyISAM; CREATE TRIGGER g AFTER DELETE ON seen FOR EACH ROW DELETE FROM unseen", sameColumns},
	} {
		d.native("DROP TABLE IF EXISTS unseen")
		d.create("seen", "(id int PRIMARY KEY)", "VALUES (1)")
		d.vacate("unseen")
		d.native(append(strings.Split(c.script, ";"), "INSERT INTO unseen VALUES (1)")...)
		target := "seen"
		if c.query != newColumns {
			d.limitedUser("SELECT, INSERT, DELETE ON seen")
		} else {
			target = d.moveAway("seen")
		}
		err := d.overwriteAsLimited(c.query, target)
		if d.count("unseen WHERE id = 1") != 1 {
			t.Errorf("the other table changed after %s", c.script)
		}
		if err == nil || strings.Contains(err.Error(), "denied") {
			t.Errorf("%s: got %v", c.script, err)
		}
		if d.count("unseen JOIN "+target+" USING (id)") != 1 || d.count("information_schema.tables WHERE table_name LIKE 'sqlcgo%'") != 0 {
			t.Errorf("tables changed after %s", c.script)
		}
	}
}

// It needs a MySQL 8 with partial_revokes in MariaDB's place, and a tester who has all privileges.
func TestMySQL8OverwritesOnlyWhereNoKeyCanBeHidden(t *testing.T) {
	d := mariadb(t)
	if d.count("(SELECT 1) q WHERE VERSION() LIKE '8.%'") == 0 {
		t.Skip("the server is not MySQL 8")
	}
	truncate := func() error {
		return d.writer("SELECT 8 id", "seen", sqlcgo.Overwrite).Option("user", "limited").Option("truncate", true).Save(d.Context())
	}
	const own = "SELECT, INSERT, DELETE, DROP ON seen"
	d.native("DROP TABLE IF EXISTS unseen")
	d.create("seen", "(id int PRIMARY KEY)", "VALUES (1)")
	d.limitedUser(own)
	d.expectError(d.overwriteAsLimited(sameColumns, "seen"), "hides the foreign keys")
	d.expect("SELECT id FROM seen", "1")
	d.check(truncate())
	d.expect("SELECT id FROM seen", "8")
	d.limitedUser(own, "REFERENCES ON *.*")
	d.check(d.overwriteAsLimited(sameColumns, "seen"))

	d.native("CREATE TABLE apart.unseen (id int, FOREIGN KEY (id) REFERENCES tests.seen (id) ON DELETE CASCADE)")
	defer d.native("DROP TABLE apart.unseen")
	d.expectError(d.overwriteAsLimited(sameColumns, "seen"), "a foreign key of unseen")
	d.native("REVOKE REFERENCES ON apart.* FROM limited@'127.0.0.1'")
	d.expectError(d.overwriteAsLimited(sameColumns, "seen"), "hides the foreign keys")
	d.expectError(truncate(), "Cannot truncate")
	d.expect("SELECT id FROM seen", "7")
}

// moveAway puts a table in a database where the limited user may do anything, and returns its name there.
func (d *database) moveAway(table string) string {
	d.native("DROP TABLE IF EXISTS apart."+table, "RENAME TABLE "+table+" TO apart."+table)
	d.Cleanup(func() { d.native("DROP TABLE IF EXISTS unseen", "DROP TABLE IF EXISTS apart."+table) })
	d.limitedUser("ALL ON apart.*")
	return "apart." + table
}

func TestMySQLOverwritesOnlyItsOwnRows(t *testing.T) {
	d := mariadb(t)
	d.create("base", "(id int PRIMARY KEY, up int, FOREIGN KEY (up) REFERENCES base (id) ON DELETE CASCADE)", "VALUES (1, NULL)")
	d.native("CREATE OR REPLACE VIEW over_base AS SELECT id FROM base")
	defer d.native("DROP VIEW over_base")
	for _, query := range []string{sameColumns, newColumns} {
		d.expectError(d.save(query, "over_base", sqlcgo.Overwrite), "VIEW")
	}
	d.create("journal", "(id int)", "VALUES (0)")
	d.native("CREATE TRIGGER added AFTER INSERT ON base FOR EACH ROW INSERT INTO journal VALUES (NEW.id)")
	d.check(d.save("SELECT 7 id, int(NULL) up", "base", sqlcgo.Overwrite))
	d.native("CREATE TRIGGER removed AFTER DELETE ON base FOR EACH ROW DELETE FROM journal")
	d.expectError(d.save("SELECT 8 id, int(NULL) up", "base", sqlcgo.Overwrite), "trigger removed")
	d.expect("SELECT id FROM base UNION ALL SELECT count(*) FROM journal", "7;2")
}
