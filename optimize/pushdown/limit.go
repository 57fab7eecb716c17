package pushdown

import (
	"math"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/derive"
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
	if start += lowerStart; start > 0 {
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
