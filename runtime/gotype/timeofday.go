package gotype

import (
	"database/sql/driver"
	"fmt"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// TimeOfDay is a TIME: how long after midnight a clock shows it, in no zone. Its text, in JSON too, is like 14:30:00.5.
// An argument of this type is a TIME, where a time.Duration is an interval.
type TimeOfDay time.Duration

const timeOfDayLayout = "15:04:05.999999999"

// TimeOfDayOf returns what the clocks of t's own zone show.
func TimeOfDayOf(t time.Time) TimeOfDay {
	_, seconds := civil.FloorDivMod(wallSeconds(t), secondsPerDay)
	return TimeOfDay(time.Duration(seconds)*time.Second + time.Duration(t.Nanosecond()))
}

// String spells a value that is not within a day as a duration.
func (t TimeOfDay) String() string {
	if !civil.IsTime(int64(t)) {
		return time.Duration(t).String()
	}
	return spellTime(int64(t))
}

// MarshalText spells t as [TimeOfDay.String] does, and fails if it is not within a day.
func (t TimeOfDay) MarshalText() ([]byte, error) {
	if _, err := timeOf(time.Duration(t)); err != nil {
		return nil, err
	}
	return []byte(t.String()), nil
}

// UnmarshalText reads a time such as 14:30:00, with or without a fraction.
func (t *TimeOfDay) UnmarshalText(text []byte) error {
	moment, err := time.Parse(timeOfDayLayout, string(text))
	if err != nil {
		return err
	}
	*t = TimeOfDayOf(moment)
	return nil
}

// Value gives t to a database as its text.
func (t TimeOfDay) Value() (driver.Value, error) {
	text, err := t.MarshalText()
	return string(text), err
}

// Scan reads a time or its text from a database.
func (t *TimeOfDay) Scan(src any) error {
	switch v := src.(type) {
	case time.Time:
		*t = TimeOfDayOf(v)
		return nil
	case string:
		return t.UnmarshalText([]byte(v))
	case []byte:
		return t.UnmarshalText(v)
	default:
		return fmt.Errorf("cannot scan %T into a time of day", src)
	}
}

func spellTime(nanos int64) string { return time.Unix(0, nanos).UTC().Format(timeOfDayLayout) }

// timeOf returns the TIME that is d after midnight. It drops what is finer than a microsecond.
func timeOf(d time.Duration) (int64, error) {
	if !civil.IsTime(int64(d)) {
		return 0, errRange(d, "TIME")
	}
	return int64(d.Truncate(time.Microsecond)), nil
}
