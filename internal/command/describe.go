package command

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
)

func describeQuery(ctx context.Context, s *Statement, node *syntax.DescribeQuery) (ir.Plan, error) {
	columns, err := columnsOfQuery(ctx, s, node.Query)
	return describeColumns(s, columns, 0), err
}

func describe(ctx context.Context, s *Statement, node *syntax.Describe) (ir.Plan, error) {
	if err := fetchObject(ctx, s, node.Object, node.Name); err != nil {
		return nil, err
	}
	switch node.Object {
	case syntax.DatabaseObject:
		name := databaseName(node.Name)
		_, err := s.Session.Catalog.Relations(name)
		result := newReport("info_name", "info_value").add("Catalog Name", catalog.CatalogName).add("Namespace Name", strings.ToLower(name))
		return result.Values, at(node.Name, err)
	case syntax.FunctionObject:
		return describeFunction(s, node.Name)
	default:
	}
	columns, err := ColumnsOf(ctx, s, node.Name)
	if err != nil {
		return nil, err
	}
	if node.Column != nil {
		return describeColumn(columns, node.Column)
	}
	partitions := 0
	if relation := s.Session.Catalog.Relation(node.Name.Parts, ""); relation != nil && relation.Table != nil {
		partitions = relation.Table.Partitions
	}
	return describeColumns(s, columns, partitions), nil
}

// describeColumns lists columns, then again those that are partitions, and then their defaults.
func describeColumns(s *Statement, columns []catalog.Column, partitions int) ir.Plan {
	result := newReport("col_name", "data_type", "comment")
	add := func(name, kind, comment string) {
		if s.Session.SparkLayout {
			name, kind, comment = fmt.Sprintf("%-20s", name), fmt.Sprintf("%-20s", kind), fmt.Sprintf("%-20s", comment)
		}
		result.add(name, kind, comment)
	}
	list := func(columns []catalog.Column) {
		for _, column := range columns {
			add(column.Name, column.Type.String(), column.Comment)
		}
	}
	list(columns)
	if partitions > 0 {
		add("# Partition Information", "", "")
		add("# col_name", "data_type", "comment")
		list(columns[len(columns)-partitions:])
	}
	withDefault := slices.DeleteFunc(slices.Clone(columns), func(c catalog.Column) bool { return c.Default == nil })
	if len(withDefault) > 0 {
		add("", "", "")
		add("# Column Default Values", "", "")
	}
	for _, column := range withDefault {
		add(column.Name, column.Type.String(), column.Default.Where().Text())
	}
	return result.Values
}

func describeColumn(columns []catalog.Column, name *syntax.Name) (ir.Plan, error) {
	i := catalog.ColumnIndex(columns, name.Parts[0])
	if i < 0 || len(name.Parts) > 1 {
		return nil, errAt(name, "UNRESOLVED_COLUMN.WITH_SUGGESTION", "the table has no column named %s", name)
	}
	comment := columns[i].Comment + ir.If(columns[i].Comment == "", "NULL")
	return newReport("info_name", "info_value").
		add("col_name", columns[i].Name).add("data_type", columns[i].Type.String()).add("comment", comment).Values, nil
}

func describeFunction(s *Statement, name *syntax.Name) (ir.Plan, error) {
	last := strings.ToLower(name.Parts[len(name.Parts)-1])
	result := newReport("function_desc").add("Function: " + last)
	isBuiltin := len(name.Parts) == 1 && s.Analyzer.Binder.Has(last)
	switch function, temporary := s.Session.Catalog.Function(name.Parts, ""); {
	case function != nil && (temporary || !isBuiltin):
		if function.Comment != "" {
			result.add("Comment: " + function.Comment)
		}
		if !s.Session.HidesText(function) {
			result.add("Definition: " + function.Text)
		}
	case isBuiltin:
		for _, usage := range s.Analyzer.Binder.Describe(last) {
			result.add(UsageLine(usage))
		}
	default:
		return nil, errAt(name, "UNRESOLVED_ROUTINE", "no function named %s", name)
	}
	return result.Values, nil
}

// UsageLine says how to call a function.
func UsageLine(usage builtin.Usage) string {
	doc := strings.Join(strings.Fields(usage.Doc), " ")
	return "Usage: " + usage.Signature + ir.If(doc != "", " - "+doc)
}
