package civil

import "time"

// MonthName returns the English name of a month from 1 to 12. Its first three letters are its short name.
func MonthName(month int64) string { return time.Month(month).String() }

// WeekdayName is MonthName for a weekday from 0 for Monday.
func WeekdayName(weekday int64) string { return time.Weekday((weekday + 1) % 7).String() }
