// Package search finds the punctuation of text formats, with vector instructions where there are some.
package search

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

const (
	// block is the bytes that are compared at once.
	block = 64
	// stretch bounds the room that is made for offsets before it is known how many there are.
	stretch = 64 * block
)

// AppendOffsets appends the offset of each b in text[from:to]. It is fastest if the text goes on for a while after that.
func AppendOffsets(offsets []int32, text string, from, to int, b byte) []int32 {
	for from < to {
		end := min(to, from+stretch, len(text)-block)
		if end <= from {
			return appendOneByOne(offsets, text[:to], from, b)
		}
		known := len(offsets)
		offsets = slices.Grow(offsets, end-from+block)
		offsets = offsets[:known+putOffsets(offsets[known:cap(offsets)], text, from, end, b)]
		from = end
	}
	return offsets
}

func appendOneByOne(offsets []int32, text string, from int, b byte) []int32 {
	for {
		at := strings.IndexByte(text[from:], b)
		if at < 0 {
			return offsets
		}
		offsets = append(offsets, int32(from+at))
		from += at + 1
	}
}

// putOffsetsGo returns how many it has found. The text has a block to spare after to, and so has the room for offsets.
func putOffsetsGo(offsets []int32, text string, from, to int, b byte) (count int) {
	for ; from < to; from += block {
		mask := matchBytes((*[block]byte)(value.Bytes(text[from:])), b)
		if to-from < block {
			mask &= 1<<uint(to-from) - 1
		}
		out := offsets[count:][:block]
		count += bits.OnesCount64(mask)
		// Eight at a time, with some to spare, so that the number of turns is easy to predict.
		for ; mask != 0; out = out[8:] {
			for i := range out[:8] {
				out[i] = int32(from + bits.TrailingZeros64(mask))
				mask &= mask - 1
			}
		}
	}
	return count
}

// matchBytes returns a bit for each of the bytes that is b.
func matchBytes(bytes *[block]byte, b byte) uint64 {
	const ones, low, gather = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x0002040810204081
	pattern := ones * uint64(b)
	match := func(word []byte) uint64 {
		x := binary.LittleEndian.Uint64(word) ^ pattern
		return ^((x&low + low) | x | low) * gather >> 56
	}
	return match(bytes[:]) | match(bytes[8:])<<8 | match(bytes[16:])<<16 | match(bytes[24:])<<24 |
		match(bytes[32:])<<32 | match(bytes[40:])<<40 | match(bytes[48:])<<48 | match(bytes[56:])<<56
}

// Set is some ASCII characters.
type Set struct {
	has [256]uint8
	// byLowHalf has, for each low half of a byte, a bit for each high half with which it is in the set.
	byLowHalf [16]uint8
}

// NewSet returns the set of the characters of a text, which must be ASCII.
func NewSet(characters string) *Set {
	s := new(Set)
	for _, c := range []byte(characters) {
		if c >= utf8.RuneSelf {
			panic("search: a set holds only ASCII")
		}
		s.has[c] = 1
		s.byLowHalf[c&15] |= 1 << (c >> 4)
	}
	return s
}

// OccursIn reports whether text has one of the characters.
func (s *Set) OccursIn(text string) bool { return occurs(s, text) }

func occursGo(s *Set, text string) bool {
	var found uint8
	for i := range len(text) {
		found |= s.has[text[i]]
	}
	return found != 0
}
