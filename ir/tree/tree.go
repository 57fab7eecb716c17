// Package tree walks and rewrites immutable trees. A rewrite that changes nothing returns the same pointer,
// which is how a fixed point is recognised.
package tree

import (
	"iter"
	"slices"
)

// Node is a tree whose children are of type T.
type Node[T any] interface {
	comparable
	Children() []T
	// WithChildren returns a copy of the node with these children, which stand in the order of Children.
	WithChildren(children []T) T
}

// Map applies f to each item. It returns items itself, and false, if f changed none.
func Map[T comparable](items []T, f func(T) T) (mapped []T, changed bool) {
	mapped = items
	for i, item := range items {
		if next := f(item); next != item {
			if !changed {
				mapped, changed = slices.Clone(items), true
			}
			mapped[i] = next
		}
	}
	return mapped, changed
}

// MapChildren replaces each child of node by f of it.
func MapChildren[T Node[T]](node T, f func(T) T) T {
	if children, changed := Map(node.Children(), f); changed {
		return node.WithChildren(children)
	}
	return node
}

// TransformUp rewrites every node, children first.
func TransformUp[T Node[T]](node T, rewrite func(T) T) T {
	var visit func(T) T
	visit = func(n T) T { return rewrite(MapChildren(n, visit)) }
	return visit(node)
}

// TransformDown rewrites every node, and then the children of what it became.
func TransformDown[T Node[T]](node T, rewrite func(T) T) T {
	var visit func(T) T
	visit = func(n T) T { return MapChildren(rewrite(n), visit) }
	return visit(node)
}

// Exists reports whether any node satisfies match. It tries parents before their children.
func Exists[T Node[T]](node T, match func(T) bool) bool {
	if match(node) {
		return true
	}
	for _, child := range node.Children() {
		if Exists(child, match) {
			return true
		}
	}
	return false
}

// All yields every node, parents before their children.
func All[T Node[T]](node T) iter.Seq[T] {
	return func(yield func(T) bool) { Exists(node, func(n T) bool { return !yield(n) }) }
}

// Collect returns the nodes of type N, parents before their children.
func Collect[N any, T Node[T]](node T) (found []N) {
	for n := range All(node) {
		if match, ok := any(n).(N); ok {
			found = append(found, match)
		}
	}
	return found
}

// Has reports whether any node is of type N.
func Has[N any, T Node[T]](node T) bool {
	return Exists(node, func(n T) bool {
		_, ok := any(n).(N)
		return ok
	})
}
