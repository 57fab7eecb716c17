package text

import (
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

var pieces = []string{"a", "b", "ab", ",", " ", "abcdefgh", "`", "\x00", "é", "語", "😀", "\uFFFD", "\xE1", "\xFF", "\x80"}

func mixedText(r *rand.Rand, most int) string {
	choices := 1 + r.IntN(len(pieces))
	var text strings.Builder
	for range r.IntN(most + 1) {
		text.WriteString(pieces[r.IntN(choices)])
	}
	return text.String()
}

// characters cuts s up one character at a time.
func characters(s string) (chars []string) {
	for s != "" {
		width := firstWidth(s)
		chars = append(chars, s[:width])
		s = s[width:]
	}
	return chars
}

func TestFastPathsAgreeWithPlainLoops(t *testing.T) {
	r, cx := rand.New(rand.NewPCG(1, 2)), new(fn.Context)
	must := func(s string, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	for range 20000 {
		cx.Reset()
		s, a, b, n := mixedText(r, 20), mixedText(r, 3), mixedText(r, 2), r.IntN(50)
		check := func(name, got, want string) {
			if got != want {
				t.Fatalf("%s of %q, %q, %q, %d: got %q, want %q", name, s, a, b, n, got, want)
			}
		}
		chars := characters(s)
		if isASCII := !strings.ContainsFunc(s, func(r rune) bool { return r > 0x7F }); IsASCII(s) != isASCII || int(Length(s)) != len(chars) {
			t.Fatalf("%q: IsASCII is %v, and the length %d", s, IsASCII(s), Length(s))
		}
		left := strings.Join(chars[:min(n, len(chars))], "")
		check("left", Left(s, int32(n)), left)
		check("right", Right(s, int32(n)), strings.Join(chars[max(len(chars)-n, 0):], ""))
		pad := ""
		for i, unit := 0, characters(a); i < n-len(chars) && a != ""; i++ {
			pad += unit[i%len(unit)]
		}
		check("lpad", must(LPad(cx, s, int32(n), a)), pad+left)
		check("rpad", must(RPad(cx, s, int32(n), a)), left+pad)
		slices.Reverse(chars)
		check("reverse", Reverse(cx, s), strings.Join(chars, ""))
		check("repeat", must(Repeat(cx, a, int32(n))), strings.Repeat(a, n))
		check("trim", Trim(s), strings.Trim(s, " "))
		check("hex", LowerHex(cx, s), hex.EncodeToString([]byte(s)))
		check("HEX", UpperHex(cx, s), strings.ToUpper(hex.EncodeToString([]byte(s))))
		check("concat", must(Concat(cx, a, s, b)), a+s+b)
		null := value.Opt[string]{Null: true}
		check("concat_ws", must(ConcatWS(cx, a, null, value.Opt[string]{V: b}, null, value.Opt[string]{V: s})), b+a+s)
		check("translate", Translate(cx, s, a, b), translateSlowly(cx, s, &translation{from: a, to: b}))
		if a == "" {
			continue
		}
		check("replace", must(Replace(cx, s, a, b)), strings.ReplaceAll(s, a, b))
		parts, number := strings.Split(s, a), n%4
		check("split_part", must(SplitPart(s, a, int32(number+1))), append(slices.Clone(parts), "", "", "")[number])
		slices.Reverse(parts)
		check("split_part from the end", must(SplitPart(s, a, int32(-number-1))), append(parts, "", "", "")[number])
	}
}

func TestEveryPairOfBytesIsCountedAndValidated(t *testing.T) {
	for _, around := range [][2]string{{"", "abcdefg"}, {"abcdef", ""}, {"abcdefg", "é"}, {"éabcdefgh", ""}} {
		for pair := range 1 << 16 {
			s := around[0] + string([]byte{byte(pair >> 8), byte(pair)}) + around[1]
			if IsValidUTF8(s) != utf8.ValidString(s) || int(Length(s)) != len(characters(s)) {
				t.Fatalf("%q: valid is %v, and the length %d", s, IsValidUTF8(s), Length(s))
			}
		}
	}
	for n := range narrowText {
		if s := strings.Repeat("é", n); int(Length(s)) != n || IsValidUTF8(s+"\xC3") {
			t.Fatalf("%d accents: the length is %d, or half of another is valid", n, Length(s))
		}
	}
}

func distanceByTable(left, right []rune) int32 {
	row := make([]int32, len(right)+1)
	for i := range row {
		row[i] = int32(i)
	}
	for _, down := range left {
		above := slices.Clone(row)
		row[0]++
		for i, across := range right {
			row[i+1] = above[i]
			if across != down {
				row[i+1] = 1 + min(above[i], above[i+1], row[i])
			}
		}
	}
	return row[len(right)]
}

func TestLevenshteinAgreesWithTheWholeTable(t *testing.T) {
	r, cx := rand.New(rand.NewPCG(3, 4)), new(fn.Context)
	for range 3000 {
		left, right := mixedText(r, 1<<r.IntN(8)), mixedText(r, 1<<r.IntN(8))
		if cut := r.IntN(len(left) + 1); r.IntN(2) == 0 {
			right = left[:cut] + mixedText(r, 2) + left[min(cut+r.IntN(3), len(left)):]
		}
		want := distanceByTable([]rune(left), []rune(right))
		got := [3]int32{Levenshtein(cx, left, right), LevenshteinWithin(cx, left, right, want), LevenshteinWithin(cx, left, right, r.Int32N(want+1)-1)}
		if got != [3]int32{want, want, -1} {
			t.Fatalf("%q and %q: got %d, want %d", left, right, got, want)
		}
	}
}
