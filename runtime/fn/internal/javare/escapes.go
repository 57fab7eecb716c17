package javare

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

func (t *translator) terminators() runeSet {
	if t.flags&unixLines != 0 {
		return spans("\n\n")
	}
	return lineEnds
}

// notInCRLF holds everywhere but in the middle of a two-character line terminator.
func (t *translator) notInCRLF() string {
	if t.flags&unixLines != 0 {
		return ""
	}
	return `(?!(?<=\r)\n)`
}

func (t *translator) lineStart() fragment {
	t.looksBack = true
	if t.flags&multiline == 0 {
		return shared(`\A`, 0)
	}
	t.needs |= always // Java's does not match at the end, even of the empty string
	return shared(`(?<!`+t.terminators().complement().String()+`)(?!\z)`+t.notInCRLF(), 0)
}

func (t *translator) lineEnd(ofAnyLine bool) fragment {
	t.needs |= onFinalLineEnd
	ends := t.terminators()
	if ofAnyLine {
		t.needs |= onLineEnds
		return fragment{`\z`, `(?!` + ends.complement().String() + `)` + t.notInCRLF(), 0}
	}
	last := ends.String()
	if t.flags&unixLines == 0 {
		last += `|\r\n`
	}
	return fragment{`\z`, `(?=(?:` + last + `)?\z)` + t.notInCRLF(), 0}
}

// boundary is \b or \B. In Java 17, letters and digits of every script make words, with the marks that follow them.
func (t *translator) boundary(letter rune) fragment {
	t.needs, t.looksBack = t.needs|onMarks, true
	word, endsWord := `[\p{L}\p{Nd}_]`, `_|[\p{L}\p{Nd}]\p{Mn}*`
	startsWord := word + `|(?<=[\p{L}\p{Nd}]\p{Mn}*)\p{Mn}`
	if t.flags&unicodeClasses != 0 {
		t.needs |= onNonASCII
		endsWord = t.oneOf(shorthand('w', t.flags)).linear
		startsWord = endsWord
	}
	either := fmt.Sprintf(`(?<=%s)(?!%s)|(?<!%[1]s)(?=%[2]s)`, endsWord, startsWord)
	if letter == 'B' {
		return fragment{`\B`, `(?!` + either + `)`, 0}
	}
	return fragment{`\b`, `(?:` + either + `)`, 0}
}

// escape reads what follows a backslash outside a class.
func (t *translator) escape() fragment {
	switch r := t.raw(); r {
	case 'A':
		t.looksBack = true
		return shared(`\A`, 0)
	case 'z':
		return shared(`\z`, 0)
	case 'Z':
		return t.lineEnd(false)
	case 'G':
		t.needs |= always
		return shared(`\G`, 0)
	case 'b', 'B':
		if strings.HasPrefix(string(t.rest[:min(len(t.rest), 2)]), "{g") {
			t.refuse(`the grapheme boundary \b{g}`)
		}
		return t.boundary(r)
	case 'R':
		return shared(`(?:\r\n|`+verticalSpace.String()+`)`, 1)
	case 'X':
		t.refuse(`the grapheme cluster \X`)
		return fragment{}
	case 'k':
		if !t.accept('<') {
			t.fail(`\k is not followed by <name>`)
		}
		name := t.until('>')
		if t.names[name] == 0 {
			t.fail("no earlier group is named <%s>", name)
		}
		return t.reference(t.names[name])
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		group := int(r - '0')
		for d := t.peek(); d >= '0' && d <= '9' && group*10+int(d-'0') <= t.groups; d = t.peek() {
			group = group*10 + int(t.raw()-'0')
		}
		return t.reference(group)
	default:
		if set, ok := t.escapedClass(r); ok {
			return t.oneOf(set)
		}
		char := t.escapedChar(r)
		return t.oneOf(folded(char, char, t.flags))
	}
}

func (t *translator) reference(group int) fragment {
	t.needs, t.lastRef = t.needs|always, max(t.lastRef, group)
	if t.flags&ignoreCase != 0 {
		return shared(fmt.Sprintf(`(?i:\k<%d>)`, group), 0)
	}
	return shared(fmt.Sprintf(`\k<%d>`, group), 0)
}

// escapedClass reads the class that \letter starts, if it does.
func (t *translator) escapedClass(letter rune) (set runeSet, ok bool) {
	switch letter {
	case 'd', 'D', 's', 'S', 'w', 'W', 'h', 'H', 'v', 'V':
		set = shorthand(unicode.ToLower(letter), t.flags)
	case 'p', 'P':
		name := string(t.next())
		if name == "{" {
			name = t.until('}')
		}
		set = property(name, t.flags)
		if set == nil && (strings.HasPrefix(name, "In") || strings.HasPrefix(name, "bl") || strings.HasPrefix(name, "java")) {
			t.refuse(`\p{` + name + `}`)
		} else if set == nil {
			t.fail("no character property is named {%s}", name)
		}
	default:
		return nil, false
	}
	if unicode.IsUpper(letter) {
		return set.complement(), true
	}
	return set, true
}

// escapedChar reads the one character that \r starts.
func (t *translator) escapedChar(r rune) rune {
	if at := strings.IndexRune("tnrfae", r); at >= 0 {
		return rune("\t\n\r\f\a\x1B"[at])
	}
	switch {
	case r == '0':
		return t.octal()
	case r == 'x' && t.accept('{'):
		return t.hex(t.until('}'))
	case r == 'x':
		return t.hexDigits(2)
	case r == 'u':
		return t.utf16Escape()
	case r == 'c' && t.peek() != endOfPattern:
		return t.raw() ^ 64
	case r == 'N':
		t.refuse(`the named character \N{...}`)
	case r == endOfPattern:
		t.fail("it ends with a backslash")
	case r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		t.fail(`\%c is not an escape here`, r)
	}
	return max(r, 0)
}

func (t *translator) octal() (code rune) {
	digits := 0
	for ; digits < 3 && code < 0o40 && t.peek() >= '0' && t.peek() <= '7'; digits++ {
		code = code*8 + t.raw() - '0'
	}
	if digits == 0 {
		t.fail(`\0 is not followed by an octal digit`)
	}
	return code
}

func (t *translator) hex(digits string) rune {
	code, err := strconv.ParseUint(digits, 16, 32)
	if err != nil || code > unicode.MaxRune {
		t.fail("%q is not the hexadecimal code of a character", digits)
		return 0
	}
	return rune(code)
}

func (t *translator) hexDigits(n int) rune {
	digits := make([]rune, n)
	for i := range digits {
		digits[i] = t.next()
	}
	return t.hex(string(digits))
}

// utf16Escape reads the digits of \uXXXX, and the escape after it if the two are a surrogate pair.
func (t *translator) utf16Escape() rune {
	high := t.hexDigits(4)
	if before := t.rest; utf16.IsSurrogate(high) {
		if t.accept('\\') && t.accept('u') {
			if pair := utf16.DecodeRune(high, t.hexDigits(4)); pair != unicode.ReplacementChar {
				return pair
			}
		}
		if t.err == nil {
			t.rest = before
		}
	}
	return high
}

// class reads what follows a [, up to and including its ].
func (t *translator) class() runeSet {
	defer t.descend()()
	negated := len(t.rest) > 0 && t.rest[0] == '^' && t.accept('^')
	var operands []runeSet // of &&
	var members []runeSet
	for first := true; first || !t.accept(']'); first = false {
		switch {
		case t.peek() == endOfPattern:
			t.fail("a character class is not closed")
			return nil
		case t.accept('['):
			members = append(members, t.class())
		case len(t.rest) > 1 && t.rest[0] == '&' && t.rest[1] == '&':
			t.rest = t.rest[2:]
			if members != nil {
				operands, members = append(operands, union(members...)), nil
			}
		default:
			members = append(members, t.classMember())
		}
	}
	if members != nil {
		operands = append(operands, union(members...))
	}
	if operands == nil {
		t.fail("&& has nothing on either side")
		return nil
	}
	set := operands[0]
	for _, operand := range operands[1:] {
		set = set.intersect(operand)
	}
	if negated {
		return set.complement()
	}
	return set
}

// classMember reads a character, a range or an escaped class.
func (t *translator) classMember() runeSet {
	lo := t.next()
	if lo == '\\' {
		letter := t.raw()
		if set, ok := t.escapedClass(letter); ok {
			return set
		}
		lo = t.escapedChar(letter)
	}
	hi := lo
	if t.peek() == '-' && len(t.rest) > 1 && t.rest[1] != '[' && t.rest[1] != ']' {
		t.raw()
		if hi = t.next(); hi == '\\' {
			hi = t.escapedChar(t.raw())
		}
		if hi < lo {
			t.fail("the range %c-%c is in the wrong order", lo, hi)
			return nil
		}
	}
	return folded(lo, hi, t.flags)
}
