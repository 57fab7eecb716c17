package datetime

import (
	"math"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

var errCalendarOverflow = sqlerr.New("ARITHMETIC_OVERFLOW", "the result is too long for an interval")

// AddCalendars returns the sum of two calendar intervals, field by field.
//
//sql:func +(a interval, b interval) interval
func AddCalendars(a, b decimal.Int128) (decimal.Int128, error) {
	var e exact
	x, y := value.CalendarOf(a), value.CalendarOf(b)
	return e.calendar(int64(x.Months)+int64(y.Months), int64(x.Days)+int64(y.Days), e.add(x.Micros, y.Micros))
}

// SubtractCalendars returns the difference of two calendar intervals, field by field.
//
//sql:func -(a interval, b interval) interval
func SubtractCalendars(a, b decimal.Int128) (decimal.Int128, error) {
	var e exact
	x, y := value.CalendarOf(a), value.CalendarOf(b)
	return e.calendar(int64(x.Months)-int64(y.Months), int64(x.Days)-int64(y.Days), e.subtract(x.Micros, y.Micros))
}

// NegateCalendar returns interval with the opposite sign in each field.
//
//sql:func negative(interval interval) interval
func NegateCalendar(interval decimal.Int128) (decimal.Int128, error) {
	return SubtractCalendars(decimal.Int128{}, interval)
}

// MultiplyCalendar multiplies each field of interval. A part of a month is dropped, and a part of a day becomes time.
//
//sql:func *(interval interval, factor double) interval
func MultiplyCalendar(interval decimal.Int128, factor float64) (decimal.Int128, error) {
	c := value.CalendarOf(interval)
	return fractionalCalendar(float64(c.Months)*factor, float64(float64(c.Days)*factor), float64(float64(c.Micros)*factor))
}

// DivideCalendar divides each field of interval. A part of a month is dropped, and a part of a day becomes time.
//
//sql:func /(interval interval, divisor double) interval
func DivideCalendar(interval decimal.Int128, divisor float64) (decimal.Int128, error) {
	if divisor == 0 {
		return decimal.Int128{}, errIntervalByZero
	}
	c := value.CalendarOf(interval)
	return fractionalCalendar(float64(c.Months)/divisor, float64(c.Days)/divisor, float64(c.Micros)/divisor)
}

func fractionalCalendar(months, days, micros float64) (decimal.Int128, error) {
	var e exact
	micros += float64(civil.Day * (days - math.Trunc(days)))
	return e.calendar(saturate(months), saturate(days), saturate(math.Floor(micros+0.5)))
}

// CalendarMonths returns the months of interval.
//
//sql:func $calendar_months(interval interval) year_month
func CalendarMonths(interval decimal.Int128) int32 { return value.CalendarOf(interval).Months }

// CalendarDays returns the days of interval, with the whole days in its time.
//
//sql:func $interval_day(interval interval) int
func CalendarDays(interval decimal.Int128) int32 {
	c := value.CalendarOf(interval)
	return c.Days + IntervalDays(c.Micros)
}

// CalendarTime returns what interval has beside its months and days.
//
//sql:func $calendar_time(interval interval) day_time
func CalendarTime(interval decimal.Int128) int64 { return value.CalendarOf(interval).Micros }
