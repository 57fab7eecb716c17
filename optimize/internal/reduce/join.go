package reduce

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// RelaxSingleJoin makes a single join a left outer join where there can be no second match to report.
func RelaxSingleJoin(join *ir.Join) ir.Plan {
	if join.Kind != ir.Single || !derive.AtMostOneMatch(join) {
		return join
	}
	relaxed := *join
	relaxed.Kind = ir.LeftOuter
	return &relaxed
}

// MirrorRightJoin makes a right outer join a left one, which join ordering can move.
func MirrorRightJoin(join *ir.Join) ir.Plan {
	if join.Kind != ir.RightOuter {
		return join
	}
	return build.Keep(join.Mirrored(ir.LeftOuter), join.Output())
}

// DropOneRowJoin removes a join with the row of a SELECT that has no FROM.
func DropOneRowJoin(join *ir.Join) ir.Plan {
	switch {
	case join.Kind == ir.Inner && isUnit(join.Left):
		return build.Filter(join.Right, join.Cond)
	case (join.Kind == ir.Inner || join.Kind == ir.Semi) && isUnit(join.Right):
		return build.Filter(join.Left, join.Cond)
	case join.Kind == ir.LeftOuter && isUnit(join.Right):
		return join.Left
	}
	return join
}

func isUnit(plan ir.Plan) bool {
	values, ok := plan.(*ir.Values)
	return ok && len(values.Rows) == 1 && len(values.Columns) == 0
}

// DropDistinctInExistenceTest removes a DISTINCT from the right side of a join that only asks whether there is a match.
func DropDistinctInExistenceTest(join *ir.Join) ir.Plan {
	agg, ok := join.Right.(*ir.Aggregate)
	if !ok || len(agg.Calls) > 0 || len(agg.Keys) == 0 || !derive.TestsExistence(join.Kind) {
		return join
	}
	return join.WithChildren([]ir.Plan{join.Left, &ir.Project{Input: agg.Input, Items: agg.Keys}})
}

// LimitExistenceTest reads one row of the right side if the condition cannot tell its rows apart.
func LimitExistenceTest(join *ir.Join) ir.Plan {
	if !derive.TestsExistence(join.Kind) || ir.Uses(join.Cond).Intersects(derive.Outputs(join.Right)) ||
		!ir.Deterministic(join.Cond) || derive.Unique(join.Right, nil) {
		return join
	}
	return join.WithChildren([]ir.Plan{join.Left, &ir.Limit{Input: join.Right, Count: ir.Int(1)}})
}
