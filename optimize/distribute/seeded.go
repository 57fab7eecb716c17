package distribute

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// inOrder has one task run an operator, and give it its rows in the order that one machine would.
// That task reads the tables itself, since an exchange would mix their rows. It keeps the order of a sort.
func (p *planner) inOrder(plan ir.Plan) placed {
	ordered := tree.MapChildren(plan, func(input ir.Plan) ir.Plan {
		if ir.KeepsOrder(input) {
			return p.inOrder(input).plan
		}
		return p.gather(p.whole(input)).plan
	})
	return placed{plan: ordered, partitioning: inOne}
}
