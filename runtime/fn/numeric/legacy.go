package numeric

import (
	"math"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// WrappingNegate returns the low bits of -x.
//
//sql:func $legacy_negate(x T) T where T: integral
func WrappingNegate[T value.Integer](x T) T { return -x }

// WrappingAbs returns the low bits of the size of x.
//
//sql:func $legacy_abs(x T) T where T: integral
func WrappingAbs[T value.Integer](x T) T {
	sign := T(int64(x) >> 63) // a branch on it would go wrong half of the time
	return x ^ sign - sign
}

// WrappingRound returns the low bits of x rounded to scale in the given decimal.Rounding.
//
//sql:func $legacy_round(x T, scale int, mode int) T where T: integral
func WrappingRound[T value.Integer](x T, scale, mode int32) T {
	if scale >= 0 {
		return x
	}
	rounded, _ := decimal.New(int64(x), 0).Round(int(scale), decimal.Rounding(mode))
	return T(rounded.LowBits())
}

// SaturatingConv is [Conv] that takes a number of more than 64 bits for the largest.
//
//sql:func $legacy_conv(number string, from_base int, to_base int) string
func SaturatingConv(cx *fn.Context, number string, from, to int32) (string, bool) {
	text, ok, err := Conv(cx, number, from, to)
	if err != nil {
		return spellInBase(cx, math.MaxUint64, false, to), true
	}
	return text, ok
}
