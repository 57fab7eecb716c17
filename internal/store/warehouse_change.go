package store

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/internal/store/internal/warehouse"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

func (f *folder) CreateDatabase(_ context.Context, names *catalog.Catalog, name string, ifNotExists bool) error {
	if !strings.EqualFold(name, catalog.GlobalTemporary) {
		if err := f.warehouse.CreateDatabase(strings.ToLower(name)); err != nil {
			return err
		}
	}
	return names.CreateDatabase(name, ifNotExists)
}

func (f *folder) DropDatabase(ctx context.Context, names *catalog.Catalog, name string, ifExists, cascade bool) error {
	name = strings.ToLower(name)
	relations, missing := names.Relations(name)
	if err := names.DropDatabase(name, ifExists, cascade); err != nil || missing != nil {
		return err
	}
	// Whatever cannot be removed is found again by the next statement.
	for _, relation := range relations {
		if err := f.drop(ctx, relation); err != nil {
			return err
		}
	}
	return f.warehouse.DropDatabase(ctx, name)
}

// drop removes a relation from the warehouse, if it came from there.
func (f *folder) drop(ctx context.Context, relation *catalog.Relation) error {
	if !isFetched(relation) {
		return nil
	}
	return f.warehouse.Drop(ctx, warehouse.Name{Database: relation.Database, Table: relation.Name})
}

func (f *folder) DropTable(ctx context.Context, names *catalog.Catalog, name catalog.Name, ifExists bool) error {
	relation := names.Relation(name, "")
	if database, err := names.Home(name, catalog.Permanent); relation == nil && err == nil {
		// A process may have been killed while it made or dropped a table of that name.
		if err := f.warehouse.Settle(ctx, warehouse.Name{Database: database, Table: lastPart(name)}); err != nil {
			return err
		}
	}
	if err := f.drop(ctx, relation); err != nil {
		return err
	}
	return names.DropTable(name, ifExists || relation != nil)
}

func (f *folder) CreateTable(ctx context.Context, names *catalog.Catalog, t *NewTable) error {
	database, err := names.Home(t.Name, t.Lifetime)
	if err != nil {
		return err
	}
	if old := t.replaced(names); old != nil && (!t.NeedsHome() || !isFetched(old)) {
		return t.errCannotReplace()
	}
	name := warehouse.Name{Database: database, Table: lastPart(t.Name)}
	if t.NeedsHome() {
		return f.createManaged(ctx, names, name, t)
	}
	var created *catalog.Relation
	err = f.warehouse.CreateExternal(ctx, name, t.IfExists, func() (warehouse.Definition, error) {
		stored, table, err := defineExternal(ctx, t)
		created = storedRelation(name, stored, table)
		return stored, err
	})
	if err == nil && created != nil && !t.isFiles() {
		names.Remember(name.Database, name.Table, created) // the stored definition leaves out passwords
	}
	return err
}

func (f *folder) createManaged(ctx context.Context, names *catalog.Catalog, name warehouse.Name, t *NewTable) error {
	stored := warehouse.Definition{
		Format: t.Provider.Name, Options: t.Options, Hive: t.Hive, Columns: storedColumns(t.Columns), PartitionBy: t.PartitionBy,
	}
	err := f.warehouse.CreateManaged(ctx, name, t.IfExists, stored, func(data string, definition *files.Attachment) error {
		t.Path, t.Mode = data, source.ErrorIfExists
		rows := t.Provider.Open(t.Definition)
		if err := files.CheckGuardable(rows); err != nil {
			return err
		}
		if definition != nil {
			rows, t.Mode = files.Replacing(rows, *definition), source.Overwrite
		}
		if t.Fill == nil {
			return t.writeNoRows(rows, t.Mode)
		}
		return t.Fill(catalog.NewTable(rows, t.Schema, nil), len(t.PartitionBy))
	})
	if err != nil {
		return err
	}
	_, err = names.Fetch(ctx, catalog.Name{name.Database, name.Table}, "") // so that what was cached of the old table goes
	return err
}

// defineExternal opens a table that has a location, and returns what is to be stored of it.
func defineExternal(ctx context.Context, t *NewTable) (warehouse.Definition, *catalog.Table, error) {
	if t.isFiles() {
		t.Path = files.Absolute(t.Path)
	}
	table, err := t.open(ctx)
	if err != nil {
		return warehouse.Definition{}, nil, err
	}
	public := t.Definition
	if addressed, ok := table.Source().(source.Addressed); ok {
		address, _ := addressed.Address()
		public = address.Definition
	}
	stored := warehouse.Definition{Format: t.Provider.Name, Location: public.Path, Options: public.Options, Hive: t.Hive}
	if t.isFiles() || t.Schema != nil {
		stored.Columns, stored.PartitionBy = storedColumns(table.Columns), catalog.PartitionNames(table.Columns, table.Partitions)
	}
	return stored, table, startEmpty(ctx, t, table.Source())
}

// startEmpty writes a table of files that has neither a query nor anything at its location, so that it reads as empty.
func startEmpty(ctx context.Context, t *NewTable, rows source.Table) error {
	if t.Fill != nil || !t.isFiles() {
		return nil
	}
	if _, err := files.At(t.Path).List(ctx); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return t.writeNoRows(rows, source.Ignore)
}
