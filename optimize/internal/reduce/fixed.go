package reduce

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/optimize/internal/build"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
)

// DropFixedKeys does not group by a column that a filter below leaves only one value of.
// One key must stay, or an empty input would give a row.
func DropFixedKeys(agg *ir.Aggregate) ir.Plan {
	literals := build.Map(agg.Keys, func(key ir.Named) *ir.Literal { return derive.Fixed(agg, key.Column) })
	if !slices.Contains(literals, nil) || derive.All(literals, func(l *ir.Literal) bool { return l == nil }) {
		return agg
	}
	// A key may be a column from below, which cannot be defined a second time.
	own := ir.Refresh(agg).(*ir.Aggregate)
	fewer := &ir.Aggregate{Input: own.Input, Calls: own.Calls}
	values := ir.Refs(own.Output())
	for i, key := range own.Keys {
		if literals[i] == nil {
			fewer.Keys = append(fewer.Keys, key)
		} else {
			values[i] = literals[i]
		}
	}
	return build.Project(fewer, agg.Output(), values)
}

// DropFixedEqualities removes from a join the keys that have the same one value on both sides. One key stays.
func DropFixedEqualities(join *ir.Join) ir.Plan {
	keys, _ := derive.JoinKeys(join)
	if len(keys) < 2 {
		return join
	}
	pairs := &ir.Join{Kind: ir.Inner, Left: join.Left, Right: join.Right}
	fixed, rest := build.Partition(ir.Conjuncts(join.Cond), func(cond ir.Expr) bool {
		a, b, ok := derive.EqualColumns(cond)
		if !ok {
			return false
		}
		first, second := derive.Fixed(pairs, a), derive.Fixed(pairs, b)
		return first != nil && second != nil && ir.Equivalent(first, second)
	})
	if len(fixed) == 0 || len(fixed) >= len(keys) {
		return join
	}
	return join.WithExprs([]ir.Expr{ir.AllOf(rest...)})
}
