package random

import (
	"iter"
	"slices"
	"strings"
)

// node is SQL text with holes. A node that stands in two places, as a grouping key does, shrinks in both.
type node struct {
	text string
	kids []*node // one for each hole
	// kind says which of the nodes below could stand in this one's place.
	kind kind
	// least, if set, is the simplest text for this place.
	least *node

	// sqlType is that of a table's column.
	sqlType string
	// parameter is set for a literal that an interface may pass as an argument.
	parameter *parameter
	// typedByPlace says that the parameter's place calls for its type, so that it needs no cast.
	typedByPlace bool
}

const hole = "@"

func sql(text string, kids ...*node) *node { return &node{text: text, kids: kids} }

func (n *node) of(k kind) *node {
	n.kind = k
	return n
}

// optional returns a clause that shrinking may drop.
func optional(text string, kids ...*node) *node {
	return &node{text: text, kids: kids, least: sql("")}
}

func list(separator string, items []*node) *node {
	return sql(strings.Join(slices.Repeat([]string{hole}, len(items)), separator), items...)
}

func (n *node) String() string { return n.spell(func(use *node) string { return use.text }) }

// spell returns the SQL, with what spellParameter gives for each use of a parameter, from left to right.
func (n *node) spell(spellParameter func(use *node) string) string {
	var text strings.Builder
	n.write(&text, spellParameter)
	return text.String()
}

func (n *node) write(text *strings.Builder, spellParameter func(use *node) string) {
	if n.parameter != nil {
		text.WriteString(spellParameter(n))
		return
	}
	rest := n.text
	for _, kid := range n.kids {
		var before string
		before, rest, _ = strings.Cut(rest, hole)
		text.WriteString(before)
		kid.write(text, spellParameter)
	}
	text.WriteString(rest)
}

// replacements yields what might stand for n. Some are not valid there, which the engine then says.
func (n *node) replacements() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if n.least != nil && !yield(n.least) {
			return
		}
		for below := slices.Clone(n.kids); n.kind != "" && len(below) > 0; below = below[1:] {
			if below[0].kind != n.kind {
				below = append(below, below[0].kids...)
			} else if !yield(below[0]) {
				return
			}
		}
	}
}

// shrink simplifies n and the nodes below it, keeping each change after which the fault still shows.
func (n *node) shrink(shows func() bool) (changed bool) {
	for n.replace(shows) {
		changed = true
	}
	for _, kid := range n.kids {
		changed = kid.shrink(shows) || changed
	}
	return changed
}

func (n *node) replace(shows func() bool) bool {
	original := *n
	for replacement := range original.replacements() {
		*n = *replacement
		if shows() {
			return true
		}
	}
	*n = original
	return false
}
