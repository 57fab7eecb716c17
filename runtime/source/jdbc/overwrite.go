package jdbc

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// hazard is something about a table that makes a write unsafe.
type hazard struct {
	// question is about the table that the dialect's identify names. It returns a name, or no row if all is well.
	question string
	// reason has a %s for that name.
	reason string
}

// The reasons that databases share.
const (
	referredTo   = "a foreign key of %s refers to it"
	firesTrigger = "deleting its rows would run the trigger %s"
)

// hazards are a database's, by the step of a write that each makes unsafe.
type hazards struct {
	overwriting         []hazard // by either of the next two means
	emptying, replacing []hazard
	inserting           []hazard
}

// checkHazards refuses a write that could change another table, keep old rows, or fail halfway.
func (c *change) checkHazards(ctx context.Context, on querier) error {
	var relevant []hazard
	switch {
	case c.Mode != source.Overwrite:
		relevant = c.hazards.inserting
	case c.definition != "":
		relevant = slices.Concat(c.hazards.overwriting, c.hazards.replacing)
	default:
		relevant = slices.Concat(c.hazards.overwriting, c.hazards.emptying, c.hazards.inserting)
	}
	for _, h := range relevant {
		var name string
		err := c.lookUp(ctx, on, h.question, &name)
		if errors.Is(err, sql.ErrNoRows) {
			continue
		}
		if err != nil {
			return err
		}
		return c.unsafe(h.reason, name)
	}
	return nil
}

func (c *change) unsafe(reason string, args ...any) error {
	reason = fmt.Sprintf(reason, args...)
	if c.Mode != source.Overwrite {
		return refuse("%s cannot be written, since %s", c.table.label(), reason)
	}
	return refuse("%s cannot be overwritten, since %s", c.table.label(), reason).
		Suggest("delete the rows that should go in the database itself, and then append")
}

// prepare readies the table for the rows, in their transaction.
func (c *change) prepare(ctx context.Context, tx querier) error {
	name := c.spell(c.table.name)
	create := "CREATE TABLE " + name + c.definition
	if c.old == nil {
		return execute(ctx, tx, create)
	}
	if c.Mode == source.Append {
		return nil
	}
	if c.lockTable != "" {
		if err := execute(ctx, tx, fmt.Sprintf(c.lockTable, name)); err != nil {
			return err
		}
		// A hazard may have been added while we waited for the lock. None can be from now on.
		if err := c.checkHazards(ctx, tx); err != nil {
			return err
		}
	}
	if c.definition != "" {
		return execute(ctx, tx, "DROP TABLE "+name, create)
	}
	return c.empty(ctx, c, tx)
}

// deleteAll is preferred to TRUNCATE, which either commits or empties the table for transactions that began before it.
func (c *change) deleteAll() string { return "DELETE FROM " + c.spell(c.table.name) }

// emptyUnknown is for a database in which we cannot tell what else a DELETE would do. Standard SQL's TRUNCATE neither
// cascades nor runs a trigger, but it may commit, so the user must ask for it.
func emptyUnknown(ctx context.Context, c *change, tx querier) error {
	if !c.table.truncate {
		return refuse("%s cannot be overwritten, since we cannot tell in this kind of database whether that would change other tables",
			c.table.label()).Suggest("set the option truncate, to empty it with TRUNCATE TABLE, which the database may be unable to undo")
	}
	return execute(ctx, tx, "TRUNCATE TABLE "+c.spell(c.table.name))
}

// emptySQLite relies on total_changes, which unlike changes counts the work of foreign keys and triggers too.
func emptySQLite(ctx context.Context, c *change, tx querier) error {
	var before, after int64
	if err := tx.QueryRowContext(ctx, "SELECT total_changes()").Scan(&before); err != nil {
		return err
	}
	if err := execute(ctx, tx, c.deleteAll()); err != nil {
		return err
	}
	if err := tx.QueryRowContext(ctx, "SELECT total_changes() - changes()").Scan(&after); err != nil {
		return err
	}
	if after != before {
		return c.unsafe("a foreign key or a trigger would change other rows")
	}
	return nil
}
