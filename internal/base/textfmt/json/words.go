package json

import (
	"encoding/binary"
	"math/bits"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The functions here test a word of eight bytes at once. Each is small enough to be inlined.

const (
	wordSize   = 8
	ones, tops = 0x0101010101010101, 0x8080808080808080
)

// wordAt returns the bytes from pos on, with zeros past the end. The text must have at least wordSize bytes.
func wordAt(text string, pos int) uint64 {
	last := len(text) - wordSize
	if pos <= last {
		return binary.LittleEndian.Uint64(value.Bytes(text[pos : pos+wordSize]))
	}
	return binary.LittleEndian.Uint64(value.Bytes(text[last:])) >> (8 * uint(pos-last))
}

// specials marks the first quote, backslash or control character of word by its top bit, and perhaps later bytes.
func specials(word uint64) uint64 {
	return ((word ^ '"'*ones - ones) | (word ^ '\\'*ones - ones) | (word - ' '*ones)) &^ word & tops
}

// nonDigits is specials for what is no digit.
func nonDigits(word uint64) uint64 { return ((word + (0x7f-'9')*ones) | (word - '0'*ones)) & tops }

// firstMarked returns the place of the first byte that is marked, or wordSize.
func firstMarked(marks uint64) int { return bits.TrailingZeros64(marks) >> 3 }
