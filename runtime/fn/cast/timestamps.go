package cast

import (
	"math"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

const (
	microDigits     = 6
	microsPerSecond = 1e6
)

// DateToTimestamp returns the first instant of the date in the session's zone.
//
//sql:func $cast_date_timestamp(date date) timestamp +stable
func DateToTimestamp(cx *fn.Context, date int32) (int64, error) {
	return datetime.DateToTimestamp(date, cx.Zone)
}

// TimestampToDate returns the date in the session's zone.
//
//sql:func $cast_timestamp_date(timestamp timestamp) date +stable
func TimestampToDate(cx *fn.Context, timestamp int64) int32 {
	return datetime.TimestampToDate(timestamp, cx.Zone)
}

// DateToString returns the text of a date.
//
//sql:func $cast_date_string(date date) string
func DateToString(cx *fn.Context, date int32) string {
	const size = len("yyyy-MM-dd")
	return value.View(datetime.AppendDate(cx.Make(size)[:0], date)) // a year of more digits outgrows it
}

// TimestampToString returns what the clocks of the session's zone show at timestamp.
//
//sql:func $cast_timestamp_string(timestamp timestamp) string +stable
func TimestampToString(cx *fn.Context, timestamp int64) string {
	return cx.Keep(datetime.AppendTimestamp(cx.Buffer(), timestamp, cx.Zone))
}

// NTZToString returns the text of a local date and time.
//
//sql:func $cast_timestamp_ntz_string(local timestamp_ntz) string
func NTZToString(cx *fn.Context, local int64) string {
	return cx.Keep(datetime.AppendTimestampNTZ(cx.Buffer(), local))
}

// DateToNTZ returns the date's midnight.
//
//sql:func $cast_date_timestamp_ntz(date date) timestamp_ntz
func DateToNTZ(date int32) (int64, error) { return datetime.DateToTimestamp(date, time.UTC) }

// NTZToDate drops the time of day.
//
//sql:func $cast_timestamp_ntz_date(local timestamp_ntz) date
func NTZToDate(local int64) int32 {
	day, _ := civil.FloorDivMod(local, civil.Day)
	return int32(day)
}

// NTZToTimestamp returns when the clocks of the session's zone show local.
//
//sql:func $cast_timestamp_ntz_timestamp(local timestamp_ntz) timestamp +stable
func NTZToTimestamp(cx *fn.Context, local int64) (int64, error) {
	return datetime.NTZToTimestamp(local, cx.Zone)
}

// TimestampToNTZ returns what the clocks of the session's zone show at timestamp.
//
//sql:func $cast_timestamp_timestamp_ntz(timestamp timestamp) timestamp_ntz +stable
func TimestampToNTZ(cx *fn.Context, timestamp int64) (int64, error) {
	return datetime.TimestampToNTZ(timestamp, cx.Zone)
}

// TimestampToBigInt returns the whole seconds since 1970, rounded down.
//
//sql:func $cast_timestamp_bigint(timestamp timestamp) bigint
func TimestampToBigInt(timestamp int64) int64 { return datetime.UnixSeconds(timestamp) }

// TimestampToDouble returns the seconds since 1970.
//
//sql:func $cast_timestamp_double(timestamp timestamp) double
func TimestampToDouble(timestamp int64) float64 { return float64(timestamp) / microsPerSecond }

func secondsToTimestamp(seconds float64) (int64, error) {
	if math.IsNaN(seconds) || math.IsInf(seconds, 0) {
		return 0, errMalformed(string(AppendFloat(nil, seconds)), types.Timestamp)
	}
	micros, ok := truncate(seconds * microsPerSecond)
	if !ok {
		return 0, errOverflow(seconds, types.Timestamp)
	}
	return micros, nil
}

// exactSecondsToTimestamp never fails: out of range, Spark holds an integer at the limit and lets a decimal wrap.
func exactSecondsToTimestamp(seconds decimal.Decimal, from *types.Type) int64 {
	micros := seconds.Unscaled().Mul(decimal.Pow10(max(microDigits-from.Scale, 0)))
	if from.Scale > microDigits {
		cut, _ := seconds.Round(microDigits, decimal.Down)
		micros = cut.Unscaled()
	}
	if from.IsIntegral() && !micros.IsInt64() {
		return math.MaxInt64 ^ micros.Hi>>63
	}
	return micros.Int64()
}
