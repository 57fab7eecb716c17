package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/metastore"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// remote is a metastore, as a catalog fetches from it.
type remote struct {
	*metastore.Catalog
	changes *atomic.Int64
}

func (e *Engine) newCatalog() *catalog.Catalog {
	switch {
	case e.options.Metastore != nil:
		return catalog.NewRemote(remote{e.options.Metastore, &e.changes})
	case e.options.Warehouse != "":
		return catalog.NewRemote(&e.stored)
	default:
		return catalog.New()
	}
}

func (r remote) Relations(ctx context.Context, database string) (relations []*catalog.Relation, _ error) {
	entries, err := r.Entries(ctx, database)
	for _, entry := range entries {
		relation := &catalog.Relation{Database: database, Name: entry.Name, Origin: &catalog.Origin{}}
		if entry.IsView {
			relation.View = &catalog.View{}
		} else {
			relation.Table = catalog.NewTable(r.Table(database, entry.Name), nil, nil)
		}
		relations = append(relations, relation)
	}
	return relations, err
}

func (r remote) Relation(ctx context.Context, database, name string, known *catalog.Relation) (*catalog.Relation, error) {
	d, err := r.Describe(ctx, database, name)
	if d == nil {
		return nil, err
	}
	definition := fmt.Sprintf("%q %d %s %t %v %v", fmt.Sprint(d.Columns), d.Partitions, d.Format, d.Managed, d.View, d.Fault)
	if known != nil && known.Origin.Definition == definition {
		if stamp := known.Origin.Stamp.Swap(&d.Stamp); known.Table != nil && *stamp != d.Stamp {
			known.Table.Written()
		}
		return known, nil
	}
	if known != nil {
		r.changes.Add(1)
	}
	relation := &catalog.Relation{Database: database, Name: name, Origin: &catalog.Origin{Definition: definition}}
	if relation.Origin.Stamp.Store(&d.Stamp); d.View != nil {
		relation.View = remoteView(d)
	} else {
		relation.Table = r.table(d)
	}
	return relation, nil
}

// table returns a definition that cannot be read as a table that fails, which can still be dropped.
func (r remote) table(d *metastore.Description) *catalog.Table {
	columns, err := make([]catalog.Column, len(d.Columns)), d.Fault
	for i, c := range d.Columns {
		columns[i] = catalog.Column{Field: c.Field, Missing: parseMissing(c.Missing), Comment: c.Comment}
		if err == nil {
			columns[i].Default, err = parseDefault(c.Default)
		}
	}
	if err != nil {
		return catalog.NewTable(source.Failed(err), nil, nil)
	}
	table := catalog.NewTable(r.Table(d.Database, d.Name), schemaOfColumns(columns), nil)
	table.Format, table.Columns, table.Partitions, table.Managed = d.Format, columns, d.Partitions, d.Managed
	return table
}

func remoteView(d *metastore.Description) *catalog.View {
	name, stored := d.Database+"."+d.Name, d.View
	view := &catalog.View{Database: stored.Database, Text: stored.Text, Zone: stored.Settings[timeZoneKey], Fault: d.Fault}
	for _, key := range slices.Sorted(maps.Keys(stored.Settings)) {
		if changesQueries(key, stored.Settings[key]) && view.Fault == nil {
			view.Fault = sqlerr.New("UNSUPPORTED_FEATURE", "the view %s was made with %s=%s, which could change its rows", name, key, stored.Settings[key])
		}
	}
	statement, err := parser.Statement(parser.Whole(&sqlerr.Source{Name: "<view " + name + ">", Text: stored.Text}), parser.Options{})
	query, isQuery := statement.(*syntax.Query)
	if err == nil && !isQuery {
		err = sqlerr.New("UNSUPPORTED_FEATURE", "the text of the view %s is not a query", name)
	}
	if view.Fault = cmp.Or(view.Fault, err); view.Fault == nil {
		view.Query = query.Plan
		bindColumns(view, d)
	}
	return view
}

// changesQueries reports whether a setting is known to give a query other rows. Spark records all that a session had.
func changesQueries(key, value string) bool {
	fixed, isFixed := fixedSettings[key]
	if strings.HasPrefix(key, "spark.sql.sources.") || key == "spark.sql.storeAssignmentPolicy" {
		return false
	}
	return isFixed && !strings.EqualFold(value, fixed) || !isFixed && strings.HasPrefix(key, "spark.sql.legacy.") && value != "false"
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

// fetch brings up to date the names that a command uses outside its queries, whose names the analyzer fetches.
func (s *Statement) fetch(ctx context.Context, statement syntax.Statement) error {
	c := s.engine.catalog
	switch node := statement.(type) {
	case *syntax.Use, *syntax.CreateDatabase:
		return c.FetchDatabases(ctx)
	case *syntax.CreateTable:
		return s.fetchHome(ctx, node.Creation)
	case *syntax.CreateView:
		return s.fetchHome(ctx, node.Creation)
	case *syntax.CreateFunction:
		return s.fetchHome(ctx, node.Creation)
	case *syntax.Insert:
		return s.fetchRelation(ctx, node.Table)
	case *syntax.Truncate:
		return s.fetchRelation(ctx, node.Table)
	case *syntax.Refresh:
		return s.fetchRelation(ctx, node.Table)
	case *syntax.Analyze:
		if node.Table == nil {
			return s.fetchAll(ctx, databaseName(cmp.Or(node.Database, &syntax.Name{})))
		}
		return s.fetchRelation(ctx, node.Table)
	case *syntax.DropObject:
		return s.fetchObject(ctx, node.Object, node.Name)
	case *syntax.Describe:
		return s.fetchObject(ctx, node.Object, node.Name)
	case *syntax.Show:
		switch node.Object {
		case syntax.DatabaseObject:
			return c.FetchDatabases(ctx)
		case syntax.TableObject, syntax.ViewObject:
			return s.fetchObject(ctx, syntax.DatabaseObject, cmp.Or(node.In, &syntax.Name{}))
		}
	}
	return nil
}

func (s *Statement) fetchObject(ctx context.Context, object syntax.Object, name *syntax.Name) error {
	switch object {
	case syntax.DatabaseObject:
		return s.engine.catalog.FetchRelations(ctx, databaseName(name))
	case syntax.TableObject, syntax.ViewObject:
		return s.fetchRelation(ctx, name)
	default:
		return nil
	}
}

// fetchAll fetches the definitions in a database, or in the current one for "".
func (s *Statement) fetchAll(ctx context.Context, database string) error {
	err := s.engine.catalog.FetchRelations(ctx, database)
	relations, _ := s.engine.catalog.Relations(database) // the statement tells of a database that is missing
	for _, relation := range relations {
		if err == nil && relation.Origin != nil {
			_, err = s.engine.catalog.Fetch(ctx, catalog.Name{relation.Database, relation.Name}, "")
		}
	}
	return err
}

// fetchRelation takes nil for no name.
func (s *Statement) fetchRelation(ctx context.Context, name *syntax.Name) error {
	if name == nil {
		return nil
	}
	_, err := s.engine.catalog.Fetch(ctx, name.Parts, "")
	return at(name, err)
}

func (s *Statement) fetchHome(ctx context.Context, c syntax.Creation) error {
	if c.Temporary {
		return nil
	}
	if err := s.engine.catalog.FetchDatabases(ctx); err != nil {
		return err
	}
	return s.fetchRelation(ctx, s.inDatabase(c.Name))
}

// inDatabase returns a name that no temporary one hides.
func (s *Statement) inDatabase(name *syntax.Name) *syntax.Name {
	if len(name.Parts) > 1 {
		return name
	}
	return &syntax.Name{Span: name.Span, Parts: []string{s.engine.catalog.CurrentDatabase(), name.Parts[0]}}
}
