package pattern

import (
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// ParseTimestamp reads the start of text, as SimpleDateFormat does when it is not lenient: a number may have any
// count of digits and blanks before it, but must be in range. A year of two digits lies within 80 years before now or 20 after.
func (p *Legacy) ParseTimestamp(text string, zone *time.Location, now int64) (int64, bool) {
	r := legacyReading{centuryStart: time.UnixMicro(now).In(zone).AddDate(-80, 0, 0), weekday: -1}
	r.rest = text
	r.put(eraField, 1)
	for i, it := range p.items {
		abuts := i+1 < len(p.items) && p.items[i+1].isLegacyNumber()
		if !r.legacyItem(it, abuts) {
			return 0, false
		}
	}
	instant, ok := r.instant(zone)
	if ok && r.hasShortYear && instant < r.centuryStart.UnixMicro() {
		r.put(yearOfEraField, r.values[yearOfEraField]+100)
		return r.instant(zone)
	}
	return instant, ok
}

type legacyReading struct {
	reading
	centuryStart time.Time
	// hasShortYear says that the year had two digits, and was taken for that of centuryStart.
	hasShortYear bool
	weekday      int64 // from 0 for Monday, or -1
}

// put sets a field. Of two values for one, the later counts.
func (r *legacyReading) put(which field, n int64) {
	r.present &^= 1 << which
	r.set(which, n)
}

// legacyItem reads one item. A number that abuts another takes only as many characters as it has letters.
func (r *legacyReading) legacyItem(it item, abuts bool) (ok bool) {
	if it.letter == 0 {
		r.rest, ok = strings.CutPrefix(r.rest, it.text)
		return ok
	}
	start := r.rest
	r.rest = strings.TrimLeft(r.rest, " \t")
	switch {
	case it.letter == 'X':
		return r.isoOffset(it)
	case it.letter == 'z' || it.letter == 'Z':
		return r.generalZone()
	case !it.isLegacyNumber():
		return r.word(it.letter)
	case !abuts:
		return r.legacyNumber(it, len(r.rest))
	default:
		room := it.count - (len(start) - len(r.rest))
		return room > 0 && room <= len(r.rest) && r.legacyNumber(it, room)
	}
}

// legacyNumber reads a number within the next few bytes.
func (r *legacyReading) legacyNumber(it item, room int) bool {
	digits, _ := civil.CutDigits(r.rest[:room])
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return false
	}
	r.rest = r.rest[len(digits):]
	switch {
	case it.letter == 'u':
		r.weekday = n - 1
		return n >= 1 && n <= 7
	case it.letter == 'S':
		n *= microsPerMilli
	case it.letter == 'y' && it.count <= 2 && len(digits) == 2:
		first := int64(r.centuryStart.Year())
		n = first + (n-first%100+100)%100
		r.hasShortYear = n == first
	}
	r.put(fieldOf[it.letter], n)
	return true
}

// word reads the long or the short name of a month or a weekday, or that of an era or a half of the day.
func (r *legacyReading) word(letter byte) bool {
	least, most, counts := ranges[fieldOf[letter]].least, ranges[fieldOf[letter]].most, []int{4, 1}
	switch letter {
	case 'E':
		least, most = 0, 6
	case 'G', 'a':
		counts = counts[1:]
	}
	for _, count := range counts {
		spelling := item{letter: letter, count: count}
		for n := least; n <= most; n++ {
			if !r.accept(spelling.name(n)) {
				continue
			}
			if letter == 'E' {
				r.weekday = n
			} else {
				r.put(fieldOf[letter], n)
			}
			return true
		}
	}
	return false
}

func (r *legacyReading) isoOffset(it item) bool {
	style := it.offsetStyle()
	style.most = style.least
	return r.fixedOffset(style)
}

func (r *legacyReading) fixedOffset(style offsetStyle) bool {
	offset, ok := r.offset(style)
	r.put(offsetField, offset)
	return ok
}

// generalZone reads +0100, GMT+1:00 or the name of a zone's winter or summer time.
func (r *legacyReading) generalZone() bool {
	switch upper := strings.ToUpper(r.rest[:min(len(r.rest), len("GMT"))]); {
	case strings.HasPrefix(upper, "+"), strings.HasPrefix(upper, "-"):
		return r.fixedOffset(isoOffsets[2])
	case upper == "GMT":
		return r.fixedOffset(offsetStyle{prefix: "GMT", zero: "GMT", separator: ":", hourDigits: 1, least: 2, most: 2})
	}
	all := allZoneNames()
	for size := min(len(r.rest), longestZoneName); size > 0; size-- {
		name := strings.ToLower(r.rest[:size])
		for style, read := range all.read {
			zone, ok := civil.Zone(read[name])
			if !ok {
				continue
			}
			offset := standardOffset(zone, int(r.or(yearOfEraField, 1970)))
			if names := all.of[read[name]]; names != nil && !strings.EqualFold(names[style][0], name) {
				offset += civil.Hour / civil.Second
			}
			r.rest = r.rest[size:]
			r.put(offsetField, offset)
			return true
		}
	}
	return false
}

// instant resolves the fields, in zone unless they have an offset.
func (r *legacyReading) instant(zone *time.Location) (int64, bool) {
	read := r.fields
	day, isDate := read.date()
	micro, isTime := read.timeOfDay()
	if !isDate || !isTime || day < firstGregorianDay && day >= firstGregorianDay-skippedDays {
		return 0, false
	}
	if r.weekday >= 0 && r.weekday != civil.Weekday(hybridDay(civil.Date(day))) {
		return 0, false
	}
	wall := civil.Wall{Day: day, Micro: micro}
	if read.has(offsetField) {
		return wall.Instant(civil.FixedZone(read.values[offsetField]))
	}
	instant, fits := wall.Instant(zone)
	// Of a time that the clocks show twice the second is meant, and one that they skip is none.
	setBack := civil.Offset(instant, zone) - civil.Offset(instant+civil.Day, zone)
	if second := instant + setBack*civil.Second; civil.WallOf(second, zone) == wall {
		instant = second
	}
	return instant, fits && civil.WallOf(instant, zone) == wall
}
