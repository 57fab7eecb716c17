package csv

import "strings"

// These grade how much a cell reads like a title or a note. Values can too, so none is enough to leave out a row that fits the table.

// isProse reports whether a text is more than one word, as Ed Fox is too.
func isProse(text string) bool { return strings.ContainsAny(strings.TrimSpace(text), " :") }

// isPhrase reports whether a text is longer than most names, or has a label.
func isPhrase(text string) bool { return len(strings.Fields(text)) > 2 || strings.Contains(text, ": ") }

// isSentence reports whether a text has several words and a full stop.
func isSentence(text string) bool {
	words := strings.Fields(text)
	return len(words) > 3 && strings.HasSuffix(words[len(words)-1], ".")
}
