package text

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Contains returns true if right occurs in left.
//
//sql:func contains(left string, right string) boolean
//sql:func contains(left binary, right binary) boolean
func Contains(left, right string) bool { return Index(left, right) >= 0 }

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
	at := Index(str, substr)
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
