package datetime

import (
	"errors"
	"math"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The forms that these functions have in non-ANSI mode.

// LegacyMakeDate is [MakeDate] with NULL for fields out of range.
//
//sql:func $legacy_make_date(year int, month int, day int) date
func LegacyMakeDate(year, month, day int32) (int32, bool, error) {
	return nullForBadField(MakeDate(year, month, day))
}

// LegacyMakeTimestampNTZ is [MakeTimestampNTZ] with NULL for fields out of range.
//
//sql:func $legacy_make_timestamp_ntz(year int, month int, day int, hour int, min int, sec decimal(16,6)) timestamp_ntz
func LegacyMakeTimestampNTZ(year, month, day, hour, minute int32, micros int64) (int64, bool, error) {
	return nullForBadField(MakeTimestampNTZ(year, month, day, hour, minute, micros))
}

// nullForBadField leaves an overflow an error, as it is in both modes.
func nullForBadField[T int32 | int64](v T, err error) (T, bool, error) {
	if fault, ok := errors.AsType[*sqlerr.Error](err); ok && (fault.Class == fieldOutOfBounds || fault.Class == fractionOfLeapSecond) {
		return 0, false, nil
	}
	return v, err == nil, err
}

// LegacyDatePlusCalendar moves the start of date by an interval, and returns the date that it reaches.
//
//sql:func $legacy_+(date date, interval interval) date +stable
func LegacyDatePlusCalendar(cx *fn.Context, date int32, interval decimal.Int128) (int32, error) {
	if value.CalendarOf(interval).Micros == 0 {
		return DatePlusCalendar(date, interval)
	}
	start, err := DateToTimestamp(date, cx.Zone)
	if err != nil {
		return 0, err
	}
	end, err := PlusCalendar(cx, start, interval)
	return TimestampToDate(end, cx.Zone), err
}

// WrappingAddCalendars is [AddCalendars] in which each field wraps around.
//
//sql:func $legacy_+(a interval, b interval) interval
func WrappingAddCalendars(a, b decimal.Int128) decimal.Int128 {
	x, y := value.CalendarOf(a), value.CalendarOf(b)
	return value.Calendar{Months: x.Months + y.Months, Days: x.Days + y.Days, Micros: x.Micros + y.Micros}.Int128()
}

// WrappingSubtractCalendars is [SubtractCalendars] in which each field wraps around.
//
//sql:func $legacy_-(a interval, b interval) interval
func WrappingSubtractCalendars(a, b decimal.Int128) decimal.Int128 {
	return WrappingAddCalendars(a, WrappingNegateCalendar(b))
}

// WrappingNegateCalendar is [NegateCalendar] in which each field wraps around.
//
//sql:func $legacy_negative(interval interval) interval
func WrappingNegateCalendar(interval decimal.Int128) decimal.Int128 {
	c := value.CalendarOf(interval)
	return value.Calendar{Months: -c.Months, Days: -c.Days, Micros: -c.Micros}.Int128()
}

// SaturatingMultiplyCalendar is [MultiplyCalendar] in which each field stops at its limit.
//
//sql:func $legacy_*(interval interval, factor double) interval
func SaturatingMultiplyCalendar(interval decimal.Int128, factor float64) decimal.Int128 {
	c := value.CalendarOf(interval)
	return saturatedCalendar(float64(c.Months)*factor, float64(float64(c.Days)*factor), float64(float64(c.Micros)*factor))
}

// SaturatingDivideCalendar is [DivideCalendar] in which each field stops at its limit. It is NULL if divisor is 0.
//
//sql:func $legacy_/(interval interval, divisor double) interval
func SaturatingDivideCalendar(interval decimal.Int128, divisor float64) (decimal.Int128, bool) {
	c := value.CalendarOf(interval)
	return saturatedCalendar(float64(c.Months)/divisor, float64(c.Days)/divisor, float64(c.Micros)/divisor), divisor != 0
}

func saturatedCalendar(months, days, micros float64) decimal.Int128 {
	whole := func(f float64) int32 { return int32(min(max(saturate(f), math.MinInt32), math.MaxInt32)) }
	micros += float64(civil.Day * (days - float64(whole(days))))
	return value.Calendar{Months: whole(months), Days: whole(days), Micros: saturate(math.Floor(micros + 0.5))}.Int128()
}
