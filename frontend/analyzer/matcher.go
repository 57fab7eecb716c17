package analyzer

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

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
	if _, bare := item.Expr.(*ir.Column); !bare && matchesItsLike(item.Expr) {
		m.byKey[canonicalKey(item.Expr)], m.kinds[reflect.TypeOf(item.Expr)] = len(m.items), true
	}
	m.items = append(m.items, item)
	return len(m.items) - 1
}

// matchesItsLike is false for an expression that draws by chance, since another that is written alike draws again.
func matchesItsLike(e ir.Expr) bool {
	return ir.Deterministic(tree.TransformUp(e, func(e ir.Expr) ir.Expr {
		if call, ok := e.(*ir.Call); asksForInputFile(e) || ok && call.Func.Name == "$next_id" {
			return ir.Null(e.Type())
		}
		return e
	}))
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
	case *ir.And, *ir.Or:
		// A key may be the first few terms, which to Spark are a node of their own.
		for n := len(e.Children()) - 1; n > 1 && m.kinds[reflect.TypeOf(e)]; n-- {
			if i, ok := m.position(e.WithChildren(e.Children()[:n])); ok {
				return m.replaceChildren(e.WithChildren(append([]ir.Expr{m.items[i].Column}, e.Children()[n:]...)), other)
			}
		}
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

// canonicalKey is ir.Key without regard to what cannot change a value, so that b + a matches a + b.
func canonicalKey(e ir.Expr) string { return ir.Key(canonical(e)) }

// canonical returns a stand-in for e that is only fit to be compared with others.
func canonical(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Arith, *ir.And, *ir.Or:
		if operator := commutingOperator(e); operator != "" {
			operands := mapSlice(operandsOf(e, operator, nil), canonical)
			keys := make(map[ir.Expr]string, len(operands))
			for _, operand := range operands {
				keys[operand] = ir.Key(operand)
			}
			slices.SortFunc(operands, func(a, b ir.Expr) int { return strings.Compare(keys[a], keys[b]) })
			return standIn(operator, e, operands...)
		}
	case *ir.Call: // the names of one Go function, such as substr and substring, mean the same
		function := *e.Func
		function.Name = fmt.Sprint(function.Go.Package, function.Go.Name, function.Traits, function.Zone)
		return &ir.Call{Func: &function, Args: mapSlice(e.Args, canonical), T: e.T, Mode: e.Mode}
	case *ir.Subquery: // each has columns of its own, so two match if they are written alike and refer to the same rows
		if e.Source != nil {
			return standIn(e.Text()+ir.Explain(e.Plan), e, slices.Concat(e.Values, ir.Refs(ir.OuterReferences(e.Plan).Sorted()))...)
		}
	}
	return tree.MapChildren(e, canonical)
}

// standIn returns an expression of e's type that is spelt with the text and the parts.
func standIn(text string, e ir.Expr, parts ...ir.Expr) ir.Expr {
	return &ir.Call{Func: &ir.Function{Name: text}, Args: parts, T: e.Type()}
}

// commutingOperator names e's operator if the order of its operands does not matter.
func commutingOperator(e ir.Expr) string {
	switch e := e.(type) {
	case *ir.And:
		return "and"
	case *ir.Or:
		return "or"
	case *ir.Arith:
		if (e.Op == ir.Add || e.Op == ir.Multiply) && e.Mode != ir.TryMode {
			return string(e.Op) + e.T.SQL()
		}
	}
	return ""
}

// operandsOf appends the operands of a run of one operator.
func operandsOf(e ir.Expr, operator string, operands []ir.Expr) []ir.Expr {
	if commutingOperator(e) != operator {
		return append(operands, e)
	}
	for _, child := range e.Children() {
		operands = operandsOf(child, operator, operands)
	}
	return operands
}
