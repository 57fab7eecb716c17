package json

import (
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// AsString is [Node.AsString] for the text of a value that a [Skipper] has taken. It may return a view of plain.
func AsString(a *value.Arena, plain string) string {
	switch c := plain[0]; {
	case c == '"' && strings.IndexByte(plain, '\\') < 0:
		return plain[1 : len(plain)-1]
	case c == '"':
		return a.Keep(appendUnescaped(a.Buffer(), plain))
	case !isOpener(c) && isCompactScalar(plain):
		return plain
	default:
		return a.Keep(appendCompact(a, a.Buffer(), plain))
	}
}

// appendUnescaped appends the characters of a string in plain JSON.
func appendUnescaped(buf []byte, quoted string) []byte {
	p := Parser{text: quoted[:len(quoted)-1], pos: 1}
	for {
		run := strings.IndexByte(p.text[p.pos:], '\\')
		if run < 0 {
			return append(buf, p.text[p.pos:]...)
		}
		buf = append(buf, p.text[p.pos:p.pos+run]...)
		p.pos += run
		r, _ := p.escape()
		buf = utf8.AppendRune(buf, r)
	}
}

// appendCompact appends a value in plain JSON as [writer.node] would write it.
func appendCompact(a *value.Arena, buf []byte, plain string) []byte {
	s, copied := Skipper{Text: plain}, 0
	for pos := 0; pos < len(plain); {
		c := plain[pos]
		switch {
		case isOpener(c), isCloser(c), c == ',', c == ':':
			pos++
		case isSpace(c):
			buf = append(buf, plain[copied:pos]...)
			pos = s.Blanks(pos)
			copied = pos
		default:
			end := s.Value(pos, 0)
			if scalar := plain[pos:end]; !isCompactScalar(scalar) {
				buf = appendRewritten(a, append(buf, plain[copied:pos]...), scalar)
				a.Fit(len(buf))
				copied = end
			}
			pos = end
		}
	}
	return append(buf, plain[copied:]...)
}

// appendRewritten appends a string or a number as [writer.node] would write it.
func appendRewritten(a *value.Arena, buf []byte, plain string) []byte {
	w := writer{buf: buf}
	switch {
	case plain[0] == '"':
		w.quote(AsString(a, plain))
	case numberKind(plain) == Integer:
		w.integer(plain)
	default:
		w.float(value.PackIn(a, Node{{text: plain}}.float(64)))
	}
	return w.buf
}

func numberKind(plain string) Kind {
	for i := range len(plain) {
		if plain[i] == '.' || plain[i]|' ' == 'e' {
			return Float
		}
	}
	return Integer
}

// isCompactScalar reports whether a scalar in plain JSON is sure to be written back as it stands.
// A fraction is if a double keeps all its digits, it has no spare zero, and its size calls for no exponent.
func isCompactScalar(plain string) bool {
	const exactDigits, mostWholeDigits = 15, 7
	if plain[0] == '"' {
		return strings.IndexByte(plain, '\\') < 0 && utf8.ValidString(plain)
	}
	if plain[0] > '9' {
		return true
	}
	s := Skipper{Text: strings.TrimPrefix(plain, "-")}
	size, point := len(s.Text), s.digits(0)
	if point == size {
		return plain != "-0"
	}
	return s.Text[point] == '.' && s.digits(point+1) == size && size-1 <= exactDigits && point <= mostWholeDigits &&
		(s.Text[size-1] != '0' || size == point+2) && !strings.HasPrefix(s.Text, "0.000")
}
