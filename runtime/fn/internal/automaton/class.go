package automaton

import (
	"regexp/syntax"
	"slices"
)

// Class is a pattern that is one character of a set, or a greedy run of them. It needs no automaton.
type Class struct {
	set   *charSet
	isRun bool
}

// newClass returns nil if re is something else.
func newClass(re *syntax.Regexp) *Class {
	least, most, _ := repeats(re)
	isRun := least == 1 && most == unbounded && re.Flags&syntax.NonGreedy == 0
	if isRun {
		re = re.Sub[0]
	}
	members, ok := oneCharacter(re)
	if !ok {
		return nil
	}
	return &Class{newCharSet(members), isRun}
}

// find returns the first match from s[from] on. Its start is len(s) if there is none.
func (c *Class) find(s string, from int) (start, end int) {
	start = c.set.gap(s, from)
	if c.isRun {
		return start, c.set.span(s, start)
	}
	return start, after(s, start)
}

// AppendReplaced appends s with replacement in place of each match.
func (c *Class) AppendReplaced(buf []byte, s, replacement string) []byte {
	switch bytewise := !c.set.mixed; {
	case bytewise && replacement == "":
		return c.appendWithout(buf, s)
	case bytewise && len(replacement) == 1 && (c.isRun || c.set.inside[0xFF] == 0):
		return c.appendWithByte(buf, s, replacement[0])
	}
	for from := 0; ; {
		start, end := c.find(s, from)
		buf = append(buf, s[from:start]...)
		if start == len(s) {
			return buf
		}
		buf = append(buf, replacement...)
		from = end
	}
}

// appendWithout has no branch on a byte, because which bytes match cannot be predicted.
func (c *Class) appendWithout(buf []byte, s string) []byte {
	end := len(buf)
	buf = slices.Grow(buf, len(s))[:end+len(s)]
	inside := &c.set.inside
	for i := range len(s) {
		buf[end] = s[i]
		end += int(inside[s[i]] ^ 1)
	}
	return buf[:end]
}

func (c *Class) appendWithByte(buf []byte, s string, replacement byte) []byte {
	end := len(buf)
	buf = slices.Grow(buf, len(s))[:end+len(s)]
	inside := &c.set.inside
	var merges, previous uint8
	if c.isRun {
		merges = 1
	}
	for i := range len(s) {
		member := inside[s[i]]
		buf[end] = s[i] ^ (s[i]^replacement)&-member
		end += int(member&previous ^ 1)
		previous = member & merges
	}
	return buf[:end]
}
