package command

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/source"
)

// Target returns the table that a statement writes.
func (s *Statement) Target(ctx context.Context, name *syntax.Name) (*catalog.Target, error) {
	target, err := s.Session.Catalog.Target(ctx, name.Parts)
	return target, at(name, err)
}

func planInsert(ctx context.Context, s *Statement, node *syntax.Insert) (*ir.Write, error) {
	target, err := s.Target(ctx, node.Table)
	if err != nil {
		return nil, err
	}
	return withValues(s, func(a *analyzer.Analyzer) (*ir.Write, error) { return a.AnalyzeInsert(ctx, node, target) })
}

func planInsertDirectory(ctx context.Context, s *Statement, node *syntax.InsertDirectory) (*ir.Write, error) {
	query, err := s.Analyze(ctx, node.Query)
	if err != nil {
		return nil, err
	}
	return planSave(s, query, Destination{Format: node.Using, Definition: definitionOf(node.Path, node.Options), Mode: source.Overwrite})
}

// write carries out a plan, and places an error that has no place at the name of the table.
func (s *Statement) write(ctx context.Context, plan *ir.Write) error {
	plan, err := confirming(ctx, plan)
	if err != nil {
		return err
	}
	rows, err := s.Runner.Write(ctx, plan, s.Moment)
	s.RowsWritten += rows
	if plan.Source == nil {
		return err
	}
	return at(plan, err)
}

func truncate(ctx context.Context, s *Statement, node *syntax.Truncate) error {
	target, err := s.Target(ctx, node.Table)
	if err != nil {
		return err
	}
	if !target.Table.OwnsRows() {
		return errAt(node.Table, "UNSUPPORTED_FEATURE.TABLE_OPERATION", "%s has a location, so it cannot be truncated", node.Table).
			Suggest("use INSERT OVERWRITE")
	}
	write := assign.Insert{Columns: catalog.Schema(target.Columns), Mode: source.Overwrite}.Write(nil, false)
	write.Truncates = true
	defer target.Table.Written()
	return at(node.Table, s.Runner.WriteNothing(ctx, target.Table.ForWriting(), write))
}
