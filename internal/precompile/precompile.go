// Package precompile compiles statements that run later and elsewhere: in a generated package, a built program or a plugin.
package precompile

import (
	"context"
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/gen/lower"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/compile"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/pipeline"
)

// Query compiles a query, and returns its analysed plan too. Each parameter that has no value is left for run time;
// they stand in the order of the text.
func Query(ctx context.Context, s *command.Statement, query *syntax.Query) (plan ir.Plan, q *pipeline.Query, err error) {
	err = s.Guard(func() error {
		if plan, err = s.AnalyzeOpen(ctx, query.Plan); err != nil {
			return err
		}
		q, err = lowerOpen(ctx, s, plan)
		return err
	})
	return plan, q, err
}

// ForPlugin is [Query] for a caller whose arguments no Go signature keeps from holding a NULL.
func ForPlugin(ctx context.Context, s *command.Statement, query *syntax.Query) (*pipeline.Query, error) {
	s.Analyzer.NullMembersInParams = true
	_, q, err := Query(ctx, s, query)
	return q, err
}

func lowerOpen(ctx context.Context, s *command.Statement, plan ir.Plan, reported ...ir.Expr) (*pipeline.Query, error) {
	options := lower.Options{Output: ir.ResultSchemaOf(plan), Reported: reported}
	params := ir.ParamsOf(plan)
	slices.SortStableFunc(params, func(a, b *ir.Param) int { return a.Start - b.Start })
	for _, param := range params {
		options.Params = append(options.Params, param.Declaration())
	}
	q, err := s.Runner.Compiler.Lower(ctx, plan, s.Moment, options)
	if err != nil {
		return nil, err
	}
	compile.IsolateSites(q)
	return q, nil
}

// ZoneSet returns the name of the session time zone if SQL has set it.
func ZoneSet(s *command.Statement) string {
	return ir.If(s.Moment.Zone != s.Session.StartZone, s.Moment.Zone.String())
}
