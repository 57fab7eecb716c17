package precompile

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// LoweredInsert is an INSERT that has been compiled.
type LoweredInsert struct {
	assign.Insert
	Table string // the name by which its data is bound
	Plan  ir.Plan
	Query *pipeline.Query

	into *catalog.Target
}

// Insert is [Query] for an INSERT into a table that has a name.
func Insert(ctx context.Context, s *command.Statement, node *syntax.Insert) (l LoweredInsert, err error) {
	err = s.Guard(func() error {
		if node.IfAbsent {
			return sqlerr.New("UNSUPPORTED_FEATURE", "a compiled INSERT cannot have IF NOT EXISTS").At(node.Table.Span)
		}
		if l.into, err = s.Target(ctx, node.Table); err != nil {
			return err
		}
		relation := s.Session.Catalog.Relation(node.Table.Parts, "")
		if relation == nil {
			return sqlerr.New("UNSUPPORTED_FEATURE", "a compiled INSERT writes a table that has a name, not a path").
				At(node.Table.Span).Suggest("give it one with CREATE TABLE")
		}
		l.Table = relation.TableName()
		write, err := s.OpenAnalyzer().AnalyzeInsert(ctx, node, l.into)
		if err != nil {
			return err
		}
		return l.lower(ctx, s, write)
	})
	return l, err
}

// lower leaves it to each run to compute the partitions that depend on parameters, the clock or the time zone.
func (l *LoweredInsert) lower(ctx context.Context, s *command.Statement, write *ir.Write) (err error) {
	fixed := *write
	fixed.Static = nil
	var columns []string
	var values []ir.Expr
	for _, static := range write.Static {
		switch {
		case ir.Foldable(static.Value):
			fixed.Static = append(fixed.Static, static)
		case ir.IsConstant(static.Value) || ir.AwaitsParams(static.Value):
			columns = append(columns, static.Column.Name)
			values = append(values, static.Value)
		default:
			return sqlerr.New("UNSUPPORTED_FEATURE", "in a compiled query, the value of a partition is made of constants and parameters").
				At(static.Value.Where()).Suggest("let the query give it, and declare the table with OPTIONS (partitionOverwriteMode 'dynamic')")
		}
	}
	if l.Insert, err = s.Runner.InsertOf(ctx, &fixed, s.Moment); err != nil {
		return err
	}
	l.Name = l.Table
	l.Plan = write.Input
	if l.Query, err = lowerOpen(ctx, s, l.Plan, values...); err != nil {
		return err
	}
	for i, column := range columns {
		l.Static = append(l.Static, assign.Static{Column: column, Given: l.Query.Reported[i : i+1]})
	}
	return nil
}
