// Package civil is the proleptic Gregorian calendar and Java's rules for time zones, over Spark's whole range.
// A day is counted from 1970-01-01, and an instant in microseconds from that day's start in UTC.
package civil

// Lengths of time in microseconds.
const (
	Millisecond = 1000
	Second      = 1000 * Millisecond
	Minute      = 60 * Second
	Hour        = 60 * Minute
	Day         = 24 * Hour
)

// MaxYear bounds the years, before and after year 0, that this package can count days in.
const MaxYear = 999_999_999

// The conversions follow Neri and Schneider, "Euclidean affine functions and their application to calendar
// algorithms" (2022). Years start in March, and are shifted by whole cycles so that all arithmetic is unsigned.
const (
	daysPerCycle = 146097 // in 400 years
	cycleShift   = 1 << 22
	dayShift     = 719468 + daysPerCycle*cycleShift
	yearShift    = 400 * cycleShift
)

// marchYear returns the year that began on the last 1 March, and the days since then.
func marchYear(day int64) (year, dayOfYear uint64) {
	n := 4*uint64(day+dayShift) + 3
	centuries := n / daysPerCycle
	// The product's upper half is the quotient by 1461, and its lower half is in proportion to the remainder.
	const perYear = 1<<32/1461 + 1
	years := (n - centuries*daysPerCycle | 3) * perYear
	return centuries*100 + years>>32, uint64(uint32(years) / (4 * perYear))
}

// Year returns the year that day lies in.
func Year(day int64) int64 {
	if n := uint64(day - firstUsualDay); n < usualDays {
		return firstUsualYear + int64((4*uint32(n)+3)/daysPerLeap)
	}
	year, dayOfYear := marchYear(day)
	return int64(year+(dayOfYear+206)>>9) - yearShift // January begins on day 306
}

// Date returns the year, month and day of the month of day.
func Date(day int64) (year, month, dayOfMonth int64) {
	if n := uint64(day - firstUsualDay); n < usualDays {
		leaps := uint32(n) / daysPerLeap
		date := &leapDates[uint32(n)-leaps*daysPerLeap]
		return firstUsualYear + int64(4*leaps) + int64(date.year), int64(date.month), int64(date.day)
	}
	return computeDate(day)
}

// From 1901 to 2099 every fourth year is leap, so a table of four years has every date.
const (
	firstUsualYear, firstUsualDay = 1901, -25202
	daysPerLeap                   = 4*365 + 1
	usualDays                     = 50*daysPerLeap - 366
)

var leapDates = func() (dates [daysPerLeap]struct{ year, month, day uint8 }) {
	for n := range dates {
		year, month, day := computeDate(firstUsualDay + int64(n))
		dates[n].year, dates[n].month, dates[n].day = uint8(year-firstUsualYear), uint8(month), uint8(day)
	}
	return dates
}()

func computeDate(day int64) (year, month, dayOfMonth int64) {
	y, dayOfYear := marchYear(day)
	n := 2141*dayOfYear + 197913
	nextYear := (dayOfYear + 206) >> 9
	return int64(y+nextYear) - yearShift, int64(n>>16 - 12*nextYear), int64(uint32(n)&0xffff/2141 + 1)
}

// DayOf is the inverse of Date.
func DayOf(year, month, dayOfMonth int64) int64 {
	beforeMarch := (month - 3) >> 63 // -1 or 0
	y := uint64(year + beforeMarch + yearShift)
	month += 12 & beforeMarch
	return int64(1461*y/4-y/100+y/400) + (979*month-2919)>>5 + dayOfMonth - 1 - dayShift
}

// IsLeap reports whether year has a 29 February.
func IsLeap(year int64) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

// MonthLength returns the number of days in a month.
func MonthLength(year, month int64) int64 {
	if month == 2 && IsLeap(year) {
		return 29
	}
	return int64(commonLengths[month])
}

// commonLengths has the length of each month in a year that is not leap.
var commonLengths = [...]uint8{1: 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// IsDate reports whether the calendar has such a date.
func IsDate(year, month, dayOfMonth int64) bool {
	return uint64(year+MaxYear) <= 2*MaxYear && uint64(month-1) < 12 &&
		(uint64(dayOfMonth-1) < uint64(commonLengths[month]) || month == 2 && dayOfMonth == 29 && IsLeap(year))
}

// AddMonths moves day by whole months, to the month's last day if it is too short.
func AddMonths(day, months int64) int64 {
	year, month, dayOfMonth := Date(day)
	year, month = FloorDivMod(year*12+month-1+months, 12)
	return DayOf(year, month+1, min(dayOfMonth, MonthLength(year, month+1)))
}

// Weekday counts from 0 for Monday.
func Weekday(day int64) int64 { return int64(uint64(day+dayShift+2) % 7) }

// DayOfYear counts from 1.
func DayOfYear(day int64) int64 {
	_, dayOfYear := yearAndDay(day)
	return dayOfYear
}

// yearAndDay is Year and DayOfYear at once, without a branch on the month.
func yearAndDay(day int64) (year, dayOfYear int64) {
	y, sinceMarch := marchYear(day)
	leapCycle := uint64(4)
	if y%100 == 0 {
		leapCycle = 16 // of the multiples of 100, those of 16 are those of 400
	}
	leapDay := (y&(leapCycle-1) - 1) >> 63
	nextYear := (sinceMarch + 206) >> 9
	return int64(y+nextYear) - yearShift, int64(sinceMarch + 60 + leapDay - nextYear*(365+leapDay))
}

// ISOWeek returns the week of day and the year that this week belongs to, which is that of its Thursday.
func ISOWeek(day int64) (year, week int64) {
	thursday := day - Weekday(day) + 3
	year, dayOfYear := yearAndDay(thursday)
	return year, (dayOfYear + 6) / 7
}

// FloorDivMod divides by a positive divisor, rounding down.
func FloorDivMod(n, divisor int64) (quotient, remainder int64) {
	quotient, remainder = n/divisor, n%divisor
	borrow := remainder >> 63
	return quotient + borrow, remainder + divisor&borrow
}
