package datetime

import (
	"math"
	"math/big"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Length is the layout of an ANSI interval: months, or microseconds.
type Length interface{ int32 | int64 }

var (
	errIntervalOverflow = sqlerr.New("INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "the result is too long for an interval")
	errIntervalByZero   = sqlerr.New("INTERVAL_DIVIDED_BY_ZERO", "an interval is divided by zero").
				Suggest("try_divide gives NULL instead")
)

// narrow returns n as an interval, unless it does not fit or anything before it overflowed.
func narrow[T Length](e *exact, n int64) (T, error) {
	if e.overflowed || int64(T(n)) != n {
		return 0, errIntervalOverflow
	}
	return T(n), nil
}

func (e *exact) interval(micros int64) (int64, error) { return narrow[int64](e, micros) }

// AddIntervals returns the sum of two intervals.
//
//sql:func +(a T, b T) T where T: year_month|day_time
func AddIntervals[T Length](a, b T) (T, error) {
	var e exact
	return narrow[T](&e, e.add(int64(a), int64(b)))
}

// Subtract returns the interval from b to a.
//
//sql:func -(a T, b T) T where T: year_month|day_time
//sql:func -(a timestamp_ntz, b timestamp_ntz) day_time
func Subtract[T Length](a, b T) (T, error) {
	var e exact
	return narrow[T](&e, e.subtract(int64(a), int64(b)))
}

// NegateInterval returns interval with the opposite sign.
//
//sql:func negative(interval T) T where T: year_month|day_time
func NegateInterval[T Length](interval T) (T, error) { return Subtract(0, interval) }

// AbsInterval returns interval without its sign.
//
//sql:func abs(interval T) T where T: year_month|day_time
func AbsInterval[T Length](interval T) (T, error) {
	if interval < 0 {
		return NegateInterval(interval)
	}
	return interval, nil
}

// IntervalSign returns -1.0, 0.0 or 1.0 as interval is negative, zero or positive.
//
//sql:func signum|sign(interval T) double where T: year_month|day_time
func IntervalSign[T Length](interval T) float64 { return float64(min(max(interval, -1), 1)) }

// IntervalDiv returns how many whole times b goes into a.
//
//sql:func div(a T, b T) bigint where T: year_month|day_time
func IntervalDiv[T Length](a, b T) (int64, error) {
	switch {
	case b == 0:
		return 0, sqlerr.New("DIVIDE_BY_ZERO", "division by zero")
	case int64(a) == math.MinInt64 && b == -1:
		return 0, sqlerr.New("ARITHMETIC_OVERFLOW", "the quotient is too large for a BIGINT")
	}
	return int64(a) / int64(b), nil
}

// MultiplyInterval returns interval times factor, rounded half away from zero to a month or a microsecond.
//
//sql:func *(interval year_month, factor bigint) year_month
//sql:func *(interval day_time, factor bigint) day_time
func MultiplyInterval[T Length](interval T, factor int64) (T, error) {
	var e exact
	return narrow[T](&e, e.multiply(int64(interval), factor))
}

// MultiplyIntervalByDecimal is the same for a decimal.
//
//sql:func *(interval year_month, factor decimal) year_month
//sql:func *(interval day_time, factor decimal) day_time
func MultiplyIntervalByDecimal[T Length](interval T, factor decimal.Int128, t *types.Type) (T, error) {
	return scale(interval, factor, decimal.Pow10(t.Scale))
}

// MultiplyIntervalByDouble is the same for a double.
//
//sql:func *(interval year_month, factor double) year_month
//sql:func *(interval day_time, factor double) day_time
func MultiplyIntervalByDouble[T Length](interval T, factor float64) (T, error) {
	return rounded[T](float64(interval) * factor)
}

// DivideInterval returns interval divided by divisor, rounded half away from zero to a month or a microsecond.
//
//sql:func /(interval year_month, divisor bigint) year_month
//sql:func /(interval day_time, divisor bigint) day_time
func DivideInterval[T Length](interval T, divisor int64) (T, error) {
	switch divisor {
	case 0:
		return 0, errIntervalByZero
	case -1:
		return NegateInterval(interval)
	}
	quotient, rest := int64(interval)/divisor, int64(interval)%divisor
	if 2*civil.Magnitude(rest) >= civil.Magnitude(divisor) {
		quotient += (rest^divisor)>>63 | 1
	}
	return T(quotient), nil
}

// DivideIntervalByDecimal is the same for a decimal.
//
//sql:func /(interval year_month, divisor decimal) year_month
//sql:func /(interval day_time, divisor decimal) day_time
func DivideIntervalByDecimal[T Length](interval T, divisor decimal.Int128, t *types.Type) (T, error) {
	if divisor == (decimal.Int128{}) {
		return 0, errIntervalByZero
	}
	return scale(interval, decimal.Pow10(t.Scale), divisor)
}

// DivideIntervalByDouble is the same for a double.
//
//sql:func /(interval year_month, divisor double) year_month
//sql:func /(interval day_time, divisor double) day_time
func DivideIntervalByDouble[T Length](interval T, divisor float64) (T, error) {
	if divisor == 0 {
		return 0, errIntervalByZero
	}
	return rounded[T](float64(interval) / divisor)
}

// scale returns interval * numerator / denominator, rounded half away from zero.
func scale[T Length](interval T, numerator, denominator decimal.Int128) (T, error) {
	n, d := numerator.Big(), denominator.Big()
	n.Mul(n, big.NewInt(int64(interval))).Lsh(n, 1).Quo(n, d)
	n.Add(n, big.NewInt(int64(n.Sign()))).Quo(n, big.NewInt(2))
	return narrow[T](&exact{overflowed: !n.IsInt64()}, n.Int64())
}

func rounded[T Length](f float64) (T, error) {
	f = math.Round(f)
	inRange := f >= math.MinInt64 && f < math.MaxInt64 // false for NaN
	return narrow[T](&exact{overflowed: !inRange}, int64(f))
}

// IntervalYears returns the whole years of interval.
//
//sql:func $interval_year(interval year_month) int
func IntervalYears(months int32) int32 { return months / 12 }

// IntervalMonths returns the months of interval beyond its whole years.
//
//sql:func $interval_month(interval year_month) tinyint
func IntervalMonths(months int32) int8 { return int8(months % 12) }

// IntervalDays returns the whole days of interval.
//
//sql:func $interval_day(interval day_time) int
func IntervalDays(micros int64) int32 { return int32(micros / civil.Day) }

// IntervalHours returns the whole hours of interval beyond its days.
//
//sql:func $interval_hour(interval day_time) tinyint
func IntervalHours(micros int64) int8 { return int8(micros % civil.Day / civil.Hour) }

// IntervalMinutes returns the whole minutes of interval beyond its hours.
//
//sql:func $interval_minute(interval day_time) tinyint
func IntervalMinutes(micros int64) int8 { return int8(micros % civil.Hour / civil.Minute) }

// IntervalSeconds returns the seconds of interval beyond its minutes.
//
//sql:func $interval_second(interval day_time) decimal(8,6)
func IntervalSeconds(micros int64) int64 { return micros % civil.Minute }
