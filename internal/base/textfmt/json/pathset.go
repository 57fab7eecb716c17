package json

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// PathSet finds what several paths match in one pass over a text, which checks its syntax and builds no tree.
// One worker may use it at a time.
type PathSet struct {
	guide
	root    *branch
	targets []target

	found []span // for each branch at which a path stops
}

// span is where a value lies in the text. It is empty if none was found.
type span struct{ start, end int }

// target is one path. The trie has its steps up to any wildcard, and rest has the others.
type target struct {
	path, rest Path
	stop       int  // its place in found, or -1 if the path is malformed
	ofMember   bool // the trie's last step is a name, for which null counts as missing
	// inEach has what follows the wildcard, if rest starts with its only one.
	inEach *PathSet
}

// NewPathSet prepares paths. One that is malformed matches nothing.
func NewPathSet(paths ...string) *PathSet {
	s := &PathSet{root: newBranch()}
	for _, text := range paths {
		if path, ok := ParsePath(text); ok {
			s.add(path)
		} else {
			s.targets = append(s.targets, target{stop: -1})
		}
	}
	return s
}

// NewMemberSet prepares the path to each member of an object that has one of the names, none of which may be empty.
func NewMemberSet(names ...string) *PathSet {
	s := NewPathSet()
	for _, name := range names {
		s.add(Path{{name, everyElement}})
	}
	return s
}

func (s *PathSet) add(path Path) {
	t, at := target{path: path, rest: path}, s.root
	// An index changes how the matches of a wildcard right after it are written, so it stays with that.
	for len(t.rest) > 0 && !t.rest.startsWithWildcard() && (t.rest[0].name != "" || !t.rest[1:].startsWithWildcard()) {
		t.ofMember = t.rest[0].name != ""
		if t.ofMember {
			at = at.member(t.rest[0].name)
		} else {
			at = at.element(t.rest[0].index)
		}
		t.rest = t.rest[1:]
	}
	if at.wanted == 0 {
		s.found = append(s.found, span{})
		at.wanted = len(s.found)
	}
	t.stop = at.wanted - 1
	if t.rest.startsWithWildcard() && !slices.Contains(t.rest[1:], t.rest[0]) {
		t.inEach = NewPathSet()
		t.inEach.add(t.rest[1:])
	}
	s.targets = append(s.targets, t)
}

// Len returns the number of paths.
func (s *PathSet) Len() int { return len(s.targets) }

// Find looks for every path in text. It reports false, and leaves the text to [PathSet.Match], unless text starts with
// an array or an object in plain JSON in which no path leads to two values.
func (s *PathSet) Find(text string) bool {
	start := s.begin(text)
	clear(s.found)
	return start >= 0 && s.visit(s.root, start, 0) >= 0
}

// plain returns the text at which the trie's part of t stops, or "".
func (s *PathSet) plain(t *target) string {
	if t.stop < 0 {
		return ""
	}
	text := s.Text[s.found[t.stop].start:s.found[t.stop].end]
	if t.ofMember && text == "null" {
		return ""
	}
	return text
}

// Found returns what the i-th path matches in the text that Find took last. It may be a view of that text.
// It asks for a parser only if the path's wildcards need a tree.
func (s *PathSet) Found(a *value.Arena, i int, parser func() *Parser) (string, bool) {
	t := &s.targets[i]
	plain := s.plain(t)
	switch {
	case plain == "":
		return "", false
	case len(t.rest) == 0:
		return AsString(a, plain), true
	case plain[0] != '[':
		return "", false
	case t.inEach != nil:
		if matches, ok := t.inEach.findInEach(a, plain); ok {
			return matches, matches != ""
		}
	}
	array, _ := parser().Parse(plain) // Find has checked it
	return t.rest.match(a, array)
}

// findInEach returns what the only path matches in the elements of array, as [matchWriter.matchOneOrList] writes that,
// or "" if it matches nothing. It reports false where Find would.
func (s *PathSet) findInEach(a *value.Arena, array string) (matches string, ok bool) {
	if s.begin(array) < 0 {
		return "", false
	}
	buf, count := a.Buffer(), 0
	pos, more := s.Enter(0, 0)
	for more {
		clear(s.found)
		end := s.visit(s.root, pos, 1)
		if end < 0 {
			a.Keep(buf[:0])
			return "", false
		}
		if plain := s.plain(&s.targets[0]); plain != "" {
			buf = appendCompact(a, append(buf, ','), plain)
			count++
		}
		pos, more = s.Next(end, ']')
	}
	if count <= 1 {
		return a.Keep(buf)[count:], true
	}
	buf[0] = '['
	return a.Keep(append(buf, ']')), true
}

// Match returns what the i-th path matches in a parsed value, or in nil for a text that is not JSON.
func (s *PathSet) Match(a *value.Arena, i int, root Node) (string, bool) {
	if root == nil || s.targets[i].stop < 0 {
		return "", false
	}
	return s.targets[i].path.match(a, root)
}
