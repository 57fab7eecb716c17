package seeded

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// computedColumns returns those that take work, which may fail, and that is not done unless they are read.
func computedColumns(plan ir.Plan) ir.ColumnSet {
	computed := ir.ColumnSet{}
	define := func(column *ir.Column, value ir.Expr) {
		source, isColumn := value.(*ir.Column)
		_, isLiteral := value.(*ir.Literal)
		if isColumn && computed[source] || !isColumn && !isLiteral {
			computed.Add(column)
		}
	}
	definitions := map[*ir.CTE]ir.Plan{}
	for _, with := range tree.Collect[*ir.With](plan) {
		definitions[with.CTE] = with.Definition
	}
	tree.TransformUp(plan, func(node ir.Plan) ir.Plan {
		for _, origin := range ir.Origins(node, definitions) {
			define(origin.Column, origin.Expr)
		}
		switch n := node.(type) {
		case *ir.Aggregate:
			computed.Add(ir.ColumnsOf(n.Calls)...)
		case *ir.Window:
			computed.Add(ir.ColumnsOf(n.Calls)...)
		case *ir.Expand:
			for _, row := range n.Projections {
				for i, value := range row {
					define(n.Columns[i], value)
				}
			}
		case *ir.Join:
			if n.Kind == ir.Mark || n.Kind == ir.Single { // the value of a subquery
				left := n.Left.Output()
				computed.Add(slices.DeleteFunc(slices.Clone(n.Output()), func(c *ir.Column) bool { return slices.Contains(left, c) })...)
			}
		}
		return node
	})
	return computed
}
