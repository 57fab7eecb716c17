package casing

import (
	"encoding/binary"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// mapping converts text to one case. It works character by character, and leaves to x/text/cases only a text with one
// whose mapping depends on its neighbours, or is rare and long.
type mapping struct {
	to        int  // unicode.UpperCase, LowerCase or TitleCase
	firstFlip byte // the first of the 26 ASCII letters that change
	// twoBytes has what each character of two bytes becomes, which covers Latin, Greek and Cyrillic.
	twoBytes func() *[firstOfThreeBytes]spelling
	// casers is a cache because a Caser has state, so each worker needs its own.
	casers fn.Cache[cases.Caser]
}

const firstOfThreeBytes = 0x800

// spelling is some characters. Its size is 0 if they depend on the context.
type spelling struct {
	bytes [7]byte
	size  uint8
}

var (
	upper = newMapping(unicode.UpperCase, 'a', cases.Upper)
	lower = newMapping(unicode.LowerCase, 'A', cases.Lower)
	title = newMapping(unicode.TitleCase, 'a', cases.Title) // for one character at a time
)

func newMapping(to int, firstFlip byte, newCaser func(language.Tag, ...cases.Option) cases.Caser) *mapping {
	m := &mapping{to: to, firstFlip: firstFlip}
	m.casers.Prepare = func(string) (cases.Caser, error) { return newCaser(language.Und), nil }
	m.twoBytes = sync.OnceValue(func() *[firstOfThreeBytes]spelling {
		var table [firstOfThreeBytes]spelling
		caser := newCaser(language.Und)
		for r := rune(utf8.RuneSelf); r < firstOfThreeBytes; r++ {
			table[r].size = uint8(copy(table[r].bytes[:], caser.String(string(r))))
		}
		if to == unicode.LowerCase {
			table['Σ'].size = 0 // it has another form at the end of a word
		}
		return &table
	})
	return m
}

func (m *mapping) apply(cx *fn.Context, str string) string {
	changes, isASCII := m.survey(str)
	if isASCII && !changes {
		return str
	}
	if isASCII {
		buf := cx.Make(len(str))
		m.flip(buf, str)
		return value.View(buf)
	}
	if !changes && m.keepsWide(str) {
		return str
	}
	buf, ok := m.appendMapped(cx.Buffer(), str)
	if !ok {
		cx.Keep(buf[:0])
		return m.applySlowly(cx, str)
	}
	return cx.Keep(buf)
}

func (m *mapping) applySlowly(cx *fn.Context, str string) string {
	caser, _ := m.casers.Get(cx, "") // preparing one cannot fail
	return caser.String(text.MakeValidUTF8(cx, str))
}

// flips sets the high bit of each byte of word that is one of the 26 letters from first.
func flips(word uint64, first byte) uint64 {
	low := word &^ text.HighBits
	fromFirst := low + uint64(0x80-first)*text.LowBits
	pastLast := fromFirst - 26*text.LowBits
	return fromFirst &^ pastLast &^ word & text.HighBits
}

// survey reports whether an ASCII letter of str changes, and whether all of str is ASCII.
func (m *mapping) survey(str string) (changes, isASCII bool) {
	var seen, flipped uint64
	if len(str) < 8 {
		for i := range len(str) {
			seen = seen<<8 | uint64(str[i])
		}
	} else {
		seen = text.Load8(str, len(str)-8)
	}
	flipped = flips(seen, m.firstFlip)
	for at := 0; at+8 < len(str); at += 8 {
		word := text.Load8(str, at)
		seen |= word
		flipped |= flips(word, m.firstFlip)
	}
	return flipped != 0, seen&text.HighBits == 0
}

// flip copies str to buf with the case of its ASCII letters changed.
func (m *mapping) flip(buf []byte, str string) {
	const caseBit = 'a' - 'A'
	if len(str) < 8 {
		for i := range len(str) {
			c := str[i]
			if c-m.firstFlip < 26 {
				c ^= caseBit
			}
			buf[i] = c
		}
		return
	}
	for next := 0; next < len(str); next += 8 {
		at := min(next, len(str)-8) // the last word may overlap the one before
		word := text.Load8(str, at)
		binary.LittleEndian.PutUint64(buf[at:], word^flips(word, m.firstFlip)/(0x80/caseBit))
	}
}

// keepsWide reports whether every character of str beyond ASCII is known to stay as it is.
func (m *mapping) keepsWide(str string) bool {
	table := m.twoBytes()
	for str != "" {
		if str[0] < utf8.RuneSelf {
			str = str[text.ASCIIPrefix(str, len(str)):]
			continue
		}
		mapped, size := m.first(table, str)
		if string(mapped.bytes[:mapped.size]) != str[:size] {
			return false
		}
		str = str[size:]
	}
	return true
}

func (m *mapping) appendMapped(buf []byte, str string) (_ []byte, ok bool) {
	table := m.twoBytes()
	for str != "" {
		end := len(buf)
		if str[0] < utf8.RuneSelf {
			plain := text.ASCIIPrefix(str, len(str))
			buf = slices.Grow(buf, plain)[:end+plain]
			m.flip(buf[end:], str[:plain])
			str = str[plain:]
			continue
		}
		mapped, size := m.first(table, str)
		if mapped.size == 0 {
			return buf, false
		}
		buf = slices.Grow(buf, len(mapped.bytes))
		*(*[7]byte)(buf[end : end+7]) = mapped.bytes
		buf = buf[:end+int(mapped.size)]
		str = str[size:]
	}
	return buf, true
}

// first returns what the first character of str becomes, and its size. It is not ASCII.
func (m *mapping) first(table *[firstOfThreeBytes]spelling, str string) (mapped spelling, size int) {
	r, size := utf8.DecodeRuneInString(str)
	switch {
	case r < firstOfThreeBytes:
		return table[r], size
	case size == 1 || m.to != unicode.LowerCase && mayExpand(r):
		return spelling{}, size
	case r < 0x2E00 || r > 0xA63F: // between them are the scripts of East Asia, which have no case
		r = unicode.To(m.to, r)
	}
	mapped.size = uint8(utf8.EncodeRune(mapped.bytes[:], r))
	return mapped, size
}

// mayExpand covers the characters of three bytes whose upper case is several: accented letters and ligatures.
func mayExpand(r rune) bool {
	return r >= 0x1E96 && r <= 0x1E9A || r >= 0x1F50 && r <= 0x1FFC || r >= 0xFB00 && r <= 0xFB17
}
