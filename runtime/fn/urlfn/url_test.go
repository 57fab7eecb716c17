package urlfn

import (
	"errors"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/text"
)

func TestEncodeDiffersFromGoInTwoCharacters(t *testing.T) {
	likeJava, cx := strings.NewReplacer("%2A", "*", "~", "%7E"), new(fn.Context)
	for r := range rune(0x900) {
		str := "a" + string(r) + "b"
		got := Encode(cx, str)
		if want := likeJava.Replace(url.QueryEscape(str)); got != want {
			t.Errorf("%q: got %q, want %q", str, got, want)
		}
		if back, err := Decode(cx, got); err != nil || back != str {
			t.Errorf("%q came back as %q, %v", str, back, err)
		}
	}
}

func TestDecodeAgreesWithGo(t *testing.T) {
	pieces := []string{"%", "%", "4", "9", "a", "F", "g", "+", "%C3", "%a9", "é"}
	r, cx := rand.New(rand.NewPCG(1, 2)), new(fn.Context)
	for range 10000 {
		str := ""
		for range r.IntN(7) {
			str += pieces[r.IntN(len(pieces))]
		}
		got, err := Decode(cx, str)
		want, wantErr := url.QueryUnescape(str)
		if got != text.MakeValidUTF8(cx, want) || !errors.Is(err, wantErr) {
			t.Fatalf("%q: got %q, %v; want %q, %v", str, got, err, want, wantErr)
		}
	}
}
