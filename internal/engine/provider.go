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
	replaces  bool // a table of the same name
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
	table.Format, table.Columns, table.Partitions = t.provider.Name, t.columns, partitions
	if t.query == nil {
		return table, nil
	}
	return table, t.fill(ctx, table, partitions)
}

// fill writes the rows of the query.
func (t *newTable) fill(ctx context.Context, table *catalog.Table, partitions int) error {
	insert := &syntax.Insert{Table: t.name, ByName: true, Query: &analyzer.Resolved{Plan: t.query}}
	return t.statement.insertInto(ctx, insert, &target{table, uncheckedLengths(t.columns), partitions}, assign.Insert{Columns: t.Schema, Mode: t.mode})
}

// store makes the table in the warehouse.
func (t *newTable) store(ctx context.Context, name warehouse.Name) error {
	e := t.statement.engine
	stored := &warehouse.Definition{Format: t.provider.Name, Managed: t.needsHome()}
	stored.Replacing = t.replaces
	return e.storeTable(ctx, name, stored, func(data string) (*catalog.Table, error) {
		if stored.Managed {
			t.Path = data
		} else if t.isFiles() {
			t.Path = files.Absolute(t.Path)
		}
		table, err := t.open(ctx)
		if err != nil {
			return nil, err
		}
		public := t.Definition
		if addressed, ok := table.Source().(source.Addressed); ok {
			address, _ := addressed.Address()
			public = address.Definition
		}
		if stored.Options = public.Options; !stored.Managed {
			stored.Location = public.Path
		}
		if t.isFiles() || t.Schema != nil {
			stored.Columns, stored.PartitionBy = storedColumns(table.Columns), partitionNames(table.Columns, table.Partitions)
		}
		return table, t.start(ctx, table)
	})
}

// start writes a table of files that has neither a query nor anything at its location, so that it reads as empty.
func (t *newTable) start(ctx context.Context, table *catalog.Table) error {
	if t.query != nil || !t.isFiles() {
		return nil
	}
	if _, err := files.At(t.Path).List(ctx); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	write := assign.Insert{Columns: t.Schema, Mode: source.Ignore}.Write(nil, false)
	return t.statement.engine.write(ctx, table.Source(), write, newRows{})
}
