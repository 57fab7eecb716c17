package ir

import (
	"reflect"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// SamePlan reports whether two logical plans differ at most in their places in the SQL, in their barriers, and in the identities and names
// of the columns and CTEs that they define. It compares every field by reflection, so that no node can be overlooked.
func SamePlan(a, b Plan) bool {
	a, b = withoutBarriers(a), withoutBarriers(b)
	if reflect.TypeOf(a) != reflect.TypeOf(b) {
		return false
	}
	// Most pairs that get here are scans of two tables, whose addresses take far longer to compare than their columns.
	if scan, ok := a.(*Scan); ok && !slices.EqualFunc(scan.Fields, b.(*Scan).Fields, sameName) {
		return false
	}
	return new(matcher).same(reflect.ValueOf(a), reflect.ValueOf(b))
}

func sameName(a, b types.Field) bool { return a.Name == b.Name }

func withoutBarriers(plan Plan) Plan {
	if barrier, ok := plan.(*Barrier); ok {
		return withoutBarriers(barrier.Input)
	}
	return plan
}

// matcher pairs the columns and CTEs of one plan with those of another.
type matcher struct{ left, right map[uintptr]uintptr }

func (m *matcher) pair(a, b reflect.Value) bool {
	if m.left == nil {
		m.left, m.right = map[uintptr]uintptr{}, map[uintptr]uintptr{}
	}
	x, y := a.Pointer(), b.Pointer()
	if m.left[x] == 0 && m.right[y] == 0 {
		m.left[x], m.right[y] = y, x
	}
	return m.left[x] == y
}

func (m *matcher) same(a, b reflect.Value) bool {
	switch kind := a.Kind(); {
	case a.Type() != b.Type():
		return false
	case a.Type() == reflect.TypeFor[Span]():
		return true
	case kind == reflect.Struct:
		return m.all(a.NumField(), a.Field, b.Field)
	case kind == reflect.Slice || kind == reflect.Array:
		return a.Len() == b.Len() && m.all(a.Len(), a.Index, b.Index)
	case kind != reflect.Pointer && kind != reflect.Interface:
		return a.Comparable() && a.Equal(b)
	case a.IsNil() || b.IsNil():
		return a.IsNil() == b.IsNil()
	case a.Type() == reflect.TypeFor[Plan]() && a.CanInterface():
		return m.same(reflect.ValueOf(withoutBarriers(a.Interface().(Plan))), reflect.ValueOf(withoutBarriers(b.Interface().(Plan))))
	case kind == reflect.Interface:
		return m.same(a.Elem(), b.Elem())
	default:
		return a.CanInterface() && m.samePointer(a, b)
	}
}

func (m *matcher) samePointer(a, b reflect.Value) bool {
	switch x := a.Interface().(type) {
	case *Column:
		return m.pair(a, b) && reflect.DeepEqual(x.T, b.Interface().(*Column).T)
	case *CTE:
		return m.pair(a, b)
	case *Function:
		return x == b.Interface() || x.Zone != nil && *x == *b.Interface().(*Function)
	case *Table:
		y := b.Interface().(*Table)
		return x.Same(y) && slices.Equal(x.Defaults, y.Defaults)
	default:
		return m.same(a.Elem(), b.Elem())
	}
}

func (m *matcher) all(n int, a, b func(int) reflect.Value) bool {
	for i := range n {
		if !m.same(a(i), b(i)) {
			return false
		}
	}
	return true
}

// Same reports whether t and other read the same data, if perhaps at different times.
func (t *Table) Same(other *Table) bool {
	if t == other || t.ID != 0 && t.ID == other.ID {
		return true
	}
	return t.Source != nil && source.Same(t.Source, other.Source)
}
