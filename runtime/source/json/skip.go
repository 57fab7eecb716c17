package json

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// skipper finds the ends of values in plain JSON, and builds nothing. Its methods return -1 for any other text,
// which is left to the parser to accept or to explain.
type skipper struct {
	text  string
	lines bool // a value may not span lines
}

// Values beyond these sizes are left to the parser, which knows the limits.
const (
	plainDepth  = 64
	plainDigits = 100
)

// at returns the byte at pos, or 0 past the end.
func (s *skipper) at(pos int) byte {
	if uint(pos) < uint(len(s.text)) {
		return s.text[pos]
	}
	return 0
}

func (s *skipper) blanks(pos int) int {
	for uint(pos) < uint(len(s.text)) {
		if c := s.text[pos]; c > ' ' || c != ' ' && c != '\t' && (s.lines || c != '\n' && c != '\r') {
			break
		}
		pos++
	}
	return pos
}

func (s *skipper) value(pos, depth int) int {
	switch c := s.at(pos); {
	case c == '"':
		return s.quoted(pos)
	case c-'0' <= 9, c == '-':
		return s.number(pos)
	case c == '{', c == '[':
		return s.container(pos, depth)
	}
	for _, word := range [...]string{"null", "true", "false"} {
		if strings.HasPrefix(s.text[pos:], word) {
			return pos + len(word)
		}
	}
	return -1
}

// unescaped returns the offset of the next quote, backslash or control character, or the end. It tests eight bytes at once.
func (s *skipper) unescaped(pos int) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	text := value.Bytes(s.text)
	for ; pos+8 <= len(text); pos += 8 {
		word := binary.LittleEndian.Uint64(text[pos:])
		if found := ((word ^ '"'*ones - ones) | (word ^ '\\'*ones - ones) | (word - ' '*ones)) &^ word & tops; found != 0 {
			return pos + bits.TrailingZeros64(found)/8
		}
	}
	for pos < len(text) && text[pos] >= ' ' && text[pos] != '"' && text[pos] != '\\' {
		pos++
	}
	return pos
}

func (s *skipper) quoted(pos int) int {
	for pos++; ; pos += 2 {
		if pos = s.unescaped(pos); s.at(pos) == '"' {
			return pos + 1
		}
		if s.at(pos) != '\\' || strings.IndexByte(`"\/bfnrt`, s.at(pos+1)) < 0 && !isCodeUnit(s.text[pos+1:]) {
			return -1
		}
	}
}

func isCodeUnit(text string) bool {
	const length = len("uXXXX")
	return len(text) >= length && text[0] == 'u' && strings.Trim(text[1:length], "0123456789abcdefABCDEF") == ""
}

func (s *skipper) number(start int) int {
	if s.text[start] == '-' {
		start++
	}
	end := textfile.SkipDigits(s.text, start)
	if end == start || s.text[start] == '0' && end > start+1 {
		return -1
	}
	if s.at(end) == '.' {
		end = s.digits(end + 1)
	}
	if s.at(end)|' ' == 'e' {
		if sign := s.at(end + 1); sign == '+' || sign == '-' {
			end++
		}
		end = s.digits(end + 1)
	}
	if end-start > plainDigits {
		return -1
	}
	return end
}

func (s *skipper) digits(pos int) int {
	if end := textfile.SkipDigits(s.text, pos); end > pos {
		return end
	}
	return -1
}

func (s *skipper) container(pos, depth int) int {
	closer := s.text[pos] + (']' - '[')
	if end := s.blanks(pos + 1); s.at(end) == closer {
		return end + 1
	}
	for depth < plainDepth {
		if pos = s.blanks(pos + 1); closer == '}' {
			if s.at(pos) != '"' {
				return -1
			}
			if pos = s.blanks(s.quoted(pos)); s.at(pos) != ':' {
				return -1
			}
			pos = s.blanks(pos + 1)
		}
		if pos = s.blanks(s.value(pos, depth+1)); s.at(pos) == closer {
			return pos + 1
		} else if s.at(pos) != ',' {
			return -1
		}
	}
	return -1
}
