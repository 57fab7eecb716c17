package pattern

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// offsetStyle is a way to write an offset from UTC, whose parts are hours, minutes and seconds.
type offsetStyle struct {
	prefix, separator string
	zero              string // how no offset is written, if not in digits
	hourDigits        int
	least, most       int // parts: those between are left out if they are zero
}

var (
	isoOffsets = [...]offsetStyle{
		1: {hourDigits: 2, least: 1, most: 2},
		2: {hourDigits: 2, least: 2, most: 2},
		3: {hourDigits: 2, least: 2, most: 2, separator: ":"},
		4: {hourDigits: 2, least: 2, most: 3},
		5: {hourDigits: 2, least: 2, most: 3, separator: ":"},
	}
	shortGMTOffset = offsetStyle{prefix: "GMT", zero: "GMT", separator: ":", hourDigits: 1, least: 1, most: 3}
	longGMTOffset  = offsetStyle{prefix: "GMT", zero: "GMT", separator: ":", hourDigits: 2, least: 2, most: 3}
)

func (it *item) offsetStyle() offsetStyle {
	style := isoOffsets[it.count]
	switch {
	case it.letter == 'x':
	case it.letter == 'X' || it.count == 5:
		style.zero = "Z"
	case it.count == 4:
		return longGMTOffset
	case it.letter == 'O':
		return shortGMTOffset
	default:
		return isoOffsets[2]
	}
	return style
}

func (s offsetStyle) append(buf []byte, offset int64) []byte {
	size := civil.Magnitude(offset)
	all := [...]uint64{size / 3600, size / 60 % 60, size % 60}
	parts := all[:s.most]
	for len(parts) > 0 && parts[len(parts)-1] == 0 {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 && s.zero != "" {
		return append(buf, s.zero...)
	}
	sign := byte('+')
	if offset < 0 && len(parts) > 0 {
		sign = '-'
	}
	buf = civil.AppendPadded(append(append(buf, s.prefix...), sign), all[0], s.hourDigits)
	for _, part := range all[1:max(len(parts), s.least)] {
		buf = civil.AppendPadded(append(buf, s.separator...), part, 2)
	}
	return buf
}

// offset reads an offset in seconds.
func (c *cursor) offset(s offsetStyle) (offset int64, ok bool) {
	if !c.accept(s.prefix) {
		return 0, false
	}
	sign := int64(1)
	if c.accept("-") {
		sign = -1
	} else if !c.accept("+") {
		return 0, s.zero != "" && c.accept(s.zero[len(s.prefix):])
	}
	parts := 0
	for separator, digits := "", s.hourDigits; parts < s.most; separator, digits = s.separator, 2 {
		n, ok := c.offsetPart(separator, digits)
		if !ok {
			break
		}
		offset += n * [...]int64{3600, 60, 1}[parts]
		parts++
	}
	return sign * offset, parts >= s.least
}

func (c *cursor) offsetPart(separator string, leastDigits int) (n int64, ok bool) {
	rest, ok := strings.CutPrefix(c.rest, separator)
	digits, _ := civil.CutDigits(rest[:min(len(rest), 2)])
	if !ok || len(digits) < leastDigits {
		return 0, false
	}
	for _, digit := range []byte(digits) {
		n = n*10 + int64(digit-'0')
	}
	if n > 59 {
		return 0, false
	}
	c.rest = rest[len(digits):]
	return n, true
}
