package output

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ForTerminal escapes the characters that could steer a terminal or reorder what it shows, and bytes that are not UTF-8.
// Tabs and line ends stay.
func ForTerminal(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		isLayout := r == '\t' || r == '\n' || strings.HasPrefix(text, "\r\n")
		steers := unicode.IsControl(r) && !isLayout || isBidiOverride(r) || r == utf8.RuneError && size == 1
		if steers {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// isBidiOverride leaves out the marks U+200E, U+200F and U+061C, which are ordinary in right-to-left text.
func isBidiOverride(r rune) bool {
	return r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}
