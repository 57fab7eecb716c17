package gotype

import (
	"cmp"
	"database/sql/driver"
	"fmt"
	"time"
)

// Date is a DATE: a day with no time or zone. Its text, in JSON too, is like 2026-01-31. The zero value is 1970-01-01.
// Two are == if they are the same day.
type Date struct{ days int64 }

// NewDate returns a date. As in [time.Date], October 32 is November 1.
func NewDate(year int, month time.Month, day int) Date {
	return DateOf(time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
}

// DateOf returns the date that t has in its own zone.
func DateOf(t time.Time) Date {
	seconds := wallSeconds(t)
	days := seconds / secondsPerDay
	if seconds%secondsPerDay < 0 {
		days--
	}
	return Date{days}
}

// Time returns the midnight in UTC at which d starts.
func (d Date) Time() time.Time { return time.Unix(d.days*secondsPerDay, 0).UTC() }

// AddDays returns the date n days later.
func (d Date) AddDays(n int) Date { return Date{d.days + int64(n)} }

// Compare returns -1, 0 or 1 as d is before, on or after other.
func (d Date) Compare(other Date) int { return cmp.Compare(d.days, other.days) }

func (d Date) String() string { return d.Time().Format(time.DateOnly) }

// MarshalText spells d as [Date.String] does.
func (d Date) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a date such as 2026-01-31.
func (d *Date) UnmarshalText(text []byte) error {
	midnight, err := time.Parse(time.DateOnly, string(text))
	if err != nil {
		return err
	}
	*d = DateOf(midnight)
	return nil
}

// Value gives d to a database as [Date.Time].
func (d Date) Value() (driver.Value, error) { return d.Time(), nil }

// Scan reads a date or its text from a database.
func (d *Date) Scan(src any) error {
	switch v := src.(type) {
	case time.Time:
		*d = DateOf(v)
		return nil
	case string:
		return d.UnmarshalText([]byte(v))
	case []byte:
		return d.UnmarshalText(v)
	default:
		return fmt.Errorf("cannot scan %T into a date", src)
	}
}
