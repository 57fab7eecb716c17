package decimal

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// ParseShort reads what most numbers in text are: perhaps a minus, and then 4 to 16 digits and points, with at most one
// point, which is among the last eight. It takes eight digits at once, since a loop would mispredict its end.
func ParseShort(text string) (digits int64, scale int, ok bool) {
	const zeros, tops, ones = 0x3030303030303030, 0x8080808080808080, 0x0101010101010101
	if len(text) < 4 {
		return 0, 0, false
	}
	var sign int64
	if text[0] == '-' {
		sign = -1
	}
	bytes := unsafe.Slice(unsafe.StringData(text), len(text))[-sign:]
	// The words have a byte for each digit, the last one highest, and zeros before the first.
	var early, late uint64
	switch n := uint(len(bytes)); {
	case n-8 <= 8:
		early = (binary.LittleEndian.Uint64(bytes) ^ zeros) << (128 - 8*n)
		late = binary.LittleEndian.Uint64(bytes[n-8:]) ^ zeros
	case n-4 < 4:
		late = uint64(binary.LittleEndian.Uint32(bytes)^zeros>>32)<<((64-8*n)&63) | uint64(binary.LittleEndian.Uint32(bytes[n-4:])^zeros>>32)<<32
	default:
		return 0, 0, false
	}
	if marks := (late | (late + (0x7f-9)*ones)) & tops; marks != 0 {
		at := bits.TrailingZeros64(marks) & 56
		if byte(late>>at) != '.'^'0' {
			return 0, 0, false
		}
		before := uint64(1)<<at - 1
		late = late&(^before<<8) | late&before<<8 | early>>56
		early = early << 8
		scale = 7 - at/8
	}
	if (early|late|(early+(0x7f-9)*ones)|(late+(0x7f-9)*ones))&tops != 0 {
		return 0, 0, false
	}
	return int64(joinDigits(early)*100_000_000+joinDigits(late)) ^ sign - sign, scale, true
}

// joinDigits is the inverse of eightDigits.
func joinDigits(digits uint64) uint64 {
	pairs := digits * (10<<8 + 1) >> 8 & 0x00ff_00ff_00ff_00ff
	fours := pairs * (100<<16 + 1) >> 16 & 0x0000ffff_0000ffff
	return fours * (10000<<32 + 1) >> 32
}

// Padded returns digits with n zeros after them, if that makes at most precision digits and they fit a word.
func Padded(digits int64, n, precision int) (int64, bool) {
	precision = min(precision, wordDigits-1)
	if n < 0 || n > precision {
		return 0, false
	}
	return digits * int64(powersOfTen[n].Lo), sizeOf(digits) < powersOfTen[precision-n].Lo
}

// ShortFloat returns the float64 nearest to a number that ParseShort has read, if one division gives that.
func ShortFloat(digits int64, scale int) (float64, bool) {
	return float64(digits) / floatPowers[scale], sizeOf(digits) <= 1<<53
}
