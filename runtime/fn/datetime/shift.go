package datetime

import (
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// shift moves a timestamp by months and then days on zone's calendar, and then by micros of elapsed time.
func shift(timestamp, months, days, micros int64, zone *time.Location) (int64, error) {
	fits := true
	if months != 0 {
		wall := civil.WallOf(timestamp, zone)
		wall.Day = civil.AddMonths(wall.Day, months)
		timestamp, fits = wall.InstantNear(timestamp, zone)
	}
	if days != 0 && fits {
		wall := civil.WallOf(timestamp, zone)
		wall.Day += days
		timestamp, fits = wall.InstantNear(timestamp, zone)
	}
	var e exact
	timestamp = e.add(timestamp, micros)
	return checkedTimestamp(timestamp, fits && !e.overflowed)
}

// DatePlusYearMonth moves date by an interval, to the last day of the month if that is too short.
//
//sql:func +(date date, interval year_month) date
func DatePlusYearMonth(date, months int32) (int32, error) { return AddMonths(date, months) }

// DatePlusCalendar moves date by an interval of whole days.
//
//sql:func +(date date, interval interval) date
func DatePlusCalendar(date int32, interval decimal.Int128) (int32, error) {
	c := value.CalendarOf(interval)
	if c.Micros != 0 {
		return 0, sqlerr.New("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "cannot add hours, minutes or seconds to a date").
			Suggest("cast the date to a timestamp")
	}
	return checkedDate(civil.AddMonths(int64(date), int64(c.Months)) + int64(c.Days))
}

// PlusYearMonth moves timestamp by an interval, on the calendar of the session's time zone.
//
//sql:func +(timestamp timestamp, interval year_month) timestamp +stable
func PlusYearMonth(cx *fn.Context, timestamp int64, months int32) (int64, error) {
	return shift(timestamp, int64(months), 0, 0, cx.Zone)
}

// PlusDayTime moves timestamp by an interval: by its days on the calendar, and by the rest in elapsed time.
//
//sql:func +(timestamp timestamp, interval day_time) timestamp +stable
func PlusDayTime(cx *fn.Context, timestamp, micros int64) (int64, error) {
	return shift(timestamp, 0, micros/civil.Day, micros%civil.Day, cx.Zone)
}

// PlusCalendar moves timestamp by an interval: by its months and days on the calendar, and by the rest in elapsed time.
//
//sql:func +(timestamp timestamp, interval interval) timestamp +stable
func PlusCalendar(cx *fn.Context, timestamp int64, interval decimal.Int128) (int64, error) {
	c := value.CalendarOf(interval)
	return shift(timestamp, int64(c.Months), int64(c.Days), c.Micros, cx.Zone)
}

// NTZPlusYearMonth moves timestamp by an interval.
//
//sql:func +(timestamp timestamp_ntz, interval year_month) timestamp_ntz
func NTZPlusYearMonth(local int64, months int32) (int64, error) {
	return shift(local, int64(months), 0, 0, time.UTC)
}

// NTZPlusDayTime moves timestamp by an interval.
//
//sql:func +(timestamp timestamp_ntz, interval day_time) timestamp_ntz
func NTZPlusDayTime(local, micros int64) (int64, error) { return shift(local, 0, 0, micros, time.UTC) }

// NTZPlusCalendar moves timestamp by an interval.
//
//sql:func +(timestamp timestamp_ntz, interval interval) timestamp_ntz
func NTZPlusCalendar(local int64, interval decimal.Int128) (int64, error) {
	c := value.CalendarOf(interval)
	return shift(local, int64(c.Months), int64(c.Days), c.Micros, time.UTC)
}

// SubtractDates returns the interval from start to end.
//
//sql:func $subtract_dates(end date, start date) ?
func SubtractDates(end, start int32) (int64, error) {
	var e exact
	return e.interval(e.multiply(int64(end)-int64(start), civil.Day))
}

// SubtractTimestamps returns the interval from start to end, by the clocks of the session's time zone.
//
//sql:func -(end timestamp, start timestamp) day_time +stable
func SubtractTimestamps(cx *fn.Context, end, start int64) (int64, error) {
	var e exact
	return e.interval(e.addProduct(e.subtract(end, start), civil.Offset(end, cx.Zone)-civil.Offset(start, cx.Zone), civil.Second))
}
