package javare

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

type flags uint8

// The flags, in the order of flagLetters.
const (
	ignoreCase flags = 1 << iota
	unixLines
	multiline
	dotAll
	unicodeCase
	comments
	unicodeClasses
)

const flagLetters = "idmsuxU"

// Limits on a pattern: how deep its groups and classes nest, and the size of its translation.
const (
	maxDepth = 500
	maxSize  = 8 << 20
)

// fragment is part of a pattern, spelt for each engine.
type fragment struct {
	linear, backtracking string
	minLength            int
}

func shared(text string, minLength int) fragment { return fragment{text, text, minLength} }

func (f fragment) within(before, after string) fragment {
	return fragment{before + f.linear + after, before + f.backtracking + after, f.minLength}
}

// join spells parts with sep between them.
func join(parts []fragment, sep string, minLength int) fragment {
	linear, backtracking := make([]string, len(parts)), make([]string, len(parts))
	for i, part := range parts {
		linear[i], backtracking[i] = part.linear, part.backtracking
	}
	return fragment{strings.Join(linear, sep), strings.Join(backtracking, sep), minLength}
}

// translator is a recursive-descent parser of java.util.regex.Pattern's syntax. Its first error ends the input.
type translator struct {
	rest      []rune
	flags     flags
	depth     int
	size      int
	err       error
	groups    int
	names     map[string]int
	lastRef   int // the highest group that a back reference names
	needs     needs
	looksBack bool // a match depends on what precedes it
}

const endOfPattern = rune(-1)

func translate(pattern string) (*translator, fragment) {
	t := &translator{rest: unquote(pattern), names: map[string]int{}}
	whole := t.alternatives()
	if t.peek() != endOfPattern {
		t.fail("a ) closes no group")
	}
	// Java lets a reference name a group that does not exist, and never matches it.
	if missing := t.lastRef - t.groups; missing > 0 {
		whole.backtracking += "(?:(?!)" + strings.Repeat("()", missing) + ")?"
	}
	return t, whole
}

// unquote rewrites the text between \Q and \E as escapes.
func unquote(pattern string) []rune {
	var plain []rune
	quoted := false
	for runes := []rune(pattern); len(runes) > 0; runes = runes[1:] {
		escape := runes[0] == '\\' && len(runes) > 1
		switch {
		case escape && (quoted && runes[1] == 'E' || !quoted && runes[1] == 'Q'):
			quoted, runes = !quoted, runes[1:]
		case quoted:
			plain = append(plain, []rune(fmt.Sprintf(`\x{%X}`, runes[0]))...)
		case escape:
			plain, runes = append(plain, runes[:2]...), runes[1:]
		default:
			plain = append(plain, runes[0])
		}
	}
	return plain
}

func (t *translator) fail(format string, args ...any) { t.stop(fmt.Errorf(format, args...)) }

// unsupported names something that Java has and we do not.
type unsupported string

func (u unsupported) Error() string { return string(u) + " is not supported" }
func (unsupported) Unwrap() error   { return errors.ErrUnsupported }

func (t *translator) refuse(feature string) {
	t.stop(unsupported(feature))
}

func (t *translator) stop(err error) {
	if t.err == nil {
		t.err = err
	}
	t.rest = nil
}

// raw takes the next character, even if it starts a comment.
func (t *translator) raw() rune {
	if len(t.rest) == 0 {
		return endOfPattern
	}
	r := t.rest[0]
	t.rest = t.rest[1:]
	return r
}

func (t *translator) peek() rune {
	for inComment := false; len(t.rest) > 0; t.rest = t.rest[1:] {
		r := t.rest[0]
		inComment = r == '#' || inComment && r != '\n' && r != '\r'
		if t.flags&comments == 0 || !inComment && r != ' ' && (r < '\t' || r > '\r') {
			return r
		}
	}
	return endOfPattern
}

func (t *translator) next() rune {
	t.peek()
	return t.raw()
}

func (t *translator) accept(r rune) bool { return t.peek() == r && t.raw() == r }

// until takes the text before the next closer, and the closer.
func (t *translator) until(closer rune) string {
	var text []rune
	for !t.accept(closer) {
		if t.peek() == endOfPattern {
			t.fail("a %c is missing", closer)
			break
		}
		text = append(text, t.raw())
	}
	return string(text)
}

func (t *translator) descend() (ascend func()) {
	t.depth++
	if t.depth > maxDepth {
		t.refuse(fmt.Sprintf("nesting more than %d deep", maxDepth))
	}
	return func() { t.depth-- }
}

func (t *translator) alternatives() fragment {
	branches := []fragment{t.sequence()}
	minLength := branches[0].minLength
	for t.accept('|') {
		branch := t.sequence()
		branches, minLength = append(branches, branch), min(minLength, branch.minLength)
	}
	return join(branches, "|", minLength)
}

func (t *translator) sequence() fragment {
	var parts []fragment
	minLength := 0
	for r := t.peek(); r != endOfPattern && r != '|' && r != ')'; r = t.peek() {
		if atom, ok := t.atom(); ok {
			part := t.repetition(atom)
			parts, minLength = append(parts, part), minLength+part.minLength
		}
	}
	return join(parts, "", minLength)
}

// atom reports false if it only set flags.
func (t *translator) atom() (fragment, bool) {
	if t.peek() == '{' {
		return shared("", 0), true // Java repeats nothing, and goes on
	}
	switch r := t.next(); r {
	case '(':
		return t.group()
	case '[':
		return t.oneOf(t.class()), true
	case '\\':
		return t.escape(), true
	case '^':
		return t.lineStart(), true
	case '$':
		return t.lineEnd(t.flags&multiline != 0), true
	case '.':
		if t.flags&dotAll != 0 {
			return t.oneOf(runeSet{}.complement()), true
		}
		return t.oneOf(t.terminators().complement()), true
	case '*', '+', '?':
		t.fail("%c has nothing to repeat", r)
		return fragment{}, false
	default:
		return t.oneOf(folded(r, r, t.flags)), true
	}
}

func (t *translator) oneOf(set runeSet) fragment {
	text := set.String()
	t.size += len(text)
	if t.size > maxSize {
		t.refuse("a pattern of this size")
	}
	return shared(text, 1)
}

func (t *translator) repetition(atom fragment) fragment {
	least, most := 0, -1
	switch {
	case t.accept('*'):
	case t.accept('+'):
		least = 1
	case t.accept('?'):
		most = 1
	case t.accept('{'):
		least, most = t.bounds()
	default:
		return atom
	}
	if atom.minLength == 0 && most != 1 {
		t.needs |= always // the engines leave a loop over the empty string at different times
	}
	count := fmt.Sprintf("){%d,%d}", least, most)
	if most < 0 {
		count = fmt.Sprintf("){%d,}", least)
	}
	repeated := atom.within("(?:", count)
	repeated.minLength *= min(least, 1)
	switch {
	case t.accept('?'):
		return repeated.within("", "?")
	case t.accept('+'):
		t.needs |= always
		return repeated.within("(?>", ")")
	}
	return repeated
}

// bounds reads the rest of {n}, {n,} or {n,m}. A most of -1 is no bound.
func (t *translator) bounds() (least, most int) {
	text := t.until('}')
	number := func(digits string) int {
		n, err := strconv.ParseUint(digits, 10, 31)
		if err != nil {
			t.fail("{%s} is not a number of repetitions", text)
		}
		return int(n)
	}
	low, high, ranged := strings.Cut(text, ",")
	switch least = number(low); {
	case !ranged:
		return least, least
	case high == "":
		return least, -1
	}
	if most = number(high); most < least {
		t.fail("the bounds of {%s} are in the wrong order", text)
	}
	return least, most
}

func (t *translator) group() (fragment, bool) {
	defer t.descend()()
	outer := t.flags
	opener := t.opener()
	if opener == "" {
		return fragment{}, false
	}
	body := t.alternatives().within(opener, ")")
	if !t.accept(')') {
		t.fail("a group is not closed")
	}
	t.flags = outer
	if strings.ContainsAny(opener, "=!") {
		body.minLength = 0
	}
	return body, true
}

// opener reads what follows a ( and spells it. It returns "" for flags that hold until the enclosing group ends.
func (t *translator) opener() string {
	if !t.accept('?') {
		t.groups++
		return "("
	}
	behind := t.accept('<')
	switch r := t.peek(); {
	case behind && (r == '=' || r == '!'):
		t.needs |= always
		return "(?<" + string(t.next())
	case behind:
		t.groups++
		t.nameGroup(t.until('>'))
		return "("
	case r == '=' || r == '!' || r == '>':
		t.needs |= always
		return "(?" + string(t.next())
	}
	t.setFlags()
	if t.accept(')') {
		return ""
	}
	if !t.accept(':') {
		t.fail("(? is followed by an unknown flag")
	}
	return "(?:"
}

func (t *translator) nameGroup(name string) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if strings.IndexAny(name, letters) != 0 || strings.Trim(name, letters+"0123456789") != "" {
		t.fail("the group name <%s> is not a letter followed by letters and digits", name)
	}
	if t.names[name] != 0 {
		t.fail("two groups are named <%s>", name)
	}
	t.names[name] = t.groups
}

func (t *translator) setFlags() {
	for on := true; ; t.raw() {
		if on && t.accept('-') {
			on = false
		}
		bit := strings.IndexRune(flagLetters, t.peek())
		if bit < 0 {
			if t.peek() == 'c' {
				t.refuse("canonical equivalence, (?c)")
			}
			return
		}
		flag := flags(1) << bit
		if flag == unicodeClasses {
			flag |= unicodeCase
		}
		t.flags &^= flag
		if on {
			t.flags |= flag
		}
	}
}
