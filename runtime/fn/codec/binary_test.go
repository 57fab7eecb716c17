package codec

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

func TestPlainBase64DecodesAsAnyOther(t *testing.T) {
	pieces := []string{"QUJD", "Q", "w", "/", "=", "==", "\n", " ", "é"}
	r, cx := rand.New(rand.NewPCG(1, 2)), new(fn.Context)
	plain := 0
	for range 20000 {
		var str strings.Builder
		for range r.IntN(7) {
			str.WriteString(pieces[r.IntN(1+r.IntN(len(pieces)))])
		}
		got, ok := unbase64Plain(cx, str.String())
		if !ok {
			continue
		}
		plain++
		if want, err := unbase64Leniently(cx, str.String()); err != nil || got != want {
			t.Fatalf("%q: got %q, want %q, %v", str.String(), got, want, err)
		}
	}
	if plain < 1000 {
		t.Errorf("only %d texts were plain", plain)
	}
}
