package codec

import (
	"bytes"
	"encoding/base64"
	"math/rand/v2"
	"slices"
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

func TestBase64BreaksItsLines(t *testing.T) {
	cx := new(fn.Context)
	for size := range 4 * mimeLine {
		bin := strings.Repeat("x", size)
		lines := slices.Collect(slices.Chunk(base64.StdEncoding.AppendEncode(nil, []byte(bin)), 76))
		if got, err := Base64(cx, bin); err != nil || got != string(bytes.Join(lines, []byte("\r\n"))) {
			t.Errorf("%d bytes: got %q, %v", size, got, err)
		}
	}
}
