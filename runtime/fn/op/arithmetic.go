// Package op holds the operators and conversions that generated loops inline.
package op

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The faults of arithmetic. They are made once, so that the functions that return them are small enough to inline.
var (
	ErrOverflow error = sqlerr.New("ARITHMETIC_OVERFLOW", "the result does not fit its integer type").
			Suggest("cast to a wider type, or use a try_ function to get NULL")
	ErrDivideByZero error = sqlerr.New("DIVIDE_BY_ZERO", "division by zero").
			Suggest("use try_divide to get NULL")
	ErrRemainderByZero error = sqlerr.New("REMAINDER_BY_ZERO", "remainder by zero").
				Suggest("use try_mod to get NULL")

	errSmallOverflow error = sqlerr.New("BINARY_ARITHMETIC_OVERFLOW", "the result does not fit its integer type").
				Suggest("cast to a wider type, or use a try_ function to get NULL")
)

// overflow returns the error for type T: Spark has another class for TINYINT and SMALLINT.
func overflow[T value.Integer](v T) error {
	if unsafe.Sizeof(v) < 4 {
		return errSmallOverflow
	}
	return ErrOverflow
}

// Add returns a + b.
//
//sql:func $add(a T, b T) T where T: integral
func Add[T value.Integer](a, b T) (T, error) {
	sum := a + b
	if (sum^a)&(sum^b) < 0 {
		return 0, overflow(a)
	}
	return sum, nil
}

// Subtract returns a - b.
//
//sql:func $subtract(a T, b T) T where T: integral
func Subtract[T value.Integer](a, b T) (T, error) {
	difference := a - b
	if (a^b)&(a^difference) < 0 {
		return 0, overflow(a)
	}
	return difference, nil
}

// Multiply returns a * b.
//
//sql:func $multiply(a T, b T) T where T: tinyint|smallint|int
func Multiply[T int8 | int16 | int32](a, b T) (T, error) {
	product := int64(a) * int64(b)
	if int64(T(product)) != product {
		return 0, overflow(a)
	}
	return T(product), nil
}

// Multiply64 returns a * b.
//
//sql:func $multiply(a bigint, b bigint) bigint
func Multiply64(a, b int64) (int64, error) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if int64(hi)-a>>63&b-b>>63&a != int64(lo)>>63 {
		return 0, ErrOverflow
	}
	return int64(lo), nil
}

// Quotient returns a div b, rounded towards zero.
//
//sql:func $div(a bigint, b bigint) bigint
func Quotient(a, b int64) (int64, error) {
	if b == 0 {
		return 0, ErrDivideByZero
	}
	if a == math.MinInt64 && b == -1 {
		return 0, ErrOverflow
	}
	return a / b, nil
}

// Remainder returns a % b, which takes the sign of a.
//
//sql:func $remainder(a T, b T) T where T: integral
func Remainder[T value.Integer](a, b T) (T, error) {
	if b == 0 {
		return 0, ErrRemainderByZero
	}
	return a % b, nil
}

// The conversions in the functions on floats keep arm64 from fusing a*b+c, which would round once less than Spark.

// AddFloats returns a + b.
//
//sql:func $add(a T, b T) T where T: floating
func AddFloats[T value.Float](a, b T) T { return T(a + b) } //nolint:unconvert // it rounds

// SubtractFloats returns a - b.
//
//sql:func $subtract(a T, b T) T where T: floating
func SubtractFloats[T value.Float](a, b T) T { return T(a - b) } //nolint:unconvert // it rounds

// MultiplyFloats returns a * b.
//
//sql:func $multiply(a T, b T) T where T: floating
func MultiplyFloats[T value.Float](a, b T) T { return T(a * b) } //nolint:unconvert // it rounds

// Divide returns a / b.
//
//sql:func $divide(a double, b double) double
func Divide(a, b float64) (float64, error) {
	if b == 0 {
		return 0, ErrDivideByZero
	}
	return a / b, nil
}

// FloatRemainder returns a % b, which takes the sign of a.
//
//sql:func $remainder(a T, b T) T where T: floating
func FloatRemainder[T value.Float](a, b T) (T, error) {
	if b == 0 {
		return 0, ErrRemainderByZero
	}
	return T(mod(float64(a), float64(b))), nil
}

// mod is [math.Mod], which takes a step for each bit of the quotient. A remainder is always a double,
// so one fused step finds it exactly once the quotient is known.
func mod(a, b float64) float64 {
	dividend, divisor := math.Abs(a), math.Abs(b)
	ratio := dividend / divisor
	if !(ratio < 1<<52 && divisor <= math.MaxFloat64) {
		return math.Mod(a, b)
	}
	quotient := float64(int64(ratio))
	rest := math.FMA(-quotient, divisor, dividend)
	if rest < 0 { // the ratio was rounded up to a whole number
		rest = math.FMA(1-quotient, divisor, dividend)
	}
	return math.Copysign(rest, a)
}
