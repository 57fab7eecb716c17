package csv

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
)

// These say which texts need quotes in a file whose reader works out the separator, the header and the types.

// figure matches all that such a reader may take for a number, a time or a boolean, and a little more.
var figure = textfmt.LazyRegexp(`^(?:[-+−－＋(]?[.,]?\pN[\pN\pZ.,/:+\-TZ'’．，]*(?:[eE][-+]?\d+)?\)?|\d+[-/.]\d+[-/.]\d+[ T].*|` +
	namedMonthDate + `(?:[ T].*)?|` +
	`(?i:true|false|[-+]?(?:nan|inf|infinity)))$`)

// MisleadsAsName reports whether a column's name would be misread without quotes.
func MisleadsAsName(text string) bool {
	if text == "" || hasPunctuation(text) {
		return true
	}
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

var isPunctuation = [256]uint8{',': 1, ';': 1, '|': 1, '\t': 1, '"': 1, '\r': 1, '\n': 1}

// hasPunctuation reports whether text has a byte that could end a field or a record, or open a quote.
func hasPunctuation(text string) bool {
	var found uint8
	for i := range len(text) {
		found |= isPunctuation[text[i]]
	}
	return found != 0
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
	isCode := len(text) > 1 && text[0] == '0' && strings.Trim(text, "0123456789") == ""
	return !isCode && MisleadsAsName(text)
}
