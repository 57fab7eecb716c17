package gotype

import (
	"math"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Mismatch is the class of the error for a type or a value that does not fit.
const Mismatch sqlerr.Class = "INCOMPATIBLE_DATA_FOR_TABLE"

const secondsPerDay = 24 * 60 * 60

func errRange[V, T any](v V, t T) error { return sqlerr.New(Mismatch, "%v does not fit in %v", v, t) }

// Explain returns err with the place that it concerns before its message.
func Explain(err error, format string, args ...any) error {
	placed := sqlerr.New(Mismatch, format, args...)
	cause := sqlerr.From(err, Mismatch)
	placed.Class, placed.Message, placed.Cause = cause.Class, placed.Message+": "+cause.Message, cause.Cause
	return placed
}

// DateTime returns the midnight in UTC at which a DATE starts.
func DateTime(days int32) time.Time { return time.Unix(int64(days)*secondsPerDay, 0).UTC() }

// TimestampTime returns a TIMESTAMP in the session's zone.
func TimestampTime(micros int64, zone *time.Location) time.Time {
	return time.UnixMicro(micros).In(zone)
}

// wallSeconds returns what a clock in t's own zone shows, in seconds since 1970.
func wallSeconds(t time.Time) int64 {
	_, offset := t.Zone()
	return t.Unix() + int64(offset)
}

// daysOf returns d as a DATE holds it.
func daysOf(d Date) (int64, error) {
	if d.days != int64(int32(d.days)) {
		return 0, errRange(d, types.Date.SQL())
	}
	return d.days, nil
}

// microsOf drops what is finer than a microsecond.
func microsOf(t time.Time, seconds int64) (int64, error) {
	micros := decimal.Product(seconds, 1e6).Add(decimal.Wide(int64(t.Nanosecond() / 1e3)))
	if !micros.IsInt64() {
		return 0, errRange(t, types.Timestamp.SQL())
	}
	return micros.Int64(), nil
}

func durationOf(micros int64) (time.Duration, error) {
	if micros > math.MaxInt64/1000 || micros < math.MinInt64/1000 {
		return 0, sqlerr.New(Mismatch, "an interval of %d days does not fit in time.Duration", micros/1e6/secondsPerDay)
	}
	return time.Duration(micros) * time.Microsecond, nil
}

// digitsOf returns the unscaled digits of d as a t. It never rounds.
func digitsOf(d decimal.Decimal, t *types.Type) (decimal.Int128, error) {
	if d.Scale() == t.Scale && d.Unscaled().Fits(t.Precision) {
		return d.Unscaled(), nil
	}
	digits, ok := d.Digits(t.Precision, t.Scale)
	if !ok || d.Scale() > t.Scale && !digits.Scaled(t.Scale).Equal(d) {
		return digits, errRange(d, t.SQL())
	}
	return digits, nil
}
