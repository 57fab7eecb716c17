// Package javare matches regular expressions with the meaning that Java 17 gives them.
//
// A pattern is translated for two engines. Go's regexp, which takes linear time, runs whenever it would give Java's
// answer; that can depend on the input, as $ is \z in a text of one line. Otherwise regexp2 backtracks, under a time limit.
package javare

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
)

// TimeLimit is how long the search for one match may backtrack.
const TimeLimit = 5 * time.Second

// maxBacktrack is the most slots, of eight bytes, that one search may remember.
const maxBacktrack = 1 << 23

// Pattern is a compiled regular expression. It holds scratch space, so only one goroutine may use it at a time.
type Pattern struct {
	groups int
	names  map[string]int
	needs  needs
	source fragment

	literal   string // the whole pattern, if it is plain text
	linear    *regexp.Regexp
	looksBack bool
	resumed   *regexp.Regexp // linear, for a text whose first character is only context
	fallback  *regexp2.Regexp
	timeLimit time.Duration

	match   Match
	runes   []rune
	offsets []int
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
	var err error
	if p.linear, err = regexp.Compile(source.linear); err == nil && p.looksBack {
		p.resumed, err = regexp.Compile(`\A(?s:..*?)(` + source.linear + `)`)
	}
	if err != nil { // such as for more than 1000 repetitions
		p.needs = always
	} else if prefix, whole := p.linear.LiteralPrefix(); whole && p.groups == 0 && p.needs == 0 && !p.looksBack &&
		!strings.Contains(source.linear, `\z`) {
		p.literal = prefix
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

func (p *Pattern) mustBacktrack(s string) bool {
	if p.needs == 0 || p.needs&always != 0 {
		return p.needs != 0
	}
	for _, r := range s {
		if p.needs&onNonASCII != 0 && r >= utf8.RuneSelf ||
			p.needs&onLineEnds != 0 && (r == '\n' || r == '\r' || r == 0x85 || r == 0x2028 || r == 0x2029) {
			return true
		}
	}
	return false
}

// Matches reports whether s holds a match.
func (p *Pattern) Matches(s string) (found bool, err error) {
	switch {
	case p.literal != "":
		return strings.Contains(s, p.literal), nil
	case !p.mustBacktrack(s):
		return p.linear.MatchString(s), nil
	}
	err = p.backtrack(s, func(Match) bool { found = true; return false })
	return found, err
}

// Each calls yield with each match in s until it returns false. A match is valid only during the call.
// As in Java, and unlike in Go, an empty match may directly follow another match.
func (p *Pattern) Each(s string, yield func(Match) bool) error {
	if p.mustBacktrack(s) {
		return p.backtrack(s, yield)
	}
	for from := 0; from <= len(s); {
		match := p.findFrom(s, from)
		if match == nil || !yield(match) {
			break
		}
		if from = match[1]; match[0] == from {
			_, size := utf8.DecodeRuneInString(s[from:])
			from += max(size, 1)
		}
	}
	return nil
}

func (p *Pattern) findFrom(s string, from int) (match Match) {
	switch {
	case p.literal != "":
		if at := strings.Index(s[from:], p.literal); at >= 0 {
			p.match = append(p.match[:0], at, at+len(p.literal))
			match = p.match
		}
	case p.looksBack && from > 0:
		_, size := utf8.DecodeLastRuneInString(s[:from])
		from -= size
		if match = p.resumed.FindStringSubmatchIndex(s[from:]); match != nil {
			match = match[2:]
		}
	default:
		match = p.linear.FindStringSubmatchIndex(s[from:])
	}
	for i, offset := range match {
		if offset >= 0 {
			match[i] += from
		}
	}
	return match
}

func (p *Pattern) backtrack(s string, yield func(Match) bool) error {
	if p.fallback == nil {
		compiled, err := regexp2.Compile(p.source.backtracking, regexp2.OptionMaxBacktrackingStackSize(maxBacktrack))
		if err != nil {
			return fmt.Errorf("its translation was refused: %w", err)
		}
		p.fallback, compiled.MatchTimeout = compiled, p.timeLimit
	}
	p.runes, p.offsets = p.runes[:0], p.offsets[:0]
	for offset, r := range s {
		p.runes, p.offsets = append(p.runes, r), append(p.offsets, offset)
	}
	p.offsets = append(p.offsets, len(s))
	err := p.fallback.FindRunesMatches(p.runes, 0, func(view regexp2.MatchView) bool {
		p.match = p.match[:0]
		for group := range p.groups + 1 {
			if start, length, ok := view.GroupRange(group); ok {
				p.match = append(p.match, p.offsets[start], p.offsets[start+length])
			} else {
				p.match = append(p.match, -1, -1)
			}
		}
		return yield(p.match)
	})
	if err != nil { // regexp2's message quotes the whole input
		return fmt.Errorf("it backtracks for more than %v, or %d MiB", p.timeLimit, maxBacktrack*8>>20)
	}
	return nil
}
