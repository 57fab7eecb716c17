package numeric

import (
	"math/bits"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func width[T value.Integer](x T) int32 { return 8 * int32(unsafe.Sizeof(x)) }

// And returns the bits that are set in both a and b.
//
//sql:func $bit_and(a T, b T) T where T: integral +op=&
func And[T value.Integer](a, b T) T { return a & b }

// Or returns the bits that are set in a or b.
//
//sql:func $bit_or(a T, b T) T where T: integral +op=|
func Or[T value.Integer](a, b T) T { return a | b }

// Xor returns the bits that are set in just one of a and b.
//
//sql:func $bit_xor(a T, b T) T where T: integral +op=^
func Xor[T value.Integer](a, b T) T { return a ^ b }

// Not returns x with every bit flipped.
//
//sql:func ~(x T) T where T: integral
func Not[T value.Integer](x T) T { return ^x }

// ShiftLeft returns x with its bits moved n places up. The count wraps at the width of x.
//
//sql:func shiftleft|<<(x T, n int) T where T: int|bigint
func ShiftLeft[T int32 | int64](x T, n int32) T { return x << (n & (width(x) - 1)) }

// ShiftRight returns x with its bits moved n places down, keeping its sign. The count wraps at the width of x.
//
//sql:func shiftright|>>(x T, n int) T where T: int|bigint
func ShiftRight[T int32 | int64](x T, n int32) T { return x >> (n & (width(x) - 1)) }

// ShiftRightUnsigned returns x with its bits moved n places down, and zeros above. The count wraps at the width of x.
//
//sql:func shiftrightunsigned|>>>(x T, n int) T where T: int|bigint
func ShiftRightUnsigned[T int32 | int64](x T, n int32) T {
	extension := 64 - width(x)
	return T(uint64(x) << extension >> extension >> (n & (width(x) - 1)))
}

// BitCount returns how many bits are set in x as a BIGINT.
//
//sql:func bit_count(x T) int where T: integral
func BitCount[T value.Integer](x T) int32 { return int32(bits.OnesCount64(uint64(x))) }

// BitGet returns the bit of x at a position, counted from 0 at the low end.
//
//sql:func bit_get|getbit(x T, position int) tinyint where T: integral
func BitGet[T value.Integer](x T, position int32) (int8, error) {
	if position < 0 || position >= width(x) {
		return 0, sqlerr.New("INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", "bit %d is not from 0 to %d", position, width(x)-1)
	}
	return int8(x >> position & 1), nil
}
