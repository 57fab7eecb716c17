package engine

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/warehouse"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// storedTables is what the catalog has of the warehouse.
type storedTables struct {
	sync.Mutex
	known map[warehouse.Name]storedTable
}

type storedTable struct {
	stamp string
	table *catalog.Table
}

// stores reports whether what statements create goes into the warehouse.
func (e *Engine) stores() bool { return e.options.Warehouse != "" && !e.options.ReadOnlyWarehouse }

// refresh brings the catalog up to date with what this process and others have done to the warehouse.
// A name that the session has given to something else keeps its meaning.
func (e *Engine) refresh() {
	if e.options.Warehouse == "" {
		return
	}
	e.stored.Lock()
	defer e.stored.Unlock()
	listed, err := e.options.Warehouse.List()
	if err != nil {
		e.options.Logger.Warn("the warehouse cannot be listed", "error", err)
		return
	}
	for name, known := range e.stored.known {
		if stamp, still := listed[name]; !still || stamp != known.stamp {
			e.forget(name, known.table)
		}
	}
	for name, stamp := range listed {
		if _, known := e.stored.known[name]; !known {
			e.remember(name, stamp, e.readTable(name))
		}
	}
}

func (e *Engine) forget(name warehouse.Name, table *catalog.Table) {
	full := catalog.Name{name.Database, name.Table}
	if relation := e.catalog.Relation(full, ""); relation != nil && relation.Table == table {
		_ = e.catalog.DropTable(full, true) // it is a table
	}
	delete(e.stored.known, name)
	e.changes.Add(1)
}

func (e *Engine) remember(name warehouse.Name, stamp string, table *catalog.Table) {
	if e.catalog.CreateDatabase(name.Database, true) == nil && table != nil {
		_ = e.catalog.CreateTable(catalog.Name{name.Database, name.Table}, table, catalog.Permanent, catalog.Keep) // the name is sound
	}
	e.stored.known[name] = storedTable{stamp, table}
	e.changes.Add(1)
}

// readTable returns nil for a database. A definition that cannot be read harms only the statements that use its table.
func (e *Engine) readTable(name warehouse.Name) *catalog.Table {
	if name.Table == "" {
		return nil
	}
	stored, err := e.options.Warehouse.Read(name)
	columns, parseErr := parseColumns(stored.Columns)
	if err == nil && parseErr != nil {
		err = sqlerr.Wrap(parseErr, "FAILED_READ_FILE.NO_HINT", "the stored definition of %s is damaged", catalog.Name{name.Table})
	}
	if err != nil {
		return catalog.NewTable(source.Failed(err), nil, nil)
	}
	d := source.Definition{Path: stored.Location, Options: stored.Options, PartitionBy: stored.PartitionBy}
	d.Schema = schemaOfColumns(columns)
	if stored.Managed {
		d.Path = e.options.Warehouse.Data(name, stored)
	}
	table := catalog.NewTable(e.host.open(stored.Format, d), d.Schema, nil)
	table.Format, table.Columns, table.Partitions, table.Managed = stored.Format, columns, len(d.PartitionBy), stored.Managed
	return table
}

func parseColumns(stored []warehouse.Column) (columns []catalog.Column, err error) {
	for _, c := range stored {
		column := catalog.Column{Field: types.Field{Name: c.Name, Nullable: !c.NotNull}, Comment: c.Comment}
		if column.Type, err = parser.Type(c.Type); err == nil && c.Default != "" {
			column.Default, err = parser.Expression(parser.Whole(&sqlerr.Source{Name: "<default>", Text: c.Default}))
		}
		if columns = append(columns, column); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func storedColumns(columns []catalog.Column) (stored []warehouse.Column) {
	for _, c := range columns {
		column := warehouse.Column{Name: c.Name, Type: declaration(c.Type), NotNull: !c.Nullable, Comment: c.Comment}
		if c.Default != nil {
			column.Default = c.Default.Where().Text()
		}
		stored = append(stored, column)
	}
	return stored
}

// declaration is a type's SQL with the NOT NULL of its fields, and every name quoted.
func declaration(t *types.Type) string {
	switch t.Kind {
	case types.ArrayKind:
		return "ARRAY<" + declaration(t.Elem) + ">"
	case types.MapKind:
		return "MAP<" + declaration(t.Key) + ", " + declaration(t.Elem) + ">"
	case types.StructKind:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			if fields[i] = "`" + strings.ReplaceAll(f.Name, "`", "``") + "`: " + declaration(f.Type); !f.Nullable {
				fields[i] += " NOT NULL"
			}
		}
		return "STRUCT< " + strings.Join(fields, ", ") + ">"
	default:
		return t.SQL()
	}
}

// storeTable puts a new table in the warehouse and the catalog. Unless it is managed, the session keeps the table that
// open returns, since the stored definition leaves out passwords.
func (e *Engine) storeTable(ctx context.Context, name warehouse.Name, d *warehouse.Definition,
	open func(data string) (*catalog.Table, error)) error {
	var table *catalog.Table
	err := e.options.Warehouse.Create(ctx, name, d, func(data string) (err error) {
		table, err = open(data)
		return err
	})
	if err != nil {
		return err
	}
	e.stored.Lock()
	defer e.stored.Unlock()
	listed, err := e.options.Warehouse.List()
	if d.Managed {
		table = e.readTable(name) // its data may have moved
	}
	e.forget(name, e.stored.known[name].table)
	e.remember(name, listed[name], table)
	return err
}

func storedName(relation *catalog.Relation) warehouse.Name {
	return warehouse.Name{Database: relation.Database, Table: relation.Name}
}

// isStored reports whether a relation, which may be nil, came from the warehouse.
func (e *Engine) isStored(relation *catalog.Relation) bool {
	e.stored.Lock()
	defer e.stored.Unlock()
	return relation != nil && relation.Table != nil && e.stored.known[storedName(relation)].table == relation.Table
}

// dropStored removes from the warehouse those of the relations that came from there.
func (e *Engine) dropStored(ctx context.Context, relations ...*catalog.Relation) error {
	for _, relation := range relations {
		if e.stores() && e.isStored(relation) {
			if err := e.options.Warehouse.Drop(ctx, storedName(relation)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Engine) dropTable(ctx context.Context, name catalog.Name, ifExists bool) error {
	relation := e.catalog.Relation(name, "")
	if err := cmp.Or(e.dropStored(ctx, relation), e.dropPublished(ctx, relation, false)); err != nil {
		return err
	}
	return e.catalog.DropTable(name, ifExists || relation != nil)
}

func (e *Engine) dropDatabase(ctx context.Context, name string, ifExists, cascade bool) error {
	relations, missing := e.catalog.Relations(name)
	switch err := e.catalog.DropDatabase(name, ifExists, cascade); {
	case err == nil && missing == nil && e.publishes():
		return e.options.Metastore.DropDatabase(ctx, strings.ToLower(name), cascade)
	case err != nil || missing != nil || !e.stores():
		return err
	}
	err := e.dropStored(ctx, relations...)
	if err == nil {
		err = e.options.Warehouse.DropDatabase(strings.ToLower(name))
	}
	// Whatever could not be removed is found again by the next statement.
	e.stored.Lock()
	defer e.stored.Unlock()
	for known := range e.stored.known {
		if strings.EqualFold(known.Database, name) {
			delete(e.stored.known, known)
		}
	}
	return err
}
