package regex

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/nested"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func outcome[T ~string](element T, ok bool, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%q %v", element, ok)
}

func neverNull(element string, err error) string { return outcome(element, true, err) }

func TestPartsAreTheElementsOfSplit(t *testing.T) {
	pieces := []string{"a", ",", ",", " ", "é", "\xFF"}
	patterns := []string{",", ",,", "é", "[, ]", ",+", ` *`, "", "(?=,)", "^", "$"}
	r, cx := rand.New(rand.NewPCG(1, 2)), new(fn.Context)
	for range 5000 {
		cx.Reset()
		var text strings.Builder
		for range r.IntN(9) {
			text.WriteString(pieces[r.IntN(len(pieces))])
		}
		str, pattern, index := text.String(), patterns[r.IntN(len(patterns))], r.Int32N(9)-4
		check := func(name, got, want string) {
			if got != want {
				t.Fatalf("%s of %q, %q, %d: got %s, want %s", name, str, pattern, index, got, want)
			}
		}
		parts := split(t, cx, str, pattern)
		if pattern != "" { // in a group, a literal takes the general path
			check("split", string(parts), string(split(t, cx, str, "("+pattern+")")))
		}
		count, err := CountParts(cx, str, pattern)
		check("size", fmt.Sprint(count, err), fmt.Sprint(parts.Len(), nil))
		element, ok := nested.Get(parts, int64(index))
		check("get", outcome(Part(cx, str, pattern, int64(index))), outcome(element, ok, nil))
		check("index", neverNull(Index(cx, str, pattern, int64(index))), outcome(nested.Index(parts, int64(index))))
		if index != 0 {
			check("element_at", neverNull(ElementAt(cx, str, pattern, index)), outcome(nested.ElementAt(parts, index)))
			check("try_element_at", outcome(TryElementAt(cx, str, pattern, index)), outcome(nested.TryElementAt(parts, index)))
		}
	}
}

func split(t *testing.T, cx *fn.Context, str, pattern string) value.List {
	parts, err := Split(cx, str, pattern, noLimit)
	if err != nil {
		t.Fatal(err)
	}
	return parts
}
