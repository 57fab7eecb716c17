// Package datetime holds the SQL functions on dates, timestamps and intervals, and their text forms.
package datetime

import (
	"encoding/binary"
	"math"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// ParseDate reads a date as a cast does: [+-]yyyy[-m[-d]], and after a whole date anything that follows a space or a T.
func ParseDate(text string) (int32, bool) {
	if day, ok := isoDate(text); ok {
		return int32(day), true
	}
	return scanDate(text)
}

func scanDate(text string) (int32, bool) {
	s := scanner{rest: trim(text)}
	day, whole := s.date(7)
	if whole && (s.accept(' ') || s.accept('T')) {
		s.rest = ""
	}
	return int32(day), s.done() && day == int64(int32(day))
}

// date reads a year and as much as follows of its month and day.
func (s *scanner) date(yearDigits int) (day int64, whole bool) {
	year, month, dayOfMonth := s.sign()*s.number(4, yearDigits), int64(1), int64(1)
	if s.accept('-') {
		month = s.number(1, 2)
		if whole = s.accept('-'); whole {
			dayOfMonth = s.number(1, 2)
		}
	}
	s.require(civil.IsDate(year, month, dayOfMonth))
	return civil.DayOf(year, month, dayOfMonth), whole
}

// TimestampText is what the text of a timestamp says.
type TimestampText struct {
	civil.Wall
	Zone     *time.Location // nil if the text names none
	TimeOnly bool           // the text has no date, and means today
}

// ScanTimestamp reads [+-]yyyy[-m[-d[( |T)TIME]]] or [T]TIME, where TIME is h[:m[:s[.fraction][zone]]].
func ScanTimestamp(text string) (TimestampText, bool) {
	if wall, zone, ok := isoTimestamp(text); ok {
		return TimestampText{Wall: wall, Zone: zone}, true
	}
	return scanTimestamp(text)
}

func scanTimestamp(text string) (TimestampText, bool) {
	var t TimestampText
	s := scanner{rest: trim(text)}
	_, afterDigits := civil.CutDigits(s.rest)
	t.TimeOnly = strings.HasPrefix(afterDigits, ":") || strings.HasPrefix(text, "T") && s.accept('T')
	hasTime := t.TimeOnly
	if !t.TimeOnly {
		t.Day, hasTime = s.date(6)
		hasTime = hasTime && (s.accept(' ') || s.accept('T'))
	}
	if hasTime {
		t.Micro, t.Zone = s.timeOfDay()
	}
	return t, s.done()
}

func (s *scanner) timeOfDay() (micros int64, zone *time.Location) {
	for _, field := range [...]struct{ length, limit int64 }{{civil.Hour, 24}, {civil.Minute, 60}, {civil.Second, 60}} {
		if field.length != civil.Hour && !s.accept(':') {
			return micros, nil
		}
		n := s.number(1, 2)
		s.require(n < field.limit)
		micros += n * field.length
	}
	if s.accept('.') {
		micros += civil.FractionMicros(s.digits(0, math.MaxInt))
	}
	if s.rest != "" && !s.failed {
		zone, _ = civil.Zone(trim(s.rest))
		s.require(zone != nil)
		s.rest = ""
	}
	return micros, zone
}

// ParseTimestamp reads a timestamp as a cast does. It is in zone unless it names its own; now dates a bare time of day.
func ParseTimestamp(text string, zone *time.Location, now int64) (int64, bool) {
	t, ok := ScanTimestamp(text)
	if !ok {
		return 0, false
	}
	if t.Zone != nil {
		zone = t.Zone
	}
	if t.TimeOnly {
		t.Day = civil.WallOf(now, zone).Day
	}
	return t.Instant(zone)
}

// ParseTimestampNTZ reads a TIMESTAMP_NTZ as a cast does, which ignores a zone in the text.
func ParseTimestampNTZ(text string) (int64, bool) {
	t, ok := ScanTimestamp(text)
	micros, fits := t.AtOffset(0)
	return micros, ok && fits && !t.TimeOnly
}

// AppendDate appends a date as yyyy-MM-dd. A year outside 0 to 9999 has a sign.
func AppendDate(buf []byte, date int32) []byte {
	year, month, day := civil.Date(int64(date))
	const size = len("yyyy-MM-dd")
	end := len(buf)
	if uint64(year-firstSpelledYear) >= uint64(len(yearDigits)) || cap(buf)-end < size {
		return appendAnyDate(buf, year, month, day)
	}
	// One store of the first eight bytes lets a comparison that follows read them at once.
	const dashes = '-'<<32 | '-'<<56
	text := (*[size]byte)(buf[end : end+size])
	binary.LittleEndian.PutUint64(text[:], uint64(yearDigits[year-firstSpelledYear])|uint64(digitPairs[month&31])<<40|dashes)
	binary.LittleEndian.PutUint16(text[8:], digitPairs[day&31])
	return buf[:end+size]
}

const firstSpelledYear = 1900

// These have the digits of the usual years, and of months and days, with the first in the low byte.
var yearDigits, digitPairs = func() (years [256]uint32, pairs [32]uint16) {
	for n := range years {
		years[n] = binary.LittleEndian.Uint32(civil.AppendPadded(nil, uint64(firstSpelledYear+n), 4))
	}
	for n := range pairs {
		pairs[n] = binary.LittleEndian.Uint16(civil.AppendPadded(nil, uint64(n), 2))
	}
	return years, pairs
}()

func appendAnyDate(buf []byte, year, month, day int64) []byte {
	if year < 0 {
		buf = append(buf, '-')
	} else if year > 9999 {
		buf = append(buf, '+')
	}
	return appendPair(appendPair(civil.AppendPadded(buf, civil.Magnitude(year), 4), '-', month), '-', day)
}

// AppendTimestamp appends what zone's clocks show as yyyy-MM-dd HH:mm:ss, with the fraction of the second if it has one.
func AppendTimestamp(buf []byte, timestamp int64, zone *time.Location) []byte {
	wall := civil.WallOf(timestamp, zone)
	hour, minute, micros := wall.Clock()
	buf = appendPair(appendPair(AppendDate(buf, int32(wall.Day)), ' ', hour), ':', minute)
	return civil.AppendFraction(appendPair(buf, ':', micros/civil.Second), uint64(micros%civil.Second))
}

// AppendTimestampNTZ is AppendTimestamp for a TIMESTAMP_NTZ.
func AppendTimestampNTZ(buf []byte, timestamp int64) []byte {
	return AppendTimestamp(buf, timestamp, time.UTC)
}

func appendPair(buf []byte, separator byte, n int64) []byte {
	tens, ones := civil.TwoDigits(uint32(n))
	return append(buf, separator, tens, ones)
}

// zones finds each id once for a worker.
var zones = fn.Cache[*time.Location]{Prepare: Zone}

// Zone finds a time zone by any id that Spark takes: Europe/Paris, PST, Z, +1:00, -0830 or GMT+8.
func Zone(id string) (*time.Location, error) {
	if zone, ok := civil.Zone(id); ok {
		return zone, nil
	}
	return nil, sqlerr.New("INVALID_TIMEZONE", "%q is not a time zone", id).
		Suggest("give a region such as America/Los_Angeles, or an offset from -18:00 to +18:00")
}
