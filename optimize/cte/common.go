package cte

import (
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/build"
	"github.com/sqlc-go/sqlc-go/optimize/derive"
)

// ShareCommonAggregates makes a CTE of an aggregate that the query spells out more than once.
// It must be deterministic and read only tables, so that it means the same at the top of the plan.
func ShareCommonAggregates(plan ir.Plan) ir.Plan {
	const maxCompared = 200
	aggregates := tree.Collect[*ir.Aggregate](plan)
	if len(aggregates) > maxCompared {
		return plan
	}
	for i, agg := range aggregates {
		copies := build.Select(aggregates[i+1:], func(other *ir.Aggregate) bool { return renaming{}.same(agg, other) })
		if len(copies) == 0 {
			continue
		}
		shared, positions := &ir.CTE{Name: "common"}, make([]int, len(agg.Output()))
		for at := range positions {
			positions[at] = at
		}
		body := tree.TransformDown(plan, func(node ir.Plan) ir.Plan {
			if other, ok := node.(*ir.Aggregate); ok && (other == agg || slices.Contains(copies, other)) {
				return &ir.CTERef{CTE: shared, Columns: other.Output(), Positions: positions}
			}
			return node
		})
		return ShareCommonAggregates(&ir.With{CTE: shared, Definition: ir.Refresh(agg), Body: body})
	}
	return plan
}

// renaming maps the columns of one plan to those of another that stand in the same place.
type renaming map[*ir.Column]ir.Expr

// same reports whether b is a with other columns.
func (r renaming) same(a, b ir.Plan) bool {
	if !sameOperator(a, b) || len(a.Output()) != len(b.Output()) || !slices.EqualFunc(a.Children(), b.Children(), r.same) {
		return false
	}
	theirs := b.Output()
	if _, isScan := a.(*ir.Scan); isScan { // its filters read its own columns
		r.add(a.Output(), theirs)
	}
	equal := slices.EqualFunc(a.Exprs(), b.Exprs(), func(x, y ir.Expr) bool { return ir.Equivalent(ir.Substitute(x, r), y) })
	r.add(a.Output(), theirs)
	return equal && derive.Deterministic(a.Exprs()...)
}

func (r renaming) add(columns, theirs []*ir.Column) {
	for i, column := range columns {
		r[column] = theirs[i]
	}
}

// sameOperator compares what an operator has besides its inputs and expressions.
func sameOperator(a, b ir.Plan) bool {
	switch a := a.(type) {
	case *ir.Scan:
		b, ok := b.(*ir.Scan)
		return ok && a.Table.Name == b.Table.Name && sameSource(a.Table, b.Table) && slices.Equal(a.Fields, b.Fields)
	case *ir.Join:
		b, ok := b.(*ir.Join)
		return ok && a.Kind == b.Kind
	case *ir.Aggregate:
		b, ok := b.(*ir.Aggregate)
		return ok && len(a.Keys) == len(b.Keys)
	case *ir.Filter:
		_, ok := b.(*ir.Filter)
		return ok
	case *ir.Project:
		_, ok := b.(*ir.Project)
		return ok
	}
	return false
}

// sameSource allows for a source whose type cannot be compared.
func sameSource(a, b *ir.Table) bool {
	return a == b || a.Source == nil && b.Source == nil || reflect.ValueOf(a.Source).Comparable() && a.Source == b.Source
}
