package datetime

import (
	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

const (
	fieldOutOfBounds     sqlerr.Class = "DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION"
	fractionOfLeapSecond sqlerr.Class = "INVALID_FRACTION_OF_SECOND"
)

// MakeDate returns the date with those fields.
//
//sql:func make_date(year int, month int, day int) date
func MakeDate(year, month, day int32) (int32, error) {
	if !civil.IsDate(int64(year), int64(month), int64(day)) {
		return 0, sqlerr.New(fieldOutOfBounds, "there is no day %d in month %d of year %d", day, month, year)
	}
	return checkedDate(civil.DayOf(int64(year), int64(month), int64(day)))
}

// MakeTimestampNTZ returns the local time with those fields. If sec is 60 it is the start of the next minute.
//
//sql:func make_timestamp_ntz(year int, month int, day int, hour int, min int, sec decimal(16,6)) timestamp_ntz
//sql:func try_make_timestamp_ntz(year int, month int, day int, hour int, min int, sec decimal(16,6)) timestamp_ntz +try
func MakeTimestampNTZ(year, month, day, hour, minute int32, micros int64) (int64, error) {
	if micros/civil.Second == 60 && micros != civil.Minute {
		return 0, sqlerr.New(fractionOfLeapSecond, "second 60 cannot have a fraction")
	}
	date, err := MakeDate(year, month, day)
	if err != nil {
		return 0, err
	}
	if hour < 0 || hour > 23 || minute < 0 || minute > 59 || micros < 0 || micros > civil.Minute {
		return 0, sqlerr.New(fieldOutOfBounds, "there is no hour %d, minute %d and second %v in a day",
			hour, minute, float64(micros)/civil.Second)
	}
	wall := civil.Wall{Day: int64(date)}.Add(int64(hour)*civil.Hour + int64(minute)*civil.Minute + micros)
	return checkedTimestamp(wall.AtOffset(0))
}

// InSessionZone returns when the clocks of the session's time zone show local.
//
//sql:func $in_zone(local timestamp_ntz) timestamp +stable
func InSessionZone(cx *fn.Context, local int64) (int64, error) { return NTZToTimestamp(local, cx.Zone) }

// InZone returns when the clocks of timezone show local.
//
//sql:func $in_zone(local timestamp_ntz, timezone string) timestamp
func InZone(cx *fn.Context, local int64, timezone string) (int64, error) {
	return ToUTCTimestamp(cx, local, timezone)
}

// MakeInterval returns the calendar interval that is the sum of its arguments.
//
//sql:func make_interval(years int = 0, months int = 0, weeks int = 0, days int = 0, hours int = 0, mins int = 0, secs decimal(18,6) = 0) interval
//sql:func try_make_interval(years int, months int = 0, weeks int = 0, days int = 0, hours int = 0, mins int = 0, secs decimal(18,6) = 0) interval +try
func MakeInterval(years, months, weeks, days, hours, minutes int32, micros int64) (decimal.Int128, error) {
	var e exact
	return e.calendar(
		int64(e.int32(int64(years)*12))+int64(months),
		int64(e.int32(int64(weeks)*7))+int64(days),
		e.addProduct(e.addProduct(micros, int64(hours), civil.Hour), int64(minutes), civil.Minute))
}

// calendar returns the calendar interval with those fields, unless they or anything before them overflowed.
func (e *exact) calendar(months, days, micros int64) (decimal.Int128, error) {
	c := value.Calendar{Months: e.int32(months), Days: e.int32(days), Micros: micros}
	if e.overflowed {
		return decimal.Int128{}, errCalendarOverflow
	}
	return c.Int128(), nil
}

// MakeYearMonth returns the interval of that many years and months.
//
//sql:func make_ym_interval(years int = 0, months int = 0) year_month
func MakeYearMonth(years, months int32) (int32, error) {
	var e exact
	return narrow[int32](&e, int64(e.int32(int64(years)*12))+int64(months))
}

// MakeDayTime returns the interval of that many days, hours, minutes and seconds.
//
//sql:func make_dt_interval(days int = 0, hours int = 0, mins int = 0, secs decimal(18,6) = 0) day_time
func MakeDayTime(days, hours, minutes int32, micros int64) (int64, error) {
	var e exact
	micros = e.addProduct(micros, int64(days), civil.Day)
	return e.interval(e.addProduct(e.addProduct(micros, int64(hours), civil.Hour), int64(minutes), civil.Minute))
}
