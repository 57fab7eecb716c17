package text

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Masks for working on eight bytes at once.
const (
	LowBits  = 0x0101010101010101 // times a byte, it is that byte eight times
	HighBits = 0x8080808080808080 // finds the bytes that are not ASCII
)

// Load8 reads s[at:at+8], which the caller has made sure exists. The first byte is the lowest.
func Load8(s string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))[:])
}

// IsASCII reports whether every byte of s is a character of its own.
func IsASCII(s string) bool {
	var seen uint64
	if len(s) < 8 {
		for i := range len(s) {
			seen |= uint64(s[i])
		}
		return seen&HighBits == 0
	}
	for at := 0; at+16 < len(s); at += 16 {
		if (Load8(s, at)|Load8(s, at+8))&HighBits != 0 {
			return false
		}
	}
	seen = Load8(s, max(len(s)-16, 0)) | Load8(s, len(s)-8)
	return seen&HighBits == 0
}

// ASCIIPrefix returns the number of ASCII characters with which s starts, but no more than limit.
func ASCIIPrefix(s string, limit int) int {
	limit = min(limit, len(s))
	if len(s) < 8 {
		at := 0
		for at < limit && s[at] < utf8.RuneSelf {
			at++
		}
		return at
	}
	for next := 0; next < limit; next += 8 {
		at := min(next, len(s)-8) // the last word may overlap the one before
		if wide := Load8(s, at) & HighBits; wide != 0 {
			return min(at+bits.TrailingZeros64(wide)/8, limit)
		}
	}
	return limit
}

// narrowText is the most bytes that countNarrow takes. Its count must fit in a byte.
const narrowText = 256

// countNarrow counts the characters of a short text that is well-formed and has none of more than two bytes. It has no
// branch on a character, because where a row's accents are cannot be predicted.
func countNarrow(s string) (chars int, ok bool) {
	if len(s) < 8 || len(s) > narrowText {
		return 0, false
	}
	var faults, expected, continuations uint64
	for at := 0; at < len(s); at += 8 {
		start := min(at, len(s)-8)
		word := Load8(s, start) >> (uint(at-start) * 8 % 64)
		leads := word & (word << 1) & HighBits
		follows := word &^ (word << 1) & HighBits
		notOverlong := word&(0x1E*LowBits) + 0x7F*LowBits
		faults |= follows ^ (leads<<8 | expected) | leads&(word<<2|^notOverlong)
		expected = leads >> 56
		continuations += follows >> 7
	}
	return len(s) - int(continuations*LowBits>>56), faults|expected == 0
}

// LowerHex returns two hexadecimal digits for each byte, with small letters.
func LowerHex(cx *fn.Context, bytes string) string { return inHex(cx, bytes, 'a') }

// UpperHex returns two hexadecimal digits for each byte, with capital letters.
func UpperHex(cx *fn.Context, bytes string) string { return inHex(cx, bytes, 'A') }

func inHex(cx *fn.Context, bytes string, ten byte) string {
	buf := cx.Make(value.Clamp(2 * int64(len(bytes))))
	at := 0
	for ; at+8 <= len(bytes); at += 8 {
		word := Load8(bytes, at)
		binary.LittleEndian.PutUint64(buf[2*at:], hexDigits(uint32(word), ten))
		binary.LittleEndian.PutUint64(buf[2*at+8:], hexDigits(uint32(word>>32), ten))
	}
	for ; at < len(bytes); at++ {
		binary.LittleEndian.PutUint16(buf[2*at:], uint16(hexDigits(uint32(bytes[at]), ten)))
	}
	return value.View(buf)
}

// hexDigits spells four bytes, the lowest first.
func hexDigits(four uint32, ten byte) uint64 {
	spread := (uint64(four) | uint64(four)<<16) & 0x0000FFFF0000FFFF
	spread = (spread | spread<<8) & 0x00FF00FF00FF00FF
	nibbles := (spread>>4 | spread<<8) & (0xF * LowBits)
	letters := (nibbles + 6*LowBits) >> 4 & LowBits
	return nibbles + '0'*LowBits + letters*uint64(ten-'0'-10)
}
