package unsort

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// mostTopRows is the limit beyond which a top-k is treated as any other sort.
const mostTopRows = 1 << 16

// sortOfTopK returns the sort below a limit that keeps few rows, or nil. A parameter is taken to be small.
func sortOfTopK(limit *ir.Limit) *ir.Sort {
	sort, _ := limit.Input.(*ir.Sort)
	count, _ := derive.Integer(limit.Count)
	offset, _ := derive.Integer(limit.Offset)
	if limit.Count == nil || count > mostTopRows || offset > mostTopRows {
		return nil
	}
	return sort
}

// ComputeAfterTopK computes for the winners alone the values that a top-k only carries, whose inputs a scan can then
// read last. One that can fail stays, since Spark computes it for every row.
func ComputeAfterTopK(limit *ir.Limit) ir.Plan {
	sort := sortOfTopK(limit)
	if sort == nil {
		return limit
	}
	project, ok := sort.Input.(*ir.Project)
	if !ok {
		return limit
	}
	keys := ir.Uses(sort.Exprs()...)
	later, first := build.Partition(project.Items, func(item ir.Named) bool {
		return !keys[item.Column] && !derive.Trivial(item.Expr) && !ir.MayFail(item.Expr) && ir.Deterministic(item.Expr)
	})
	if len(later) == 0 {
		return limit
	}
	for _, input := range ir.Uses(ir.ExprsOf(later)...).Sorted() {
		if !slices.Contains(ir.ColumnsOf(first), input) {
			first = append(first, ir.Pass(input)...)
		}
	}
	top := limit.WithChildren([]ir.Plan{&ir.Sort{Input: &ir.Project{Input: project.Input, Items: first}, Keys: sort.Keys}})
	return build.Project(top, project.Output(), build.Substitute(ir.Refs(project.Output()), build.Definitions(later)))
}

// PushTopKIntoUnion finds the top rows of each input first, so that each scan can skip what loses.
func PushTopKIntoUnion(limit *ir.Limit) ir.Plan {
	sort := sortOfTopK(limit)
	if sort == nil || !derive.Deterministic(sort.Exprs()...) {
		return limit
	}
	union, ok := sort.Input.(*ir.Union)
	wanted := rowsWanted(limit)
	if !ok || wanted == nil {
		return limit
	}
	inputs, changed := tree.Map(union.Inputs, func(input ir.Plan) ir.Plan {
		if !readsTable(input) {
			return input
		}
		keys := build.Substitute(sort.Exprs(), build.Bindings(union.Columns, ir.Refs(input.Output())))
		return &ir.Limit{Input: &ir.Sort{Input: input, Keys: ir.WithKeyExprs(sort.Keys, keys)}, Count: wanted}
	})
	if !changed {
		return limit
	}
	return limit.WithChildren([]ir.Plan{sort.WithChildren([]ir.Plan{union.WithChildren(inputs)})})
}

// rowsWanted returns the sum of a limit's count and offset, or nil if it has both and either is a parameter.
func rowsWanted(limit *ir.Limit) ir.Expr {
	count, knownCount := derive.Integer(limit.Count)
	offset, knownOffset := derive.Integer(limit.Offset)
	switch {
	case limit.Offset == nil:
		return limit.Count
	case knownCount && knownOffset:
		return ir.BigInt(count + offset)
	default:
		return nil
	}
}

func readsTable(plan ir.Plan) bool {
	switch plan.(type) {
	case *ir.Scan:
		return true
	case *ir.Project, *ir.Filter:
		return readsTable(plan.Children()[0])
	default:
		return false
	}
}
