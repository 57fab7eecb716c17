package datetime

import (
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// Most dates and times are written in full, as ISO 8601 has them, so that each field is at a fixed offset.
// The functions here read only those, and leave every other text to the scanner.

const (
	isoDateSize      = len("2006-01-02")
	isoTimestampSize = len("2006-01-02 15:04:05")
)

// notDigits is more than any field can be, even as the century of a year.
const notDigits = 1 << 30

// pairAt returns the number of two digits at an offset, or notDigits.
func pairAt(text string, at int) int64 {
	tens, ones := text[at]-'0', text[at+1]-'0'
	if tens > 9 || ones > 9 {
		return notDigits
	}
	return int64(tens)*10 + int64(ones)
}

// isoDate reads yyyy-MM-dd, and ignores whatever follows a space or a T after it.
func isoDate(text string) (day int64, ok bool) {
	if len(text) < isoDateSize || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	if len(text) > isoDateSize && text[isoDateSize] != ' ' && text[isoDateSize] != 'T' {
		return 0, false
	}
	year, month, dayOfMonth := pairAt(text, 0)*100+pairAt(text, 2), pairAt(text, 5), pairAt(text, 8)
	return civil.DayOf(year, month, dayOfMonth), civil.IsDate(year, month, dayOfMonth)
}

// isoTimestamp reads yyyy-MM-dd[( |T)HH:mm:ss[.fraction][Z|+HH:mm|-HH:mm]].
func isoTimestamp(text string) (wall civil.Wall, zone *time.Location, ok bool) {
	wall.Day, ok = isoDate(text)
	if !ok || len(text) < isoTimestampSize {
		return wall, nil, ok && len(text) == isoDateSize
	}
	hour, minute, second := pairAt(text, 11), pairAt(text, 14), pairAt(text, 17)
	if text[13] != ':' || text[16] != ':' || hour > 23 || minute > 59 || second > 59 {
		return wall, nil, false
	}
	wall.Micro = hour*civil.Hour + minute*civil.Minute + second*civil.Second
	rest := text[isoTimestampSize:]
	if rest != "" && rest[0] == '.' {
		var digits string
		digits, rest = civil.CutDigits(rest[1:])
		wall.Micro += civil.FractionMicros(digits)
	}
	if rest == "" {
		return wall, nil, true
	}
	zone = isoZone(rest)
	return wall, zone, zone != nil
}

// isoZone reads Z, +HH:mm or -HH:mm, or returns nil.
func isoZone(text string) *time.Location {
	if text == "Z" {
		return time.UTC
	}
	if len(text) != len("+15:04") || text[3] != ':' {
		return nil
	}
	minutes := pairAt(text, 4)
	switch offset := pairAt(text, 1)*3600 + minutes*60; {
	case minutes > 59 || offset > civil.MaxOffset:
		return nil
	case text[0] == '+':
		return civil.FixedZone(offset)
	case text[0] == '-':
		return civil.FixedZone(-offset)
	default:
		return nil
	}
}
