package javare

import (
	"io"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// suitsRegexp reports whether Go's regexp gives Java's answer for s. If so, p.linear is ready.
func (p *Pattern) suitsRegexp(s string) bool {
	needs := p.needs
	if needs&onMarks != 0 {
		needs |= onNonASCII // Go's words are ASCII
	}
	if needs.arisesIn(s) {
		return false
	}
	if p.linear != nil {
		return true
	}
	var err error
	if p.linear, err = regexp.Compile(p.source.linear); err == nil && p.looksBack {
		p.resumed, err = regexp.Compile(`\A(?s:..*?)(` + p.source.linear + `)`)
	}
	if err != nil {
		p.needs = always
	}
	return err == nil
}

func (p *Pattern) findFrom(a *value.Arena, s string, from int) Match {
	if !p.looksBack || from == 0 {
		return p.search(a, p.linear, s[from:]).shifted(from)
	}
	_, size := utf8.DecodeLastRuneInString(s[:from])
	from -= size
	match := p.search(a, p.resumed, s[from:])
	if match == nil {
		return nil
	}
	return match[2:].shifted(from)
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
	const manySteps = 1 << 21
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
