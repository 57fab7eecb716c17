package engine

import (
	"cmp"
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/warehouse"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
)

// createTable writes the rows of any query in that mode, which matters if there is data at the location already.
func (s *Statement) createTable(ctx context.Context, node *syntax.CreateTable, mode source.SaveMode) error {
	if node.IfNotExists && s.hasRelation(node.Creation) {
		return nil
	}
	t, err := s.describeTable(ctx, node)
	if err != nil {
		return err
	}
	database, err := s.engine.catalog.Home(node.Name.Parts, lifetime(node.Creation))
	if err != nil {
		return at(node.Name, err)
	}
	t.mode = mode
	stores := (s.engine.stores() || s.engine.publishes()) && !node.Temporary
	if s.hasRelation(node.Creation) && !node.OrReplace { // the catalog words the error, before anything is written
		return at(node.Name, s.engine.catalog.CreateTable(node.Name.Parts, nil, lifetime(node.Creation), catalog.Fail))
	} else if s.hasRelation(node.Creation) && stores {
		if !t.needsHome() || !s.engine.isStored(s.engine.catalog.Relation(node.Name.Parts, "")) {
			return errAt(node.Name, "UNSUPPORTED_FEATURE.TABLE_OPERATION", "only a table in the warehouse can replace one there").
				Suggest("drop %s first", node.Name)
		}
		t.replaces = true
	}
	if stores && s.engine.publishes() {
		return at(node.Name, t.publish(ctx, database, node))
	} else if stores {
		name := warehouse.Name{Database: database, Table: lastPart(node.Name)}
		return at(node.Name, t.store(ctx, name))
	}
	table, err := t.open(ctx)
	if err == nil {
		err = s.engine.catalog.CreateTable(node.Name.Parts, table, lifetime(node.Creation), ifExists(node.Creation))
	}
	return at(node.Name, err)
}

// describeTable checks what a statement says of a table.
func (s *Statement) describeTable(ctx context.Context, node *syntax.CreateTable) (*newTable, error) {
	columns, query, err := s.declaredColumns(ctx, node)
	if err != nil {
		return nil, err
	}
	if columns, err = partitionsLast(node, columns); err != nil {
		return nil, err
	}
	t := &newTable{statement: s, name: node.Name, query: query, Definition: definitionOf(node.Location, node.Options)}
	t.Schema = fieldsOf(columns)
	if err := checkDistinct(node.Name, "COLUMN_ALREADY_EXISTS", t.Schema); err != nil {
		return nil, err
	}
	for _, column := range columns {
		if err := s.checkDefault(ctx, column); err != nil {
			return nil, err
		}
		t.columns = append(t.columns, catalog.Column{Field: column.Field, Default: column.Default, Comment: column.Comment})
	}
	t.PartitionBy = partitionNames(t.columns, len(node.PartitionBy))
	format := cmp.Or(node.Using, defaultFormat)
	var known bool
	switch t.provider, known = s.engine.options.Providers.Named(format); {
	case node.StoredAs && s.engine.publishes() && !node.Temporary && (!known || t.isFiles()):
		if !known {
			t.provider = hiveProvider(format)
		}
	case node.SerDe != "" || node.StoredAs && format == "textfile":
		return nil, errAt(node.Name, "UNSUPPORTED_FEATURE", "only a table in a metastore can have a SerDe").Suggest("write USING csv")
	case !known && (format != defaultFormat || t.Path != ""):
		return nil, at(node.Name, errNoProvider(format))
	case !known: // an engine that links no format can still hold a table in memory
		t.provider = source.Provider{Name: format, Extensions: []string{format}}
	}
	if !t.needsHome() {
		if err := s.engine.require(rightsToOpen(t.provider, t.Definition)); err != nil {
			return nil, at(node.Name, err)
		}
	} else if hosts, ok := s.engine.host.options.Providers.Named(format); ok {
		t.provider = hosts // the path is ours to choose
	}
	if t.needsHome() && t.Schema == nil {
		return nil, errAt(node.Name, "UNABLE_TO_INFER_SCHEMA", "%s needs columns, a query or a location", node.Name)
	}
	return t, at(node.Name, files.CheckPartitions(t.Schema, t.PartitionBy))
}

// hasRelation reports whether the name is taken where c would put it.
func (s *Statement) hasRelation(c syntax.Creation) bool {
	old := s.engine.catalog.Relation(c.Name.Parts, "")
	return old != nil && (old.Database == "") == c.Temporary
}
