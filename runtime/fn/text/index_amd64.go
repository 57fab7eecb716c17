package text

import (
	"math/bits"
	"strings"
	"unsafe"
)

// shortText is the size up to which a needle that nearly matches everywhere cannot cost much.
const shortText = 512

// Index is strings.Index, tuned for the short strings of a column. It tests many offsets at once for the first and last
// bytes of the needle, as in Wojciech Muła's "SIMD-friendly algorithms for substring searching".
func Index(s, needle string) int {
	span := len(needle) - 1
	lastBlock := len(s) - span - 16
	if span < 1 || lastBlock < 0 || len(s) > shortText {
		return strings.Index(s, needle)
	}
	for start := 0; ; start = min(start+64, lastBlock) {
		hits := candidates(unsafe.StringData(s[start:]), lastBlock-start, span, needle[0], needle[span])
		for ; hits != 0; hits &= hits - 1 {
			if at := start + bits.TrailingZeros64(hits); s[at:at+len(needle)] == needle {
				return at
			}
		}
		if start+48 >= lastBlock {
			return -1
		}
	}
}

// candidates sets bit i if text[i] is first and text[i+span] is last, for i below 64 and below lastBlock+16.
// It has no branch, because a row's length cannot be predicted.
//
//go:noescape
func candidates(text *byte, lastBlock, span int, first, last byte) uint64
