package gosyntax

import (
	"go/doc"
	"go/token"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Names hands out identifiers that differ from each other, from those of enclosing scopes, and from Go's own.
type Names struct {
	Outer *Names
	// Anonymous makes [Names.Fresh] ignore its text, here and in the scopes within.
	Anonymous bool

	taken map[string]bool
}

// Reserve keeps names from being handed out.
func (n *Names) Reserve(names ...string) {
	if n.taken == nil {
		n.taken = map[string]bool{}
	}
	for _, name := range names {
		n.taken[name] = true
	}
}

// Taken reports whether name is in use.
func (n *Names) Taken(name string) bool {
	return n != nil && (n.taken[name] || n.Outer.Taken(name))
}

// Release lets a name be handed out again.
func (n *Names) Release(name string) { delete(n.taken, name) }

func (n *Names) isFree(name string) bool {
	return !n.Taken(name) && !token.IsKeyword(name) && !doc.IsPredeclared(name)
}

// Fresh returns an unexported identifier that reads like text, which may be anything.
func (n *Names) Fresh(text string) string {
	if n.isAnonymous() {
		return n.unused("v" + strconv.Itoa(len(n.taken)))
	}
	return n.unused(Identifier(text))
}

func (n *Names) isAnonymous() bool { return n != nil && (n.Anonymous || n.Outer.isAnonymous()) }

func (n *Names) unused(base string) string {
	stem := base
	if endsInDigit(base) {
		stem += "_" // or the second int1 would read as int12
	}
	name := base
	for i := 2; !n.isFree(name); i++ {
		name = stem + strconv.Itoa(i)
	}
	n.Reserve(name)
	return name
}

// IsReservedOutside reports whether Go or an enclosing scope has the name that text would give.
func (n *Names) IsReservedOutside(text string) bool { return !n.Outer.isFree(Identifier(text)) }

// Words returns the runs of letters and digits in text.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// The first word of a name may be that of a query, which tells its declarations from those of others, so it has more room.
const (
	maxFirstWord  = 120
	maxOtherWords = 44
)

// Identifier returns text in lower camel case, without the words for which there is no room.
func Identifier(text string) string {
	name, room := "", maxOtherWords
	for _, word := range Words(text) {
		switch {
		case name == "" && len(word) <= maxFirstWord:
			name = firstWord(word)
		case name != "" && len(word) <= room:
			name += nextWord(name, word)
			room -= len(word)
		}
	}
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) || token.IsExported(name) {
		return "value" + name
	}
	return name
}

func firstWord(word string) string {
	if word == strings.ToUpper(word) {
		return strings.ToLower(word)
	}
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToLower(first)) + word[size:]
}

func nextWord(before, word string) string {
	switch first, size := utf8.DecodeRuneInString(word); {
	case word == "id":
		return "ID"
	case endsInDigit(before) && unicode.IsDigit(first):
		return "_" + word
	default:
		return string(unicode.ToUpper(first)) + word[size:]
	}
}

func endsInDigit(name string) bool {
	last, _ := utf8.DecodeLastRuneInString(name)
	return unicode.IsDigit(last)
}

// CommentLines returns any text as line comments of a readable width. Nothing in it can end one or make it a directive.
func CommentLines(text string) (lines []string) {
	const width = 116
	line := "//"
	for word := range strings.FieldsSeq(sqlerr.Printable(text)) {
		if len(line)+len(word) > width && line != "//" {
			lines, line = append(lines, line), "//"
		}
		if line == "//" && strings.HasPrefix(word, "+build") {
			word = strconv.Quote(word) // gofmt would turn it into a build constraint
		}
		line += " " + word
	}
	return append(lines, line)
}

// FreshAfter is Fresh for an identifier and a suffix, however long they are.
func (n *Names) FreshAfter(identifier, suffix string) string { return n.unused(identifier + suffix) }
