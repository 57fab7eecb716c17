package automaton

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ranges is a set of characters, as the first and last of each of its sorted ranges.
type ranges []rune

func (set ranges) has(r rune) bool {
	at, isEnd := slices.BinarySearch(set, r)
	return isEnd || at%2 == 1
}

// literalRanges returns what one character of a literal matches. The parser makes [Aa] a literal that ignores case.
func literalRanges(r rune, flags syntax.Flags) ranges {
	set := ranges{r, r}
	if flags&syntax.FoldCase != 0 {
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			set = append(set, other, other)
		}
	}
	slices.Sort(set)
	return set
}

// oneCharacter returns the set of characters that re matches, if it always matches exactly one.
func oneCharacter(re *syntax.Regexp) (set ranges, ok bool) {
	switch {
	case re.Op == syntax.OpCharClass:
		return re.Rune, true
	case re.Op == syntax.OpAnyChar:
		return ranges{0, unicode.MaxRune}, true
	case re.Op == syntax.OpAnyCharNotNL:
		return ranges{0, '\n' - 1, '\n' + 1, unicode.MaxRune}, true
	case re.Op == syntax.OpLiteral && len(re.Rune) == 1:
		return literalRanges(re.Rune[0], re.Flags), true
	}
	return nil, false
}

// plainText returns the only bytes that re matches, if it is such a literal. U+FFFD also matches what is not UTF-8.
func plainText(re *syntax.Regexp) (literal string, ok bool) {
	if re.Op != syntax.OpLiteral || re.Flags&syntax.FoldCase != 0 {
		return "", false
	}
	literal = string(re.Rune)
	if strings.ContainsRune(literal, utf8.RuneError) {
		return "", false
	}
	return literal, true
}

// byteSet is a set of bytes.
type byteSet [4]uint64

var (
	allBytes  = byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
	wideBytes = byteSet{0, 0, ^uint64(0), ^uint64(0)} // those beyond ASCII
)

func (b *byteSet) add(c byte) { b[c/64] |= 1 << (c % 64) }

func (b *byteSet) has(c byte) bool { return b[c/64]&(1<<(c%64)) != 0 }

func (b byteSet) union(other byteSet) byteSet {
	return byteSet{b[0] | other[0], b[1] | other[1], b[2] | other[2], b[3] | other[3]}
}

func (b byteSet) overlaps(other byteSet) bool {
	return b[0]&other[0]|b[1]&other[1]|b[2]&other[2]|b[3]&other[3] != 0
}

// charSet is a set of characters, prepared for scanning.
type charSet struct {
	ranges ranges
	// inside is 1 for a byte that can only be part of a member, and 0 for any other.
	inside [256]uint8
	// mixed says that the set has some characters beyond ASCII and not others, so those must be decoded.
	mixed bool
	// outsider is the only character that the set lacks, if there is one and it is ASCII. Otherwise it is -1.
	outsider int
	first    byteSet // the bytes that a member may start with
}

func newCharSet(members ranges) *charSet {
	set := &charSet{ranges: members, outsider: -1}
	someWide, allWide := false, false
	for pair := range slices.Chunk(members, 2) {
		for r := pair[0]; r <= min(pair[1], unicode.MaxASCII); r++ {
			set.inside[r] = 1
			set.first.add(byte(r))
		}
		someWide = pair[1] >= utf8.RuneSelf
		allWide = pair[0] <= utf8.RuneSelf && pair[1] == unicode.MaxRune
	}
	set.mixed = someWide && !allWide
	if someWide {
		set.first = set.first.union(wideBytes)
	}
	if allWide {
		for c := utf8.RuneSelf; c < len(set.inside); c++ {
			set.inside[c] = 1
		}
		if at := slices.Index(set.inside[:], 0); at >= 0 && !slices.Contains(set.inside[at+1:], 0) {
			set.outsider = at
		}
	}
	return set
}

// width returns the size of the character at s[at] if it is a member, and 0 if it is not or s ends there.
func (set *charSet) width(s string, at int) int {
	if at >= len(s) {
		return 0
	}
	if c := s[at]; c < utf8.RuneSelf {
		return int(set.inside[c])
	}
	return set.wideWidth(s[at:])
}

func (set *charSet) wideWidth(s string) int {
	r, size := utf8.DecodeRuneInString(s)
	if !set.ranges.has(r) {
		return 0
	}
	return size
}

// span returns the end of the run of members that starts at s[at].
func (set *charSet) span(s string, at int) int {
	if set.outsider >= 0 {
		if length := strings.IndexByte(s[at:], byte(set.outsider)); length >= 0 {
			return at + length
		}
		return len(s)
	}
	for {
		for uint(at) < uint(len(s)) && set.inside[s[at]] != 0 {
			at++
		}
		if !set.mixed || at == len(s) || s[at] < utf8.RuneSelf {
			return at
		}
		size := set.wideWidth(s[at:])
		if size == 0 {
			return at
		}
		at += size
	}
}

// take steps over as many as count members from s[at], and returns where it stopped and how many were missing.
func (set *charSet) take(s string, at, count int) (end, missing int) {
	for ; count > 0 && uint(at) < uint(len(s)); count-- {
		size := 1
		if c := s[at]; c >= utf8.RuneSelf {
			if size = set.wideWidth(s[at:]); size == 0 {
				break
			}
		} else if set.inside[c] == 0 {
			break
		}
		at += size
	}
	return at, count
}

// gap returns the offset of the first member from s[at] on, or len(s).
func (set *charSet) gap(s string, at int) int {
	for uint(at) < uint(len(s)) {
		c := s[at]
		switch {
		case set.inside[c] != 0:
			return at
		case c < utf8.RuneSelf || !set.mixed:
			at++
		case set.wideWidth(s[at:]) > 0:
			return at
		default:
			at = after(s, at)
		}
	}
	return len(s)
}

// after returns the end of the character at s[at].
func after(s string, at int) int {
	_, size := utf8.DecodeRuneInString(s[at:])
	return at + size
}

// before returns the start of the character that ends at s[at].
func before(s string, at int) int {
	if s[at-1] < utf8.RuneSelf {
		return at - 1
	}
	_, size := utf8.DecodeLastRuneInString(s[:at])
	return at - size
}
