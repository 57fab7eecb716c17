package sqlerr

import (
	"regexp"
	"strings"
	"sync"
)

// secretPatterns find passwords in SQL, each as its last group. They also match text that does not parse,
// since that is the text which errors quote.
var secretPatterns = sync.OnceValue(func() []*regexp.Regexp {
	const (
		afterKey = `['"\x60]?\s*(?:=\s*)*`
		literals = `(?:r?'(?:[^'\\]|\\.)*'?\s*|r?"(?:[^"\\]|\\.)*"?\s*)+`
	)
	return []*regexp.Regexp{
		// The option, as a string or a number.
		regexp.MustCompile(`(?is)(?:'[\w.]*password'|"[\w.]*password"|[^'"\w.][\w.]*password\x60?)` +
			`\s*(?:=\s*)*(` + literals + `|-?\d[\w.]*)`),
		// The option, with its quotes forgotten.
		regexp.MustCompile(`(?is)\boptions\s*\([^;]*?password` + afterKey + `([^\s,)'"=]+)`),
		// A property in a URL, or a setting.
		regexp.MustCompile(`(?i)password\s*=\s*((?:\\'[^']*'|''[^']*''|[^&\s'"])+)`),
		// The user's part of a URL, and of the MySQL driver's own addresses.
		regexp.MustCompile(`(?i)(?:://|\burl` + afterKey + `['"])[^:/'"\s]*:((?:[^/'"\\]|\\.)(?:[^'"\\]|\\.|'')*)@`),
	}
})

// Redact returns SQL with a star for each byte of a password, so that places in it stay where they are.
func Redact(sql string) string {
	masked := []byte(sql)
	for _, pattern := range secretPatterns() {
		for _, match := range pattern.FindAllStringSubmatchIndex(sql, -1) {
			secret := strings.TrimRight(sql[match[2]:match[3]], " \t\r\n")
			for i, b := range []byte(secret) {
				if isQuote := (i == 0 || i == len(secret)-1) && (b == '\'' || b == '"'); b != '\n' && !isQuote {
					masked[match[2]+i] = '*'
				}
			}
		}
	}
	return string(masked)
}
