package command

import (
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// evaluateName computes the argument of IDENTIFIER(...).
func evaluateName(ctx context.Context, s *Statement, argument ir.Expr) (*ir.Literal, error) {
	notConstant := errAt(argument, "NOT_A_CONSTANT_STRING.NOT_CONSTANT", "IDENTIFIER takes a constant")
	if tree.Has[*ir.Subquery](argument) {
		return nil, notConstant.Suggest("put the query's value in a variable first")
	}
	plan, err := s.Analyze(ctx, syntax.SelectOf(argument))
	if err != nil {
		return nil, err
	}
	if !ir.DeterministicPlan(plan) {
		return nil, notConstant
	}
	return s.valueOf(ctx, plan, argument.Where())
}
