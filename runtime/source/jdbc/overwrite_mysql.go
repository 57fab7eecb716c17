package jdbc

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

const mysqlTableIs = "table_schema = COALESCE(?, DATABASE()) AND table_name = ?"

// mysqlHazards are those that the catalog shows. It leaves out keys and triggers on which the user has no privilege.
var mysqlHazards = hazards{
	overwriting: []hazard{
		{
			question: "SELECT COALESCE(engine, table_type) FROM information_schema.tables WHERE " + mysqlTableIs +
				" AND (table_type LIKE '%VIEW' OR engine IN ('FEDERATED', 'SPIDER', 'CONNECT'))",
			reason: "it is kept as %s, so its rows belong to other tables",
		},
		{
			question: "SELECT table_name FROM information_schema.key_column_usage " +
				"WHERE referenced_table_schema = COALESCE(?, DATABASE()) AND referenced_table_name = ? " +
				"AND (table_name <> referenced_table_name OR table_schema <> referenced_table_schema)",
			reason: referredTo,
		},
	},
	emptying: []hazard{{
		question: "SELECT trigger_name FROM information_schema.triggers " +
			"WHERE event_object_schema = COALESCE(?, DATABASE()) AND event_object_table = ? AND event_manipulation = 'DELETE'",
		reason: firesTrigger,
	}},
	inserting: []hazard{{
		question: "SELECT COALESCE(engine, table_type) FROM information_schema.tables LEFT JOIN information_schema.engines USING (engine) " +
			"WHERE " + mysqlTableIs + " AND COALESCE(transactions, 'NO') <> 'YES'",
		reason: "it is kept as %s, where we cannot undo a write that fails",
	}},
}

// emptyMySQL also guards against the keys and triggers that the user cannot see.
func emptyMySQL(ctx context.Context, c *change, tx querier) error {
	var isMariaDB bool
	if err := tx.QueryRowContext(ctx, "SELECT VERSION() LIKE '%MariaDB%'").Scan(&isMariaDB); err != nil {
		return err
	}
	reaches, err := c.deleteReachesOthers(ctx, tx, isMariaDB)
	if err != nil {
		return err
	}
	if reaches {
		return c.unsafe("a foreign key or a trigger that this user cannot see would reach another table")
	}
	if isMariaDB {
		return execute(ctx, tx, c.deleteAll())
	}
	known, err := knowsAllKeys(ctx, tx)
	if err != nil {
		return err
	}
	if !known {
		return c.truncateMySQL(ctx, tx)
	}
	// A key may have been added before this transaction opened the table. None can be from now on.
	if err := c.checkHazards(ctx, tx); err != nil {
		return err
	}
	return execute(ctx, tx, c.deleteAll())
}

// deleteReachesOthers deletes no row. Before a statement starts, the server opens each table that its triggers and
// cascades may use, and counts them for the session.
func (c *change) deleteReachesOthers(ctx context.Context, tx querier, isMariaDB bool) (bool, error) {
	expected, err := tablesOpened(ctx, tx, c.selectFrom("1", c.table.name)+" LIMIT 0")
	if err != nil {
		return false, err
	}
	if isMariaDB { // it opens the table a second time for a key that cascades within it
		var again int64
		const question = "SELECT COUNT(*) > 0 FROM information_schema.referential_constraints " +
			"WHERE constraint_schema = COALESCE(?, DATABASE()) AND table_name = ? AND delete_rule IN ('CASCADE', 'SET NULL') " +
			"AND BINARY referenced_table_name = table_name AND BINARY unique_constraint_schema = constraint_schema"
		if err := c.lookUp(ctx, tx, question, &again); err != nil {
			return false, err
		}
		expected += again
	}
	opened, err := tablesOpened(ctx, tx, c.deleteAll()+" LIMIT 0")
	return opened > expected, err
}

// tablesOpened counts the second of two runs, since the first may also open the server's own tables to fill its caches.
func tablesOpened(ctx context.Context, tx querier, statement string) (int64, error) {
	var totals [2]int64
	for run := range totals {
		if err := execute(ctx, tx, statement); err != nil {
			return 0, err
		}
		for _, counter := range []string{"Table_open_cache_hits", "Table_open_cache_misses"} {
			var name string
			var count int64
			err := tx.QueryRowContext(ctx, "SHOW SESSION STATUS LIKE '"+counter+"'").Scan(&name, &count)
			if err != nil && !errors.Is(err, sql.ErrNoRows) { // a server that only speaks MySQL's protocol may not count
				return 0, err
			}
			totals[run] += count
		}
	}
	return totals[1] - totals[0], nil
}

// fillAndRename is for a database in which CREATE TABLE commits at once.
func (c *change) fillAndRename(ctx context.Context, rows *spool) error {
	name, suffix := c.table.name, strings.ToLower(rand.Text())
	sibling := func(prefix string) []namePart {
		return append(slices.Clone(name[:len(name)-1]), namePart{prefix + suffix, true})
	}
	fresh := sibling("sqlcgo_new_")
	defer c.table.drop(ctx, fresh)
	defer c.close() // first, for a pool that has one connection
	if err := execute(ctx, c.conn, "CREATE TABLE "+c.spell(fresh)+c.definition); err != nil {
		return err
	}
	if err := c.transact(ctx, func(tx querier) error { return c.fill(ctx, tx, fresh, rows) }); err != nil {
		return err
	}
	if c.old == nil {
		return execute(ctx, c.conn, "RENAME TABLE "+c.spell(fresh)+" TO "+c.spell(name))
	}
	return c.swap(ctx, c.spell(fresh), c.spell(sibling("sqlcgo_old_")))
}

// swap puts a fresh table in the place of the old. A foreign key that the user cannot see follows the old one to its
// new name, and keeps it from being dropped. Then the two change places again.
func (c *change) swap(ctx context.Context, fresh, aside string) error {
	name := c.spell(c.table.name)
	if err := execute(ctx, c.conn, "RENAME TABLE "+name+" TO "+aside+", "+fresh+" TO "+name); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	refusal := execute(ctx, c.conn, "DROP TABLE "+aside)
	if refusal == nil {
		return nil
	}
	if err := execute(ctx, c.conn, "RENAME TABLE "+name+" TO "+fresh+", "+aside+" TO "+name); err != nil {
		return sqlerr.Wrap(refusal, "FAILED_JDBC.DROP_TABLE", "%s has its new rows, but the old may be left as %s", c.table.label(), aside)
	}
	return c.unsafe("the database will not drop it: %v", refusal)
}

// drop tidies up on a connection of its own, since cancelling a statement closes the one that ran it.
func (t *table) drop(ctx context.Context, name []namePart) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	s, err := t.connect(ctx)
	if err != nil {
		return
	}
	defer s.close()
	_ = execute(ctx, s.conn, "DROP TABLE IF EXISTS "+s.spell(name)) // a table left over does not undo the write
}
