package csv

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/internal/base/textfmt/search"
)

// These say which texts need quotes in a file whose reader works out the separator, the header and the types.

// figure matches all that such a reader may take for a number, a time or a boolean, and a little more.
var figure = textfmt.LazyRegexp(`^(?:[-+−－＋(]?[.,]?\pN[\pN\pZ.,/:+\-TZ'’．，]*(?:[eE][-+]?\d+)?\)?|\d+[-/.]\d+[-/.]\d+[ T].*|` +
	namedMonthDate + `(?:[ T].*)?|` +
	`(?i:true|false|[-+]?(?:nan|inf|infinity)))$`)

// MisleadsAsName reports whether a column's name would be misread without quotes.
func MisleadsAsName(text string) bool {
	if text == "" || punctuation.OccursIn(text) {
		return true
	}
	return !isPlainWord(text) && isPaddedOrFigure(text)
}

func isPaddedOrFigure(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	if unicode.IsSpace(first) || unicode.IsSpace(last) || first == '\uFEFF' {
		return true
	}
	if unicode.IsLetter(first) && (len(text) > len("infinity") || !strings.ContainsRune("tTfFnNiI", first)) {
		return false // most texts need no closer look
	}
	return !startsAsIdentifier(text) && figure().MatchString(text)
}

// punctuation could end a field or a record, or open a quote.
var punctuation = search.NewSet(",;|\t\"\r\n")

// isPlainWord spares most texts in ASCII a closer look: they start with a letter that starts no figure, and end in no blank.
func isPlainWord(text string) bool {
	first, last := text[0]|' ', text[len(text)-1]
	mayBeFigure := len(text) <= len("infinity") && (first == 't' || first == 'f' || first == 'n' || first == 'i')
	return 'a' <= first && first <= 'z' && ' ' < last && last < utf8.RuneSelf && !mayBeFigure
}

// startsAsIdentifier spares most hashes and UUIDs the search for a figure, none of which starts with digits and such a letter.
func startsAsIdentifier(text string) bool {
	for i := range len(text) {
		switch c := text[i]; {
		case '0' <= c && c <= '9', c == 'e' && i > 0:
		default:
			return i > 0 && 'a' <= c && c <= 'z'
		}
	}
	return false
}

// Misleads is [MisleadsAsName] for a value of text. A code such as 007 is read as text anyway.
func Misleads(text string) bool {
	isCode := len(text) > 1 && text[0] == '0' && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
	return !isCode && MisleadsAsName(text)
}
