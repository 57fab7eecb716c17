package distribute

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/physical"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// mostPassing is the greatest share of rows that a sieve may let through, and still repay its two stages.
const mostPassing = 0.3

// sieve broadcasts a key of the side that a join keeps, so that the other drops rows with no match before they are
// shuffled. On one machine a run-time filter does that, and the order of joins counts on it. This is the semi-join
// reduction of Bernstein and Chiu. It returns nil where it would not pay.
func (p *planner) sieve(n *physical.Join) ir.Plan {
	kept, probing := 1, 0
	if n.BuildLeft {
		kept, probing = 0, 1
	}
	if p.sieved[n] || n.Broadcast || n.Method != physical.SharedHash || !needsOnlyMatches(n) {
		return nil
	}
	sides := []ir.Plan{n.Left, n.Right}
	with := &ir.With{CTE: &ir.CTE{Name: "keys"}, Definition: sides[kept]}
	p.estimates.Declare(with)
	isBroadcast := p.fits(sides[kept]) && (n.Kind == ir.Inner || !n.BuildLeft)
	best := descent{passing: mostPassing}
	for _, key := range n.Keys {
		pair := []ir.Expr{key.Left, key.Right}
		own, _ := pair[kept].(*ir.Column)
		at := slices.Index(sides[kept].Output(), own)
		if at < 0 || key.NullSafe || derive.HasFloats(own) {
			continue
		}
		keys := &ir.CTERef{CTE: with.CTE, Columns: build.Fresh([]*ir.Column{own}), Positions: []int{at}}
		if other, ok := pair[probing].(*ir.Column); ok && p.fits(keys) {
			if d := p.descend(sides[probing], other, keys); d.passing < best.passing && (d.shuffled || !isBroadcast) {
				best = d
			}
		}
	}
	if best.plan == nil {
		return nil
	}
	sides[kept] = build.ReadAll(with.CTE, sides[kept].Output())
	sides[probing] = best.plan
	with.Body = n.WithChildren(sides)
	p.sieved[with.Body] = true
	return with
}

// needsOnlyMatches reports whether a join has no use for a probing row that matches nothing.
func needsOnlyMatches(n *physical.Join) bool {
	switch n.Kind {
	case ir.Inner, ir.Semi:
		return true
	case ir.LeftOuter, ir.Anti, ir.Mark:
		return n.BuildLeft && !n.NullAware
	default:
		return n.Kind == ir.RightOuter && !n.BuildLeft
	}
}

// fits reports whether a plan's rows are few enough to broadcast.
func (p *planner) fits(plan ir.Plan) bool {
	return bytesOf(p.estimates.Of(plan).Rows, plan.Output()) <= float64(p.BroadcastBytes)
}

// descent is a plan with a sieve in it.
type descent struct {
	plan    ir.Plan
	passing float64
	// shuffled says that the rows would be shuffled on their way from the sieve to the top.
	shuffled bool
}

// descend puts the sieve as deep as a column can be followed.
func (p *planner) descend(plan ir.Plan, column *ir.Column, keys *ir.CTERef) descent {
	if child, source, shuffles := p.supplier(plan, column); source != nil {
		children := slices.Clone(plan.Children())
		d := p.descend(children[child], source, keys)
		children[child] = d.plan
		return descent{plan.WithChildren(children), d.passing, d.shuffled || shuffles}
	}
	semi := &physical.Join{
		Kind: ir.Semi, Left: plan, Right: keys, Residual: ir.Bool(true), Broadcast: true,
		Keys: []physical.JoinKey{{Left: column, Right: keys.Columns[0]}},
	}
	if p.fits(plan) {
		return descent{plan: semi, passing: 1}
	}
	return descent{plan: semi, passing: p.estimates.Of(semi).Rows / p.estimates.Of(plan).Rows}
}

// supplier returns the input, and the column of it, from which an operator takes a column, if dropping the input's rows
// of some values only drops the operator's of those values.
func (p *planner) supplier(plan ir.Plan, column *ir.Column) (child int, source *ir.Column, shuffles bool) {
	if ir.DrawsFromSeed(plan) {
		return 0, nil, false
	}
	switch n := plan.(type) {
	case *ir.Filter:
		source = column
	case *ir.Project:
		source, _ = build.Definitions(n.Items)[column].(*ir.Column)
	case *physical.HashAggregate:
		source, _ = build.Definitions(n.Keys)[column].(*ir.Column)
		shuffles = true
	case *ir.Window:
		if slices.Contains(n.PartitionBy, ir.Expr(column)) {
			source, shuffles = column, true
		}
	case *physical.Join:
		shuffles = !p.fits(n.Left) && !p.fits(n.Right)
		if slices.Contains(n.Left.Output(), column) && !n.Kind.PadsLeft() {
			source = column
		} else if slices.Contains(n.Right.Output(), column) && !n.Kind.PadsRight() {
			child = 1
			source = column
		}
	}
	return child, source, shuffles
}
