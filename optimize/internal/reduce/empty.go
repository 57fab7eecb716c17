package reduce

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// PropagateEmpty replaces an operator that can give no rows by the empty relation.
// An aggregate without keys gives one even for an empty input.
func PropagateEmpty(plan ir.Plan) ir.Plan {
	if givesNoRows(plan) {
		return build.Empty(plan.Output())
	}
	return plan
}

func givesNoRows(plan ir.Plan) bool {
	switch n := plan.(type) {
	case *ir.Scan:
		return slices.ContainsFunc(n.Filters, isNeverTrue)
	case *ir.Filter:
		return isNeverTrue(n.Cond) || derive.Empty(n.Input)
	case *ir.Limit:
		count, known := derive.Integer(n.Count)
		return known && count == 0 || derive.Empty(n.Input)
	case *ir.Aggregate:
		return len(n.Keys) > 0 && derive.Empty(n.Input)
	case *ir.Project, *ir.Expand, *ir.Window, *ir.Generate, *ir.Sort, *ir.Union, *ir.Barrier:
		return derive.All(n.Children(), derive.Empty)
	case *ir.Join:
		keepsLeft := !derive.DropsUnmatchedLeft(n.Kind)
		return neverMatches(n) && (!keepsLeft || derive.Empty(n.Left)) && (!n.Kind.PadsLeft() || derive.Empty(n.Right))
	}
	return false
}

func isNeverTrue(cond ir.Expr) bool { return ir.IsFalse(cond) || ir.IsNullLiteral(cond) }

func neverMatches(join *ir.Join) bool {
	return isNeverTrue(join.Cond) || derive.Empty(join.Left) || derive.Empty(join.Right)
}

// DropUnmatchedJoin replaces a join in which nothing can match by its left side, if that is what it gives.
func DropUnmatchedJoin(join *ir.Join) ir.Plan {
	if !neverMatches(join) {
		return join
	}
	switch join.Kind {
	case ir.Anti:
		return join.Left
	case ir.Mark:
		return build.Extend(join.Left, ir.Named{Column: join.Marker, Expr: ir.Bool(false)})
	case ir.LeftOuter, ir.Single:
		return build.Extend(join.Left, build.Nulls(join.Right.Output())...)
	default:
	}
	return join
}

// FlattenUnion merges nested unions and drops empty inputs.
func FlattenUnion(union *ir.Union) ir.Plan {
	var inputs []ir.Plan
	for _, input := range union.Inputs {
		if nested, ok := input.(*ir.Union); ok {
			inputs = append(inputs, nested.Inputs...)
		} else if !derive.Empty(input) {
			inputs = append(inputs, input)
		}
	}
	switch {
	case len(inputs) == 1:
		return build.Project(inputs[0], union.Columns, ir.Refs(inputs[0].Output()))
	case len(inputs) == 0 || slices.Equal(inputs, union.Inputs):
		return union
	}
	return union.WithChildren(inputs)
}
