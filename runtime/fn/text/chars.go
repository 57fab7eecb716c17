// Package text is the everyday string functions. It needs only the standard library.
//
// Positions and lengths count characters from 1 in a STRING, and bytes in a BINARY.
package text

import (
	"encoding/binary"
	"math"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

// highBits finds the bytes that are not ASCII, eight at once.
const highBits = 0x8080808080808080

// load8 reads s[at:at+8], which the caller has made sure exists.
func load8(s string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))[:])
}

// IsASCII reports whether every byte of s is a character of its own.
func IsASCII(s string) bool {
	var seen uint64
	if len(s) < 8 {
		for i := range len(s) {
			seen |= uint64(s[i])
		}
		return seen&highBits == 0
	}
	for at := 0; at+16 < len(s); at += 16 {
		if (load8(s, at)|load8(s, at+8))&highBits != 0 {
			return false
		}
	}
	seen = load8(s, max(len(s)-16, 0)) | load8(s, len(s)-8)
	return seen&highBits == 0
}

// firstWidth returns the size of the first character of s, which is not empty. As in Spark the lead byte alone decides,
// so that invalid UTF-8 is counted alike.
func firstWidth(s string) int {
	switch lead := s[0]; {
	case lead < 0xC2 || lead > 0xF4:
		return 1
	case lead < 0xE0:
		return min(2, len(s))
	case lead < 0xF0:
		return min(3, len(s))
	default:
		return min(4, len(s))
	}
}

// advance steps over n characters of s, or as many as it has, and returns the bytes and characters passed.
func advance(s string, n int) (size, chars int) {
	for chars < n && size < len(s) {
		if size+8 <= len(s) && load8(s, size)&highBits == 0 {
			step := min(8, n-chars)
			size, chars = size+step, chars+step
			continue
		}
		size, chars = size+firstWidth(s[size:]), chars+1
	}
	return size, chars
}

// Offset returns the size in bytes of the first n characters of s.
func Offset(s string, n int) int {
	size, _ := advance(s, n)
	return size
}

func countChars(s string) int {
	_, chars := advance(s, math.MaxInt)
	return chars
}

// Length returns the number of characters in a string, or of bytes in a binary. Trailing spaces count.
//
//sql:func length|len|char_length|character_length(expr string) int
func Length(s string) int32 { return int32(countChars(s)) }

// OctetLength returns the number of bytes in expr.
//
//sql:func octet_length(expr string) int
//sql:func octet_length(expr binary) int
func OctetLength(s string) int32 { return int32(len(s)) }

// BinaryLength returns the number of bytes in a binary.
//
//sql:func length|len|char_length|character_length(expr binary) int
func BinaryLength(s string) int32 { return int32(len(s)) }

// BitLength returns the number of bits in expr.
//
//sql:func bit_length(expr string) int
//sql:func bit_length(expr binary) int
func BitLength(s string) int32 { return int32(len(s)) * 8 }

// ASCII returns the code point of the first character of str, or 0 if it is empty.
//
//sql:func ascii(str string) int
func ASCII(str string) int32 {
	if str == "" {
		return 0
	}
	r, _ := utf8.DecodeRuneInString(str)
	return r
}

// Chr returns the character whose code is n modulo 256, or the empty string if n is negative.
//
//sql:func chr|char(n bigint) string
func Chr(cx *fn.Context, n int64) string {
	if n < 0 {
		return ""
	}
	return cx.Keep(utf8.AppendRune(cx.Buffer(), rune(n&0xFF)))
}

// Reverse returns the characters of str in reverse order.
//
//sql:func reverse(str string) string
func Reverse(cx *fn.Context, str string) string {
	buf := append(cx.Buffer(), str...)
	for len(str) > 0 {
		width := firstWidth(str)
		copy(buf[len(str)-width:], str[:width])
		str = str[width:]
	}
	return cx.Keep(buf)
}

// Trim removes spaces from both ends of str.
//
//sql:func trim|btrim(str string) string
func Trim(str string) string { return LTrim(RTrim(str)) }

// LTrim removes spaces from the start of str.
//
//sql:func ltrim(str string) string
func LTrim(str string) string { return strings.TrimLeft(str, " ") }

// RTrim removes spaces from the end of str.
//
//sql:func rtrim(str string) string
func RTrim(str string) string { return strings.TrimRight(str, " ") }

// TrimChars removes the characters of trimStr from both ends of str. It is also written trim(BOTH trimStr FROM str).
//
//sql:func trim(trimStr string, str string) string
func TrimChars(trimStr, str string) string { return strings.Trim(str, trimStr) }

// BTrimChars removes the characters of trimStr from both ends of str.
//
//sql:func btrim(str string, trimStr string) string
func BTrimChars(str, trimStr string) string { return strings.Trim(str, trimStr) }

// LTrimChars removes the characters of trimStr from the start of str. It is also written trim(LEADING trimStr FROM str).
//
//sql:func ltrim(trimStr string, str string) string
func LTrimChars(trimStr, str string) string { return strings.TrimLeft(str, trimStr) }

// RTrimChars removes the characters of trimStr from the end of str. It is also written trim(TRAILING trimStr FROM str).
//
//sql:func rtrim(trimStr string, str string) string
func RTrimChars(trimStr, str string) string { return strings.TrimRight(str, trimStr) }
