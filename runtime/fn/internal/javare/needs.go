package javare

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
)

// needs says on which inputs a pattern's linear form would not do what Java does.
type needs uint8

const (
	onFinalLineEnd needs = 1 << iota // those that end with a line terminator
	onLineEnds                       // those with one anywhere
	onMarks                          // those with a non-spacing mark, which belongs to a word only after a letter or digit
	onNonASCII
	always
)

// arisesIn reports whether s is one of those inputs.
func (n needs) arisesIn(s string) bool {
	if n&always != 0 {
		return true
	}
	if n&onFinalLineEnd != 0 {
		if last, _ := utf8.DecodeLastRuneInString(s); isLineEnd(last) {
			return true
		}
	}
	if n&onLineEnds != 0 && strings.ContainsFunc(s, isLineEnd) {
		return true
	}
	if n&(onMarks|onNonASCII) == 0 || text.IsASCII(s) {
		return false
	}
	return n&onNonASCII != 0 || hasMark(s)
}

func isLineEnd(r rune) bool {
	return r == '\n' || r == '\r' || r == 0x85 || r == 0x2028 || r == 0x2029
}

func hasMark(s string) bool {
	const firstMark = 0x300
	for _, r := range s {
		if r >= firstMark && unicode.Is(unicode.Mn, r) {
			return true
		}
	}
	return false
}
