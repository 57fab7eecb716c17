package javare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// runeSet is a set of characters, as sorted ranges that do not touch. Every class is worked out here, so that neither
// engine's own idea of \w, of case or of && matters.
type runeSet []runeRange

type runeRange struct{ lo, hi rune }

// spans returns the set of the ranges whose ends are the characters of ends, two by two.
func spans(ends string) runeSet {
	var set runeSet
	for pair := range slices.Chunk([]rune(ends), 2) {
		set = append(set, runeRange{pair[0], pair[1]})
	}
	return union(set)
}

func fromTables(tables ...*unicode.RangeTable) runeSet {
	var set runeSet
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			set = append(set, runeRange{lo, hi})
			return
		}
		for r := lo; r <= hi; r += stride {
			set = append(set, runeRange{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return union(set)
}

// union accepts ranges in any order.
func union(sets ...runeSet) runeSet {
	all := slices.Concat(sets...)
	slices.SortFunc(all, func(a, b runeRange) int { return cmp.Compare(a.lo, b.lo) })
	merged := all[:0]
	for _, r := range all {
		if last := len(merged) - 1; last >= 0 && r.lo <= merged[last].hi+1 {
			merged[last].hi = max(merged[last].hi, r.hi)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s runeSet) complement() runeSet {
	var gaps runeSet
	next := rune(0)
	for _, r := range s {
		if r.lo > next {
			gaps = append(gaps, runeRange{next, r.lo - 1})
		}
		next = r.hi + 1
	}
	if next <= unicode.MaxRune {
		gaps = append(gaps, runeRange{next, unicode.MaxRune})
	}
	return gaps
}

func (s runeSet) intersect(other runeSet) runeSet {
	return union(s.complement(), other.complement()).complement()
}

// folded returns the characters from lo to hi, in both cases if the flags ask for it.
func folded(lo, hi rune, f flags) runeSet {
	set := runeSet{{lo, hi}}
	if f&ignoreCase == 0 {
		return set
	}
	last := rune(unicode.MaxASCII)
	if f&unicodeCase != 0 {
		last = rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
	}
	for r := lo; r <= min(hi, last); r++ {
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			if other <= last {
				set = append(set, runeRange{other, other})
			}
		}
	}
	return union(set)
}

// String spells the set in the syntax that both engines share.
func (s runeSet) String() string {
	var b strings.Builder
	// No text holds a surrogate, and regexp2 would take a repeated one for U+FFFD.
	if len(s) == 0 || utf16.IsSurrogate(s[0].lo) && utf16.IsSurrogate(s[len(s)-1].hi) {
		return `[^\x{0}-\x{10FFFF}]`
	}
	b.WriteByte('[')
	for _, r := range s {
		fmt.Fprintf(&b, `\x{%X}`, r.lo)
		if r.hi > r.lo {
			fmt.Fprintf(&b, `-\x{%X}`, r.hi)
		}
	}
	return b.String() + "]"
}
