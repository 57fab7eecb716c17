package cast

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/types"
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
	return cx.Keep(datetime.AppendDate(cx.Buffer(), date))
}

// TimestampToString returns what the clocks of the session's zone show at timestamp.
//
//sql:func $cast_timestamp_string(timestamp timestamp) string +stable
func TimestampToString(cx *fn.Context, timestamp int64) string {
	return cx.Keep(datetime.AppendTimestamp(cx.Buffer(), timestamp, cx.Zone))
}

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
