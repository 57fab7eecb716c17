package pushdown

import (
	"math"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// PushLimitBelowProject computes only the rows that are kept, and brings a limit to its sort.
func PushLimitBelowProject(limit *ir.Limit) ir.Plan {
	project, ok := limit.Input.(*ir.Project)
	if !ok || !derive.Deterministic(project.Exprs()...) {
		return limit
	}
	return project.WithChildren([]ir.Plan{limit.WithChildren([]ir.Plan{project.Input})})
}

// MergeLimits makes two limits one, unless either is a parameter.
func MergeLimits(limit *ir.Limit) ir.Plan {
	lower, ok := limit.Input.(*ir.Limit)
	if !ok {
		return limit
	}
	start, end, known := span(limit)
	lowerStart, lowerEnd, knownLower := span(lower)
	if !known || !knownLower {
		return limit
	}
	merged := &ir.Limit{Input: lower.Input}
	start += lowerStart
	if start > 0 {
		merged.Offset = ir.BigInt(start)
	}
	if limit.Count != nil || lower.Count != nil {
		merged.Count = ir.BigInt(max(min(lowerStart+end, lowerEnd)-start, 0))
	}
	return merged
}

// span returns the positions of the rows that a limit keeps, if they are known and safe to add.
func span(limit *ir.Limit) (start, end int64, known bool) {
	const all = math.MaxInt64 / 8
	start, knownStart := derive.Integer(limit.Offset)
	count, knownCount := derive.Integer(limit.Count)
	if limit.Count == nil {
		count, knownCount = all, true
	}
	return start, start + count, (knownStart || limit.Offset == nil) && knownCount && start <= all && count <= all
}

// PushLimitIntoUnion asks no input for more rows than the whole needs, which makes a sorted input a top-k.
func PushLimitIntoUnion(limit *ir.Limit) ir.Plan {
	union, ok := limit.Input.(*ir.Union)
	_, end, known := span(limit)
	if !ok || !known || limit.Count == nil {
		return limit
	}
	inputs, changed := tree.Map(union.Inputs, func(input ir.Plan) ir.Plan {
		if derive.AtMost(input, end) {
			return input
		}
		return &ir.Limit{Input: input, Count: ir.BigInt(end)}
	})
	if !changed {
		return limit
	}
	return limit.WithChildren([]ir.Plan{union.WithChildren(inputs)})
}

// LimitRankedWindow tells a window that only ranks its rows how many of each partition a filter can keep.
// It must come after every rule that could part the two.
func LimitRankedWindow(filter *ir.Filter) ir.Plan {
	const mostRows = 1000
	window, ok := filter.Input.(*ir.Window)
	if !ok || len(window.OrderBy) == 0 || !ir.Deterministic(filter.Cond) || mayFailOnRanks(filter.Cond, window) {
		return filter
	}
	limited := *window
	for _, item := range window.Calls {
		switch ranking := item.Expr.(*ir.WindowCall).Func; ranking {
		case ir.RowNumber, ir.Rank, ir.DenseRank:
			if top := upperBound(filter.Cond, item.Column); top > 0 && top <= mostRows {
				limited.Top = int(top)
				limited.DenseTop = ranking == ir.DenseRank
			}
		default:
			return filter
		}
	}
	if limited.Top == window.Top {
		return filter
	}
	return filter.WithChildren([]ir.Plan{&limited})
}

// mayFailOnRanks finds a condition that could fail on the wrong ranks of the rows that are left beyond the top.
func mayFailOnRanks(cond ir.Expr, window *ir.Window) bool {
	input := derive.Outputs(window.Input)
	return !derive.All(ir.Conjuncts(cond), func(term ir.Expr) bool { return !ir.MayFail(term) || ir.Uses(term).SubsetOf(input) })
}

// upperBound returns a value above which an integer column cannot meet cond.
func upperBound(cond ir.Expr, column *ir.Column) int64 {
	most := int64(math.MaxInt64)
	for _, term := range ir.Conjuncts(cond) {
		if compare, ok := term.(*ir.Compare); ok && compare.Left == ir.Expr(column) {
			switch bound, known := derive.Integer(compare.Right); {
			case known && (compare.Op == ir.LessOrEqual || compare.Op == ir.Equal):
				most = min(most, bound)
			case known && compare.Op == ir.Less:
				most = min(most, bound-1)
			}
		}
	}
	return most
}
