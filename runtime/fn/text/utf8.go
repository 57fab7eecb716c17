package text

import (
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// IsValidUTF8 returns true if str is well-formed UTF-8.
//
//sql:func is_valid_utf8(str string) boolean
func IsValidUTF8(str string) bool {
	if IsASCII(str) {
		return true
	}
	_, narrow := countNarrow(str)
	return narrow || utf8.ValidString(str)
}

// ValidateUTF8 returns str if it is well-formed UTF-8.
//
//sql:func validate_utf8(str string) string
//sql:func try_validate_utf8(str string) string +try
func ValidateUTF8(str string) (string, error) {
	if !IsValidUTF8(str) {
		return "", sqlerr.New("INVALID_UTF8_STRING", "%.100q is not valid UTF-8", str)
	}
	return str, nil
}

// MakeValidUTF8 returns str with U+FFFD in place of each sequence that is not UTF-8.
//
//sql:func make_valid_utf8(str string) string
func MakeValidUTF8(cx *fn.Context, str string) string {
	if IsValidUTF8(str) {
		return str
	}
	buf := cx.Buffer()
	for str != "" {
		r, size := utf8.DecodeRuneInString(str)
		// The start of a character that was cut short counts as one.
		for r == utf8.RuneError && size < len(str) && !utf8.FullRuneInString(str[:size+1]) {
			size++
		}
		buf, str = utf8.AppendRune(buf, r), str[size:]
	}
	return cx.Keep(buf)
}
