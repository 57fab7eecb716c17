// Package javare matches regular expressions with the meaning that Java 17 gives them.
//
// A pattern is translated for two engines. Go's regexp, which takes linear time, runs whenever it would give Java's
// answer; that can depend on the input, as $ is \z in a text of one line. Otherwise regexp2 backtracks, under a time limit.
package javare

import (
	"io"
	"regexp"
	"regexp/syntax"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Pattern is a compiled regular expression. It holds scratch space, so only one goroutine may use it at a time.
type Pattern struct {
	groups int
	names  map[string]int
	needs  needs
	source fragment

	literal   string // the whole pattern, if it is plain text
	linear    *regexp.Regexp
	steps     int // the most that linear takes for a character, once that has been asked
	looksBack bool
	resumed   *regexp.Regexp // linear, for a text whose first character is only context
	fallback  *backtracker
	timeLimit time.Duration

	match Match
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

// Matches reports whether s holds a match. Like Each, it is abandoned if the query of a stops.
func (p *Pattern) Matches(a *value.Arena, s string) (found bool, err error) {
	switch {
	case p.literal != "":
		return strings.Contains(s, p.literal), nil
	case !p.mustBacktrack(s) && !p.isLong(s):
		return p.linear.MatchString(s), nil
	}
	err = p.Each(a, s, func(Match) bool { found = true; return false })
	return found, err
}

// Each calls yield with each match in s until it returns false. A match is valid only during the call.
// As in Java, and unlike in Go, an empty match may directly follow another match.
func (p *Pattern) Each(a *value.Arena, s string, yield func(Match) bool) error {
	if p.mustBacktrack(s) {
		return p.backtrack(a, s, yield)
	}
	for from := 0; from <= len(s); {
		match := p.findFrom(a, s, from)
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

func (p *Pattern) findFrom(a *value.Arena, s string, from int) (match Match) {
	switch {
	case p.literal != "":
		if at := strings.Index(s[from:], p.literal); at >= 0 {
			p.match = append(p.match[:0], at, at+len(p.literal))
			match = p.match
		}
	case p.looksBack && from > 0:
		_, size := utf8.DecodeLastRuneInString(s[:from])
		from -= size
		if match = p.search(a, p.resumed, s[from:]); match != nil {
			match = match[2:]
		}
	default:
		match = p.search(a, p.linear, s[from:])
	}
	return match.shifted(from)
}

func (m Match) shifted(by int) Match {
	for i, offset := range m {
		if offset >= 0 {
			m[i] += by
		}
	}
	return m
}

// isLong reports whether a linear search of s could take more than some milliseconds.
func (p *Pattern) isLong(s string) bool {
	const shortText, manySteps = 256, 1 << 21
	if len(s) <= shortText {
		return false
	}
	if p.steps == 0 {
		parsed, _ := syntax.Parse(p.source.linear, syntax.Perl) // it has compiled once
		program, _ := syntax.Compile(parsed.Simplify())
		p.steps = len(program.Inst)
	}
	return len(s)*p.steps > manySteps
}

// search returns the first match of re, which is one of p's. Only a search through a reader can be interrupted.
func (p *Pattern) search(a *value.Arena, re *regexp.Regexp, s string) Match {
	a.Checkpoint()
	if !p.isLong(s) {
		return re.FindStringSubmatchIndex(s)
	}
	start := 0
	if prefix, _ := re.LiteralPrefix(); !p.looksBack {
		if start = strings.Index(s, prefix); start < 0 {
			return nil
		}
	}
	return Match(re.FindReaderSubmatchIndex(Watched(a, s[start:]))).shifted(start)
}

// Watched returns s as a reader through which a search is abandoned once the query of a stops.
func Watched(a *value.Arena, s string) io.RuneReader { return watchedText{strings.NewReader(s), a} }

type watchedText struct {
	*strings.Reader
	arena *value.Arena
}

func (t watchedText) ReadRune() (r rune, size int, err error) {
	t.arena.Checkpoint()
	return t.Reader.ReadRune()
}
