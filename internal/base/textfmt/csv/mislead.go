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
	if text == "" || strings.ContainsAny(text, ",;|\t\"\r\n") {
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
	return figure().MatchString(text)
}

// Misleads is [MisleadsAsName] for a value of text. A code such as 007 is read as text anyway.
func Misleads(text string) bool {
	isCode := len(text) > 1 && text[0] == '0' && strings.Trim(text, "0123456789") == ""
	return !isCode && MisleadsAsName(text)
}
