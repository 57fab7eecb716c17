//go:build slow

package jdbc_test

import (
	"os"
	"os/exec"
	"testing"
	"time"

	sqlcgo "github.com/sqlc-go/sqlc-go"
)

// TestAKilledWriteLeavesTheOldRows runs itself as the writer, which a trigger holds up in its last batch.
func TestAKilledWriteLeavesTheOldRows(t *testing.T) {
	const role = "SQLC_GO_TEST_WRITER"
	onBoth(t, func(d *database) {
		if os.Getenv(role) != "" {
			d.check(d.save("SELECT int(id) id FROM range(3000)", "killed", sqlcgo.Overwrite))
			return
		}
		d.create("killed", "(id int)", "VALUES (-1)")
		d.native(d.either(
			`CREATE OR REPLACE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(3); RETURN NEW; END';
			CREATE TRIGGER stall BEFORE INSERT ON killed FOR EACH ROW WHEN (NEW.id = 2999) EXECUTE FUNCTION stall()`,
			"CREATE TRIGGER stall BEFORE INSERT ON killed FOR EACH ROW SET @slept = IF(NEW.id = 2999, SLEEP(3), 0)"))
		writer := exec.Command(os.Args[0], "-test.run=^"+d.Name()+"$")
		writer.Env = append(os.Environ(), role+"=1")
		d.check(writer.Start())
		stalled := 0
		for deadline := time.Now().Add(time.Minute); stalled == 0 && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			d.check(d.db.QueryRow(d.either("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'",
				"SELECT count(*) FROM information_schema.processlist WHERE state = 'User sleep'")).Scan(&stalled))
		}
		d.expect("SELECT * FROM killed", "-1")
		d.check(writer.Process.Kill())
		if err := writer.Wait(); err == nil || stalled == 0 {
			d.Fatal("the writer was not caught in the act")
		}
		d.native("UPDATE killed SET id = id - 1") // waits for the server to end the writer's transaction
		d.expect("SELECT * FROM killed", "-2")
	})
}
