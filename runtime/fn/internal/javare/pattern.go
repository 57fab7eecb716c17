// Package javare matches regular expressions with the meaning that Java 17 gives them.
//
// A pattern is translated twice. Its linear form runs whenever it would give Java's answer; that can depend on the input,
// as $ is \z unless the text ends with a line terminator. Package automaton runs it, and Go's regexp if that gives up.
// Otherwise regexp2 backtracks, under a time limit.
package javare

import (
	"regexp"
	"regexp/syntax"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn/internal/automaton"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Pattern is a compiled regular expression. It holds scratch space, so only one goroutine may use it at a time.
type Pattern struct {
	groups int
	names  map[string]int
	needs  needs
	source fragment

	fast *automaton.Matcher // nil if the pattern always backtracks, or is too large

	linear    *regexp.Regexp // made when first needed
	steps     int            // the most that linear takes for a character, once that has been asked
	looksBack bool
	resumed   *regexp.Regexp // linear, for a text whose first character is only context
	fallback  *backtracker
	timeLimit time.Duration
}

// Match is the start and end in bytes of each group, from group 0. They are -1 if the group took no part.
type Match []int

// Group returns the text of a group of a match in s, or "" if it took no part.
func (m Match) Group(s string, group int) string {
	if m[2*group] < 0 {
		return ""
	}
	return s[m[2*group]:m[2*group+1]]
}

// wordCharacters returns the ends of the ranges of what \b takes for part of a word, in a text with no marks.
var wordCharacters = sync.OnceValue(func() (ends []rune) {
	for _, r := range union(fromTables(unicode.L, unicode.Nd), spans("__")) {
		ends = append(ends, r.lo, r.hi)
	}
	return ends
})

// Compile parses a pattern. If Java accepts it and we do not, the error wraps [errors.ErrUnsupported].
func Compile(pattern string) (*Pattern, error) {
	t, source := translate(pattern)
	if t.err != nil {
		return nil, t.err
	}
	p := &Pattern{
		groups: t.groups, names: t.names, needs: t.needs, source: source, looksBack: t.looksBack, timeLimit: TimeLimit,
	}
	if p.needs&always != 0 {
		return p, nil
	}
	if tree, err := syntax.Parse(source.linear, syntax.Perl); err != nil { // such as for more than 1000 repetitions
		p.needs = always
	} else {
		p.fast = automaton.New(tree, wordCharacters)
	}
	return p, nil
}

// Groups returns the number of capturing groups.
func (p *Pattern) Groups() int { return p.groups }

// GroupNamed returns the number of the group with that name.
func (p *Pattern) GroupNamed(name string) (group int, ok bool) {
	group, ok = p.names[name]
	return group, ok
}

// Literal returns the pattern if it is plain text, and otherwise "".
func (p *Pattern) Literal() string {
	if p.fast == nil || p.needs != 0 {
		return ""
	}
	return p.fast.Literal()
}

// Class returns the pattern if it is one character of a set or a run of them, and otherwise nil.
func (p *Pattern) Class() *automaton.Class {
	if p.fast == nil || p.needs != 0 {
		return nil
	}
	return p.fast.Class()
}

func (p *Pattern) suitsAutomaton(s string) bool {
	return p.fast != nil && (p.needs == 0 || !p.needs.arisesIn(s))
}

// Matches reports whether s holds a match. Like Each, it is abandoned if the query of a stops.
func (p *Pattern) Matches(a *value.Arena, s string) (found bool, err error) {
	if p.suitsAutomaton(s) {
		watch(a, s)
		if found, ok := p.fast.Matches(s); ok {
			return found, nil
		}
	}
	if p.suitsRegexp(s) && !p.isLong(s) {
		return p.linear.MatchString(s), nil
	}
	err = p.eachSlowly(a, s, 0, func(Match) bool { found = true; return false })
	return found, err
}

// Each calls yield with each match in s until it returns false. A match is valid only during the call.
// As in Java, and unlike in Go, an empty match may directly follow another match.
func (p *Pattern) Each(a *value.Arena, s string, yield func(Match) bool) error {
	if !p.suitsAutomaton(s) {
		return p.eachSlowly(a, s, 0, yield)
	}
	for from, seen := 0, 0; from <= len(s); seen++ {
		watch(a, s)
		match, ok := p.fast.Find(s, from)
		if !ok {
			return p.eachSlowly(a, s, seen, yield)
		}
		if match == nil || !yield(match) {
			break
		}
		from = Match(match).resumeAt(s)
	}
	return nil
}

// eachSlowly is Each without the automaton, and without the first matches, which the caller has seen.
func (p *Pattern) eachSlowly(a *value.Arena, s string, seen int, yield func(Match) bool) error {
	unseen := func(match Match) bool {
		seen--
		return seen >= 0 || yield(match)
	}
	if !p.suitsRegexp(s) {
		return p.backtrack(a, s, unseen)
	}
	for from := 0; from <= len(s); {
		match := p.findFrom(a, s, from)
		if match == nil || !unseen(match) {
			break
		}
		from = match.resumeAt(s)
	}
	return nil
}

// resumeAt returns where the search for the next match in s starts.
func (m Match) resumeAt(s string) int {
	if m[0] < m[1] {
		return m[1]
	}
	_, size := utf8.DecodeRuneInString(s[m[1]:])
	return m[1] + max(size, 1)
}

// shortText is the size up to which no linear search takes long.
const shortText = 256

// watch looks out for cancellation before a search of s that could take long.
func watch(a *value.Arena, s string) {
	if len(s) > shortText {
		a.Checkpoint()
	}
}
