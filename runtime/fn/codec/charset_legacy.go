package codec

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
)

// javaAliases are names that Java has for a character set, and IANA has not.
var javaAliases = strings.NewReplacer("UTF8", "UTF-8", "UTF16", "UTF-16", "CP125", "WINDOWS-125", "SJIS", "SHIFT_JIS")

// anyCharset finds one of Spark's character sets or, if others are allowed, one of those that IANA lists.
func anyCharset(name string, others bool) (*charset, error) {
	set, refusal := charsetNamed(name)
	if refusal == nil || !others {
		return set, refusal
	}
	if strings.EqualFold(name, "ASCII") {
		return charsetNamed("US-ASCII")
	}
	found, err := ianaindex.MIME.Encoding(javaAliases.Replace(strings.ToUpper(name)))
	if err != nil || found == nil {
		return nil, refusal
	}
	usual, _ := ianaindex.MIME.Name(found) // one with no such name is none of Spark's
	if set, err := charsetNamed(usual); err == nil {
		return set, nil
	}
	return &charset{name: name, written: found, highest: utf8.MaxRune}, nil
}

// LegacyEncode is [Encode] that may take other character sets, and may write ? for a character that the set lacks.
//
//sql:func $encode_with(str string, charset string, others boolean, replace boolean) binary
func LegacyEncode(cx *fn.Context, str, charset string, others, replace bool) (string, error) {
	set, err := anyCharset(charset, others)
	if err != nil {
		return "", err
	}
	str = text.MakeValidUTF8(cx, str)
	bin, err := set.encode(str)
	if err == nil || !replace {
		return bin, err
	}
	return set.encode(strings.Map(func(r rune) rune {
		if _, err := set.encode(string(r)); err != nil {
			return '?'
		}
		return r
	}, str))
}

// LegacyDecode is [Decode] that may take other character sets, and may read U+FFFD for what is malformed.
//
//sql:func $decode_with(bin binary, charset string, others boolean, replace boolean) string
func LegacyDecode(cx *fn.Context, bin, charset string, others, replace bool) (string, error) {
	set, err := anyCharset(charset, others)
	if err != nil {
		return "", err
	}
	str, ok := set.decode(bin)
	switch {
	case !ok && !replace:
		return "", set.errMalformed(bin)
	case ok || set.written != nil:
		return str, nil
	case set.highest == utf8.MaxRune:
		return text.MakeValidUTF8(cx, bin), nil
	default:
		return asciiDecoder().String(bin)
	}
}

func asciiDecoder() *encoding.Decoder {
	ascii, _ := ianaindex.MIME.Encoding("US-ASCII") // the index is sure to have it
	return ascii.NewDecoder()
}
