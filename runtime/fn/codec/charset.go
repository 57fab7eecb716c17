package codec

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// charset is one of the character sets that Spark allows.
type charset struct {
	name    string
	written encoding.Encoding // how it is written, and read if no mark says otherwise
	mark    string            // what encode starts with
	marked  []encoding.Encoding
	highest rune
}

var (
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf32BE = utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	utf32LE = utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
)

const byteOrderMark = "\uFEFF"

var charsets = []charset{
	{name: "UTF-8", highest: utf8.MaxRune},
	{name: "US-ASCII", highest: utf8.RuneSelf - 1},
	{name: "ISO-8859-1", written: charmap.ISO8859_1, highest: 0xFF},
	{name: "UTF-16", written: utf16BE, mark: byteOrderMark, marked: []encoding.Encoding{utf16BE, utf16LE}, highest: utf8.MaxRune},
	{name: "UTF-16BE", written: utf16BE, highest: utf8.MaxRune},
	{name: "UTF-16LE", written: utf16LE, highest: utf8.MaxRune},
	{name: "UTF-32", written: utf32BE, marked: []encoding.Encoding{utf32BE, utf32LE}, highest: utf8.MaxRune},
}

func charsetNamed(name string) (*charset, error) {
	for i := range charsets {
		if strings.EqualFold(charsets[i].name, name) {
			return &charsets[i], nil
		}
	}
	return nil, sqlerr.New("INVALID_PARAMETER_VALUE.CHARSET", "'%.100s' is not a supported character set", name).
		Suggest("use US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32")
}

func (c *charset) holds(s string) bool {
	return c.highest == utf8.MaxRune || !strings.ContainsFunc(s, func(r rune) bool { return r > c.highest })
}

// Encode returns the bytes of str in charset: US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32.
//
//sql:func encode(str string, charset string) binary
func Encode(cx *fn.Context, str, charset string) (string, error) {
	set, err := charsetNamed(charset)
	if err != nil {
		return "", err
	}
	return set.encode(text.MakeValidUTF8(cx, str))
}

func (c *charset) encode(str string) (bin string, err error) {
	bin = str
	if c.written != nil && str != "" {
		bin, err = c.written.NewEncoder().String(c.mark + str)
	}
	if err != nil || !c.holds(str) {
		return "", sqlerr.New("MALFORMED_CHARACTER_CODING", "'%.100s' cannot be encoded in %s", str, c.name)
	}
	return bin, nil
}

// Decode returns the text that bin holds in charset.
//
//sql:func $decode(bin binary, charset string) string
func Decode(bin, charset string) (string, error) {
	set, err := charsetNamed(charset)
	if err != nil {
		return "", err
	}
	str, ok := set.decode(bin)
	if !ok {
		return "", set.errMalformed(bin)
	}
	return str, nil
}

func (c *charset) errMalformed(bin string) error {
	return sqlerr.New("MALFORMED_CHARACTER_CODING", "X'%.50X' is not valid %s", bin, c.name)
}

func (c *charset) decode(bin string) (str string, ok bool) {
	if c.written == nil {
		return bin, text.IsValidUTF8(bin) && c.holds(bin)
	}
	read := c.written
	for _, order := range c.marked {
		if mark, err := order.NewEncoder().String(byteOrderMark); err == nil && strings.HasPrefix(bin, mark) {
			read, bin = order, bin[len(mark):]
			break
		}
	}
	str, err := read.NewDecoder().String(bin)
	if err != nil || !strings.ContainsRune(str, utf8.RuneError) {
		return str, err == nil
	}
	// The decoders put U+FFFD for what is malformed; one that was really there survives the way back.
	back, err := read.NewEncoder().String(str)
	return str, err == nil && back == bin
}
