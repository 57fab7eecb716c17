package datetime

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Year returns the year of date.
//
//sql:func year(date date) int
func Year(date int32) int32 { return int32(civil.Year(int64(date))) }

// Quarter returns the quarter of the year that date lies in, from 1 to 4.
//
//sql:func quarter(date date) int
func Quarter(date int32) int32 { return (Month(date) + 2) / 3 }

// Month returns the month of date, from 1 to 12.
//
//sql:func month(date date) int
func Month(date int32) int32 {
	_, month, _ := civil.Date(int64(date))
	return int32(month)
}

// DayOfMonth returns the day of the month of date.
//
//sql:func day|dayofmonth(date date) int
func DayOfMonth(date int32) int32 {
	_, _, day := civil.Date(int64(date))
	return int32(day)
}

// DayOfYear returns the day of the year of date, from 1.
//
//sql:func dayofyear(date date) int
func DayOfYear(date int32) int32 { return int32(civil.DayOfYear(int64(date))) }

// DayOfWeek returns the day of the week of date, from 1 for Sunday to 7 for Saturday.
//
//sql:func dayofweek(date date) int
func DayOfWeek(date int32) int32 { return (Weekday(date)+1)%7 + 1 }

// Weekday returns the day of the week of date, from 0 for Monday to 6 for Sunday.
//
//sql:func weekday(date date) int
func Weekday(date int32) int32 { return int32(civil.Weekday(int64(date))) }

// ISOWeekday returns the day of the week of date, from 1 for Monday to 7 for Sunday.
//
//sql:func $iso_weekday(date date) int
func ISOWeekday(date int32) int32 { return Weekday(date) + 1 }

// WeekOfYear returns the ISO week of date. Weeks start on Monday, and week 1 has the year's first Thursday.
//
//sql:func weekofyear(date date) int
func WeekOfYear(date int32) int32 {
	_, week := civil.ISOWeek(int64(date))
	return int32(week)
}

// YearOfWeek returns the year that the ISO week of date belongs to.
//
//sql:func $year_of_week(date date) int
func YearOfWeek(date int32) int32 {
	year, _ := civil.ISOWeek(int64(date))
	return int32(year)
}

// DayName returns the first three letters of the English name of date's weekday.
//
//sql:func dayname(date date) string
func DayName(date int32) string { return civil.WeekdayName(int64(Weekday(date)))[:3] }

// MonthName returns the first three letters of the English name of date's month.
//
//sql:func monthname(date date) string
func MonthName(date int32) string { return civil.MonthName(int64(Month(date)))[:3] }

// DateAdd returns the date that is num_days after start_date.
//
//sql:func date_add|dateadd(start_date date, num_days int) date
func DateAdd(start, days int32) (int32, error) { return checkedDate(int64(start) + int64(days)) }

// DateSub returns the date that is num_days before start_date.
//
//sql:func date_sub(start_date date, num_days int) date
func DateSub(start, days int32) (int32, error) { return checkedDate(int64(start) - int64(days)) }

// DateDiff returns the number of days from start_date to end_date.
//
//sql:func datediff|date_diff(end_date date, start_date date) int
func DateDiff(end, start int32) int32 { return end - start }

// AddMonths returns the date that is num_months after start_date, or the last day of that month if it is too short.
//
//sql:func add_months(start_date date, num_months int) date
func AddMonths(start, months int32) (int32, error) {
	return checkedDate(civil.AddMonths(int64(start), int64(months)))
}

// LastDay returns the last day of the month that date lies in.
//
//sql:func last_day(date date) date
func LastDay(date int32) int32 {
	year, month, day := civil.Date(int64(date))
	return date + int32(civil.MonthLength(year, month)-day)
}

// NextDay returns the first date after start_date that falls on day_of_week: an English name, or its first two or three letters.
//
//sql:func next_day(start_date date, day_of_week string) date
func NextDay(cx *fn.Context, start int32, dayOfWeek string) (int32, error) {
	weekday, err := weekdays.Get(cx, dayOfWeek)
	if err != nil {
		return 0, err
	}
	return checkedDate(int64(start) + (weekday+6-civil.Weekday(int64(start)))%7 + 1)
}

var weekdays = fn.Cache[int64]{Prepare: func(text string) (int64, error) {
	for weekday := range int64(7) {
		name := civil.WeekdayName(weekday)
		if strings.EqualFold(text, name) || strings.EqualFold(text, name[:3]) || strings.EqualFold(text, name[:2]) {
			return weekday, nil
		}
	}
	return 0, sqlerr.New("ILLEGAL_DAY_OF_WEEK", "%q is not a day of the week", text)
}}

// UnixDate returns the number of days from 1970-01-01 to date.
//
//sql:func unix_date(date date) int
func UnixDate(date int32) int32 { return date }

// DateFromUnixDate returns the date that is days after 1970-01-01.
//
//sql:func date_from_unix_date(days int) date
func DateFromUnixDate(days int32) int32 { return days }
