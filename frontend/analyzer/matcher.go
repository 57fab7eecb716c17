package analyzer

import (
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
)

// matcher finds, in other expressions, those that are already computed as columns.
type matcher struct {
	items  []ir.Named
	byNode map[ir.Expr]int
	byKey  map[string]int
	kinds  map[reflect.Type]bool
}

// add notes that an item is computed, unless its like is already, and returns its position.
func (m *matcher) add(item ir.Named) int {
	if i, ok := m.position(item.Expr); ok {
		return i
	}
	if m.byNode == nil {
		m.byNode, m.byKey, m.kinds = map[ir.Expr]int{}, map[string]int{}, map[reflect.Type]bool{}
	}
	m.byNode[item.Expr] = len(m.items)
	if _, bare := item.Expr.(*ir.Column); !bare && ir.Deterministic(item.Expr) {
		m.byKey[canonicalKey(item.Expr)], m.kinds[reflect.TypeOf(item.Expr)] = len(m.items), true
	}
	m.items = append(m.items, item)
	return len(m.items) - 1
}

func (m *matcher) position(e ir.Expr) (int, bool) {
	i, ok := m.byNode[e]
	if !ok && m.kinds[reflect.TypeOf(e)] {
		i, ok = m.byKey[canonicalKey(e)]
	}
	return i, ok
}

// replace puts columns in place of the largest parts of e that are computed. Columns that remain go to other.
// A literal within e stays, since it may be an argument that must be constant.
func (m *matcher) replace(e ir.Expr, other func(*ir.Column) ir.Expr) ir.Expr {
	if i, ok := m.position(e); ok {
		return m.items[i].Column
	}
	switch e := e.(type) {
	case *ir.Column:
		return other(e)
	case *ir.Subquery:
		by := map[*ir.Column]ir.Expr{}
		for _, c := range ir.OuterReferences(e.Plan).Sorted() {
			by[c] = m.replace(c, other)
		}
		return m.replaceChildren(e.WithPlan(ir.SubstituteOuter(e.Plan, by)), other)
	}
	return m.replaceChildren(e, other)
}

func (m *matcher) replaceChildren(e ir.Expr, other func(*ir.Column) ir.Expr) ir.Expr {
	return tree.MapChildren(e, func(child ir.Expr) ir.Expr {
		if _, ok := child.(*ir.Literal); ok {
			return child
		}
		return m.replace(child, other)
	})
}

// canonicalKey is ir.Key without regard to the order of operands that commute, so that b + a matches a + b.
func canonicalKey(e ir.Expr) string {
	free := ir.Uses(e)
	// The variables of a lambda or a Let are numbered anew in each copy, so they cannot decide an order.
	swapped := func(left, right ir.Expr) bool {
		return ir.Uses(left, right).SubsetOf(free) && ir.Key(left) > ir.Key(right)
	}
	return ir.Key(tree.TransformUp(e, func(e ir.Expr) ir.Expr {
		switch e := e.(type) {
		case *ir.Arith:
			if (e.Op == ir.Add || e.Op == ir.Multiply) && swapped(e.Left, e.Right) {
				return e.WithChildren([]ir.Expr{e.Right, e.Left})
			}
		case *ir.Compare:
			if swapped(e.Left, e.Right) {
				return &ir.Compare{Op: e.Op.Flip(), Left: e.Right, Right: e.Left}
			}
		case *ir.Subquery:
			// Each has columns of its own, so two are the same if they are written alike and refer to the same rows.
			if e.Source == nil {
				break
			}
			written := &ir.Param{Name: e.Text() + ir.Explain(e.Plan), T: e.Type()}
			return &ir.Coalesce{Args: slices.Concat([]ir.Expr{written}, e.Values, ir.Refs(ir.OuterReferences(e.Plan).Sorted()))}
		}
		return e
	}))
}
