package joinorder

import (
	"cmp"
	"maps"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/optimize/internal/estimate"
)

// BuildFilteredSides picks again the build sides of the inner joins below an aggregate, where a run-time filter comes
// through its keys. Those joins were ordered on their own. If the filter leaves little of a side that probes, that side
// is better built, since its keys then filter the other.
func BuildFilteredSides(plan ir.Plan) ir.Plan {
	f := flipper{estimates: estimate.New(plan), aboveGroups: map[ir.Plan]bool{}}
	f.findAggregates(plan)
	return f.visit(plan, nil)
}

// runtimeFilter is what is expected of a join's filter on a column.
type runtimeFilter struct {
	share   float64 // of the rows that pass
	grouped bool    // it has come through an aggregate
}

type runtimeFilters map[*ir.Column]runtimeFilter

// mostPassing is the share of rows beyond which a filter is no reason to change a join.
const mostPassing = 0.5

// below returns the filters on the columns that the items pass on.
func (f runtimeFilters) below(items []ir.Named, grouped bool) runtimeFilters {
	if len(f) == 0 {
		return nil
	}
	lower := runtimeFilters{}
	for _, item := range items {
		source, isColumn := item.Expr.(*ir.Column)
		if filter, ok := f[item.Column]; ok && isColumn {
			lower[source] = runtimeFilter{filter.share, filter.grouped || grouped}
		}
	}
	return lower
}

type flipper struct {
	estimates *estimate.Estimator
	// aboveGroups has the operators with an aggregate below them. The filters of other joins are of no interest.
	aboveGroups map[ir.Plan]bool
}

func (f flipper) findAggregates(plan ir.Plan) bool {
	_, found := plan.(*ir.Aggregate)
	for _, child := range plan.Children() {
		found = f.findAggregates(child) || found
	}
	f.aboveGroups[plan] = found
	return found
}

func (f flipper) visit(plan ir.Plan, filters runtimeFilters) ir.Plan {
	switch n := plan.(type) {
	case *ir.Join:
		if n.Kind == ir.Inner {
			return f.join(n, filters)
		}
		filters = nil
	case *ir.Project:
		filters = filters.below(n.Items, false)
	case *ir.Aggregate:
		filters = filters.below(n.Keys, true)
	case *ir.Filter:
	default:
		filters = nil
	}
	return tree.MapChildren(plan, func(child ir.Plan) ir.Plan { return f.visit(child, filters) })
}

func (f flipper) join(n *ir.Join, filters runtimeFilters) ir.Plan {
	if !f.aboveGroups[n] && len(filters) == 0 {
		return n
	}
	join := n
	leftShare, rightShare := f.shareOf(n.Left, filters), f.shareOf(n.Right, filters)
	match, left, right := f.estimates.FilteredSides(n, leftShare, rightShare)
	passing := match.LeftPassing
	if leftShare < rightShare && n.Hints == (ir.JoinHints{}) && ir.Deterministic(n.Cond) && match.BuildLeft(ir.Inner, left, right) {
		join = n.Mirrored(ir.Inner)
		passing = match.RightPassing
	}
	probing := runtimeFilters{}
	maps.Copy(probing, filters)
	keys, _ := derive.JoinKeys(join)
	for _, key := range keys {
		column, isColumn := key.Left.(*ir.Column)
		if isColumn && !key.NullSafe && passing < cmp.Or(filters[column].share, mostPassing) {
			probing[column] = runtimeFilter{share: passing}
		}
	}
	inputs := []ir.Plan{f.visit(join.Left, probing), f.visit(join.Right, filters)}
	if inputs[0] == n.Left && inputs[1] == n.Right {
		return n
	}
	return build.Keep(join.WithChildren(inputs), n.Output())
}

// shareOf returns what the best filter that has come through an aggregate leaves of a side.
func (f flipper) shareOf(side ir.Plan, filters runtimeFilters) float64 {
	share := 1.0
	for column, filter := range filters {
		if filter.grouped && f.estimates.Of(side).Columns[column].Work > 0 {
			share = min(share, filter.share)
		}
	}
	return share
}
