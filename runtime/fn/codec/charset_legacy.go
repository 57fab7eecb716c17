package codec

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
)

// anyCharset finds one of Spark's character sets or, if others are allowed, a common one of Java's.
func anyCharset(name string, others bool) (*charset, error) {
	set, refusal := charsetNamed(name)
	if refusal == nil || !others {
		return set, refusal
	}
	bare := bareName(name)
	for i := range charsets {
		if usual := bareName(charsets[i].name); bare == usual || "US"+bare == usual {
			return &charsets[i], nil
		}
	}
	if found := javaCharset(bare); found != nil {
		return &charset{name: name, written: found, highest: utf8.MaxRune}, nil
	}
	return nil, refusal
}

// bareName drops what differs between the spellings of a character set's name.
func bareName(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_ ", r) {
			return -1
		}
		return r
	}, strings.ToUpper(name))
}

// javaCharset stands in for x/text's indexes of names, which would link every table into each program that uses this package.
func javaCharset(bare string) encoding.Encoding {
	switch bare {
	case "GBK":
		return simplifiedchinese.GBK
	case "GB18030":
		return simplifiedchinese.GB18030
	case "BIG5":
		return traditionalchinese.Big5
	case "SHIFTJIS", "SJIS":
		return japanese.ShiftJIS
	case "EUCJP":
		return japanese.EUCJP
	case "EUCKR":
		return korean.EUCKR
	}
	for _, known := range charmap.All {
		if page, ok := known.(*charmap.Charmap); ok && bareName(page.String()) == strings.Replace(bare, "CP125", "WINDOWS125", 1) {
			return page
		}
	}
	return nil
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
		return replacingNonASCII(bin), nil
	}
}

func replacingNonASCII(bin string) string {
	var ascii []byte
	for _, c := range []byte(bin) {
		if c < utf8.RuneSelf {
			ascii = append(ascii, c)
		} else {
			ascii = utf8.AppendRune(ascii, utf8.RuneError)
		}
	}
	return string(ascii)
}
