package seeded

import (
	"math"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// limitBeforeDrawing repeats a limit below the projections that draw for the rows of a join, so that only the rows that it wants are sorted.
func limitBeforeDrawing(plan ir.Plan) ir.Plan {
	limit, ok := plan.(*ir.Limit)
	if !ok || limit.Count == nil {
		return plan
	}
	wanted := limit.Count
	if limit.Offset != nil {
		count, knownCount := derive.Integer(limit.Count)
		offset, knownOffset := derive.Integer(limit.Offset)
		if !knownCount || !knownOffset || count > math.MaxInt64-offset {
			return plan
		}
		wanted = ir.BigInt(offset + count)
	}
	return limit.WithChildren([]ir.Plan{limitBelowProjects(limit.Input, wanted)})
}

func limitBelowProjects(plan ir.Plan, count ir.Expr) ir.Plan {
	project, ok := plan.(*ir.Project)
	if !ok {
		return plan
	}
	if ir.DrawsFromSeed(project) && streamsFromJoin(project.Input) {
		return project.WithChildren([]ir.Plan{&ir.Limit{Input: project.Input, Count: count}})
	}
	return project.WithChildren([]ir.Plan{limitBelowProjects(project.Input, count)})
}

// streamsFromJoin reports whether the rows come one by one from a join that may multiply them, in no order that was asked for.
func streamsFromJoin(plan ir.Plan) bool {
	switch n := plan.(type) {
	case *ir.Project, *ir.Filter, *ir.Generate:
		return !ir.DrawsFromSeed(n) && streamsFromJoin(n.Children()[0])
	case *ir.Join:
		if n.Kind == ir.Inner && !derive.ExactlyOneRow(n.Right) || n.Kind == ir.LeftOuter || n.Kind.PadsLeft() {
			return !hasAskedOrder(n)
		}
		return streamsFromJoin(n.Left)
	}
	return false
}
