package automaton

import (
	"strings"
	"unicode/utf8"
)

// The backtracker pays for its work from a budget: 1 for a byte that it scans, and stepCost for a node.
const (
	stepCost   = 4
	maxChoices = 1 << 11
)

// choice is a place to go back to. What it means depends on the node:
//
//	opBranch     try other at at
//	opSave       put at back into the slot
//	opGreedyRun  end the run before at, but not before limit
//	opLazyRun    end the run after at, with limit more characters at most
type choice struct {
	node      *node
	at, limit int
}

// backtracker finds the groups of a match that starts at a given place.
type backtracker struct {
	start   *node
	word    *charSet
	slots   []int
	choices []choice
	budget  int // negative once it has given up
}

// matchAt reports whether a match starts at s[at], and leaves it in b.slots. It also fails if the budget runs out.
func (b *backtracker) matchAt(s string, at int) bool {
	slots := b.slots
	slots[0] = at
	for i := 2; i < len(slots); i++ {
		slots[i] = -1
	}
	b.choices = b.choices[:0]
	for n := b.start; ; {
		b.budget -= stepCost
		ok := true
		switch n.op {
		case opMatch:
			slots[1] = at
			return true
		case opLiteral:
			ok = at < len(s) && s[at] == n.text[0] && (len(n.text) == 1 || strings.HasPrefix(s[at:], n.text))
			at += len(n.text)
		case opGreedyRun:
			at, ok = b.greedyRun(n, s, at)
		case opLazyRun:
			at, ok = b.lazyRun(n, s, at)
		case opBranch:
			if len(b.choices) > maxChoices { // every loop passes a branch
				b.budget = -1
				return false
			}
			if !n.next.admits(s, at) {
				n = n.other
				continue
			}
			if n.other.admits(s, at) {
				b.choices = append(b.choices, choice{node: n, at: at})
			}
		case opSave:
			if len(b.choices) > 0 {
				b.choices = append(b.choices, choice{node: n, at: slots[n.slot]})
			}
			slots[n.slot] = at
		case opBegin:
			ok = at == 0
		case opEnd:
			ok = at == len(s)
		case opBoundary:
			ok = b.isBoundary(s, at)
		case opNoBoundary:
			ok = !b.isBoundary(s, at)
		}
		if ok && b.budget >= 0 {
			n = n.next
		} else if n, at = b.goBack(s); n == nil {
			return false
		}
	}
}

// goBack returns the latest alternative that has not been tried, or nil.
func (b *backtracker) goBack(s string) (*node, int) {
	for len(b.choices) > 0 && b.budget >= 0 {
		last := b.choices[len(b.choices)-1]
		b.choices = b.choices[:len(b.choices)-1]
		switch n := last.node; n.op {
		case opBranch:
			return n.other, last.at
		case opSave:
			b.slots[n.slot] = last.at
		case opGreedyRun:
			if at, ok := b.shorten(n, s, before(s, last.at), last.limit); ok {
				return n.next, at
			}
		case opLazyRun:
			if size := n.set.width(s, last.at); size > 0 {
				if at, ok := b.lengthen(n, s, last.at+size, last.limit-1); ok {
					return n.next, at
				}
			}
		default:
		}
	}
	return nil, 0
}

func (b *backtracker) greedyRun(n *node, s string, at int) (end int, ok bool) {
	shortest, missing := n.set.take(s, at, n.least)
	switch {
	case missing > 0 || n.most == n.least:
		b.budget -= shortest - at
		return shortest, missing == 0
	case n.most == unbounded:
		end = n.set.span(s, shortest)
	default:
		end, _ = n.set.take(s, shortest, n.most-n.least)
	}
	b.budget -= end - at
	if !n.givesBack {
		return end, true
	}
	return b.shorten(n, s, end, shortest)
}

// shorten returns the last end of a run, from shortest to longest, that the next node admits.
func (b *backtracker) shorten(n *node, s string, longest, shortest int) (end int, ok bool) {
	end = longest
	for end > shortest && !n.next.admits(s, end) {
		end = before(s, end)
	}
	b.budget -= longest - end
	if end > shortest {
		b.choices = append(b.choices, choice{n, end, shortest})
	}
	return end, n.next.admits(s, end)
}

func (b *backtracker) lazyRun(n *node, s string, at int) (end int, ok bool) {
	shortest, missing := n.set.take(s, at, n.least)
	b.budget -= shortest - at
	switch {
	case missing > 0:
		return at, false
	case n.most == unbounded:
		return b.lengthen(n, s, shortest, len(s))
	}
	return b.lengthen(n, s, shortest, n.most-n.least)
}

// lengthen returns the first end of a run that the next node admits, within spare characters of shortest.
func (b *backtracker) lengthen(n *node, s string, shortest, spare int) (end int, ok bool) {
	for end = shortest; !n.next.admits(s, end); spare-- {
		size := n.set.width(s, end)
		if size == 0 || spare == 0 {
			b.budget -= end - shortest
			return end, false
		}
		end += size
	}
	b.budget -= end - shortest
	if spare > 0 {
		b.choices = append(b.choices, choice{n, end, spare})
	}
	return end, true
}

func (b *backtracker) isBoundary(s string, at int) bool {
	endsWord := false
	if at > 0 {
		if c := s[at-1]; c < utf8.RuneSelf {
			endsWord = b.word.inside[c] != 0
		} else {
			endsWord = b.word.wideWidth(s[before(s, at):at]) > 0
		}
	}
	return endsWord != (b.word.width(s, at) > 0)
}
