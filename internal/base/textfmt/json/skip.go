package json

import "strings"

// Skipper finds the ends of values in plain JSON, and builds nothing. Its methods return -1 for any other text,
// which is left to the [Parser] to accept or to explain. Given -1, they return it.
type Skipper struct {
	Text  string
	Lines bool // a value may not span lines
}

// Values beyond these sizes are left to the parser, which knows the limits.
const (
	plainDepth  = 64
	PlainDigits = 100
)

// At returns the byte at pos, or 0 past the end.
func (s *Skipper) At(pos int) byte {
	if uint(pos) < uint(len(s.Text)) {
		return s.Text[pos]
	}
	return 0
}

// Blanks returns the end of the spaces at pos.
func (s *Skipper) Blanks(pos int) int {
	for uint(pos) < uint(len(s.Text)) {
		if c := s.Text[pos]; c > ' ' || c != ' ' && c != '\t' && (s.Lines || c != '\n' && c != '\r') {
			break
		}
		pos++
	}
	return pos
}

// Value returns the end of the value at pos, which lies within depth arrays and objects.
func (s *Skipper) Value(pos, depth int) int {
	switch c := s.At(pos); {
	case c == '"':
		if end := s.Unescaped(pos + 1); s.At(end) == '"' {
			return end + 1
		}
		return s.quoted(pos)
	case c-'1' < 9:
		if len(s.Text) >= wordSize {
			if end := pos + firstMarked(nonDigits(wordAt(s.Text, pos))); s.At(end) == ',' || isCloser(s.At(end)) {
				return end
			}
		}
		return s.number(pos)
	case c == '{':
		return s.object(pos, depth)
	case c == '[':
		return s.array(pos, depth)
	case c == '0', c == '-':
		return s.number(pos)
	case c == 'n' && strings.HasPrefix(s.Text[pos:], "null"), c == 't' && strings.HasPrefix(s.Text[pos:], "true"):
		return pos + len("true")
	case c == 'f' && strings.HasPrefix(s.Text[pos:], "false"):
		return pos + len("false")
	default:
		return -1
	}
}

// Unescaped returns the offset of the next quote, backslash or control character, or the end.
func (s *Skipper) Unescaped(pos int) int {
	text := s.Text
	for ; len(text) >= wordSize; pos += wordSize {
		if marks := specials(wordAt(text, pos)); marks != 0 {
			return pos + firstMarked(marks)
		}
	}
	for pos < len(text) && text[pos] >= ' ' && text[pos] != '"' && text[pos] != '\\' {
		pos++
	}
	return pos
}

func (s *Skipper) quoted(pos int) int {
	for pos++; ; pos += 2 {
		pos = s.Unescaped(pos)
		if s.At(pos) == '"' {
			return pos + 1
		}
		if s.At(pos) != '\\' || strings.IndexByte(`"\/bfnrt`, s.At(pos+1)) < 0 && !isCodeUnit(s.Text[pos+1:]) {
			return -1
		}
	}
}

func isCodeUnit(text string) bool {
	const length = len("uXXXX")
	if len(text) < length || text[0] != 'u' {
		return false
	}
	for _, c := range []byte(text[1:length]) {
		if !isDigit(c) && (c|' ' < 'a' || c|' ' > 'f') {
			return false
		}
	}
	return true
}

func (s *Skipper) number(start int) int {
	if s.Text[start] == '-' {
		start++
	}
	end := s.digits(start)
	if end == start || s.Text[start] == '0' && end > start+1 {
		return -1
	}
	if s.At(end) == '.' {
		end = s.someDigits(end + 1)
	}
	if s.At(end)|' ' == 'e' {
		if sign := s.At(end + 1); sign == '+' || sign == '-' {
			end++
		}
		end = s.someDigits(end + 1)
	}
	if end-start > PlainDigits {
		return -1
	}
	return end
}

func (s *Skipper) digits(pos int) int {
	text := s.Text
	for ; len(text) >= wordSize && pos >= 0; pos += wordSize {
		if marks := nonDigits(wordAt(text, pos)); marks != 0 {
			return pos + firstMarked(marks)
		}
	}
	for uint(pos) < uint(len(text)) && text[pos]-'0' <= 9 {
		pos++
	}
	return pos
}

func (s *Skipper) someDigits(pos int) int {
	if end := s.digits(pos); end > pos {
		return end
	}
	return -1
}

func (s *Skipper) array(pos, depth int) int {
	pos, more := s.Enter(pos, depth)
	for more {
		pos, more = s.Next(s.Value(pos, depth+1), ']')
	}
	return pos
}

func (s *Skipper) object(pos, depth int) int {
	pos, more := s.Enter(pos, depth)
	for more {
		if s.At(pos) != '"' {
			return -1
		}
		end := s.Unescaped(pos+1) + 1
		if s.At(end-1) != '"' {
			end = s.quoted(pos)
		}
		end = s.Blanks(end)
		if s.At(end) != ':' {
			return -1
		}
		pos, more = s.Next(s.Value(s.Blanks(end+1), depth+1), '}')
	}
	return pos
}

func isOpener(c byte) bool { return c == '{' || c == '[' }

func isCloser(c byte) bool { return c|' ' == '}' }

// Enter returns the start of the first entry in the array or object at pos or, if it has none, its end.
func (s *Skipper) Enter(pos, depth int) (_ int, more bool) {
	closer := s.Text[pos] + (']' - '[')
	first := s.Blanks(pos + 1)
	switch {
	case depth >= plainDepth:
		return -1, false
	case s.At(first) == closer:
		return first + 1, false
	default:
		return first, true
	}
}

// Next returns the start of the entry after the one that ends at pos or, if that was the last, the offset past closer.
func (s *Skipper) Next(pos int, closer byte) (_ int, more bool) {
	pos = s.Blanks(pos)
	switch s.At(pos) {
	case ',':
		return s.Blanks(pos + 1), true
	case closer:
		return pos + 1, false
	default:
		return -1, false
	}
}

// name returns the name of the member at pos, which may not have escapes, and the start of its value.
func (s *Skipper) name(pos int) (name string, start int) {
	if s.At(pos) != '"' {
		return "", -1
	}
	end := s.Unescaped(pos + 1)
	colon := s.Blanks(end + 1)
	if s.At(end) != '"' || s.At(colon) != ':' {
		return "", -1
	}
	return s.Text[pos+1 : end], s.Blanks(colon + 1)
}

// EachMember calls visit with the name and the text of each member of the object that text starts with.
// It reports false, perhaps after some calls, unless that is an object in plain JSON whose names have no escapes.
func EachMember(text string, visit func(name, member string)) bool {
	s := Skipper{Text: text}
	pos := s.Blanks(0)
	if s.At(pos) != '{' {
		return false
	}
	pos, more := s.Enter(pos, 0)
	for more {
		name, start := s.name(pos)
		end := s.Value(start, 1)
		if end < 0 {
			return false
		}
		visit(name, text[start:end])
		pos, more = s.Next(end, '}')
	}
	return pos >= 0
}

// EachElement is EachMember for an array.
func EachElement(text string, visit func(element string)) bool {
	s := Skipper{Text: text}
	pos := s.Blanks(0)
	if s.At(pos) != '[' {
		return false
	}
	pos, more := s.Enter(pos, 0)
	for more {
		end := s.Value(pos, 1)
		if end < 0 {
			return false
		}
		visit(text[pos:end])
		pos, more = s.Next(end, ']')
	}
	return pos >= 0
}
