package datetime

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
)

// scanner reads a text from the left. After a failure it reads nonsense, and the caller checks once, at the end.
type scanner struct {
	rest   string
	failed bool
}

// isBlank reports whether Spark trims r from the ends of a text that it casts.
func isBlank(r rune) bool { return r <= ' ' || r == 0x7f }

func trim(text string) string { return strings.TrimFunc(text, isBlank) }

func (s *scanner) accept(c byte) bool {
	if s.rest == "" || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) require(ok bool) { s.failed = s.failed || !ok }

// sign reads an optional sign and returns 1 or -1.
func (s *scanner) sign() int64 {
	if s.accept('-') {
		return -1
	}
	s.accept('+')
	return 1
}

// digits reads all the digits ahead, of which there must be from least to most.
func (s *scanner) digits(least, most int) (digits string) {
	digits, s.rest = civil.CutDigits(s.rest)
	s.require(len(digits) >= least && len(digits) <= most)
	return digits
}

// number is digits for a number that is too short to overflow.
func (s *scanner) number(least, most int) (n int64) {
	for _, c := range []byte(s.digits(least, most)) {
		n = n*10 + int64(c-'0')
	}
	return n
}

// done reports whether the whole text was read and was well formed.
func (s *scanner) done() bool { return !s.failed && s.rest == "" }
