package urlfn

import (
	"net/url"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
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
