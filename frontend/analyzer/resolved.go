package analyzer

import (
	"maps"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// Resolved is a leaf of an unresolved tree that holds a plan which has been analysed, as a DataFrame's has.
// Only a Filter, a Sort or a Limit needs it, since the parser makes those too.
type Resolved struct{ ir.Plan }

func (*Resolved) Children() []ir.Plan              { return nil }
func (*Resolved) Exprs() []ir.Expr                 { return nil }
func (n *Resolved) WithChildren([]ir.Plan) ir.Plan { return n }
func (n *Resolved) WithExprs([]ir.Expr) ir.Plan    { return n }

// acceptResolved takes a plan as it is, but gives new columns to a second use of the same ones.
func acceptResolved(e env, plan ir.Plan) *relation {
	if leaf, ok := plan.(*Resolved); ok {
		plan = leaf.Plan
	}
	defined := ir.ColumnSet{}
	for node := range tree.All(plan) {
		defined.Add(ir.Defines(node)...)
	}
	if defined.Intersects(e.leaves) {
		return newRelation(ir.Refresh(plan))
	}
	maps.Copy(e.leaves, defined)
	return newRelation(plan)
}
