package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// storageFormats may follow USING in a table with no location, which lives in memory whatever its format.
var storageFormats = []string{"parquet", "orc", "avro", "json", "csv", "text", "hive", "textfile", "sequencefile", "rcfile"}

func (s *Statement) createTable(ctx context.Context, node *syntax.CreateTable) error {
	if node.IfNotExists && s.hasRelation(node.Creation) {
		return nil
	}
	columns, query, err := s.declaredColumns(ctx, node)
	if err != nil {
		return err
	}
	if columns, err = partitionsLast(node, columns); err != nil {
		return err
	}
	schema := fieldsOf(columns)
	if err := checkDistinct(node.Name, "COLUMN_ALREADY_EXISTS", schema); err != nil {
		return err
	}
	table, err := s.newTable(ctx, node, schema)
	if err != nil {
		return err
	}
	table.Format, table.Partitions = cmp.Or(node.Using, "parquet"), len(node.PartitionBy)
	for _, column := range columns {
		if err := s.checkDefault(ctx, column); err != nil {
			return err
		}
		table.Columns = append(table.Columns, catalog.Column{Field: column.Field, Default: column.Default, Comment: column.Comment})
	}
	if query != nil {
		rows, insert := table.NewRows(), &syntax.Insert{Table: node.Name, ByName: true, Query: &analyzer.Resolved{Plan: query}}
		if err := s.store(ctx, insert, table, rows); err != nil {
			return err
		}
		table.Insert(rows, true)
	}
	return at(node.Name, s.engine.catalog.CreateTable(node.Name.Parts, table, lifetime(node.Creation), ifExists(node.Creation)))
}

// hasRelation reports whether the name is taken where c would put it.
func (s *Statement) hasRelation(c syntax.Creation) bool {
	old := s.engine.catalog.Relation(c.Name.Parts, "")
	return old != nil && (old.Database == "") == c.Temporary
}

// declaredColumns returns the columns of a new table, and its resolved query if it has one.
func (s *Statement) declaredColumns(ctx context.Context, node *syntax.CreateTable) ([]syntax.ColumnDef, ir.Plan, error) {
	var columns []syntax.ColumnDef
	switch {
	case node.Query != nil && (node.Columns != nil || node.Like != nil):
		return nil, nil, errAt(node.Name, "INVALID_SQL_SYNTAX", "a table that is made from a query takes its columns from that")
	case node.Like != nil:
		like, err := s.columnsOf(ctx, node.Like)
		for _, column := range like {
			columns = append(columns, syntax.ColumnDef{Field: column.Field, Default: column.Default, Comment: column.Comment})
		}
		return columns, nil, err
	case node.Query == nil:
		return node.Columns, nil, nil
	}
	query, err := s.analyze(ctx, node.Query)
	if err != nil {
		return nil, nil, err
	}
	for _, field := range schemaOf(query) {
		field.Type = types.WithNullableMembers(field.Type) // later inserts may hold NULLs that the first rows lack
		columns = append(columns, syntax.ColumnDef{Field: field})
	}
	return columns, query, nil
}

// partitionsLast moves the partition columns to the end, as Spark does.
func partitionsLast(node *syntax.CreateTable, columns []syntax.ColumnDef) ([]syntax.ColumnDef, error) {
	columns = slices.Clone(columns)
	for _, partition := range node.PartitionBy {
		if partition.Type == nil {
			i := source.FindColumn(fieldsOf(columns), partition.Name)
			if i < 0 {
				return nil, errAt(partition, "COLUMN_NOT_DEFINED_IN_TABLE", "%s has no column `%s`", node.Name, partition.Name)
			}
			partition = columns[i]
			columns = slices.Delete(columns, i, i+1)
		}
		columns = append(columns, partition)
	}
	return columns, nil
}

// newTable returns an empty table in memory, or one that reads the files at its location.
func (s *Statement) newTable(ctx context.Context, node *syntax.CreateTable, schema []types.Field) (*catalog.Table, error) {
	format, path := cmp.Or(node.Using, "parquet"), node.Location
	var otherOption string
	for _, option := range node.Options {
		if strings.EqualFold(option.Key, "path") {
			path = option.Value
		} else {
			otherOption = option.Key
		}
	}
	switch provider, known := s.engine.options.Providers.Named(format); {
	case !known && (path != "" || !slices.Contains(storageFormats, format)):
		return nil, errAt(node.Name, "DATA_SOURCE_NOT_FOUND", "reading %s is not supported", format)
	case path == "" && schema == nil:
		return nil, errAt(node.Name, "UNABLE_TO_INFER_SCHEMA", "%s needs columns, a query or a location", node.Name)
	case path == "":
		return catalog.NewMemoryTable(schema), nil
	case node.Query != nil:
		return nil, errAt(node.Name, "UNSUPPORTED_FEATURE", "writing files is not supported").Suggest("leave out the location")
	case otherOption != "":
		return nil, errAt(node.Name, "UNSUPPORTED_FEATURE", "the option %s is not supported", otherOption)
	default:
		table := catalog.NewTable(provider.Open(source.Definition{Path: path, Schema: schema}), schema, nil)
		_, err := table.Load(ctx, "")
		return table, at(node.Name, err)
	}
}

func (s *Statement) checkDefault(ctx context.Context, column syntax.ColumnDef) error {
	if column.Default == nil {
		return nil
	}
	value, err := s.evaluate(ctx, column.Default)
	if err != nil {
		return err
	}
	into, err := newAssignment(column.Field, value.T, s.settings)
	if err == nil {
		_, err = into.convert(value.Cell)
	}
	if err != nil {
		return errAt(column.Default, "INVALID_DEFAULT_VALUE.DATA_TYPE",
			"this default does not fit `%s`, which is %s", column.Name, column.Type.SQL())
	}
	return nil
}

// columnsOf returns the columns of a table or a view, as they were declared if they were.
func (s *Statement) columnsOf(ctx context.Context, name *syntax.Name) (columns []catalog.Column, err error) {
	if relation := s.engine.catalog.Relation(name.Parts, ""); relation != nil && relation.Table != nil && relation.Table.Columns != nil {
		return relation.Table.Columns, nil
	}
	return s.columnsOfQuery(ctx, relationNamed(name))
}

func (s *Statement) columnsOfQuery(ctx context.Context, query ir.Plan) (columns []catalog.Column, err error) {
	plan, err := s.analyze(ctx, query)
	if err != nil {
		return nil, err
	}
	for _, field := range schemaOf(plan) {
		columns = append(columns, catalog.Column{Field: field})
	}
	return columns, nil
}
