package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/warehouse"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// stores reports whether what statements create goes into the warehouse.
func (e *Engine) stores() bool { return e.options.Warehouse != "" && !e.options.ReadOnlyWarehouse }

// storedTables is the warehouse, as a catalog fetches from it.
type storedTables struct {
	host *Engine
	// dropped has the tables, and with no Table the databases, that a session has dropped which may not change the warehouse.
	dropped sync.Map // of warehouse.Name
}

func (s *storedTables) isDropped(database, table string) bool {
	_, whole := s.dropped.Load(warehouse.Name{Database: database})
	_, one := s.dropped.Load(warehouse.Name{Database: database, Table: table})
	return whole || one
}

func (s *storedTables) Databases(context.Context) ([]string, error) {
	names, err := s.host.options.Warehouse.Databases()
	return slices.DeleteFunc(names, func(name string) bool { return s.isDropped(name, "") }), err
}

func (s *storedTables) Relations(_ context.Context, database string) (relations []*catalog.Relation, _ error) {
	names, err := s.host.options.Warehouse.Tables(database)
	for _, name := range names {
		if !s.isDropped(database, name) {
			unread := catalog.NewTable(nil, nil, nil)
			relations = append(relations, &catalog.Relation{Database: database, Name: name, Table: unread, Origin: &catalog.Origin{}})
		}
	}
	return relations, err
}

func (s *storedTables) RefuseFunction(context.Context, string, string) error { return nil }

func (s *storedTables) Relation(ctx context.Context, database, table string, known *catalog.Relation) (*catalog.Relation, error) {
	name := warehouse.Name{Database: database, Table: table}
	stored, err := s.host.options.Warehouse.Read(name)
	if stored != nil && stored.Replacing && s.host.stores() && s.host.options.Warehouse.Settle(ctx, name) == nil {
		stored, err = s.host.options.Warehouse.Read(name)
	}
	switch {
	case s.isDropped(database, table):
		return nil, nil
	case err != nil:
		return nil, err
	case stored == nil:
		return nil, nil
	case known != nil && known.Origin.Definition == stored.Meaning():
		if stamp := known.Origin.Stamp.Swap(&stored.Stamp); *stamp != stored.Stamp {
			known.Table.Written()
		}
		return known, nil
	}
	if known != nil {
		s.host.changes.Add(1)
	}
	return storedRelation(name, *stored, s.open(name, *stored)), nil
}

func storedRelation(name warehouse.Name, stored warehouse.Definition, table *catalog.Table) *catalog.Relation {
	origin := &catalog.Origin{Definition: stored.Meaning()}
	origin.Stamp.Store(&stored.Stamp)
	return &catalog.Relation{Database: name.Database, Name: name.Table, Table: table, Origin: origin}
}

// open returns a definition whose columns cannot be read as a table that fails, which can still be dropped.
func (s *storedTables) open(name warehouse.Name, stored warehouse.Definition) *catalog.Table {
	columns, err := parseColumns(stored.Columns)
	if err != nil {
		err = sqlerr.Wrap(err, "FAILED_READ_FILE.NO_HINT", "the stored definition of %s is damaged", catalog.Name{name.Table})
		return catalog.NewTable(source.Failed(err), nil, nil)
	}
	d := source.Definition{Path: stored.Location, Options: stored.Options, Schema: schemaOfColumns(columns), PartitionBy: stored.PartitionBy}
	if stored.Managed {
		d.Path = s.host.options.Warehouse.Data(name, stored)
	}
	rows := s.host.open(stored.Format, d)
	guard := s.host.options.Warehouse.Guard(name, stored)
	if stored.Managed {
		rows = files.Guarded(rows, guard)
	}
	table := catalog.NewTable(rows, d.Schema, nil)
	table.Redefined = func(context.Context) bool {
		_, err := guard()
		return err != nil
	}
	table.Format, table.Options, table.Hive = stored.Format, stored.Options, stored.Hive
	table.Columns, table.Partitions, table.Managed = columns, len(d.PartitionBy), stored.Managed
	return table
}

func parseColumns(stored []warehouse.Column) (columns []catalog.Column, err error) {
	for _, c := range stored {
		column := catalog.Column{Field: types.Field{Name: c.Name, Nullable: !c.NotNull}, Missing: parseMissing(c.Missing), Comment: c.Comment}
		if column.Type, err = parser.Type(c.Type); err == nil {
			column.Default, err = parseDefault(c.Default)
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
		column.Default, column.Missing = defaultText(c.Default), defaultText(c.Missing)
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

// isStored reports whether a relation, which may be nil, came from the warehouse.
func (e *Engine) isStored(relation *catalog.Relation) bool {
	return e.options.Warehouse != "" && relation != nil && relation.Origin != nil
}

// dropStored removes from the warehouse those of the relations that came from there.
func (e *Engine) dropStored(ctx context.Context, relations ...*catalog.Relation) error {
	for _, relation := range relations {
		if !e.isStored(relation) {
			continue
		}
		name := warehouse.Name{Database: relation.Database, Table: relation.Name}
		if !e.stores() {
			e.stored.dropped.Store(name, true)
		} else if err := e.options.Warehouse.Drop(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) dropTable(ctx context.Context, name catalog.Name, ifExists bool) error {
	relation := e.catalog.Relation(name, "")
	if database, err := e.catalog.Home(name, catalog.Permanent); relation == nil && err == nil && e.stores() {
		// A process may have been killed while it made or dropped a table of that name.
		if err := e.options.Warehouse.Settle(ctx, warehouse.Name{Database: database, Table: strings.ToLower(name[len(name)-1])}); err != nil {
			return err
		}
	}
	if err := cmp.Or(e.dropStored(ctx, relation), e.dropPublished(ctx, relation, false)); err != nil {
		return err
	}
	return e.catalog.DropTable(name, ifExists || relation != nil)
}

func (e *Engine) dropDatabase(ctx context.Context, name string, ifExists, cascade bool) error {
	name = strings.ToLower(name)
	relations, missing := e.catalog.Relations(name)
	switch err := e.catalog.DropDatabase(name, ifExists, cascade); {
	case err != nil || missing != nil:
		return err
	case e.publishes():
		return e.options.Metastore.DropDatabase(ctx, name, cascade)
	case !e.stores():
		e.stored.dropped.Store(warehouse.Name{Database: name}, true)
		return nil
	}
	// Whatever cannot be removed is found again by the next statement.
	if err := e.dropStored(ctx, relations...); err != nil {
		return err
	}
	return e.options.Warehouse.DropDatabase(ctx, name)
}
