package casing

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
)

func TestEveryCharacterMapsAsInXText(t *testing.T) {
	cx := new(fn.Context)
	const lastCasedPlane = 0x1FFFF
	for r := range rune(lastCasedPlane + 1) {
		cx.Reset()
		for _, m := range []*mapping{upper, lower, title} {
			if got, want := m.apply(cx, string(r)), m.applySlowly(cx, string(r)); got != want {
				t.Errorf("%U in case %d: got %+q, want %+q", r, m.to, got, want)
			}
		}
	}
}

func initCapSlowly(cx *fn.Context, str string) string {
	var result strings.Builder
	for word := range strings.SplitAfterSeq(text.MakeValidUTF8(cx, str), " ") {
		_, size := utf8.DecodeRuneInString(word)
		result.WriteString(title.applySlowly(cx, word[:size]))
		result.WriteString(lower.applySlowly(cx, word)[len(lower.applySlowly(cx, word[:size])):])
	}
	return result.String()
}

func TestTextsMapAsInXText(t *testing.T) {
	pieces := []string{
		"a", "z", "lamp", "`", "{", "@", "[", " ", "é", "A", "Z", "SOFA", "É", "ß", "я", "Я", "İ", "ǆ", "ΐ", "語", "ệ", "Ⱥ", "𐐀", "Σ", "ﬁ",
		"\x00", "\x7F", "\uFFFD", "\xC1", "\xE1", "\xE2\x82",
	}
	r, cx := rand.New(rand.NewPCG(1, 2)), new(fn.Context)
	for range 20000 {
		cx.Reset()
		str, choices := "", 1+r.IntN(len(pieces))
		for range r.IntN(24) {
			str += pieces[r.IntN(choices)]
		}
		got := [3]string{Upper(cx, str), Lower(cx, str), InitCap(cx, str)}
		if want := [3]string{upper.applySlowly(cx, str), lower.applySlowly(cx, str), initCapSlowly(cx, str)}; got != want {
			t.Fatalf("%q: got %q, want %q", str, got, want)
		}
	}
}

func TestUnchangedTextIsNotCopied(t *testing.T) {
	for _, str := range []string{"lamp", "a lamp for the garden", "un café très noir", "日本語"} {
		if unsafe.StringData(Lower(new(fn.Context), str)) != unsafe.StringData(str) {
			t.Errorf("%q was copied", str)
		}
	}
}
