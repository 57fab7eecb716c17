package pattern

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Legacy is a pattern of Java's SimpleDateFormat in the US locale, which Spark 2 used. It is immutable.
type Legacy struct{ items []item }

// LegacyPrinters and LegacyParsers compile each pattern once for a worker.
var (
	LegacyPrinters = fn.Cache[*Legacy]{Prepare: newLegacy}
	LegacyParsers  = fn.Cache[*Legacy]{Prepare: newLegacyParser}
)

const legacyLetters = "GyYMLwWDdFEuaHkKhmsSzZX"

func newLegacy(pattern string) (*Legacy, error) {
	refuse := func(cause string) error {
		return sqlerr.New("INVALID_DATETIME_PATTERN.WITH_SUGGESTION", "cannot use the datetime pattern %q: %s", pattern, cause)
	}
	items, closed := split(pattern)
	if !closed {
		return nil, refuse("a quote is not closed")
	}
	for i, it := range items {
		switch {
		case it.letter == 0:
		case !isLetter(it.letter): // brackets mean nothing here
			items[i] = item{text: string(it.letter)}
		case strings.IndexByte(legacyLetters, it.letter) < 0, it.letter == 'X' && it.count > 3:
			return nil, refuse(strings.Repeat(string(it.letter), it.count) + " is not allowed with timeParserPolicy=LEGACY")
		}
	}
	return &Legacy{items}, nil
}

func newLegacyParser(pattern string) (*Legacy, error) {
	legacy, err := newLegacy(pattern)
	if err != nil {
		return nil, err
	}
	if hasLetter(legacy.items, "YwWF") || hasLetter(legacy.items, "Eu") && !hasLetter(legacy.items, "dD") {
		return nil, sqlerr.New("UNSUPPORTED_FEATURE", "reading a date by its week or weekday is not supported: %q", pattern).
			Suggest("yyyy is the year, and YYYY the year of the week")
	}
	return legacy, nil
}

// isLegacyNumber reports whether SimpleDateFormat spells the item in digits.
func (it *item) isLegacyNumber() bool {
	if it.letter == 'M' || it.letter == 'L' {
		return it.count < 3
	}
	return it.letter != 0 && strings.IndexByte("GEazZX", it.letter) < 0
}

// The first day of the Gregorian calendar is 1582-10-15. The ten dates before it never were.
const firstGregorianDay, skippedDays = -141427, 10

// hybridDay returns the day that a date names in Java's old calendar, which is the Julian one before 1582-10-15.
func hybridDay(year, month, dayOfMonth int64) int64 {
	day := civil.DayOf(year, month, dayOfMonth)
	if day >= firstGregorianDay-skippedDays {
		return max(day, firstGregorianDay)
	}
	if month < 3 {
		year--
	}
	centuries, _ := civil.FloorDivMod(year, 100)
	leapCenturies, _ := civil.FloorDivMod(year, 400)
	return day + centuries - leapCenturies - 2
}
