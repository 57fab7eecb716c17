// Package urlfn is the functions on URLs.
package urlfn

import (
	"net/url"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/internal/javare"
	"github.com/sqlc-go/sqlc-go/runtime/fn/regex"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// unescaped is what Java's URLEncoder leaves as it is. Go's differs on * and ~.
var unescaped = setOf(letters + digits + "*-._")

// Encode escapes str as application/x-www-form-urlencoded.
//
//sql:func url_encode(str string) string
func Encode(cx *fn.Context, str string) string {
	if only(str, unescaped) {
		return str
	}
	const hex = "0123456789ABCDEF"
	str = text.MakeValidUTF8(cx, str)
	buf := cx.Buffer()
	for i := range len(str) {
		switch c := str[i]; {
		case unescaped[c]:
			buf = append(buf, c)
		case c == ' ':
			buf = append(buf, '+')
		default:
			cx.Fit(len(buf))
			buf = append(buf, '%', hex[c>>4], hex[c&0xF])
		}
	}
	return cx.Keep(buf)
}

// Decode undoes the escaping of application/x-www-form-urlencoded.
//
//sql:func url_decode(str string) string
//sql:func try_url_decode(str string) string +try
func Decode(cx *fn.Context, str string) (string, error) {
	if strings.IndexByte(str, '%') < 0 && strings.IndexByte(str, '+') < 0 {
		return text.MakeValidUTF8(cx, str), nil
	}
	buf, size := cx.Make(len(str)), 0
	for at := 0; at < len(str); at++ {
		c := str[at]
		switch {
		case c == '+':
			c = ' '
		case c != '%':
		case at+2 < len(str) && hexDigits[str[at+1]] && hexDigits[str[at+2]]:
			c = hexValue(str[at+1])<<4 | hexValue(str[at+2])
			at += 2
		default:
			cause := url.EscapeError(str[at:min(at+3, len(str))])
			return "", sqlerr.Wrap(cause, "CANNOT_DECODE_URL", "cannot decode '%.200s'", str).Suggest("try_url_decode gives NULL instead")
		}
		buf[size] = c
		size++
	}
	return text.MakeValidUTF8(cx, value.View(buf[:size])), nil
}

// hexValue returns the value of a hexadecimal digit. Only the letters have bit 6, and their low bits count from 1.
func hexValue(digit byte) byte { return digit&0xF + digit>>6*9 }

// Part returns a part of url, or NULL if it has none. The part is one of PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, QUERY,
// FILE and REF.
//
//sql:func parse_url(url string, part string) string
//sql:func try_parse_url(url string, part string) string +try
func Part(url, part string) (string, bool, error) {
	parsed, ok := parseURI(url)
	if !ok {
		return "", false, sqlerr.New("INVALID_URL", "'%.200s' is not a valid URL", url).Suggest("try_parse_url gives NULL instead")
	}
	found := parsed.part(part)
	return found.text, found.present, nil
}

var keyPatterns = fn.Cache[string]{Prepare: func(key string) (string, error) { return "(&|^)" + key + "=([^&]*)", nil }}

// QueryValue returns the value of key in the query of url, if part is QUERY. The key is a regular expression.
//
//sql:func parse_url(url string, part string, key string) string
//sql:func try_parse_url(url string, part string, key string) string +try
func QueryValue(cx *fn.Context, url, part, key string) (val string, found bool, err error) {
	if part != "QUERY" {
		return "", false, nil
	}
	query, ok, err := Part(url, part)
	if !ok {
		return "", false, err
	}
	pattern, _ := keyPatterns.Get(cx, key) // preparing it cannot fail
	err = regex.Each(cx, query, pattern, func(match javare.Match) bool {
		val, found = match.Group(query, 2), true
		return false
	})
	return val, found, err
}

// LegacyPart is [Part] with NULL for an invalid URL.
//
//sql:func $legacy_parse_url(url string, part string) string
func LegacyPart(url, part string) (string, bool) {
	text, ok, _ := Part(url, part)
	return text, ok
}

// LegacyQueryValue is [QueryValue] with NULL for an invalid URL. A bad key still fails.
//
//sql:func $legacy_parse_url(url string, part string, key string) string
func LegacyQueryValue(cx *fn.Context, url, part, key string) (string, bool, error) {
	if _, valid := parseURI(url); !valid {
		return "", false, nil
	}
	return QueryValue(cx, url, part, key)
}
