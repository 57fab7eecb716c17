// Package casing is the functions that need Unicode's full case mappings, in which ß becomes SS.
package casing

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
)

// A Caser has state, so each worker keeps its own.
type casers struct{ upper, lower, title cases.Caser }

var workerCasers = fn.Cache[*casers]{Prepare: func(string) (*casers, error) {
	return &casers{cases.Upper(language.Und), cases.Lower(language.Und), cases.Title(language.Und)}, nil
}}

func casersOf(cx *fn.Context) *casers {
	c, _ := workerCasers.Get(cx, "") // preparing them cannot fail
	return c
}

// flipASCII changes the case of the 26 letters that start at from, if all of str is ASCII.
func flipASCII(cx *fn.Context, str string, from byte) (string, bool) {
	same := 0
	for same < len(str) && str[same] < utf8.RuneSelf && str[same]-from >= 26 {
		same++
	}
	if same == len(str) {
		return str, true
	}
	buf := append(cx.Buffer(), str...)
	var seen byte
	for i, c := range buf {
		var flip byte
		if c-from < 26 {
			flip = 'a' - 'A'
		}
		buf[i], seen = c^flip, seen|c
	}
	return cx.Keep(buf), seen < utf8.RuneSelf
}

// Upper returns str in upper case.
//
//sql:func upper|ucase(str string) string
func Upper(cx *fn.Context, str string) string {
	if upper, ok := flipASCII(cx, str, 'a'); ok {
		return upper
	}
	return casersOf(cx).upper.String(text.MakeValidUTF8(cx, str))
}

// Lower returns str in lower case.
//
//sql:func lower|lcase(str string) string
func Lower(cx *fn.Context, str string) string {
	if lower, ok := flipASCII(cx, str, 'A'); ok {
		return lower
	}
	return casersOf(cx).lower.String(text.MakeValidUTF8(cx, str))
}

// InitCap returns str with the first character of each word in title case, and the rest in lower case.
// Only spaces separate words.
//
//sql:func initcap(str string) string
func InitCap(cx *fn.Context, str string) string {
	buf := cx.Buffer()
	for word := range strings.SplitAfterSeq(text.MakeValidUTF8(cx, str), " ") {
		first := text.Left(word, 1)
		if len(first) <= 1 {
			buf = append(buf, Upper(cx, first)...)
		} else {
			buf = append(buf, casersOf(cx).title.String(first)...)
		}
		// The word is lowered whole, because a sigma's form depends on what precedes it.
		buf = append(buf, Lower(cx, word)[len(Lower(cx, first)):]...)
	}
	return cx.Keep(buf)
}
