package numeric

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn/op"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Negate returns -x.
//
//sql:func $negate(x T) T where T: integral
func Negate[T value.Integer](x T) (T, error) {
	if x&-x < 0 { // only the least number is negative both ways
		return 0, op.ErrOverflow
	}
	return -x, nil
}

// NegateFloat returns -x.
//
//sql:func $negate(x T) T where T: floating
func NegateFloat[T value.Float](x T) T { return -x }

// NegateDecimal returns -x.
//
//sql:func $negate(x T) T where T: decimal
func NegateDecimal(x decimal.Int128) decimal.Int128 { return x.Neg() }

// Abs returns the size of x.
//
//sql:func $abs(x T) T where T: integral
func Abs[T value.Integer](x T) (T, error) {
	size := WrappingAbs(x)
	if size < 0 {
		return 0, op.ErrOverflow
	}
	return size, nil
}

// AbsFloat returns the size of x.
//
//sql:func $abs(x T) T where T: floating
func AbsFloat[T value.Float](x T) T { return T(math.Abs(float64(x))) }

// AbsDecimal returns the size of x.
//
//sql:func $abs(x T) T where T: decimal
func AbsDecimal(x decimal.Int128) decimal.Int128 { return x.Abs() }

// Sign returns -1.0, 0.0 or 1.0 as x is negative, zero or positive.
//
//sql:func sign|signum(x double) double
//sql:func sign|signum(x year_month) double
//sql:func sign|signum(x day_time) double
func Sign[T int32 | int64 | float64](x T) float64 {
	f := float64(x)
	if f == 0 || math.IsNaN(f) {
		return f
	}
	return math.Copysign(1, f)
}

// Pmod returns a % b, plus b if that is negative and b is not.
//
//sql:func $pmod(a T, b T) T where T: integral
func Pmod[T value.Integer](a, b T) (T, error) {
	rest, err := op.Remainder(a, b)
	return rest + max(b, 0)&T(int64(rest)>>63), err
}

// FloatPmod returns a % b, plus b if that is negative and b is not.
//
//sql:func $pmod(a T, b T) T where T: floating
func FloatPmod[T value.Float](a, b T) (T, error) {
	rest, err := op.FloatRemainder(a, b)
	if rest < 0 {
		return op.FloatRemainder(rest+b, b)
	}
	return rest, err
}

// IsNaN returns whether x is NaN. A NULL is not.
//
//sql:func isnan(x T) boolean where T: double|float
func IsNaN[T value.Float](x value.Opt[T]) bool { return !x.Null && math.IsNaN(float64(x.V)) }
