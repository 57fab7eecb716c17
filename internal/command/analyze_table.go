package command

import (
	"context"
	"maps"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func analyzeTables(ctx context.Context, s *Statement, node *syntax.Analyze) error {
	c := s.Session.Catalog
	if node.Table != nil {
		if err := fetchRelation(ctx, s, node.Table); err != nil {
			return err
		}
		switch relation := c.Relation(node.Table.Parts, ""); {
		case relation == nil:
			return at(node.Table, catalog.NoSuchRelation(node.Table.Parts))
		case relation.Table == nil:
			return errAt(node.Table, "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE", "%s is a view, which has no statistics of its own", node.Table)
		default:
			return analyzeTable(ctx, s, node, node.Table, relation.Table)
		}
	}
	database := c.CurrentDatabase()
	if node.Database != nil {
		database = databaseName(node.Database)
	}
	if err := fetchAll(ctx, s, database); err != nil {
		return err
	}
	relations, err := c.Relations(database)
	for _, relation := range relations {
		if err == nil && relation.Table != nil && relation.Database != "" {
			err = analyzeTable(ctx, s, node, &syntax.Name{Span: s.Text, Parts: []string{relation.Database, relation.Name}}, relation.Table)
		}
	}
	return err
}

// analyzeTable counts in one query what the source could only estimate. What is known of other columns stays.
func analyzeTable(ctx context.Context, s *Statement, node *syntax.Analyze, name *syntax.Name, table *catalog.Table) error {
	known, err := table.Load(ctx, "")
	if err != nil || node.NoScan {
		return at(name, s.Session.Catalog.Conceal(ctx, err, "table "+name.String()))
	}
	fields, err := fieldsToAnalyze(node, known.Schema)
	if err != nil {
		return err
	}
	call := func(function string, arg ir.Expr) ir.Expr {
		return &syntax.Call{Span: name.Span, Name: function, Args: []ir.Expr{arg}}
	}
	measures := []ir.Expr{call("count", ir.Int(1))}
	for _, field := range fields {
		column := &syntax.Name{Span: name.Span, Parts: []string{field.Name}}
		measures = append(measures, call("count", column), call("approx_count_distinct", column), call("min", column), call("max", column))
	}
	plan, err := s.Analyze(ctx, &syntax.Select{Span: name.Span, Input: relationNamed(name), Items: measures})
	if err != nil {
		return err
	}
	row, err := s.Runner.OnlyRow(ctx, plan, s.Moment)
	if err != nil {
		return err
	}
	statistics := source.Statistics{Rows: row[0].V.Int64(), Columns: map[string]source.ColumnStatistics{}}
	if known.Statistics != nil {
		maps.Copy(statistics.Columns, known.Statistics.Columns)
	}
	for i, field := range fields {
		values, distinct, least, most := row[1+4*i], row[2+4*i], row[3+4*i], row[4+4*i]
		statistics.Columns[field.Name] = source.ColumnStatistics{
			Distinct: distinct.V.Int64(), Nulls: statistics.Rows - values.V.Int64(), HasRange: !least.Null, Min: least.V, Max: most.V,
		}
	}
	table.Describe(statistics)
	return nil
}

func fieldsToAnalyze(node *syntax.Analyze, schema []types.Field) (fields []types.Field, _ error) {
	measurable := func(f types.Field) bool { return !f.Type.IsNested() && f.Type.Kind != types.NullKind }
	for _, field := range schema {
		if node.AllColumns && measurable(field) {
			fields = append(fields, field)
		}
	}
	for _, name := range node.Columns {
		switch i := source.FindColumn(schema, name.Parts[0]); {
		case i < 0:
			return nil, errAt(name, "COLUMN_NOT_FOUND", "%s has no column %s", node.Table, name)
		case !measurable(schema[i]):
			return nil, errAt(name, "UNSUPPORTED_FEATURE.ANALYZE_UNSUPPORTED_COLUMN_TYPE", "%s is of type %s, which has no statistics", name, schema[i].Type.SQL())
		default:
			fields = append(fields, schema[i])
		}
	}
	return fields, nil
}
