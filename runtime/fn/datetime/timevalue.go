package datetime

import (
	"math"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/internal/base/pattern"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// This file sorts after timestamp.go, and so do its overloads: hour(NULL) and hour(:parameter) take a TIMESTAMP.

// CurrentTime returns the time of day in the session's zone at which the query started.
//
//sql:func $current_time() ? +stable
func CurrentTime(cx *fn.Context, t *types.Type) int64 {
	return civil.CutTime(within(LocalTimestamp(cx), civil.Day)*civil.NanosPerMicro, t.Precision)
}

// MakeTime returns the TIME with those fields.
//
//sql:func make_time(hour int, minute int, second decimal(16,6)) time
func MakeTime(hour, minute int32, micros int64) (int64, error) {
	if hour < 0 || hour > 23 || minute < 0 || minute > 59 || micros < 0 || micros >= civil.Minute {
		return 0, sqlerr.New("DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION", "there is no hour %d, minute %d and second %v in a day",
			hour, minute, float64(micros)/civil.Second)
	}
	return (int64(hour)*civil.Hour + int64(minute)*civil.Minute + micros) * civil.NanosPerMicro, nil
}

const cannotParseTime sqlerr.Class = "CANNOT_PARSE_TIME"

const tryToTimeHint = "try_to_time gives NULL instead"

// ReadTime reads str as a cast does.
//
//sql:func $read_time(str string) time
func ReadTime(text string) (int64, error) {
	time, ok := ParseTime(text)
	if !ok {
		return 0, sqlerr.New(cannotParseTime, "%q is not a time of day", text).Suggest(tryToTimeHint)
	}
	return time, nil
}

// ReadTimeByPattern reads str by the datetime pattern fmt, and ignores a date or a zone in it.
//
//sql:func $read_time(str string, fmt string) time
func ReadTimeByPattern(cx *fn.Context, text, format string) (int64, error) {
	parser, err := pattern.Parsers.Get(cx, format)
	if err != nil {
		return 0, err
	}
	wall, _, ok := parser.Parse(text)
	if !ok {
		return 0, sqlerr.New(cannotParseTime, "%q is not a time of the form %q", text, format).Suggest(tryToTimeHint)
	}
	return wall.Micro * civil.NanosPerMicro, nil
}

// HourOfTime returns the hour of a TIME.
//
//sql:func hour(time time) int
func HourOfTime(time int64) int32 { return HourNTZ(time / civil.NanosPerMicro) }

// MinuteOfTime returns the minute of a TIME.
//
//sql:func minute(time time) int
func MinuteOfTime(time int64) int32 { return MinuteNTZ(time / civil.NanosPerMicro) }

// SecondOfTime returns the whole second of a TIME.
//
//sql:func second(time time) int
func SecondOfTime(time int64) int32 { return SecondNTZ(time / civil.NanosPerMicro) }

// ExactSecondOfTime returns the second of a TIME, with as many digits of its fraction as its type has.
//
//sql:func $exact_second(time time) decimal(8,6)
func ExactSecondOfTime(time int64, t *types.Type) int64 {
	return ExactSecondNTZ(civil.CutTime(time, t.Precision) / civil.NanosPerMicro)
}

// TimeTrunc returns the start of the HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND that time is in.
//
//sql:func time_trunc(unit string, time T) T where T: time
func TimeTrunc(unit string, time int64) (int64, error) {
	length, err := timeUnitLength(unit)
	if err != nil {
		return 0, err
	}
	return time - time%length, nil
}

// TimeDiff returns how many whole units there are from start to end. The unit is HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND.
//
//sql:func time_diff(unit string, start time, end time) bigint
func TimeDiff(unit string, start, end int64) (int64, error) {
	length, err := timeUnitLength(unit)
	if err != nil {
		return 0, err
	}
	return (end - start) / length, nil
}

var timeUnits = [...]struct {
	name   string
	micros int64
}{
	{"HOUR", civil.Hour}, {"MINUTE", civil.Minute}, {"SECOND", civil.Second}, {"MILLISECOND", civil.Millisecond}, {"MICROSECOND", 1},
}

// timeUnitLength returns the nanoseconds of a unit.
func timeUnitLength(name string) (int64, error) {
	for _, unit := range timeUnits {
		if strings.EqualFold(name, unit.name) {
			return unit.micros * civil.NanosPerMicro, nil
		}
	}
	return 0, sqlerr.New("INVALID_PARAMETER_VALUE.TIME_UNIT", "%q is not a unit of a TIME", name).
		Suggest("give HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND")
}

// ShiftTime returns the time that is interval later on the same day.
//
//sql:func $shift_time(time time, interval day_time) ?
func ShiftTime(result *types.Type, time, interval int64) (int64, error) {
	if civil.Magnitude(interval) > math.MaxInt64/civil.NanosPerMicro {
		return 0, sqlerr.New("ARITHMETIC_OVERFLOW", "the interval is too long to add to a TIME")
	}
	shifted := time + interval*civil.NanosPerMicro
	if !civil.IsTime(shifted) {
		return 0, sqlerr.New("DATETIME_OVERFLOW", "%s plus %s is on another day",
			AppendTime(nil, time), AppendInterval(nil, interval, types.DayTime)).Suggest("try_add and try_subtract give NULL instead")
	}
	return civil.CutTime(shifted, result.Precision), nil
}

// SubtractTimes returns the interval from b to a.
//
//sql:func $subtract_times(a time, b time) ?
func SubtractTimes(a, b int64) int64 { return (a - b) / civil.NanosPerMicro }

// DateAtTime returns the local time that has that date and that time of day.
//
//sql:func $date_at_time(date date, time time) timestamp_ntz
func DateAtTime(date int32, time int64) (int64, error) {
	return checkedTimestamp(civil.Wall{Day: int64(date), Micro: time / civil.NanosPerMicro}.AtOffset(0))
}
