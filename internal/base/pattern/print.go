package pattern

import (
	"cmp"
	"math"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// modifiedJulianEpoch is the modified Julian day of 1970-01-01.
const modifiedJulianEpoch = 40587

// moment is what a printer prints.
type moment struct {
	civil.Wall
	year, month, day int64
	instant          int64
	zone             *time.Location
}

// AppendTimestamp appends a timestamp as it is in zone. With time.UTC it takes a TIMESTAMP_NTZ.
func (p *Printer) AppendTimestamp(buf []byte, timestamp int64, zone *time.Location) []byte {
	return p.append(buf, &moment{Wall: civil.WallOf(timestamp, zone), instant: timestamp, zone: zone})
}

// AppendDate appends a date, as its first moment in UTC.
func (p *Printer) AppendDate(buf []byte, date int32) []byte {
	return p.append(buf, &moment{Wall: civil.Wall{Day: int64(date)}, zone: time.UTC})
}

func (p *Printer) append(buf []byte, m *moment) []byte {
	m.year, m.month, m.day = civil.Date(m.Day)
	if m.year >= 0 && m.year <= 9999 {
		return p.appendStencils(buf, m)
	}
	return p.appendItems(buf, m)
}

func (p *Printer) appendItems(buf []byte, m *moment) []byte {
	for i := range p.items {
		buf = p.items[i].append(buf, m)
	}
	return buf
}

func (it *item) append(buf []byte, m *moment) []byte {
	switch it.letter {
	case 0, '[', ']':
		return append(buf, it.text...)
	case 'S':
		nanos := uint64(m.Micro % civil.Second * 1000)
		return civil.AppendPadded(buf, nanos, 9)[:len(buf)+it.count]
	case 'V':
		return append(buf, cmp.Or(m.zone, time.UTC).String()...)
	case 'z':
		return append(buf, zoneName(m.instant, cmp.Or(m.zone, time.UTC), it.zoneStyle())...)
	case 'O', 'X', 'x', 'Z':
		return it.offsetStyle().append(buf, civil.Offset(m.instant, m.zone))
	default:
		return it.appendField(buf, m.field(it.letter))
	}
}

func (m *moment) field(letter byte) int64 {
	switch letter {
	case 'G':
		return min(max(m.year, 0), 1)
	case 'u':
		return m.year
	case 'y':
		return max(m.year, 1-m.year)
	case 'Q', 'q':
		return (m.month + 2) / 3
	case 'M', 'L':
		return m.month
	case 'D':
		return civil.DayOfYear(m.Day)
	case 'd':
		return m.day
	case 'F':
		return (m.day-1)%7 + 1
	case 'E':
		return civil.Weekday(m.Day)
	case 'g':
		return m.Day + modifiedJulianEpoch
	}
	hour, minute, micros := m.Clock()
	switch letter {
	case 'a':
		return hour / 12
	case 'H':
		return hour
	case 'k':
		return (hour+23)%24 + 1
	case 'K':
		return hour % 12
	case 'h':
		return (hour+11)%12 + 1
	case 'm':
		return minute
	default:
		return micros / civil.Second
	}
}

func (it *item) appendField(buf []byte, n int64) []byte {
	least, most := it.width()
	switch {
	case most == 0:
		return append(buf, it.name(n)...)
	case most == 2:
		return civil.AppendPadded(buf, civil.Magnitude(n)%100, 2)
	case n < 0:
		buf = append(buf, '-')
	case it.signsExcess() && float64(n) >= math.Pow10(least):
		buf = append(buf, '+')
	}
	return civil.AppendPadded(buf, civil.Magnitude(n), least)
}

// name spells the value n of a field that is printed in words.
func (it *item) name(n int64) string {
	var short, long string
	switch it.letter {
	case 'a':
		short = [...]string{"AM", "PM"}[n]
	case 'G':
		short, long = [...]string{"BC", "AD"}[n], [...]string{"Before Christ", "Anno Domini"}[n]
	case 'Q', 'q':
		short = [...]string{"Q1", "Q2", "Q3", "Q4"}[n-1]
		long = [...]string{"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"}[n-1]
	case 'E':
		long = civil.WeekdayName(n)
		short = long[:3]
	default:
		long = civil.MonthName(n)
		short = long[:3]
	}
	if it.count == 4 {
		return long
	}
	return short
}
