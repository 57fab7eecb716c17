package pattern

import (
	"cmp"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// AppendTimestamp appends a timestamp as it is in zone.
func (p *Legacy) AppendTimestamp(buf []byte, timestamp int64, zone *time.Location) []byte {
	m := moment{Wall: civil.WallOf(timestamp, zone), instant: timestamp, zone: cmp.Or(zone, time.UTC)}
	m.year, m.month, m.day = civil.Date(m.Day)
	for i := range p.items {
		buf = p.items[i].appendLegacy(buf, &m)
	}
	return buf
}

func (it *item) appendLegacy(buf []byte, m *moment) []byte {
	switch {
	case it.letter == 0:
		return append(buf, it.text...)
	case it.letter == 'z':
		return append(buf, zoneName(m.instant, m.zone, min(it.zoneStyle(), 1))...)
	case it.letter == 'Z':
		return isoOffsets[2].append(buf, m.legacyOffset())
	case it.letter == 'X' && it.count == 1:
		return offsetStyle{hourDigits: 2, least: 1, most: 1, zero: "Z"}.append(buf, m.legacyOffset())
	case it.letter == 'X':
		return it.offsetStyle().append(buf, m.legacyOffset())
	case !it.isLegacyNumber():
		spelling := item{letter: it.letter, count: min(it.count, 4)}
		if it.letter == 'G' || it.letter == 'a' {
			spelling.count = 1
		}
		return append(buf, spelling.name(m.legacyField(it.letter))...)
	case (it.letter == 'y' || it.letter == 'Y') && it.count == 2:
		return civil.AppendPadded(buf, civil.Magnitude(m.legacyField(it.letter))%100, 2)
	default:
		return civil.AppendPadded(buf, civil.Magnitude(m.legacyField(it.letter)), it.count)
	}
}

// legacyOffset is the zone's offset. Java's old zones know none from before 1900, and take today's standard one.
func (m *moment) legacyOffset() int64 {
	if m.year < 1900 {
		return standardOffset(m.zone, time.Now().Year())
	}
	return civil.Offset(m.instant, m.zone)
}

// standardOffset is the offset of a zone in a year's winter.
func standardOffset(zone *time.Location, year int) int64 {
	_, january := time.Date(year, time.January, 1, 0, 0, 0, 0, zone).Zone()
	_, july := time.Date(year, time.July, 1, 0, 0, 0, 0, zone).Zone()
	return int64(min(january, july))
}

// legacyField has the weeks of the US: they start on Sunday, and the first is the one with the first day.
func (m *moment) legacyField(letter byte) int64 {
	day := hybridDay(m.year, m.month, m.day)
	saturday := day + 6 - (civil.Weekday(day)+1)%7
	endsInNextYear := saturday >= hybridDay(m.year+1, 1, 1)
	switch {
	case letter == 'E':
		return civil.Weekday(day)
	case letter == 'u':
		return civil.Weekday(day) + 1
	case letter == 'D':
		return day - hybridDay(m.year, 1, 1) + 1
	case letter == 'F':
		return (m.day-1)/7 + 1
	case letter == 'W':
		return (saturday-hybridDay(m.year, m.month, 1))/7 + 1
	case letter == 'w' && endsInNextYear:
		return 1
	case letter == 'w':
		return (saturday-hybridDay(m.year, 1, 1))/7 + 1
	case letter == 'Y' && endsInNextYear:
		return max(m.year+1, -m.year)
	case letter == 'Y':
		return m.field('y')
	case letter == 'S':
		return m.Micro % civil.Second / microsPerMilli
	default:
		return m.field(letter)
	}
}

const microsPerMilli = 1000
