package xpath

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/xml"
)

// axis gives visit the nodes that lie in some direction from a node, the nearest first.
type axis func(t *xml.Tree, from int32, visit func(int32))

// axisNamed returns nil for an unknown name, and for namespace.
func axisNamed(name string) axis {
	switch name {
	case "self":
		return func(_ *xml.Tree, from int32, visit func(int32)) { visit(from) }
	case "child":
		return children
	case "attribute":
		return attributes
	case "parent":
		return parent
	case "descendant":
		return descendants
	case "descendant-or-self":
		return withSelf(descendants)
	case "ancestor":
		return ancestors
	case "ancestor-or-self":
		return withSelf(ancestors)
	case "following-sibling":
		return followingSiblings
	case "preceding-sibling":
		return precedingSiblings
	case "following":
		return following
	case "preceding":
		return preceding
	default:
		return nil
	}
}

func withSelf(others axis) axis {
	return func(t *xml.Tree, from int32, visit func(int32)) {
		visit(from)
		others(t, from, visit)
	}
}

func children(t *xml.Tree, from int32, visit func(int32)) {
	for child := t.FirstChild(from); child < t.Nodes[from].End; child = t.Nodes[child].End {
		visit(child)
	}
}

func attributes(t *xml.Tree, from int32, visit func(int32)) {
	for node, end := from+1, t.FirstChild(from); node < end; node++ {
		visit(node)
	}
}

func parent(t *xml.Tree, from int32, visit func(int32)) {
	if from != 0 {
		visit(t.Nodes[from].Parent)
	}
}

func ancestors(t *xml.Tree, from int32, visit func(int32)) {
	for from != 0 {
		from = t.Nodes[from].Parent
		visit(from)
	}
}

// visitRange visits all but the attributes in a range of the tree.
func visitRange(t *xml.Tree, first, end int32, visit func(int32)) {
	for node := first; node < end; node++ {
		if t.Nodes[node].Kind != xml.Attribute {
			visit(node)
		}
	}
}

func descendants(t *xml.Tree, from int32, visit func(int32)) {
	visitRange(t, from+1, t.Nodes[from].End, visit)
}

func following(t *xml.Tree, from int32, visit func(int32)) {
	visitRange(t, t.Nodes[from].End, t.Nodes[0].End, visit)
}

func preceding(t *xml.Tree, from int32, visit func(int32)) {
	for node := from - 1; node > 0; node-- {
		if isAncestor := t.Nodes[node].End > from; !isAncestor && t.Nodes[node].Kind != xml.Attribute {
			visit(node)
		}
	}
}

func followingSiblings(t *xml.Tree, from int32, visit func(int32)) {
	if t.Nodes[from].Kind == xml.Attribute {
		return
	}
	for node, end := t.Nodes[from].End, t.Nodes[t.Nodes[from].Parent].End; node < end; node = t.Nodes[node].End {
		visit(node)
	}
}

func precedingSiblings(t *xml.Tree, from int32, visit func(int32)) {
	for node := t.Nodes[from].Previous; node != 0; node = t.Nodes[node].Previous {
		visit(node)
	}
}

// step is one part of a path, such as child::b[1].
type step struct {
	axis       axis
	matches    func(*xml.Node) bool
	predicates []Expr
}

func anyNode(*xml.Node) bool { return true }

// walk returns the path that takes steps from the nodes of start.
func walk(start Expr, steps []step) Expr {
	return Expr{nodes: func(f Focus) []int32 {
		nodes := start.nodes(f)
		for i := range steps {
			nodes = steps[i].take(f.Document, nodes)
		}
		return nodes
	}}
}

func (s *step) take(d *Document, from []int32) (found []int32) {
	visit := func(node int32) {
		d.visit()
		if s.matches(&d.Nodes[node]) {
			found = append(found, node)
		}
	}
	for _, node := range from {
		before := len(found)
		s.axis(&d.Tree, node, visit)
		found = found[:before+len(filter(d, found[before:], s.predicates))]
		if len(found) > 2*len(d.Nodes) { // each may be found from every other
			found = inOrder(found)
		}
	}
	return inOrder(found)
}

func inOrder(nodes []int32) []int32 {
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// filter moves the nodes that pass the predicates to the front, and returns those. A number asks for a position.
func filter(d *Document, nodes []int32, predicates []Expr) []int32 {
	for _, predicate := range predicates {
		kept := nodes[:0]
		for i, node := range nodes {
			f := Focus{d, node, i + 1, len(nodes)}
			if predicate.number == nil && predicate.Boolean(f) || predicate.number != nil && predicate.number(f) == float64(f.position) {
				kept = append(kept, node)
			}
		}
		nodes = kept
	}
	return nodes
}
