// Package automaton searches texts for a parsed regular expression, and allocates nothing for a text.
//
// It finds the matches that Go's regexp would, except that its caller says which characters make words. Whether there is
// a match is a question for a DFA. Where it is, and its groups, is first a question for a backtracker, which is faster
// when it has little to take back; if it has much, the DFA finds the end and a second DFA the start.
//
// Time and memory are bounded, so a search may give up. The caller must then ask another engine.
package automaton

import (
	"regexp/syntax"

	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
)

const (
	// maxSize is about the most instructions of a pattern.
	maxSize = 1 << 13
	// maxText and maxBudget keep a search, which cannot be interrupted, to some tens of milliseconds.
	maxText   = 1 << 23
	maxBudget = 1 << 24
)

// Matcher is a prepared pattern. Only one goroutine may use it at a time.
type Matcher struct {
	literal string // the whole pattern, if it is plain text
	class   *Class // the whole pattern, if it is a class

	atStart, atEnd bool     // every match touches that end of the text
	atBoundary     bool     // every match starts with \b
	required       string   // every match holds this
	prefix         string   // every match starts with this
	opening        *opening // what a match may start with
	leadingRun     *node    // every match starts with this run, which has no longest length

	backtracker
	// allowance is what the backtracker may still spend in this text on places where no match starts.
	allowance int
	// overspent rises with each text that used up its allowance, and falls with each text.
	overspent int

	tree              *syntax.Regexp
	alphabet          *alphabet
	forward, backward *dfa // made when first needed
}

// New prepares re. It may not loop over something that matches nothing, nor have anchors for lines.
// word returns the first and last character of each range of those that \b takes for part of a word.
// The result is nil if the pattern is too large.
func New(re *syntax.Regexp, word func() []rune) *Matcher {
	if literal, ok := plainText(re); ok {
		return &Matcher{literal: literal, backtracker: backtracker{slots: make([]int, 2)}}
	}
	if class := newClass(re); class != nil {
		return &Matcher{class: class, backtracker: backtracker{slots: make([]int, 2)}}
	}
	if size(re) > maxSize {
		return nil
	}
	m := &Matcher{
		atStart: isAnchored(re, syntax.OpBeginText), atEnd: isAnchored(re, syntax.OpEndText), required: requiredText(re),
		backtracker: backtracker{start: compileNodes(re), slots: make([]int, 2*re.MaxCap()+2)}, tree: re,
	}
	var wordRanges ranges
	if contains(re, syntax.OpWordBoundary, syntax.OpNoWordBoundary) {
		wordRanges = word()
		m.word = newCharSet(wordRanges)
	}
	if m.alphabet = newAlphabet(re, wordRanges); m.alphabet == nil {
		return nil
	}
	m.studyStart()
	return m
}

// studyStart works out where a match can start.
func (m *Matcher) studyStart() {
	m.opening = newOpening(m.start)
	n, asserts := m.start, false
	for ; n.op == opSave || n.op == opBoundary || n.op == opNoBoundary; n = n.next {
		asserts = asserts || n.op != opSave
		m.atBoundary = m.atBoundary || n.op == opBoundary
	}
	if n.op == opLiteral && (len(n.text) > 1 || m.opening.length == 1) { // one byte says less than the opening does
		m.prefix = n.text
	}
	if n.set != nil && n.most == unbounded && !asserts {
		m.leadingRun = n
	}
	// An anchored search mostly ends sooner than one for a literal would.
	if m.required == m.prefix || m.atStart || m.atEnd {
		m.required = ""
	}
}

// Literal returns the pattern if it is plain text, and otherwise "".
func (m *Matcher) Literal() string { return m.literal }

// Class returns the pattern if it is a class, and otherwise nil.
func (m *Matcher) Class() *Class { return m.class }

// Matches reports whether s holds a match. If ok is false, it gave up.
func (m *Matcher) Matches(s string) (found, ok bool) {
	switch {
	case m.literal != "":
		return text.Contains(s, m.literal), true
	case len(s) > maxText:
		return false, false
	case m.class != nil:
		return m.class.set.gap(s, 0) < len(s), true
	case m.atEnd && !m.atStart:
		start, ok := m.backwardDFA().backward(s, 0, len(s), true)
		return start >= 0, ok
	case m.required != "" && !text.Contains(s, m.required):
		return false, true
	}
	from := m.candidate(s, 0)
	if from < 0 {
		return false, true
	}
	end, ok := m.forwardDFA().forward(s, from, true)
	return end >= 0, ok
}

// Find returns the start and end of each group of the first match from s[from] on, or nil. They are valid until the next
// call. If ok is false, it gave up. The searches of one text must begin with from at 0.
func (m *Matcher) Find(s string, from int) (groups []int, ok bool) {
	switch {
	case m.literal != "":
		at := text.Index(s[from:], m.literal)
		if at < 0 {
			return nil, true
		}
		return m.bounds(from+at, from+at+len(m.literal)), true
	case len(s) > maxText:
		return nil, false
	case m.class != nil:
		start, end := m.class.find(s, from)
		if start == len(s) {
			return nil, true
		}
		return m.bounds(start, end), true
	case from == 0:
		if m.required != "" && !text.Contains(s, m.required) {
			return nil, true
		}
		m.grantBudget(len(s))
	}
	if m.atEnd && !m.atStart {
		return m.findEndingAt(s, from, len(s))
	}
	return m.search(s, from)
}

func (m *Matcher) bounds(start, end int) []int {
	m.slots[0], m.slots[1] = start, end
	return m.slots
}

// grantBudget gives the backtracker a budget that is linear in the length of a text, for all its searches.
func (m *Matcher) grantBudget(length int) {
	m.budget = min(1024+64*length, maxBudget)
	m.allowance = 64 + 4*length
	const patience = 32
	if m.overspent > patience {
		m.allowance = -1
	}
	m.overspent = max(m.overspent-1, 0)
}

// search tries the backtracker at each place where a match could start, for as long as that is cheaper than the DFA.
func (m *Matcher) search(s string, from int) (groups []int, ok bool) {
	for {
		if from = m.candidate(s, from); from < 0 {
			return nil, true
		}
		if run := m.leadingRun; run != nil && run.op == opGreedyRun && !run.givesBack {
			// The run has only one end, so what follows it there rules out every start within it.
			if end := run.set.span(s, from); !run.next.admits(s, end) {
				from = after(s, end)
				continue
			}
		}
		if m.allowance < 0 || m.budget < 0 {
			break
		}
		budget := m.budget
		if m.matchAt(s, from) {
			return m.slots, true
		}
		m.allowance -= budget - m.budget + stepCost
		if m.allowance < 0 {
			const penalty = 8 // so that about one text in this many goes on trying the backtracker
			m.overspent += penalty
		}
		if m.budget < 0 {
			break
		}
		if from == len(s) {
			return nil, true
		}
		from = m.nextStart(s, from)
	}
	end, ok := m.forwardDFA().forward(s, from, false)
	if end < 0 {
		return nil, ok
	}
	return m.findEndingAt(s, from, end)
}

// nextStart returns the first place that is worth trying after no match started at s[failed].
func (m *Matcher) nextStart(s string, failed int) int {
	next := after(s, failed)
	switch {
	case m.leadingRun != nil: // a later start within the run has only ends that were just tried
		return max(next, m.leadingRun.set.span(s, failed))
	case m.atBoundary:
		return max(next, m.word.span(s, failed))
	}
	return next
}

// findEndingAt is Find, given that the match can only end at end.
func (m *Matcher) findEndingAt(s string, from, end int) (groups []int, ok bool) {
	start, ok := m.backwardDFA().backward(s, from, end, false)
	switch {
	case start < 0:
		return nil, ok
	case len(m.slots) == 2:
		return m.bounds(start, end), true
	case m.budget >= 0 && m.matchAt(s, start):
		return m.slots, true
	}
	return nil, false
}

// candidate returns the first place from s[from] on where a match could start, or -1.
func (m *Matcher) candidate(s string, from int) int {
	switch {
	case m.atStart && from > 0:
		return -1
	case m.atStart:
		return 0
	case m.prefix != "":
		return m.nextPrefix(s, from)
	case m.opening.length > 0:
		return m.opening.find(s, from)
	}
	// This stops only where a character starts: a byte within one is in the set only if all beyond ASCII are.
	for !m.start.admits(s, from) {
		from++
	}
	return from
}

func (m *Matcher) nextPrefix(s string, from int) int {
	at := text.Index(s[from:], m.prefix)
	if at < 0 {
		return -1
	}
	return from + at
}

func (m *Matcher) forwardDFA() *dfa {
	if m.forward == nil {
		m.forward = newDFA(m.tree, m.alphabet)
		m.forward.floating = !m.atStart
	}
	return m.forward
}

func (m *Matcher) backwardDFA() *dfa {
	if m.backward == nil {
		m.backward = newDFA(reversed(m.tree), m.alphabet)
		m.backward.longest = true
	}
	return m.backward
}
