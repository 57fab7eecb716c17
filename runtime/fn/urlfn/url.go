// Package urlfn is the functions on URLs.
package urlfn

import (
	"net/url"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/regex"
	"github.com/sqlc-go/sqlc-go/runtime/fn/regex/javare"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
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
	decoded, err := url.QueryUnescape(str)
	if err != nil {
		return "", sqlerr.Wrap(err, "CANNOT_DECODE_URL", "cannot decode '%.200s'", str).Suggest("try_url_decode gives NULL instead")
	}
	return text.MakeValidUTF8(cx, decoded), nil
}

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
