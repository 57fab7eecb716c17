package store

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/settings"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/metastore"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Metastore is a Hive metastore that has yet to be asked anything. Only a program that can make one links its client.
type Metastore struct {
	open func(Host) Store
	err  error // what is wrong with its address
}

// NewMetastore returns the one at thrift://HOST:PORT.
func NewMetastore(uri string) *Metastore {
	client := metastore.Open(uri)
	return &Metastore{open: func(host Host) Store { return &hive{client: client, host: host} }, err: client.Err()}
}

// hive keeps databases, tables and views in a Hive metastore.
type hive struct {
	client *metastore.Catalog
	host   Host
}

func (h *hive) Databases(ctx context.Context) ([]string, error) { return h.client.Databases(ctx) }

func (h *hive) RefuseFunction(ctx context.Context, database, name string) error {
	return h.client.RefuseFunction(ctx, database, name)
}

func (h *hive) Relations(ctx context.Context, database string) (relations []*catalog.Relation, _ error) {
	entries, err := h.client.Entries(ctx, database)
	for _, entry := range entries {
		relation := &catalog.Relation{Database: database, Name: entry.Name, Origin: &catalog.Origin{}}
		if entry.IsView {
			relation.View = &catalog.View{}
		} else {
			relation.Table = catalog.NewTable(h.client.Table(database, entry.Name), nil, nil)
		}
		relations = append(relations, relation)
	}
	return relations, err
}

func (h *hive) Relation(ctx context.Context, database, name string, known *catalog.Relation) (*catalog.Relation, error) {
	d, err := h.client.Describe(ctx, database, name)
	if d == nil {
		return nil, err
	}
	definition := fmt.Sprintf("%q %d %s %t %v %v", fmt.Sprint(d.Columns), d.Partitions, d.Format, d.Managed, d.View, d.Fault)
	if h.host.stillHolds(known, definition, d.Stamp) {
		return known, nil
	}
	relation := &catalog.Relation{Database: database, Name: name, Origin: originOf(definition, d.Stamp)}
	if d.View != nil {
		relation.View = viewOf(d)
	} else {
		relation.Table = h.table(d)
	}
	return relation, nil
}

// table returns a definition that cannot be read as a table that fails, which can still be dropped.
func (h *hive) table(d *metastore.Description) *catalog.Table {
	columns, err := make([]catalog.Column, len(d.Columns)), d.Fault
	for i, c := range d.Columns {
		columns[i] = catalog.Column{Field: c.Field, Missing: parseMissing(c.Missing), Comment: c.Comment}
		if err == nil {
			columns[i].Default, err = ParseDefault(c.Default)
		}
	}
	if err != nil {
		return catalog.NewTable(source.Failed(err), nil, nil)
	}
	table := catalog.NewTable(h.client.Table(d.Database, d.Name), catalog.Schema(columns), nil)
	table.Format, table.Columns, table.Partitions, table.Managed = d.Format, columns, d.Partitions, d.Managed
	return table
}

func viewOf(d *metastore.Description) *catalog.View {
	name, stored := d.Database+"."+d.Name, d.View
	view := &catalog.View{Database: stored.Database, Text: stored.Text, Zone: stored.Settings[settings.TimeZoneKey], Fault: d.Fault}
	for _, key := range slices.Sorted(maps.Keys(stored.Settings)) {
		if settings.ChangesQueries(key, stored.Settings[key]) && view.Fault == nil {
			view.Fault = sqlerr.New("UNSUPPORTED_FEATURE", "the view %s was made with %s=%s, which could change its rows", name, key, stored.Settings[key])
		}
	}
	statement, err := parser.Statement(parser.Whole(&sqlerr.Source{Name: "<view " + name + ">", Text: stored.Text}), parser.Options{})
	query, isQuery := statement.(*syntax.Query)
	if err == nil && !isQuery {
		err = sqlerr.New("UNSUPPORTED_FEATURE", "the text of the view %s is not a query", name)
	}
	view.Fault = cmp.Or(view.Fault, err)
	if view.Fault == nil {
		view.Query = query.Plan
		bindColumns(view, d)
	}
	return view
}

// bindColumns keeps a view to the columns that it was made with, whatever its tables have gained since.
func bindColumns(view *catalog.View, d *metastore.Description) {
	for i, output := range d.View.Outputs {
		column := d.Columns[i]
		view.Columns = append(view.Columns, catalog.ViewColumn{Name: column.Name, Type: types.WithoutLengths(column.Type), Output: output})
	}
	switch {
	case d.View.Retypes:
		view.Retyping = catalog.Evolve
	case !d.View.OnlyUpCasts:
		view.Retyping = catalog.Cast
	}
}
