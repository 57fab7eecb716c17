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
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// LoweredInsert is an INSERT that has been compiled.
type LoweredInsert struct {
	assign.Insert
	Table string // the name by which its data is bound
	Plan  ir.Plan
	Query *pipeline.Query
}

// Insert is [Query] for an INSERT into a declared table.
func Insert(ctx context.Context, s *command.Statement, node *syntax.Insert) (l LoweredInsert, err error) {
	err = s.Guard(func() error {
		relation := s.Session.Catalog.Relation(node.Table.Parts, "")
		if relation == nil {
			return sqlerr.From(catalog.NoSuchRelation(node.Table.Parts), sqlerr.Internal).At(node.Table.Span)
		}
		l.Table = relation.TableName()
		target, err := s.Target(ctx, node.Table)
		if err != nil {
			return err
		}
		if err := checkFixed(node.Partition, target); err != nil {
			return err
		}
		write, err := s.OpenAnalyzer().AnalyzeInsert(ctx, node, target)
		if err != nil {
			return err
		}
		if l.Insert, err = s.Runner.InsertOf(ctx, write, s.Moment); err != nil {
			return err
		}
		l.Plan = write.Input
		l.Query, err = lowerOpen(ctx, s, l.Plan)
		return err
	})
	return l, err
}

// checkFixed refuses a partition whose value could differ when the program runs.
func checkFixed(partition []syntax.PartitionValue, target *catalog.Target) error {
	const hint = "let the query give it, and declare the table with OPTIONS (partitionOverwriteMode 'dynamic')"
	for _, p := range partition {
		if p.Value == nil {
			continue
		}
		literal, isLiteral := p.Value.(*ir.Literal)
		if !isLiteral {
			return sqlerr.New("UNSUPPORTED_FEATURE", "in a compiled query, the value of a partition is a literal").At(p.Value.Where()).Suggest(hint)
		}
		i := catalog.ColumnIndex(target.Columns, p.Column.Parts[0])
		if i >= 0 && !literal.Null && (target.Columns[i].Type.Kind == types.TimestampKind) != (literal.T.Kind == types.TimestampKind) {
			return sqlerr.New("UNSUPPORTED_FEATURE", "this partition depends on the time zone in which the program runs").At(literal.Span).Suggest(hint)
		}
	}
	return nil
}
