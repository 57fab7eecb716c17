package json

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Spark's limits on how deep values nest, and on how long a number is.
const (
	maxDepth  = 1000
	maxDigits = 1000
)

// SyntaxError says where text stops being JSON.
type SyntaxError struct {
	Offset   int
	Expected string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("expected %s at byte %d", e.Expected, e.Offset+1)
}

// Parser parses one value after another, and reuses its memory.
type Parser struct {
	Syntax
	// Limits, if set, bounds the parser's memory, which for a long array is many times its text.
	Limits *value.Arena

	text      string
	pos       int
	tokens    []token
	unescaped []byte
}

// Parse returns the first value in text and ignores what follows, as Spark does. It returns nil if text is blank.
func (p *Parser) Parse(text string) (Node, error) {
	p.text, p.pos, p.tokens, p.unescaped = text, 0, p.tokens[:0], p.unescaped[:0]
	p.peek()
	if p.pos == len(text) {
		return nil, nil
	}
	if err := p.value(1); err != nil {
		return nil, err
	}
	if kind := p.tokens[0].kind; (kind == Integer || kind == Float) && p.pos < len(text) && !isSpace(text[p.pos]) {
		return nil, p.expected("the end of the number")
	}
	return p.tokens, nil
}

// SkipBlanks returns how many bytes of spaces and comments text starts with.
func (p *Parser) SkipBlanks(text string) int {
	p.text, p.pos = text, 0
	p.peek()
	return p.pos
}

func (p *Parser) expected(what string) error { return &SyntaxError{p.pos, what} }

func (p *Parser) emit(kind Kind, text string) {
	if len(p.tokens) == cap(p.tokens) && p.Limits != nil {
		p.Limits.Fit(len(p.tokens) * int(unsafe.Sizeof(token{})))
	}
	p.tokens = append(p.tokens, token{kind: kind, size: 1, text: text})
}

// peek skips spaces and comments, and returns the next byte, or 0 at the end.
func (p *Parser) peek() byte {
	for p.pos < len(p.text) {
		c := p.text[p.pos]
		if isSpace(c) {
			p.pos++
		} else if c != '/' || !p.Comments || !p.skipComment() {
			return c
		}
	}
	return 0
}

func (p *Parser) skipComment() bool {
	rest := p.text[p.pos:]
	if strings.HasPrefix(rest, "//") {
		p.span(func(r rune) bool { return r != '\n' && r != '\r' })
		return true
	}
	if body, ok := strings.CutPrefix(rest, "/*"); ok {
		if _, after, closed := strings.Cut(body, "*/"); closed {
			p.pos = len(p.text) - len(after)
			return true
		}
	}
	return false
}

// span consumes and returns the characters that match.
func (p *Parser) span(match func(rune) bool) string {
	rest := p.text[p.pos:]
	matched := rest[:len(rest)-len(strings.TrimLeftFunc(rest, match))]
	p.pos += len(matched)
	return matched
}

// take consumes the next byte if it is a or b.
func (p *Parser) take(a, b byte) bool {
	if p.pos < len(p.text) && (p.text[p.pos] == a || p.text[p.pos] == b) {
		p.pos++
		return true
	}
	return false
}

func (p *Parser) value(depth int) (err error) {
	c := p.peek()
	start, first := p.pos, len(p.tokens)
	switch {
	case c == '{':
		err = p.container(Object, '}', depth)
	case c == '[':
		err = p.container(Array, ']', depth)
	case p.isQuote(c):
		err = p.quoted()
	case isDigit(c), c == '-' && p.pos+1 < len(p.text) && isDigit(p.text[p.pos+1]):
		err = p.number()
	default:
		err = p.word()
	}
	if err == nil {
		p.tokens[first].start, p.tokens[first].end = int32(start), int32(p.pos)
	}
	return err
}

func (p *Parser) container(kind Kind, closer byte, depth int) error {
	if depth > maxDepth {
		return p.expected(fmt.Sprintf("at most %d levels of nesting", maxDepth))
	}
	start, first := p.pos, len(p.tokens)
	p.emit(kind, "")
	p.pos++
	for more := p.peek() != closer; more; more = p.peek() == ',' && p.take(',', ',') {
		if kind == Object {
			if err := p.name(); err != nil {
				return err
			}
		}
		if err := p.value(depth + 1); err != nil {
			return err
		}
	}
	if !p.take(closer, closer) {
		return p.expected("a comma or " + string(closer))
	}
	p.tokens[first] = token{kind: kind, size: int32(len(p.tokens) - first), text: p.text[start:p.pos]}
	return nil
}

// name reads a member's name and the colon after it.
func (p *Parser) name() error {
	if p.isQuote(p.peek()) {
		if err := p.quoted(); err != nil {
			return err
		}
	} else if name := p.span(p.inUnquotedName); name != "" {
		p.emit(String, name)
	} else {
		return p.expected("a name in quotes")
	}
	if p.peek() != ':' {
		return p.expected("a colon")
	}
	p.pos++
	return nil
}

func (p *Parser) inUnquotedName(r rune) bool {
	return p.UnquotedNames && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_$@#*+-", r))
}

func (p *Parser) word() error {
	start := p.pos
	p.take('+', '-')
	p.span(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' })
	word := p.text[start:p.pos]
	switch _, isNonNumber := nonNumber(word); {
	case word == "null":
		p.emit(Null, word)
	case word == "true", word == "false":
		p.emit(Bool, word)
	case isNonNumber && p.NonNumbers:
		p.emit(Float, word)
	default:
		return &SyntaxError{start, "a value"}
	}
	return nil
}

func (p *Parser) number() error {
	start, kind := p.pos, Integer
	p.take('-', '-')
	if whole := p.digits(); whole > 1 && p.text[p.pos-whole] == '0' && !p.LeadingZeros {
		return &SyntaxError{start, "a number with no leading zero"}
	}
	if p.take('.', '.') {
		kind = Float
		if p.digits() == 0 {
			return p.expected("a digit")
		}
	}
	if p.take('e', 'E') {
		p.take('+', '-')
		kind = Float
		if p.digits() == 0 {
			return p.expected("a digit")
		}
	}
	if p.pos-start > maxDigits {
		return &SyntaxError{start, fmt.Sprintf("a number of at most %d digits", maxDigits)}
	}
	p.emit(kind, p.text[start:p.pos])
	return nil
}

func (p *Parser) digits() int {
	start := p.pos
	for p.pos < len(p.text) && isDigit(p.text[p.pos]) {
		p.pos++
	}
	return p.pos - start
}

// quoted reads a string. One with no escapes is a view of the text.
func (p *Parser) quoted() error {
	quote, start := p.text[p.pos], len(p.unescaped)
	p.pos++
	for plain := p.pos; p.pos < len(p.text); {
		switch c := p.text[p.pos]; {
		case c == quote:
			text := p.text[plain:p.pos]
			if len(p.unescaped) > start {
				p.unescaped = append(p.unescaped, text...)
				text = value.View(p.unescaped[start:])
			}
			p.emit(String, text)
			p.pos++
			return nil
		case c == '\\':
			p.unescaped = append(p.unescaped, p.text[plain:p.pos]...)
			r, ok := p.escape()
			if !ok {
				return p.expected("a known escape")
			}
			p.unescaped, plain = utf8.AppendRune(p.unescaped, r), p.pos
		case c < ' ' && !p.ControlChars:
			return p.expected("an escape in place of a control character")
		default:
			p.pos++
		}
	}
	return p.expected("a closing quote")
}

// The escapes of one letter, and the characters that they stand for.
const (
	escapeLetters = `"\bfnrt`
	escapedChars  = "\"\\\b\f\n\r\t"
)

func (p *Parser) escape() (rune, bool) {
	r, size := utf8.DecodeRuneInString(p.text[p.pos+1:])
	if r == 'u' {
		return p.unicodeEscape()
	}
	if i := strings.IndexRune(escapeLetters, r); i >= 0 {
		r = rune(escapedChars[i])
	} else if size == 0 || r != '/' && !p.AnyEscape && (r != '\'' || !p.SingleQuotes) {
		return 0, false
	}
	p.pos += 1 + size
	return r, true
}

// unicodeEscape reads \uXXXX, or two that make a surrogate pair. Half a pair becomes a question mark, as in Java.
func (p *Parser) unicodeEscape() (rune, bool) {
	r, ok := p.codeUnit()
	if !utf16.IsSurrogate(r) {
		return r, ok
	}
	after := p.pos
	low, _ := p.codeUnit()
	if r = utf16.DecodeRune(r, low); r == unicode.ReplacementChar {
		r, p.pos = '?', after
	}
	return r, true
}

func (p *Parser) codeUnit() (rune, bool) {
	const length = len(`\uXXXX`)
	rest := p.text[p.pos:]
	if len(rest) < length || !strings.HasPrefix(rest, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(rest[2:length], 16, 16)
	if err != nil {
		return 0, false
	}
	p.pos += length
	return rune(unit), true
}

func (p *Parser) isQuote(c byte) bool { return c == '"' || c == '\'' && p.SingleQuotes }

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
