package json

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Path is Spark's subset of JSONPath: $, then steps such as .name, ['name'], [0] and [*].
type Path []step

type step struct {
	name  string // of a member, or "" for a subscript
	index int    // or everyElement
}

const everyElement = -1

var stepSyntax = regexp.MustCompile(`^(?:\[\*\]|\[\s*(\d+)\]|\.\s*([^.\[]+)|\['\s*([^']+)'\])`)

// ParsePath reads a path. It returns false for one that is malformed, or that Spark never matches, such as $.*.
func ParsePath(text string) (path Path, ok bool) {
	text, ok = strings.CutPrefix(text, "$")
	for ok && text != "" {
		match := stepSyntax.FindStringSubmatch(text)
		if match == nil || strings.HasPrefix(text, ".*") || strings.HasPrefix(text, "['*']") {
			return nil, false
		}
		next := step{match[2] + match[3], everyElement}
		if match[1] != "" {
			index, err := strconv.Atoi(match[1])
			next.index, ok = index, err == nil
		}
		path, text = append(path, next), text[len(match[0]):]
	}
	return path, ok
}

// style is how the matches of a path are written.
type style uint8

const (
	bare      style = iota // the only match; a string loses its quotes
	listed                 // one of several
	flattened              // one of several, and an array gives its elements
)

// match returns what the path matches in n, and reports whether it matches anything.
func (p Path) match(a *value.Arena, n Node) (string, bool) {
	w := matchWriter{writer{buf: a.Buffer()}}
	found := w.match(n, p, bare)
	return a.Keep(w.buf), found
}

func (p Path) startsWithWildcard() bool { return len(p) > 0 && p[0] == step{index: everyElement} }

type matchWriter struct{ writer }

func (w *matchWriter) match(n Node, path Path, s style) bool {
	switch {
	case len(path) == 0:
		return w.write(n, s)
	case path[0].name != "":
		return n.Kind() == Object && w.matchMember(n, path, s)
	case n.Kind() != Array:
		return false
	case !path.startsWithWildcard():
		return w.matchElement(n, path, s)
	case path[1:].startsWithWildcard():
		return w.matchList(n, path[2:], flattened) > 0
	case s == listed:
		return w.matchList(n, path[1:], listed) > 0
	default:
		return w.matchOneOrList(n, path[1:], max(s, listed))
	}
}

func (w *matchWriter) write(n Node, s style) bool {
	switch {
	case s == bare && n.Kind() == String:
		w.buf = append(w.buf, n.Text()...)
	case s == flattened && n.Kind() == Array:
		return w.matchEach(n, nil, s) > 0
	default:
		w.node(n)
	}
	return true
}

func (w *matchWriter) matchMember(object Node, path Path, s style) bool {
	for name, member := range object.Members() {
		if name == path[0].name && member.Kind() != Null && w.match(member, path[1:], s) {
			return true
		}
	}
	return false
}

func (w *matchWriter) matchElement(array Node, path Path, s style) bool {
	if path[1:].startsWithWildcard() {
		s = listed
	}
	skip := path[0].index
	for element := range array.Elements() {
		if skip == 0 {
			return w.match(element, path[1:], s)
		}
		skip--
	}
	return false
}

// matchEach returns how many elements of array match.
func (w *matchWriter) matchEach(array Node, path Path, s style) (matches int) {
	for element := range array.Elements() {
		if w.match(element, path, s) {
			matches++
		}
	}
	return matches
}

func (w *matchWriter) matchList(array Node, path Path, s style) int {
	w.open('[')
	defer w.close(']')
	return w.matchEach(array, path, s)
}

// matchOneOrList writes brackets only if several elements match.
func (w *matchWriter) matchOneOrList(array Node, path Path, s style) bool {
	var list matchWriter
	matches := list.matchList(array, path, s)
	if matches == 1 {
		list.buf = list.buf[1 : len(list.buf)-1]
	}
	if matches > 0 {
		w.literal(string(list.buf))
	}
	return matches > 0
}
