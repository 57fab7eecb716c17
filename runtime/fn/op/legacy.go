package op

import "github.com/sqlc-go/sqlc-go/runtime/value"

// In non-ANSI mode integers wrap around. These are calls and not Go's operators, which refuse constants that overflow.

// WrappingAdd returns the low bits of a + b.
//
//sql:func $wrapping_add(a T, b T) T where T: integral
func WrappingAdd[T value.Integer](a, b T) T { return a + b }

// WrappingSubtract returns the low bits of a - b.
//
//sql:func $wrapping_subtract(a T, b T) T where T: integral
func WrappingSubtract[T value.Integer](a, b T) T { return a - b }

// WrappingMultiply returns the low bits of a * b.
//
//sql:func $wrapping_multiply(a T, b T) T where T: integral
func WrappingMultiply[T value.Integer](a, b T) T { return a * b }

// WrappingQuotient returns the low bits of a div b, or NULL if b is 0.
//
//sql:func $wrapping_div(a bigint, b bigint) bigint
func WrappingQuotient(a, b int64) (int64, bool) {
	if b == 0 {
		return 0, false
	}
	return a / b, true
}
