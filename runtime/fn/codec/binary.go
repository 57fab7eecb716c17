// Package codec converts between text and bytes: base64, hexadecimal and character sets.
package codec

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// mimeLine is the number of bytes that fill a line of 76 characters.
const mimeLine = 57

// Base64 returns bin in base64, with CR LF after each 76 characters.
//
//sql:func base64(bin binary) string
func Base64(cx *fn.Context, bin string) (string, error) {
	lineBreaks := int64(max(len(bin)-1, 0) / mimeLine)
	size := value.Clamp((int64(len(bin))+2)/3*4 + 2*lineBreaks)
	if err := cx.Admit(size); err != nil {
		return "", err
	}
	buf := cx.Make(size)
	line := buf
	for ; len(bin) > mimeLine; bin = bin[mimeLine:] {
		base64.StdEncoding.Encode(line, value.Bytes(bin[:mimeLine]))
		line[76], line[77] = '\r', '\n'
		line = line[78:]
	}
	base64.StdEncoding.Encode(line, value.Bytes(bin))
	return value.View(buf), nil
}

func errMalformed(str, format string) error {
	return sqlerr.New("CONVERSION_INVALID_INPUT", "'%.100s' is not valid %s", str, format).
		Suggest("try_to_binary gives NULL instead")
}

func isBase64(r rune) bool {
	return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || r == '+' || r == '/' || r == '='
}

// Unbase64 returns the bytes that str spells in base64. It skips other characters, and padding is optional.
//
//sql:func unbase64(str string) binary
func Unbase64(cx *fn.Context, str string) (string, error) {
	if decoded, ok := unbase64Plain(cx, str); ok {
		return decoded, nil
	}
	return unbase64Leniently(cx, str)
}

// unbase64Plain decodes the usual text, which is padded and has nothing to skip.
func unbase64Plain(cx *fn.Context, str string) (decoded string, ok bool) {
	if len(str)%4 != 0 || strings.IndexByte(str, '\n') >= 0 || strings.IndexByte(str, '\r') >= 0 {
		return "", false
	}
	buf := cx.Make(len(str) / 4 * 3)
	size, err := base64.StdEncoding.Decode(buf, value.Bytes(str))
	return value.View(buf[:size]), err == nil
}

func unbase64Leniently(cx *fn.Context, str string) (string, error) {
	digits := strings.Map(func(r rune) rune {
		if !isBase64(r) {
			return -1
		}
		return r
	}, str)
	encoding := base64.RawStdEncoding
	if strings.HasSuffix(digits, "=") {
		encoding = base64.StdEncoding
	}
	buf, err := encoding.AppendDecode(cx.Buffer(), value.Bytes(digits))
	if err != nil || strings.HasSuffix(digits, "==") && !strings.Contains(str, "==") {
		return "", errMalformed(str, "base64")
	}
	return cx.Keep(buf), nil
}

// FromBase64 is unbase64, but skips only white space, and none after the padding.
//
//sql:func $from_base64(str string) binary
func FromBase64(cx *fn.Context, str string) (string, error) {
	if decoded, ok := unbase64Plain(cx, str); ok {
		return decoded, nil
	}
	stray := func(r rune) bool { return !isBase64(r) && r != ' ' && (r < '\t' || r > '\r') }
	if _, padding, _ := strings.Cut(str, "="); strings.ContainsFunc(str, stray) || padding != "" && padding != "=" {
		return "", errMalformed(str, "base64")
	}
	return unbase64Leniently(cx, str)
}

// FromHex returns the bytes that str spells in hexadecimal. An odd first digit is a byte of its own.
//
//sql:func $from_hex(str string) binary
func FromHex(cx *fn.Context, str string) (string, error) {
	buf, err := hex.AppendDecode(cx.Buffer(), value.Bytes("0"[:len(str)%2]+str))
	if err != nil {
		return "", errMalformed(str, "hexadecimal")
	}
	return cx.Keep(buf), nil
}
