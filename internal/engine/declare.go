package engine

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Declare adds a table whose data is bound only when a compiled query runs.
func (e *Engine) Declare(table *ir.Table) error {
	declared := catalog.NewTable(nil, table.Schema, table.Statistics)
	return e.catalog.CreateTable(catalog.Name{table.Name}, declared, catalog.Permanent, catalog.Fail)
}

// Declare is [Engine.Declare] for CREATE TABLE. It looks at no location, and takes statistics from the properties.
// It returns nil if IF NOT EXISTS leaves an earlier table in place.
func (s *Statement) Declare(ctx context.Context, node *syntax.CreateTable) (table *ir.Table, err error) {
	if node.IfNotExists && s.hasRelation(node.Creation) {
		return nil, nil
	}
	err = s.guard(func() error {
		if node.Query != nil || node.Columns == nil && node.Like == nil {
			return errAt(node.Name, "UNABLE_TO_INFER_SCHEMA", "%s needs a list of columns, since there is no data yet", node.Name).
				Suggest("`sqlc-go schema PATH` prints one; for a query, create a view")
		}
		columns, _, err := s.declaredColumns(ctx, node)
		if err == nil {
			columns, err = partitionsLast(node, columns)
		}
		if err != nil {
			return err
		}
		table = &ir.Table{Schema: fieldsOf(columns)}
		if err := checkDistinct(node.Name, "COLUMN_ALREADY_EXISTS", table.Schema); err != nil {
			return err
		}
		if table.Statistics, err = statisticsOf(node.Properties, table.Schema); err != nil {
			return at(node.Name, err)
		}
		return at(node.Name, s.addDeclared(node.Creation, table, columns))
	})
	return table, err
}

// addDeclared also gives table the name by which its data is bound.
func (s *Statement) addDeclared(c syntax.Creation, table *ir.Table, columns []syntax.ColumnDef) error {
	declared := catalog.NewTable(nil, table.Schema, table.Statistics)
	for _, column := range columns {
		declared.Columns = append(declared.Columns, catalog.Column{Field: column.Field})
	}
	if err := s.engine.catalog.CreateTable(c.Name.Parts, declared, catalog.Permanent, catalog.Fail); err != nil {
		return err
	}
	table.Name = s.engine.catalog.Relation(c.Name.Parts, "").TableName()
	return nil
}

// Lower compiles a query ahead of time, and returns its analysed plan too. Each parameter that has no value is left for
// run time; they stand in the order of the text.
func (s *Statement) Lower(ctx context.Context, query *syntax.Query) (plan ir.Plan, q *pipeline.Query, err error) {
	err = s.guard(func() error {
		if plan, err = s.analyzeOpen(ctx, query.Plan); err != nil {
			return err
		}
		options, params := lower.Options{Output: (&Result{Plan: plan}).Schema()}, ir.ParamsOf(plan)
		slices.SortStableFunc(params, func(a, b *ir.Param) int { return a.Start - b.Start })
		for _, param := range params {
			options.Params = append(options.Params, types.Field{Name: param.Name, Type: param.T, Nullable: param.Nullable})
		}
		if q, err = s.engine.lower(plan, s.settings, options); err == nil {
			isolateSites(q)
		}
		return err
	})
	return plan, q, err
}
