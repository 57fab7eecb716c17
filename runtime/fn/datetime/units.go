package datetime

import (
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// unitNamed returns the length of a unit that is named in any case, or zero.
func unitNamed(name string) value.Calendar {
	var lower [len("microsecond")]byte
	if len(name) > len(lower) {
		return value.Calendar{}
	}
	for i := range len(name) {
		lower[i] = name[i] | 0x20
	}
	switch string(lower[:len(name)]) {
	case "year":
		return value.Calendar{Months: 12}
	case "quarter":
		return value.Calendar{Months: 3}
	case "month":
		return value.Calendar{Months: 1}
	case "week":
		return value.Calendar{Days: 7}
	case "day":
		return value.Calendar{Days: 1}
	case "hour":
		return value.Calendar{Micros: civil.Hour}
	case "minute":
		return value.Calendar{Micros: civil.Minute}
	case "second":
		return value.Calendar{Micros: civil.Second}
	case "millisecond":
		return value.Calendar{Micros: civil.Millisecond}
	case "microsecond":
		return value.Calendar{Micros: 1}
	default:
		return value.Calendar{}
	}
}

// TruncationUnit returns the length of a unit of date_trunc, which also takes the pattern letters for one.
func TruncationUnit(name string) (length value.Calendar, known bool) {
	switch {
	case strings.EqualFold(name, "yyyy"), strings.EqualFold(name, "yy"):
		name = "year"
	case strings.EqualFold(name, "mon"), strings.EqualFold(name, "mm"):
		name = "month"
	case strings.EqualFold(name, "dd"):
		name = "day"
	}
	length = unitNamed(name)
	return length, length != value.Calendar{}
}

// CountingUnit returns the length of a unit of timestampadd and timestampdiff.
func CountingUnit(name string) (length value.Calendar, known bool) {
	if strings.EqualFold(name, "dayofyear") {
		name = "day"
	}
	length = unitNamed(name)
	return length, length != value.Calendar{}
}

// Each name of a unit is looked up once for a worker. The length of an unknown truncation unit is zero.
var (
	truncationUnits = fn.Cache[value.Calendar]{Prepare: func(name string) (value.Calendar, error) {
		length, _ := TruncationUnit(name)
		return length, nil
	}}
	countingUnits = fn.Cache[value.Calendar]{Prepare: func(name string) (value.Calendar, error) {
		length, known := CountingUnit(name)
		if !known {
			return length, sqlerr.New("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "%q is not a unit of time", name)
		}
		return length, nil
	}}
)

// firstDay returns the first day of the year, quarter, month or week that day lies in.
func firstDay(day int64, unit value.Calendar) int64 {
	switch unit.Months {
	case 0:
		return day - civil.Weekday(day)
	case 1:
		_, _, dayOfMonth := civil.Date(day)
		return day - dayOfMonth + 1
	case 3:
		year, month, _ := civil.Date(day)
		return civil.DayOf(year, month-(month-1)%3, 1)
	default:
		return day - civil.DayOfYear(day) + 1
	}
}

// Trunc returns the first day of the unit that date lies in. The unit fmt is YEAR (YYYY, YY), QUARTER, MONTH (MON, MM)
// or WEEK, which starts on Monday. Any other gives NULL.
//
//sql:func trunc(date date, fmt string) date
func Trunc(cx *fn.Context, date int32, name string) (int32, bool) {
	unit, _ := truncationUnits.Get(cx, name)
	if unit.Months == 0 && unit.Days != 7 {
		return 0, false
	}
	return int32(firstDay(int64(date), unit)), true
}

// DateTrunc returns the start of the unit that ts lies in. The unit fmt is one of trunc's, or DAY (DD), HOUR, MINUTE,
// SECOND, MILLISECOND or MICROSECOND. Any other gives NULL.
//
//sql:func date_trunc(fmt string, ts timestamp) timestamp +stable
func DateTrunc(cx *fn.Context, name string, timestamp int64) (start int64, known bool, err error) {
	unit, _ := truncationUnits.Get(cx, name)
	if unit == (value.Calendar{}) {
		return 0, false, nil
	}
	start, err = StartOfUnit(cx, unit.Int128(), timestamp)
	return start, true, err
}

// StartOfUnit is date_trunc given the unit's length.
//
//sql:func $date_trunc(length interval, ts timestamp) timestamp +stable
func StartOfUnit(cx *fn.Context, length decimal.Int128, timestamp int64) (int64, error) {
	switch unit := value.CalendarOf(length); {
	case unit.Micros != 0 && cx.Zone == time.UTC && timestamp >= 0:
		return timestamp - withinUnit(timestamp, unit.Micros), nil
	case unit.Micros != 0:
		return checkedTimestamp(truncateClock(timestamp, unit.Micros, cx.Zone))
	case unit.Days == 1:
		return checkedTimestamp(truncateClock(timestamp, civil.Day, cx.Zone))
	default:
		return checkedTimestamp(civil.StartOfDay(firstDay(civil.WallOf(timestamp, cx.Zone).Day, unit), cx.Zone))
	}
}

// truncateClock returns when zone's clocks last showed a multiple of length, which divides a day.
func truncateClock(timestamp, length int64, zone *time.Location) (int64, bool) {
	if offset, steady := civil.SteadyOffset(timestamp, zone); steady && civil.IsOrdinary(timestamp) {
		return timestamp - withinUnit(timestamp+offset*civil.Second, length), true
	}
	wall := civil.WallOf(timestamp, zone)
	return wall.Add(-(wall.Micro % length)).InstantNear(timestamp, zone)
}

// withinUnit is within with the usual lengths as constants, by which Go divides with a multiplication.
func withinUnit(micros, length int64) int64 {
	switch length {
	case civil.Day:
		return within(micros, civil.Day)
	case civil.Hour:
		return within(micros, civil.Hour)
	case civil.Minute:
		return within(micros, civil.Minute)
	case civil.Second:
		return within(micros, civil.Second)
	default:
		return within(micros, length)
	}
}

// TimestampAdd returns timestamp moved by quantity units: YEAR, QUARTER, MONTH, WEEK, DAY, DAYOFYEAR, HOUR, MINUTE, SECOND,
// MILLISECOND or MICROSECOND.
//
//sql:func timestampadd(unit const string, quantity bigint, timestamp timestamp) timestamp +stable
func TimestampAdd(cx *fn.Context, unit string, quantity, timestamp int64) (int64, error) {
	length, err := countingUnits.Get(cx, unit)
	if err != nil {
		return 0, err
	}
	return AddUnits(cx, length.Int128(), quantity, timestamp)
}

// TimestampAddNTZ is the same without a time zone.
//
//sql:func timestampadd(unit const string, quantity bigint, timestamp timestamp_ntz) timestamp_ntz
func TimestampAddNTZ(cx *fn.Context, unit string, quantity, local int64) (int64, error) {
	length, err := countingUnits.Get(cx, unit)
	if err != nil {
		return 0, err
	}
	return AddUnitsNTZ(length.Int128(), quantity, local)
}

// AddUnits is timestampadd given the unit's length.
//
//sql:func $timestampadd(length interval, quantity bigint, timestamp timestamp) timestamp +stable
func AddUnits(cx *fn.Context, length decimal.Int128, quantity, timestamp int64) (int64, error) {
	return addUnits(value.CalendarOf(length), quantity, timestamp, cx.Zone)
}

// AddUnitsNTZ is the same without a time zone.
//
//sql:func $timestampadd(length interval, quantity bigint, timestamp timestamp_ntz) timestamp_ntz
func AddUnitsNTZ(length decimal.Int128, quantity, local int64) (int64, error) {
	return addUnits(value.CalendarOf(length), quantity, local, time.UTC)
}

func addUnits(unit value.Calendar, quantity, timestamp int64, zone *time.Location) (int64, error) {
	var e exact
	months, days := e.int32(e.multiply(quantity, int64(unit.Months))), e.int32(e.multiply(quantity, int64(unit.Days)))
	micros := e.multiply(quantity, unit.Micros)
	if e.overflowed {
		return 0, errTimestampOverflow
	}
	return shift(timestamp, int64(months), int64(days), micros, zone)
}

// TimestampDiff returns the number of whole units from start to end, by the clocks of the session's time zone.
// The units are those of timestampadd.
//
//sql:func timestampdiff(unit const string, start timestamp, end timestamp) bigint +stable
func TimestampDiff(cx *fn.Context, name string, start, end int64) (int64, error) {
	unit, err := countingUnits.Get(cx, name)
	if err != nil {
		return 0, err
	}
	return CountUnits(cx, unit.Int128(), start, end)
}

// CountUnits is timestampdiff given the unit's length.
//
//sql:func $timestampdiff(length interval, start timestamp, end timestamp) bigint +stable
func CountUnits(cx *fn.Context, length decimal.Int128, start, end int64) (int64, error) {
	unit := value.CalendarOf(length)
	// Nearer to 1970 than this, the difference between two readings cannot overflow.
	const near = 1 << 61
	if unit.Months == 0 && civil.Magnitude(start) < near && civil.Magnitude(end) < near {
		micros := end - start + (civil.Offset(end, cx.Zone)-civil.Offset(start, cx.Zone))*civil.Second
		return micros / (unit.Micros + int64(unit.Days)*civil.Day), nil
	}
	from, to := civil.WallOf(start, cx.Zone), civil.WallOf(end, cx.Zone)
	// Borrow a day, so that the days and the rest have one sign.
	if to.Day > from.Day && to.Micro < from.Micro {
		to = civil.Wall{Day: to.Day - 1, Micro: to.Micro + civil.Day}
	} else if to.Day < from.Day && to.Micro > from.Micro {
		to = civil.Wall{Day: to.Day + 1, Micro: to.Micro - civil.Day}
	}
	switch {
	case unit.Months != 0:
		return (monthAndDay(to.Day) - monthAndDay(from.Day)) / 32 / int64(unit.Months), nil
	case unit.Days != 0:
		return (to.Day - from.Day) / int64(unit.Days), nil
	default:
		var e exact
		return e.interval(e.addProduct((to.Micro-from.Micro)/unit.Micros, to.Day-from.Day, civil.Day/unit.Micros))
	}
}

// monthAndDay numbers days as if every month had 32.
func monthAndDay(day int64) int64 {
	year, month, dayOfMonth := civil.Date(day)
	return (year*12+month)*32 + dayOfMonth
}
