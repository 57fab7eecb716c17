package text

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Replace returns str with every search replaced by replace.
//
//sql:func replace(str string, search string, replace string = '') string
func Replace(cx *fn.Context, str, search, replace string) (string, error) {
	at := Index(str, search)
	if search == "" || at < 0 {
		return str, nil
	}
	if len(search) == 1 && len(replace) == 1 {
		return replaceByte(cx, str, search[0], replace[0]), nil
	}
	if len(search) == 1 && replace == "" && len(str) <= narrowText {
		return removeByte(cx, str, search[0]), nil
	}
	if growth := len(replace) - len(search); growth > 0 {
		if err := cx.Admit(value.Clamp(int64(len(str)) + int64(growth)*int64(strings.Count(str, search)))); err != nil {
			return "", err
		}
	}
	before, rest := str[:at], str[at+len(search):]
	at = Index(rest, search)
	switch {
	case at < 0 && before == "" && replace == "":
		return rest, nil
	case at < 0:
		return Concat(cx, before, replace, rest)
	}
	buf := append(cx.Buffer(), before...)
	buf = append(buf, replace...)
	for ; at >= 0; at = Index(rest, search) {
		buf = append(buf, rest[:at]...)
		buf = append(buf, replace...)
		rest = rest[at+len(search):]
	}
	return cx.Keep(append(buf, rest...)), nil
}

func replaceByte(cx *fn.Context, str string, search, replace byte) string {
	buf := cx.Make(len(str))
	at := 0
	for ; at+8 <= len(str); at += 8 {
		word := Load8(str, at)
		differences := word ^ uint64(search)*LowBits
		equal := ^(differences&^HighBits + 0x7F*LowBits | differences) & HighBits
		binary.LittleEndian.PutUint64(buf[at:], word^equal>>7*uint64(search^replace))
	}
	for ; at < len(str); at++ {
		c := str[at]
		if c == search {
			c = replace
		}
		buf[at] = c
	}
	return value.View(buf)
}

// removeByte has no branch on a byte. In a short text that costs less than a search for each occurrence.
func removeByte(cx *fn.Context, str string, search byte) string {
	buf, size := cx.Make(len(str)), 0
	for i := range len(str) {
		c := str[i]
		buf[size] = c
		if c != search {
			size++
		}
	}
	return value.View(buf[:size])
}

// removed is what translate makes of a character that has no counterpart.
const removed = rune(-1)

// translation is the second and third arguments of translate.
type translation struct {
	from, to string
	ascii    [utf8.RuneSelf]rune
	// staysASCII says that no ASCII character becomes a wider one.
	staysASCII bool
}

// translations is keyed by from. An entry keeps the last to that it was used with, since that is mostly a constant.
var translations = fn.Cache[*translation]{Prepare: func(from string) (*translation, error) {
	t := &translation{from: from}
	t.prepare("")
	return t, nil
}}

func (t *translation) prepare(to string) {
	t.to, t.staysASCII = to, true
	for c := range rune(len(t.ascii)) {
		t.ascii[c] = c
	}
	for _, c := range t.from {
		if c < utf8.RuneSelf {
			t.ascii[c] = t.lookUp(c)
			t.staysASCII = t.staysASCII && t.ascii[c] < utf8.RuneSelf
		}
	}
}

func (t *translation) lookUp(r rune) rune {
	at := strings.IndexRune(t.from, r)
	if at < 0 {
		return r
	}
	if r = ASCII(t.to[Offset(t.to, countChars(t.from[:at])):]); r == 0 {
		return removed
	}
	return r
}

// Translate replaces each character of input that is in from with the one at the same position in to, or removes it
// if to is too short.
//
//sql:func translate(input string, from string, to string) string
func Translate(cx *fn.Context, input, from, to string) string {
	if len(from) > longTranslation || len(to) > longTranslation {
		return translateSlowly(cx, input, &translation{from: from, to: to})
	}
	t, _ := translations.Get(cx, from) // preparing it cannot fail
	if t.to != to {
		t.prepare(strings.Clone(to))
	}
	if t.staysASCII && IsASCII(input) {
		buf, size := cx.Make(len(input)), 0
		for i := range len(input) {
			r := t.ascii[input[i]%utf8.RuneSelf]
			buf[size] = byte(r)
			size += 1 + int(r>>31) // without a branch: 0 if it is removed
		}
		return value.View(buf[:size])
	}
	buf := cx.Buffer()
	turn := 0
	for _, r := range input {
		if r < utf8.RuneSelf {
			r = t.ascii[r]
		} else {
			turn++
			cx.Progress(turn)
			r = t.lookUp(r)
		}
		if r != removed {
			buf = utf8.AppendRune(buf, r)
		}
	}
	return cx.Keep(buf)
}

// longTranslation is the size of from or to beyond which they are too large to keep.
const longTranslation = 1 << 10

func translateSlowly(cx *fn.Context, input string, t *translation) string {
	buf := cx.Buffer()
	for _, r := range input {
		cx.Checkpoint()
		if r = t.lookUp(r); r != removed {
			buf = utf8.AppendRune(buf, r)
		}
	}
	return cx.Keep(buf)
}
