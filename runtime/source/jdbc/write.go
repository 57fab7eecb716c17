package jdbc

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// transaction touches the database only when it commits. So it holds no lock and no connection while the query runs,
// and the query may read the very table.
type transaction struct {
	*spool
	ctx   context.Context
	table *table
	write source.Write
}

// change is what a write does to the table, as that is now.
type change struct {
	*session
	source.Write
	old []column // nil if there is no table
	// definition is set if a table is to be created. It is what follows the name.
	definition string
}

func refuse(format string, args ...any) *sqlerr.Error {
	return sqlerr.New("UNSUPPORTED_FEATURE.TABLE_OPERATION", format, args...)
}

func (t *table) Begin(ctx context.Context, write source.Write) (source.Transaction, error) {
	if t.name == nil || t.prefix != "" {
		return nil, refuse("a database query cannot be written").Suggest("name a table with the option dbtable")
	}
	if t.conventions.ReadOnly {
		return nil, refuse("%s cannot be written, since its connection is readOnly", t.label())
	}
	if len(write.Partition) > 0 || write.Dynamic && len(write.PartitionBy) > 0 {
		return nil, refuse("%s has no partitions", t.label())
	}
	// A write that is bound to fail does so before its query runs.
	if err := t.withChange(ctx, write, func(*change) error { return nil }); err != nil {
		return nil, err
	}
	rows, err := newSpool()
	if err != nil {
		return nil, err
	}
	return &transaction{rows, ctx, t, write}, nil
}

func (t *transaction) Commit() error {
	ctx, cancel := t.table.withTimeout(t.ctx)
	defer cancel()
	return t.table.withChange(ctx, t.write, func(c *change) error {
		if c.definition != "" && c.replacing == byRenaming {
			return c.fillAndRename(ctx, t.spool)
		}
		return c.transact(ctx, func(tx querier) error {
			if err := c.prepare(ctx, tx); err != nil {
				return err
			}
			return c.fill(ctx, tx, c.table.name, t.spool)
		})
	})
}

func (t *table) withChange(ctx context.Context, write source.Write, apply func(*change) error) error {
	s, err := t.connect(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	c := &change{session: s, Write: write}
	if err = c.decide(ctx); err == nil {
		err = apply(c)
	}
	if errors.Is(err, source.ErrIgnored) {
		return err
	}
	return t.failure(err, "UNCLASSIFIED", "write")
}

// decide takes a table that cannot be read to be missing. If it is there after all, creating it fails and harms nothing.
func (c *change) decide(ctx context.Context) error {
	old, err := c.columns(ctx, c.conn, c.table.name)
	if err != nil {
		return c.define()
	}
	switch c.old = old; c.Mode {
	case source.ErrorIfExists:
		return sqlerr.New("TABLE_OR_VIEW_ALREADY_EXISTS", "%s exists already", c.table.label())
	case source.Ignore:
		return source.ErrIgnored
	case source.Overwrite:
		if !c.table.truncate && c.replacing != never && !c.sameColumns() {
			if err := c.define(); err != nil {
				return err
			}
			return c.checkHazards(ctx, c.conn)
		}
	case source.Append:
	}
	if err := c.checkHazards(ctx, c.conn); err != nil {
		return err
	}
	_, err = c.newInserter(c.table.name, old)
	return err
}

// sameColumns reports whether the rows are of the table as we read it or as it was declared, in which case
// overwriting keeps its indexes, constraints and grants.
func (c *change) sameColumns() bool {
	same := func(a, b types.Field) bool { return strings.EqualFold(a.Name, b.Name) && a.Type.SameShape(b.Type) }
	return slices.EqualFunc(c.Schema, c.table.declared, same) || slices.EqualFunc(c.Schema, c.old, func(f types.Field, old column) bool {
		return strings.EqualFold(f.Name, old.name) && (f.Type.SameShape(old.stored) || f.Type.SameShape(c.table.shown(old.stored)))
	})
}

func (c *change) define() error {
	var columns []string
	unused := c.table.createTypes
	for _, field := range c.Schema {
		name := c.table.createTypes.Text(field.Name, c.typeName(field.Type))
		if name == "" {
			return sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "column %s of %s: the database has no type for %s",
				types.QuoteName(field.Name), c.table.label(), field.Type.SQL())
		}
		columns, unused = append(columns, c.quote(field.Name)+" "+name), unused.Without(field.Name)
	}
	if len(unused) > 0 {
		return badOption("`createTableColumnTypes` names %s, which is not written", types.QuoteName(unused[0].Name))
	}
	c.definition = " (" + strings.Join(columns, ", ") + ") " + c.table.createOptions
	return nil
}

// transact commits what the work does, unless it fails.
func (c *change) transact(ctx context.Context, work func(tx querier) error) error {
	tx, err := c.conn.BeginTx(ctx, &sql.TxOptions{Isolation: c.writeIsolation})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit, and a lost connection rolls back too
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// fill inserts the rows into a table.
func (c *change) fill(ctx context.Context, tx querier, name []namePart, rows *spool) error {
	columns, err := c.columns(ctx, tx, name)
	if err != nil {
		return err
	}
	inserter, err := c.newInserter(name, columns)
	if err != nil {
		return err
	}
	switch mayCopy, err := inserter.mayCopy(ctx, tx); {
	case err != nil:
		return err
	case mayCopy:
		return inserter.copy(ctx, tx, rows)
	default:
		return inserter.insert(ctx, tx, rows)
	}
}
