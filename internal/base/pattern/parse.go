package pattern

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// ParseTimestamp reads a timestamp, which is in zone unless the text names its own.
func (p *Parser) ParseTimestamp(text string, zone *time.Location) (int64, bool) {
	wall, named, ok := p.Parse(text)
	instant, fits := wall.Instant(cmp.Or(named, zone))
	return instant, ok && fits
}

// ParseTimestampNTZ reads a TIMESTAMP_NTZ, and ignores a zone in the text.
func (p *Parser) ParseTimestampNTZ(text string) (int64, bool) {
	wall, _, ok := p.Parse(text)
	local, fits := wall.AtOffset(0)
	return local, ok && fits
}

// ParseDate reads a date, and ignores a time or a zone in the text.
func (p *Parser) ParseDate(text string) (int32, bool) {
	wall, _, ok := p.Parse(text)
	return int32(wall.Day), ok && wall.Day == int64(int32(wall.Day))
}

// Parse reads the whole of text. What it leaves out is that of 1970-01-01 00:00:00, and the zone is then nil.
func (p *Parser) Parse(text string) (wall civil.Wall, zone *time.Location, ok bool) {
	if p.fixed != nil {
		if wall, ok = p.fixed.read(text); ok {
			return wall, nil, true
		}
	}
	if p.plan != nil {
		if wall, zone, ok = p.plan.read(text); ok {
			return wall, zone, true
		}
	}
	return p.parseAny(text)
}

func (p *Parser) parseAny(text string) (wall civil.Wall, zone *time.Location, ok bool) {
	r := reading{cursor: cursor{text}}
	if !r.section(p.items) || r.rest != "" {
		return wall, nil, false
	}
	day, isDate := r.date()
	micro, isTime := r.timeOfDay()
	if !isDate || !isTime {
		return wall, nil, false
	}
	if r.zone == nil && r.has(offsetField) {
		r.zone = civil.FixedZone(r.values[offsetField])
	}
	return civil.Wall{Day: day, Micro: micro}, r.zone, true
}

// reading is the text that is left and the fields read so far. A copy is a point to go back to.
type reading struct {
	cursor
	zone *time.Location
	fields
}

// cursor is the text that is left.
type cursor struct{ rest string }

// section reads items up to the bracket that closes them. An optional section that does not match is skipped.
func (r *reading) section(items []item) bool {
	for ; len(items) > 0 && items[0].letter != ']'; items = items[1:] {
		if items[0].letter != '[' {
			if !r.item(items[0]) {
				return false
			}
			continue
		}
		if before := *r; !r.section(items[1:]) {
			*r = before
		}
		items = items[closingBracket(items):]
	}
	return true
}

// closingBracket returns the index of the last item of the section that items start with.
func closingBracket(items []item) int {
	depth := 0
	for i, it := range items {
		switch it.letter {
		case '[':
			depth++
		case ']':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return len(items) - 1
}

func (r *reading) item(it item) bool {
	switch it.letter {
	case 0:
		return r.accept(it.text)
	case 'V', 'z':
		return r.namedZone(it)
	case 'O', 'X', 'x', 'Z':
		offset, ok := r.offset(it.offsetStyle())
		return ok && r.set(offsetField, offset)
	}
	if _, most := it.width(); most > 0 {
		return r.number(it)
	}
	field := fieldOf[it.letter]
	for n := ranges[field].least; n <= ranges[field].most; n++ {
		if r.accept(it.name(n)) {
			return r.set(field, n)
		}
	}
	return false
}

// accept reads word, in either case, if it comes next.
func (c *cursor) accept(word string) bool {
	if len(c.rest) < len(word) || !strings.EqualFold(c.rest[:len(word)], word) {
		return false
	}
	c.rest = c.rest[len(word):]
	return true
}

func (r *reading) number(it item) bool {
	least, most := it.width()
	plus := it.signsExcess() && r.accept("+")
	minus := !plus && most > 3 && it.letter != 'S' && r.accept("-")
	digits, _ := civil.CutDigits(r.rest)
	if len(digits) < least {
		return false
	}
	digits = digits[:min(max(least, len(digits)-it.reserve), most)]
	r.rest = r.rest[len(digits):]
	n, _ := strconv.ParseInt(digits, 10, 64)
	switch {
	case minus:
		return n != 0 && r.set(fieldOf[it.letter], -n)
	case it.signsExcess() && plus != (len(digits) > least):
		return false
	case it.letter == 'S':
		n = civil.FractionMicros(digits)
	case (it.letter == 'u' || it.letter == 'y') && it.count == 2:
		n += 2000
	}
	return r.set(fieldOf[it.letter], n)
}
