package command

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func show(ctx context.Context, s *Statement, node *syntax.Show) (ir.Plan, error) {
	switch node.Object {
	case syntax.DatabaseObject:
		err := s.Session.Catalog.FetchDatabases(ctx)
		return listing("namespace", s.Session.Catalog.Databases(), node.Pattern), err
	case syntax.ColumnObject:
		columns, err := ColumnsOf(ctx, s, node.In)
		result := newReport("col_name")
		for _, column := range columns {
			result.add(column.Name)
		}
		return result.Values, err
	case syntax.FunctionObject:
		return showFunctions(s, node)
	default:
		return showRelations(ctx, s, node)
	}
}

// matcher reads a pattern of SHOW: regular expressions between bars, in which * is any text. One that is invalid matches nothing.
func matcher(pattern string) func(name string) bool {
	var choices []*regexp.Regexp
	for choice := range strings.SplitSeq(strings.TrimSpace(pattern), "|") {
		if compiled, err := regexp.Compile("(?is)^(?:" + strings.ReplaceAll(choice, "*", ".*") + ")$"); err == nil {
			choices = append(choices, compiled)
		}
	}
	return func(name string) bool {
		return slices.ContainsFunc(choices, func(choice *regexp.Regexp) bool { return choice.MatchString(name) })
	}
}

func listing(title string, names []string, pattern string) ir.Plan {
	result, matches := newReport(title), matcher(pattern)
	for _, name := range names {
		if matches(name) {
			result.add(name)
		}
	}
	return result.Values
}

func showFunctions(s *Statement, node *syntax.Show) (ir.Plan, error) {
	if node.In != nil && !strings.EqualFold(databaseName(node.In), s.Session.Catalog.CurrentDatabase()) {
		return nil, errAt(node.In, "UNSUPPORTED_FEATURE", "SHOW FUNCTIONS lists only the current database").Suggest("USE this one first")
	}
	var names []string
	if node.Only != "USER" {
		names = s.Analyzer.Binder.Names()
	}
	if node.Only != "SYSTEM" {
		names = slices.Concat(names, s.Session.Catalog.Functions())
	}
	return listing("function", slices.Compact(slices.Sorted(slices.Values(names))), node.Pattern), nil
}

func showRelations(ctx context.Context, s *Statement, node *syntax.Show) (ir.Plan, error) {
	database, title := "", "tableName"
	if node.In != nil {
		database = databaseName(node.In)
	}
	if err := s.Session.Catalog.FetchRelations(ctx, database); err != nil {
		return nil, err
	}
	relations, err := s.Session.Catalog.Relations(database)
	if err != nil {
		return nil, err
	}
	if node.Object == syntax.ViewObject {
		title = "viewName"
	}
	result, matches := newReport("namespace", title), matcher(node.Pattern)
	result.Columns = append(result.Columns, ir.NewColumn("isTemporary", types.Boolean))
	var names []string
	for _, r := range relations {
		if matches(r.Name) && (node.Object == syntax.TableObject || r.View != nil || r.Temporary()) {
			names = append(names, r.Name)
			result.Rows = append(result.Rows, []ir.Expr{ir.String(r.Database), ir.String(r.Name), ir.Bool(r.Temporary())})
		}
	}
	if s.Session.SparkLayout {
		return listing(title, names, "*"), nil
	}
	return result.Values, nil
}
