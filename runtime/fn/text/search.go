package text

import (
	"math/bits"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// shortText is the size up to which strings.Index compares at every offset, and index is faster.
const shortText = 256

// index is strings.Index, tuned for the short strings of a column. It tests eight offsets at once for the first and last
// bytes of the needle, as in Wojciech Muła's "SIMD-friendly algorithms for substring searching".
func index(s, needle string) int {
	span := len(needle) - 1
	lastBlock := len(s) - span - 8
	if span < 1 || lastBlock < 0 || len(s) > shortText {
		return strings.Index(s, needle)
	}
	first, last := lowBits*uint64(needle[0]), lowBits*uint64(needle[span])
	for block := 0; ; block = min(block+8, lastBlock) {
		differ := load8(s, block) ^ first | (load8(s, block+span) ^ last)
		for hits := (differ - lowBits) &^ differ & highBits; hits != 0; hits &= hits - 1 {
			if at := block + bits.TrailingZeros64(hits)/8; s[at:at+len(needle)] == needle {
				return at
			}
		}
		if block == lastBlock {
			return -1
		}
	}
}

// Contains returns true if right occurs in left.
//
//sql:func contains(left string, right string) boolean
//sql:func contains(left binary, right binary) boolean
func Contains(left, right string) bool { return index(left, right) >= 0 }

// StartsWith returns true if left begins with right.
//
//sql:func startswith(left string, right string) boolean
//sql:func startswith(left binary, right binary) boolean
func StartsWith(left, right string) bool { return strings.HasPrefix(left, right) }

// EndsWith returns true if left ends with right.
//
//sql:func endswith(left string, right string) boolean
//sql:func endswith(left binary, right binary) boolean
func EndsWith(left, right string) bool { return strings.HasSuffix(left, right) }

// Instr returns the position of the first substr in str, or 0 if there is none.
//
//sql:func instr(str string, substr string) int
func Instr(str, substr string) int32 {
	at := index(str, substr)
	if at < 0 {
		return 0
	}
	return Length(str[:at]) + 1
}

// Locate returns the position of the first substr in str at or after pos, or 0 if there is none.
// It is also written position(substr IN str).
//
//sql:func locate|position(substr string, str string, pos int = 1) int
func Locate(substr, str value.Opt[string], pos value.Opt[int32]) (int32, bool) {
	switch {
	case pos.Null:
		return 0, true
	case substr.Null || str.Null:
		return 0, false
	case pos.V < 1:
		return 0, true
	case substr.V == "":
		return 1, true
	}
	if found := Instr(str.V[Offset(str.V, int(pos.V)-1):], substr.V); found > 0 {
		return found + pos.V - 1, true
	}
	return 0, true
}

// FindInSet returns the position of str in the comma-separated list, or 0 if it is not there.
//
//sql:func find_in_set(str string, list string) int
func FindInSet(str, list string) int32 {
	position := int32(1)
	for item := range strings.SplitSeq(list, ",") {
		if item == str {
			return position
		}
		position++
	}
	return 0
}
