package engine

import (
	"context"
	"errors"
	"io/fs"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/warehouse"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// open returns the table that a provider makes of a definition.
func (e *Engine) open(format string, d source.Definition) source.Table {
	provider, ok := e.options.Providers.Named(format)
	if !ok {
		return source.Failed(errNoProvider(format))
	}
	return provider.Open(d)
}

func errNoProvider(format string) error {
	return sqlerr.New("DATA_SOURCE_NOT_FOUND", "there is no data source named %q", format)
}

// definitionOf returns what LOCATION and OPTIONS say.
func definitionOf(location string, options []syntax.Option) (d source.Definition) {
	for _, option := range options {
		d.Options = append(d.Options, source.With(option.Key, option.Value))
	}
	if d.Path = location; location == "" {
		d.Path = d.Options.Text("path", "")
	}
	d.Options = d.Options.Without("path")
	return d
}

func sameLocation(a, b string) bool { return files.Absolute(a) == files.Absolute(b) }

// newTable is a table that is being created.
type newTable struct {
	source.Definition
	statement *Statement
	name      *syntax.Name
	provider  source.Provider
	columns   []catalog.Column // nil if they are left to the source
	query     ir.Plan          // analysed, or nil
	mode      source.SaveMode
	hive      bool // it was declared with STORED AS
}

func (t *newTable) isFiles() bool { return t.provider.Extensions != nil }

// needsHome reports whether the table's rows go in the warehouse or, failing that, in memory.
func (t *newTable) needsHome() bool { return t.isFiles() && t.Path == "" }

// open returns the table, filled with the rows of its query.
func (t *newTable) open(ctx context.Context) (table *catalog.Table, err error) {
	partitions := len(t.PartitionBy)
	if t.needsHome() {
		table = catalog.NewMemoryTable(t.Schema)
	} else {
		rows := t.provider.Open(t.Definition)
		if t.query == nil {
			if t.columns, partitions, err = discover(ctx, rows, t.columns); err != nil {
				return nil, err
			}
		}
		table = catalog.NewTable(rows, schemaOfColumns(t.columns), nil)
	}
	table.Format, table.Options, table.Hive = t.provider.Name, t.Options, t.hive
	table.Columns, table.Partitions = t.columns, partitions
	if t.query == nil {
		return table, nil
	}
	return table, t.fill(ctx, table, partitions)
}

// openForSession is open for a table that is not stored. If it declares no columns, they follow its files.
func (t *newTable) openForSession(ctx context.Context) (*catalog.Table, error) {
	table, err := t.open(ctx)
	if err != nil || t.Schema != nil || !t.isFiles() {
		return table, err
	}
	following := catalog.NewTable(table.Source(), nil, nil)
	following.Format, following.Options, following.Hive = table.Format, table.Options, table.Hive
	return following, nil
}

// fill writes the rows of the query.
func (t *newTable) fill(ctx context.Context, table *catalog.Table, partitions int) error {
	insert := &syntax.Insert{Table: t.name, ByName: true, Query: &analyzer.Resolved{Plan: t.query}}
	return t.statement.insertInto(ctx, insert, &target{table, uncheckedLengths(t.columns), partitions}, assign.Insert{Columns: t.Schema, Mode: t.mode})
}

// store makes the table in the warehouse.
func (t *newTable) store(ctx context.Context, name warehouse.Name, ifExists catalog.IfExists) error {
	if t.needsHome() {
		return t.storeManaged(ctx, name, ifExists)
	}
	e := t.statement.engine
	var created *catalog.Relation
	err := e.options.Warehouse.CreateExternal(ctx, name, ifExists, func() (warehouse.Definition, error) {
		stored, table, err := t.defineExternal(ctx)
		created = storedRelation(name, stored, table)
		return stored, err
	})
	if err == nil && created != nil && !t.isFiles() {
		e.catalog.Remember(name.Database, name.Table, created) // the stored definition leaves out passwords
	}
	return err
}

func (t *newTable) storeManaged(ctx context.Context, name warehouse.Name, ifExists catalog.IfExists) error {
	e := t.statement.engine
	stored := warehouse.Definition{
		Format: t.provider.Name, Options: t.Options, Hive: t.hive, Columns: storedColumns(t.columns), PartitionBy: t.PartitionBy,
	}
	err := e.options.Warehouse.CreateManaged(ctx, name, ifExists, stored, func(data string, definition *files.Attachment) error {
		t.Path, t.mode = data, source.ErrorIfExists
		rows := t.provider.Open(t.Definition)
		if definition != nil {
			rows, t.mode = files.Replacing(rows, *definition), source.Overwrite
		}
		if t.query == nil {
			return t.writeNoRows(ctx, rows, t.mode)
		}
		return t.fill(ctx, catalog.NewTable(rows, t.Schema, nil), len(t.PartitionBy))
	})
	if err != nil {
		return err
	}
	_, err = e.catalog.Fetch(ctx, catalog.Name{name.Database, name.Table}, "") // so that what was cached of the old table goes
	return err
}

// defineExternal opens a table that has a location, and returns what is to be stored of it.
func (t *newTable) defineExternal(ctx context.Context) (stored warehouse.Definition, table *catalog.Table, err error) {
	if t.isFiles() {
		t.Path = files.Absolute(t.Path)
	}
	if table, err = t.open(ctx); err != nil {
		return stored, nil, err
	}
	public := t.Definition
	if addressed, ok := table.Source().(source.Addressed); ok {
		address, _ := addressed.Address()
		public = address.Definition
	}
	stored = warehouse.Definition{Format: t.provider.Name, Location: public.Path, Options: public.Options, Hive: t.hive}
	if t.isFiles() || t.Schema != nil {
		stored.Columns, stored.PartitionBy = storedColumns(table.Columns), partitionNames(table.Columns, table.Partitions)
	}
	return stored, table, t.start(ctx, table)
}

// start writes a table of files that has neither a query nor anything at its location, so that it reads as empty.
func (t *newTable) start(ctx context.Context, table *catalog.Table) error {
	if t.query != nil || !t.isFiles() {
		return nil
	}
	if _, err := files.At(t.Path).List(ctx); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return t.writeNoRows(ctx, table.Source(), source.Ignore)
}

func (t *newTable) writeNoRows(ctx context.Context, rows source.Table, mode source.SaveMode) error {
	write := assign.Insert{Columns: t.Schema, Mode: mode}.Write(nil, false)
	return t.statement.engine.write(ctx, rows, write, newRows{})
}
