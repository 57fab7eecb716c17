package text

import "unicode/utf8"

// gapFinder searches well-formed text for a short piece of a LIKE pattern that has _ signs, by the shift-or method of
// Baeza-Yates and Gonnet. Its time does not depend on how often the piece's first letter occurs.
type gapFinder struct {
	// Bit i of a byte's entry is set if a character that starts with it cannot be at position i of the piece.
	excluded [256]uint16
	last     uint16 // the bit of the last position
}

// newGapFinder returns nil unless the piece has a _ sign, is ASCII, and has at most 16 characters.
func newGapFinder(p likePiece) *gapFinder {
	const gap = "\xFF"
	spelt, isASCII := p.literal, IsASCII(p.literal)
	for _, literal := range p.after {
		spelt += gap + literal
		isASCII = isASCII && IsASCII(literal)
	}
	if p.after == nil || !isASCII || len(spelt) > 16 {
		return nil
	}
	f := &gapFinder{last: 1 << (len(spelt) - 1)}
	var letters uint16
	for i := range len(spelt) {
		if spelt[i] != gap[0] {
			letters |= 1 << i
		}
	}
	for c := range f.excluded {
		f.excluded[c] = letters
	}
	for i := range len(spelt) {
		if spelt[i] != gap[0] {
			f.excluded[spelt[i]] &^= 1 << i
		}
	}
	return f
}

// cutFirst returns what follows the leftmost match in s.
func (f *gapFinder) cutFirst(s string) (rest string, ok bool) {
	ruledOut := ^uint16(0) // bit i is set unless the last i+1 characters match the start of the piece
	for at := range len(s) {
		c := s[at]
		if !utf8.RuneStart(c) {
			continue
		}
		ruledOut = ruledOut<<1 | f.excluded[c]
		if ruledOut&f.last == 0 {
			return s[at+firstWidth(s[at:]):], true
		}
	}
	return "", false
}
