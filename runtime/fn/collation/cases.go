package collation

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/casing"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
)

// casers change case by the rules of a language. Turkish, for one, has İ as the capital of i.
type casers struct{ upper, lower, title cases.Caser }

var localCasers = fn.Cache[*casers]{Prepare: func(tag string) (*casers, error) {
	parsed, err := language.Parse(tag)
	return &casers{cases.Upper(parsed), cases.Lower(parsed), cases.Title(parsed)}, err
}}

func (c *collator) casers(cx *fn.Context) *casers {
	tag := language.Und
	if c.order != nil {
		tag = c.order.tag
	}
	local, _ := localCasers.Get(cx, tag.String()) // the name is x/text's own
	return local
}

// heedsLanguage reports whether upper and lower do. As in Spark, they do not for ASCII, even in Turkish.
func (c *collator) heedsLanguage(str string) bool {
	return c.order != nil && c.order.tag != language.Und && !text.IsASCII(str)
}

// Upper is upper under a collation.
//
//sql:func $collated_upper|$collated_ucase(collation string, str string) string
func Upper(cx *fn.Context, collation, str string) string {
	if c := collatorOf(cx, collation); c.heedsLanguage(str) {
		return c.casers(cx).upper.String(text.MakeValidUTF8(cx, str))
	}
	return casing.Upper(cx, str)
}

// Lower is lower under a collation.
//
//sql:func $collated_lower|$collated_lcase(collation string, str string) string
func Lower(cx *fn.Context, collation, str string) string {
	if c := collatorOf(cx, collation); c.heedsLanguage(str) {
		return c.casers(cx).lower.String(text.MakeValidUTF8(cx, str))
	}
	return casing.Lower(cx, str)
}

// InitCap is initcap under a collation. For all but the binary one, words end where Unicode says, as at a hyphen.
//
//sql:func $collated_initcap(collation string, str string) string
func InitCap(cx *fn.Context, collation, str string) string {
	c := collatorOf(cx, collation)
	if c.Base == collations.Binary {
		return casing.InitCap(cx, str)
	}
	local, rest := c.casers(cx), text.MakeValidUTF8(cx, str)
	buf := cx.Buffer()
	for state := -1; rest != ""; {
		var word string
		word, rest, state = uniseg.FirstWordInString(rest, state)
		start := max(strings.IndexFunc(word, startsWord), 0)
		first := text.Left(word[start:], 1)
		buf = append(buf, word[:start]...)
		buf = append(buf, local.title.String(first)...)
		// The word is lowered whole, because a sigma's form depends on what precedes it.
		buf = append(buf, local.lower.String(word[start:])[len(local.lower.String(first)):]...)
	}
	return cx.Keep(buf)
}

func startsWord(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Symbol) }

// foldCase returns the one character that stands for all the cases of r in a regular expression of Java's.
func foldCase(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// Like is like under UTF8_LCASE.
//
//sql:func $lcase_like(str string, pattern string, escape string) boolean
func Like(cx *fn.Context, str, pattern, escape string) (bool, error) {
	if utf8.RuneCountInString(escape) != 1 {
		return text.Like(cx, str, pattern, escape)
	}
	// The escape may be a letter, which must not be taken for its other case.
	buf, escaped := cx.Buffer(), false
	for _, r := range pattern {
		isEscape := string(r) == escape
		switch {
		case isEscape && !escaped:
			escaped = true
			continue
		case escaped && (!isEscape || r == '%' || r == '_'), r == '\\':
			buf = append(buf, '\\')
		}
		buf = utf8.AppendRune(buf, foldCase(r))
		escaped = false
	}
	if escaped {
		buf = append(buf, '\\')
	}
	pattern = cx.Keep(buf)
	return text.Like(cx, strings.Map(foldCase, str), pattern, `\`)
}

// IgnoringCase returns a regular expression as UTF8_LCASE reads it. The empty one, which split treats apart, has no case.
//
//sql:func $lcase_regexp(regexp string) string
func IgnoringCase(cx *fn.Context, regexp string) string {
	if regexp == "" {
		return ""
	}
	buf := append(cx.Buffer(), "(?iu)"...)
	return cx.Keep(append(buf, regexp...))
}
