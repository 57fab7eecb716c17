package gosyntax

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"unicode"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Names hands out identifiers that differ from each other, from those of enclosing scopes, and from Go's own.
type Names struct {
	Outer *Names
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

// Fresh returns an unexported identifier that reads like text, which may be anything.
func (n *Names) Fresh(text string) string {
	base := lowerCamel(text)
	name := base
	for i := 2; n.Taken(name) || token.IsKeyword(name) || types.Universe.Lookup(name) != nil; i++ {
		name = base + strconv.Itoa(i)
	}
	n.Reserve(name)
	return name
}

const maxNameLength = 40

func lowerCamel(text string) string {
	var name strings.Builder
	separates := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for _, word := range strings.FieldsFunc(text, separates) {
		switch {
		case name.Len()+len(word) > maxNameLength:
		case name.Len() > 0:
			name.WriteString(strings.ToUpper(word[:1]) + word[1:])
		case word == strings.ToUpper(word):
			name.WriteString(strings.ToLower(word))
		default:
			name.WriteString(strings.ToLower(word[:1]) + word[1:])
		}
	}
	if name.Len() == 0 || name.String()[0] <= '9' {
		return "value" + name.String()
	}
	return name.String()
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
