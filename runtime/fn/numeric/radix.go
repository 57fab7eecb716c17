package numeric

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

const maxRadix = 36

func keepUpper(cx *fn.Context, digits []byte) string {
	for i, c := range digits {
		if c >= 'a' {
			digits[i] = c - 'a' + 'A'
		}
	}
	return cx.Keep(digits)
}

// Bin returns the bits of n, without leading zeros.
//
//sql:func bin(n bigint) string
func Bin(cx *fn.Context, n int64) string {
	digits := cx.Make(bits.Len64(uint64(n) | 1))
	for i := len(digits) - 1; i >= 0; i-- {
		digits[i] = '0' + byte(n&1)
		n >>= 1
	}
	return value.View(digits)
}

// Hex returns the bits of n in hexadecimal, without leading zeros.
//
//sql:func hex(n bigint) string
func Hex(cx *fn.Context, n int64) string {
	digits := cx.Make((bits.Len64(uint64(n)|1) + 3) / 4)
	for i := len(digits) - 1; i >= 0; i-- {
		digits[i] = "0123456789ABCDEF"[n&15]
		n >>= 4
	}
	return value.View(digits)
}

// HexBytes returns two hexadecimal digits for each byte.
//
//sql:func hex(bytes binary) string
//sql:func hex(bytes string) string
func HexBytes(cx *fn.Context, bytes string) string {
	return text.UpperHex(cx, bytes)
}

// Conv converts the digits at the start of number from one base to another, each from 2 to 36, or is NULL.
// The number has 64 bits and no sign, unless to_base is given as a negative.
//
//sql:func conv(number string, from_base int, to_base int) string
func Conv(cx *fn.Context, number string, from, to int32) (string, bool, error) {
	number, radix := strings.Trim(number, " "), max(to, -to)
	if number == "" || from < 2 || from > maxRadix || radix < 2 || radix > maxRadix {
		return "", false, nil
	}
	number, negative := strings.CutPrefix(number, "-")
	n, ok := leadingNumber(number, uint64(from))
	if !ok {
		return "", false, sqlerr.New("ARITHMETIC_OVERFLOW", "the number given to conv does not fit 64 bits")
	}
	return spellInBase(cx, n, negative, to), true, nil
}

// spellInBase writes the result of [Conv].
func spellInBase(cx *fn.Context, n uint64, negative bool, to int32) string {
	text, topBit := cx.Buffer(), int64(n) < 0
	switch {
	case to < 0 && topBit:
		text, n = append(text, '-'), -n
	case to < 0 && negative:
		text = append(text, '-')
	case negative && topBit:
		n = math.MaxUint64
	case negative:
		n = -n
	}
	return keepUpper(cx, strconv.AppendUint(text, n, int(max(to, -to))))
}

// leadingNumber reads digits up to the first byte that is not one, and reports whether they fit.
func leadingNumber(text string, radix uint64) (n uint64, ok bool) {
	for _, c := range []byte(text) {
		digit := uint64(maxRadix)
		if c >= '0' && c <= '9' {
			digit = uint64(c - '0')
		} else if letter := (c | 0x20) - 'a'; letter < 26 {
			digit = uint64(letter) + 10
		}
		if digit >= radix {
			break
		}
		high, low := bits.Mul64(n, radix)
		if n = low + digit; high != 0 || n < low {
			return 0, false
		}
	}
	return n, true
}
