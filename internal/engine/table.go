package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/warehouse"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// createTable writes the rows of any query in that mode, which matters if there is data at the location already.
func (s *Statement) createTable(ctx context.Context, node *syntax.CreateTable, mode source.SaveMode) error {
	if node.IfNotExists && s.hasRelation(node.Creation) {
		return nil
	}
	node, err := s.withStorageOfModel(ctx, node)
	if err != nil {
		return err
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
	}
	if stores && s.engine.publishes() {
		return at(node.Name, t.publish(ctx, database, node))
	} else if stores {
		name := warehouse.Name{Database: database, Table: lastPart(node.Name)}
		return at(node.Name, t.store(ctx, name, ifExists(node.Creation)))
	}
	table, err := t.openForSession(ctx)
	if err == nil {
		err = s.engine.catalog.CreateTable(node.Name.Parts, table, lifetime(node.Creation), ifExists(node.Creation))
	}
	return at(node.Name, err)
}

// withStorageOfModel returns CREATE TABLE ... LIKE with the partitions of the other table and, unless it names its own,
// the format. Without them an overwrite of one partition would empty the new table.
func (s *Statement) withStorageOfModel(ctx context.Context, node *syntax.CreateTable) (*syntax.CreateTable, error) {
	if node.Like == nil {
		return node, nil
	}
	relation, err := s.engine.catalog.Fetch(ctx, node.Like.Parts, "")
	if err != nil || relation == nil || relation.Table == nil {
		return node, at(node.Like, err)
	}
	model, heir := relation.Table, *node
	if node.PartitionBy == nil {
		for _, name := range partitionNames(model.Columns, model.Partitions) {
			heir.PartitionBy = append(heir.PartitionBy, syntax.ColumnDef{Field: types.Field{Name: name}})
		}
	}
	if node.Using != "" {
		return &heir, nil
	}
	heir.StoredAs = model.Hive
	if provider, _ := s.engine.options.Providers.Named(model.Format); provider.Extensions != nil {
		heir.Using, heir.Options = model.Format, nil
		for _, option := range model.Options.Without("basePath", "pathGlobFilter", "recursiveFileLookup") {
			heir.Options = append(heir.Options, syntax.Option{Key: option.Name, Value: option.Value})
		}
		heir.Options = append(heir.Options, node.Options...)
	}
	return &heir, nil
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
	t := &newTable{statement: s, name: node.Name, query: query, hive: node.StoredAs, Definition: definitionOf(node.Location, node.Options)}
	t.Schema = fieldsOf(columns)
	if err := checkDistinct(node.Name, "COLUMN_ALREADY_EXISTS", t.Schema); err != nil {
		return nil, err
	}
	for _, column := range columns {
		missing, err := s.freezeDefault(ctx, column)
		if err != nil {
			return nil, err
		}
		t.columns = append(t.columns, catalog.Column{Field: column.Field, Default: column.Default, Missing: missing, Comment: column.Comment})
	}
	if err := t.checkNullsKept(); err != nil {
		return nil, err
	}
	t.PartitionBy = partitionNames(t.columns, len(node.PartitionBy))
	format := cmp.Or(node.Using, defaultFormat)
	if err := t.takeProperties(node, format); err != nil {
		return nil, at(node.Name, err)
	}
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

// takeProperties honours or refuses the properties that are meant to change how rows are read or written.
func (t *newTable) takeProperties(node *syntax.CreateTable, format string) error {
	published, isText := t.statement.engine.publishes() && !node.Temporary, format != "parquet" && format != "avro"
	for _, property := range node.Properties {
		key := strings.ToLower(property.Key)
		startsWith := func(prefixes ...string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
		}
		changesRows := isText && startsWith("skip.", "serialization.", "field.") || startsWith("avro.schema.", "parquet.column.", "parquet.encryption.")
		if changesRows && !published || strings.HasSuffix(key, strings.ToLower(source.OverwriteModeOption)) {
			return sqlerr.New("UNSUPPORTED_FEATURE", "the property '%s' would have no effect", property.Key).Suggest("say it in OPTIONS")
		}
		if key == hadoopCodecKey && format == "parquet" && !published {
			t.Options = slices.Concat(source.Options{source.With("compression", property.Value)}, t.Options)
		}
	}
	return nil
}

// hasRelation reports whether the name is taken where c would put it.
func (s *Statement) hasRelation(c syntax.Creation) bool {
	old := s.engine.catalog.Relation(c.Name.Parts, "")
	return old != nil && (old.Database == "") == c.Temporary
}
