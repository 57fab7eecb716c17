package automaton

import (
	"regexp/syntax"
	"slices"
)

const unbounded = -1

// repeats returns the least and most times that re repeats its operand, if it is a repetition.
func repeats(re *syntax.Regexp) (least, most int, ok bool) {
	switch re.Op {
	case syntax.OpStar:
		return 0, unbounded, true
	case syntax.OpPlus:
		return 1, unbounded, true
	case syntax.OpQuest:
		return 0, 1, true
	case syntax.OpRepeat:
		return re.Min, re.Max, true
	default:
	}
	return 0, 0, false
}

// size returns about how many instructions re compiles to, or more than maxSize.
func size(re *syntax.Regexp) int {
	total := 2
	if re.Op == syntax.OpLiteral {
		total = len(re.Rune)
	}
	for _, sub := range re.Sub {
		total = min(total+size(sub), maxSize+1)
	}
	if least, most, ok := repeats(re); ok {
		total *= max(least+1, most)
	}
	return min(total, maxSize+1)
}

func contains(re *syntax.Regexp, ops ...syntax.Op) bool {
	return slices.Contains(ops, re.Op) || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return contains(sub, ops...) })
}

// isAnchored reports whether every match of re passes an anchor, which is OpBeginText or OpEndText.
func isAnchored(re *syntax.Regexp, anchor syntax.Op) bool {
	switch re.Op {
	case syntax.OpConcat, syntax.OpCapture:
		return slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return isAnchored(sub, anchor) })
	case syntax.OpAlternate:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !isAnchored(sub, anchor) })
	default:
	}
	return re.Op == anchor
}

// requiredText returns the longest literal that it can find in every match of re.
func requiredText(re *syntax.Regexp) string {
	longest, _ := plainText(re)
	if least, _, _ := repeats(re); least > 0 || re.Op == syntax.OpConcat || re.Op == syntax.OpCapture {
		for _, sub := range re.Sub {
			if literal := requiredText(sub); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

// reversed returns a pattern that matches the matches of re read backwards.
func reversed(re *syntax.Regexp) *syntax.Regexp {
	mirror := *re
	mirror.Sub = make([]*syntax.Regexp, len(re.Sub))
	for i, sub := range re.Sub {
		mirror.Sub[len(re.Sub)-1-i] = reversed(sub)
	}
	switch re.Op {
	case syntax.OpLiteral:
		mirror.Rune = slices.Clone(re.Rune)
		slices.Reverse(mirror.Rune)
	case syntax.OpBeginText:
		mirror.Op = syntax.OpEndText
	case syntax.OpEndText:
		mirror.Op = syntax.OpBeginText
	default:
	}
	return &mirror
}
