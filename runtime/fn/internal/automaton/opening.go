package automaton

import (
	"math/bits"
	"unicode/utf8"
)

// maxOpening leaves room in 16 bits to look at eight bytes of text at once.
const maxOpening = 8

// opening is the bytes that each of the first few places of a match may hold. A text is scanned for it by the shift-or
// method of Baeza-Yates and Gonnet, which unlike a DFA need not wait for one byte's look-up to start the next.
type opening struct {
	length   int         // no match is shorter
	excluded [256]uint16 // bit i is set if the byte cannot be at offset i
}

// place is a point in a program, after count characters of a run, and offset bytes into a match.
type place struct {
	node          *node
	count, offset int
}

// openingBuilder follows every path through a program for maxOpening bytes.
type openingBuilder struct {
	length  int
	allowed [maxOpening]byteSet
	seen    map[place]bool
}

func newOpening(start *node) *opening {
	b := openingBuilder{length: maxOpening, seen: map[place]bool{}}
	b.follow(place{node: start})
	o := &opening{length: b.length}
	for offset := range b.length {
		for c := range o.excluded {
			if !b.allowed[offset].has(byte(c)) {
				o.excluded[c] |= 1 << offset
			}
		}
	}
	return o
}

func (b *openingBuilder) follow(p place) {
	if p.offset >= b.length || b.seen[p] {
		return
	}
	b.seen[p] = true
	switch n := p.node; n.op {
	case opMatch:
		b.length = p.offset
	case opLiteral:
		for i := range min(len(n.text), maxOpening-p.offset) {
			b.allowed[p.offset+i].add(n.text[i])
		}
		b.follow(place{node: n.next, offset: p.offset + len(n.text)})
	case opGreedyRun, opLazyRun:
		if p.count >= n.least {
			b.follow(place{node: n.next, offset: p.offset})
		}
		if p.count != n.most {
			b.followMember(p)
		}
	case opBranch:
		b.follow(place{node: n.next, offset: p.offset})
		b.follow(place{node: n.other, offset: p.offset})
	default:
		b.follow(place{node: n.next, offset: p.offset})
	}
}

// followMember takes one more character of a run. Any bytes beyond ASCII may spell a member that is not ASCII.
func (b *openingBuilder) followMember(p place) {
	first := p.node.set.first
	b.allowed[p.offset] = b.allowed[p.offset].union(first)
	b.follow(place{p.node, p.count + 1, p.offset + 1})
	if !first.overlaps(wideBytes) {
		return
	}
	for last := p.offset + 1; last < min(p.offset+utf8.UTFMax, maxOpening); last++ {
		b.allowed[last] = b.allowed[last].union(wideBytes)
		b.follow(place{p.node, p.count + 1, last + 1})
	}
}

// find returns a place from s[from] on where a character starts and before which no match does, or -1 if none can.
// The opening may not be empty.
func (o *opening) find(s string, from int) int {
	excluded, last := &o.excluded, uint(o.length-1)%maxOpening
	ruledOut := ^uint16(0) // bit i is set unless the last i+1 bytes could open a match
	at := from
	for ; at+8 <= len(s); at += 8 {
		b := s[at : at+8]
		ruledOut = ruledOut<<8 | excluded[b[0]]<<7 | excluded[b[1]]<<6 | excluded[b[2]]<<5 | excluded[b[3]]<<4 |
			excluded[b[4]]<<3 | excluded[b[5]]<<2 | excluded[b[6]]<<1 | excluded[b[7]]
		if hits := ^uint8(ruledOut >> last); hits != 0 {
			return characterStart(s, from, at+bits.LeadingZeros8(hits)-int(last))
		}
	}
	for ; at < len(s); at++ {
		ruledOut = ruledOut<<1 | excluded[s[at]]
		if ruledOut>>last&1 == 0 {
			return characterStart(s, from, at-int(last))
		}
	}
	return -1
}

// characterStart returns at, or a start of a character just before it if it could be inside one. One starts at from.
func characterStart(s string, from, at int) int {
	for start := at; start > at-utf8.UTFMax; start-- {
		if start == from || utf8.RuneStart(s[start]) {
			return start
		}
	}
	return at
}
