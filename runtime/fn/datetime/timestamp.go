package datetime

import (
	"math"
	"math/big"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Now returns the time at which the query started.
//
//sql:func now|current_timestamp() timestamp +stable
func Now(cx *fn.Context) int64 { return cx.Now }

// CurrentDate returns the date on which the query started.
//
//sql:func current_date|curdate() date +stable
func CurrentDate(cx *fn.Context) int32 { return TimestampToDate(cx.Now, cx.Zone) }

// LocalTimestamp returns what the clocks of the session's time zone showed when the query started.
//
//sql:func localtimestamp() timestamp_ntz +stable
func LocalTimestamp(cx *fn.Context) int64 { return cx.Now + civil.Offset(cx.Now, cx.Zone)*civil.Second }

// CurrentTimezone returns the id of the session's time zone.
//
//sql:func current_timezone() string +stable
func CurrentTimezone(cx *fn.Context) string { return cx.Zone.String() }

// Hour returns the hour of timestamp.
//
//sql:func hour(timestamp timestamp) int +stable
func Hour(cx *fn.Context, timestamp int64) int32 { return HourNTZ(onClock(cx, timestamp)) }

// HourNTZ returns the hour of timestamp.
//
//sql:func hour(timestamp timestamp_ntz) int
func HourNTZ(local int64) int32 { return int32(within(local, civil.Day) / civil.Hour) }

// Minute returns the minute of timestamp.
//
//sql:func minute(timestamp timestamp) int +stable
func Minute(cx *fn.Context, timestamp int64) int32 { return MinuteNTZ(onClock(cx, timestamp)) }

// MinuteNTZ returns the minute of timestamp.
//
//sql:func minute(timestamp timestamp_ntz) int
func MinuteNTZ(local int64) int32 { return int32(within(local, civil.Hour) / civil.Minute) }

// Second returns the whole second of timestamp.
//
//sql:func second(timestamp timestamp) int +stable
func Second(cx *fn.Context, timestamp int64) int32 { return SecondNTZ(onClock(cx, timestamp)) }

// SecondNTZ returns the whole second of timestamp.
//
//sql:func second(timestamp timestamp_ntz) int
func SecondNTZ(local int64) int32 { return int32(ExactSecondNTZ(local) / civil.Second) }

// ExactSecond returns the second of timestamp with its fraction.
//
//sql:func $exact_second(timestamp timestamp) decimal(8,6) +stable
func ExactSecond(cx *fn.Context, timestamp int64) int64 {
	return ExactSecondNTZ(onClock(cx, timestamp))
}

// ExactSecondNTZ returns the second of timestamp with its fraction.
//
//sql:func $exact_second(timestamp timestamp_ntz) decimal(8,6)
func ExactSecondNTZ(local int64) int64 { return within(local, civil.Minute) }

// onClock returns a local time near 1970 or near timestamp, at which clocks show the time of day that the session's do at timestamp.
func onClock(cx *fn.Context, timestamp int64) int64 {
	offset := civil.Offset(timestamp, cx.Zone) * civil.Second
	if !civil.IsOrdinary(timestamp) {
		timestamp %= civil.Day
	}
	return timestamp + offset
}

// within returns how far micros is into its day, hour or other period.
func within(micros, period int64) int64 {
	_, rest := civil.FloorDivMod(micros, period)
	return rest
}

// UnixSeconds returns the whole seconds from 1970-01-01 00:00:00 UTC to timestamp, rounded down.
//
//sql:func unix_seconds(timestamp timestamp) bigint
func UnixSeconds(timestamp int64) int64 {
	seconds, _ := civil.FloorDivMod(timestamp, civil.Second)
	return seconds
}

// UnixMillis returns the whole milliseconds from 1970-01-01 00:00:00 UTC to timestamp, rounded down.
//
//sql:func unix_millis(timestamp timestamp) bigint
func UnixMillis(timestamp int64) int64 {
	millis, _ := civil.FloorDivMod(timestamp, civil.Millisecond)
	return millis
}

// UnixMicros returns the microseconds from 1970-01-01 00:00:00 UTC to timestamp.
//
//sql:func unix_micros(timestamp timestamp) bigint
func UnixMicros(timestamp int64) int64 { return timestamp }

// TimestampMicros returns the timestamp that is microseconds after 1970-01-01 00:00:00 UTC.
//
//sql:func timestamp_micros(microseconds bigint) timestamp
func TimestampMicros(micros int64) int64 { return micros }

// SameMicros returns the TIMESTAMP at which clocks in UTC show a TIMESTAMP_NTZ, or the reverse.
//
//sql:func $same_micros(moment any) ?
func SameMicros(micros int64) int64 { return micros }

// DurationMicros returns the length of a time window's duration, which was parsed from text.
//
//sql:func $duration_micros(text string, parsed interval) bigint
func DurationMicros(text string, parsed value.Opt[decimal.Int128]) (int64, error) {
	if parsed.Null {
		return 0, sqlerr.New("CANNOT_PARSE_INTERVAL", "%q is not a duration", text)
	}
	interval := value.CalendarOf(parsed.V)
	if interval.Months != 0 {
		return 0, sqlerr.New("UNSUPPORTED_FEATURE", "a window's durations cannot be in months or years")
	}
	micros := new(big.Int).Mul(big.NewInt(int64(interval.Days)), big.NewInt((24 * time.Hour).Microseconds()))
	micros.Add(micros, big.NewInt(interval.Micros))
	if !micros.IsInt64() {
		return 0, sqlerr.New("INTERVAL_ARITHMETIC_OVERFLOW", "the duration %q is too long", text)
	}
	return micros.Int64(), nil
}

// TimestampMillis returns the timestamp that is milliseconds after 1970-01-01 00:00:00 UTC.
//
//sql:func timestamp_millis(milliseconds bigint) timestamp
func TimestampMillis(millis int64) (int64, error) { return scaled(millis, civil.Millisecond) }

// TimestampSeconds returns the timestamp that is seconds after 1970-01-01 00:00:00 UTC.
//
//sql:func timestamp_seconds(seconds bigint) timestamp
func TimestampSeconds(seconds int64) (int64, error) { return scaled(seconds, civil.Second) }

func scaled(count, length int64) (int64, error) {
	micros := decimal.Product(count, length)
	return checkedTimestamp(micros.Int64(), micros.IsInt64())
}

// TimestampDecimalSeconds is the same for a decimal, which must not be finer than a microsecond.
//
//sql:func timestamp_seconds(seconds decimal) timestamp
func TimestampDecimalSeconds(seconds decimal.Int128, t *types.Type) (int64, error) {
	if t.Scale <= 6 && seconds.IsInt64() {
		return scaled(seconds.Int64(), decimal.Pow10(6-t.Scale).Int64())
	}
	micros := seconds.Big()
	micros.Mul(micros, big.NewInt(civil.Second))
	if _, rest := micros.QuoRem(micros, decimal.Pow10(t.Scale).Big(), new(big.Int)); rest.Sign() != 0 {
		return 0, sqlerr.New("INVALID_FRACTION_OF_SECOND", "a timestamp cannot hold less than a microsecond")
	}
	return checkedTimestamp(micros.Int64(), micros.IsInt64())
}

// TimestampDoubleSeconds is the same for a double. NaN and the infinities give NULL.
//
//sql:func timestamp_seconds(seconds double) timestamp
func TimestampDoubleSeconds(seconds float64) (int64, bool) {
	return saturate(seconds * civil.Second), !math.IsNaN(seconds) && !math.IsInf(seconds, 0)
}

// saturate drops the fraction of f, and gives the nearest int64 for what is out of range, and 0 for NaN.
func saturate(f float64) int64 {
	if math.IsNaN(f) {
		return 0
	}
	if f >= math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(max(f, math.MinInt64))
}

// FromUTCTimestamp takes timestamp's time in UTC, and returns the timestamp whose time in UTC is what timezone then shows.
//
//sql:func from_utc_timestamp(timestamp timestamp, timezone string) timestamp
func FromUTCTimestamp(cx *fn.Context, timestamp int64, timezone string) (int64, error) {
	zone, err := zones.Get(cx, timezone)
	if err != nil {
		return 0, err
	}
	return TimestampToNTZ(timestamp, zone)
}

// ToUTCTimestamp is the inverse of from_utc_timestamp.
//
//sql:func to_utc_timestamp(timestamp timestamp, timezone string) timestamp
func ToUTCTimestamp(cx *fn.Context, timestamp int64, timezone string) (int64, error) {
	zone, err := zones.Get(cx, timezone)
	if err != nil {
		return 0, err
	}
	return NTZToTimestamp(timestamp, zone)
}

// ConvertTimezone returns what the clocks of target_tz show when those of source_tz show source_ts.
//
//sql:func convert_timezone(source_tz string, target_tz string, source_ts timestamp_ntz) timestamp_ntz
func ConvertTimezone(cx *fn.Context, source, target string, local int64) (int64, error) {
	zone, err := zones.Get(cx, source)
	if err != nil {
		return 0, err
	}
	return convertTimezone(cx, zone, target, local)
}

// ConvertFromSessionTimezone is the same from the session's time zone.
//
//sql:func convert_timezone(target_tz string, source_ts timestamp_ntz) timestamp_ntz +stable
func ConvertFromSessionTimezone(cx *fn.Context, target string, local int64) (int64, error) {
	return convertTimezone(cx, cx.Zone, target, local)
}

func convertTimezone(cx *fn.Context, source *time.Location, targetID string, local int64) (int64, error) {
	target, err := zones.Get(cx, targetID)
	if err != nil {
		return 0, err
	}
	instant, err := NTZToTimestamp(local, source)
	if err != nil {
		return 0, err
	}
	return TimestampToNTZ(instant, target)
}

// MonthsBetween returns the months from timestamp2 to timestamp1. It is whole if both are on the same day of the month, or
// both on the last; otherwise it counts 31 days to a month, and is rounded to 8 places unless round_off is false.
//
//sql:func months_between(timestamp1 timestamp, timestamp2 timestamp, round_off boolean = true) double +stable
func MonthsBetween(cx *fn.Context, end, start int64, roundOff bool) float64 {
	endMonth, endDay, endIsLast, endSecond := placeInMonth(end, cx.Zone)
	startMonth, startDay, startIsLast, startSecond := placeInMonth(start, cx.Zone)
	months := float64(endMonth - startMonth)
	if endDay == startDay || endIsLast && startIsLast {
		return months
	}
	const secondsPerDay = civil.Day / civil.Second
	months += float64((endDay-startDay)*secondsPerDay+endSecond-startSecond) / (31 * secondsPerDay)
	if roundOff {
		return math.Floor(float64(months*1e8)+0.5) / 1e8
	}
	return months
}

func placeInMonth(timestamp int64, zone *time.Location) (months, day int64, isLast bool, secondOfDay int64) {
	date := civil.WallOf(timestamp, zone).Day
	year, month, day := civil.Date(date)
	midnight, _ := civil.StartOfDay(date, zone)
	return year*12 + month, day, day == civil.MonthLength(year, month), (timestamp - midnight) / civil.Second
}
