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

// likeJava mends the two characters on which Go's escaping and Java's differ.
var likeJava = strings.NewReplacer("%2A", "*", "~", "%7E")

// Encode escapes str as application/x-www-form-urlencoded.
//
//sql:func url_encode(str string) string
func Encode(cx *fn.Context, str string) string {
	return likeJava.Replace(url.QueryEscape(text.MakeValidUTF8(cx, str)))
}

// Decode undoes the escaping of application/x-www-form-urlencoded.
//
//sql:func url_decode(str string) string
//sql:func try_url_decode(str string) string +try
func Decode(cx *fn.Context, str string) (string, error) {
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
	err = regex.Each(cx, query, "(&|^)"+key+"=([^&]*)", func(match javare.Match) bool {
		val, found = match.Group(query, 2), true
		return false
	})
	return val, found, err
}
