// Package casing is the functions that need Unicode's full case mappings, in which ß becomes SS.
package casing

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Upper returns str in upper case.
//
//sql:func upper|ucase(str string) string
func Upper(cx *fn.Context, str string) string { return upper.apply(cx, str) }

// Lower returns str in lower case.
//
//sql:func lower|lcase(str string) string
func Lower(cx *fn.Context, str string) string { return lower.apply(cx, str) }

// InitCap returns str with the first character of each word in title case, and the rest in lower case.
// Only spaces separate words.
//
//sql:func initcap(str string) string
func InitCap(cx *fn.Context, str string) string {
	if text.IsASCII(str) {
		return initCapASCII(cx, str)
	}
	buf := cx.Buffer()
	for word := range strings.SplitAfterSeq(text.MakeValidUTF8(cx, str), " ") {
		first := text.Left(word, 1)
		buf = append(buf, title.apply(cx, first)...)
		// The word is lowered whole, because a sigma's form depends on what precedes it.
		buf = append(buf, Lower(cx, word)[len(Lower(cx, first)):]...)
	}
	return cx.Keep(buf)
}

func initCapASCII(cx *fn.Context, str string) string {
	buf := cx.Make(len(str))
	lower.flip(buf, str)
	previous := byte(' ')
	for i, c := range buf {
		if previous == ' ' && c-'a' < 26 {
			buf[i] = c - 'a' + 'A'
		}
		previous = c
	}
	return value.View(buf)
}
