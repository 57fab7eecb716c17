package automaton

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// The first two columns of a DFA's table. Each other column is a class of characters.
const (
	undecoded  = iota // a byte that is not ASCII; this column stays unknown, so that the fast loop stops there
	edge              // the end of the text, in the direction of the scan
	firstClass        // the class of U+0000
)

const maxColumns = 256

// alphabet divides the characters into classes that a pattern cannot tell apart.
type alphabet struct {
	ofByte   [256]uint8
	starts   []rune  // where each interval of characters begins
	classes  []uint8 // of each interval
	examples []rune  // a character of each column
	isWord   []bool  // of each column
}

// newAlphabet returns nil if there would be too many classes.
func newAlphabet(re *syntax.Regexp, word ranges) *alphabet {
	sets := appendSets([]ranges{word}, re)
	slices.SortFunc(sets, slices.Compare)
	sets = slices.CompactFunc(sets, slices.Equal)
	a := &alphabet{starts: intervalStarts(sets), examples: make([]rune, firstClass), isWord: make([]bool, firstClass)}
	a.classes = make([]uint8, len(a.starts))
	for _, set := range sets {
		if !a.refine(set) {
			return nil
		}
	}
	for i, class := range a.classes {
		if int(class) == len(a.examples) {
			a.examples = append(a.examples, a.starts[i])
			a.isWord = append(a.isWord, word.has(a.starts[i]))
		}
	}
	for c := range rune(utf8.RuneSelf) {
		a.ofByte[c] = a.classOf(c)
	}
	return a
}

// appendSets appends each set of characters that re tests for.
func appendSets(sets []ranges, re *syntax.Regexp) []ranges {
	if set, ok := oneCharacter(re); ok {
		return append(sets, set)
	}
	if re.Op == syntax.OpLiteral {
		for _, r := range re.Rune {
			sets = append(sets, literalRanges(r, re.Flags))
		}
	}
	for _, sub := range re.Sub {
		sets = appendSets(sets, sub)
	}
	return sets
}

// intervalStarts returns the characters at which membership of any set changes.
func intervalStarts(sets []ranges) []rune {
	starts := []rune{0}
	for _, set := range sets {
		for pair := range slices.Chunk(set, 2) {
			starts = append(starts, pair[0])
			if pair[1] < unicode.MaxRune {
				starts = append(starts, pair[1]+1)
			}
		}
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}

// refine splits each class into what is in set and what is not, and numbers the classes in order of appearance.
func (a *alphabet) refine(set ranges) (fits bool) {
	var renamed [2][maxColumns]uint8
	next := firstClass
	for i, start := range a.starts {
		for len(set) > 0 && set[1] < start {
			set = set[2:]
		}
		name := &renamed[0][a.classes[i]]
		if len(set) > 0 && set[0] <= start {
			name = &renamed[1][a.classes[i]]
		}
		if *name == 0 {
			if next == maxColumns {
				return false
			}
			*name = uint8(next)
			next++
		}
		a.classes[i] = *name
	}
	return true
}

func (a *alphabet) classOf(r rune) uint8 {
	at, isStart := slices.BinarySearch(a.starts, r)
	if !isStart {
		at--
	}
	return a.classes[at]
}

// first returns the column and size of the first character of s.
func (a *alphabet) first(s string) (column uint8, size int) {
	if s == "" {
		return edge, 0
	}
	if column = a.ofByte[s[0]]; column != undecoded {
		return column, 1
	}
	r, size := utf8.DecodeRuneInString(s)
	return a.classOf(r), size
}

// last returns the column and size of the last character of s.
func (a *alphabet) last(s string) (column uint8, size int) {
	if s == "" {
		return edge, 0
	}
	if column = a.ofByte[s[len(s)-1]]; column != undecoded {
		return column, 1
	}
	r, size := utf8.DecodeLastRuneInString(s)
	return a.classOf(r), size
}
