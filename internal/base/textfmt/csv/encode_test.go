package csv

import (
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func TestDecoderReadsBackWhatEncoderWrites(t *testing.T) {
	row := types.Struct(types.Field{Name: "a", Type: types.String}, types.Field{Name: "b", Type: types.String})
	for _, settings := range [][]string{{}, {"escape", `"`}, {"sep", "→"}, {"quote", "«"}, {"quoteAll", "true"}} {
		var entries []value.Cell
		for _, text := range append(settings, "ignoreLeadingWhiteSpace", "false", "ignoreTrailingWhiteSpace", "false") {
			entries = append(entries, value.Some(text))
		}
		options := textfmt.OptionsOf(value.ListOf(entries...))
		encoder, _ := NewEncoder(options)
		decoder, err := NewDecoder(options)
		if err != nil {
			t.Fatal(err)
		}
		for _, text := range allTexts(4, "a", ",", `"`, `\`, " ", "\n", "→", "«") {
			cx, want := new(fn.Context), value.ListOf(value.Some(text), value.Some(text))
			line, _ := encoder.Append(cx, nil, want, row)
			if got, fault := decoder.Decode(cx, string(line), row); fault != nil || value.List(got.V) != want {
				t.Fatalf("with %q, %q was written as %q and read as %q, %v", settings, text, line, got.V, fault)
			}
		}
	}
}

func TestTheQuickTestChangesNoField(t *testing.T) {
	for _, settings := range [][]string{{}, {"sep", "ab"}, {"sep", "→"}, {"quote", ""}, {"comment", "a"}, {"escapeQuotes", "false"}} {
		var entries []value.Cell
		for _, text := range settings {
			entries = append(entries, value.Some(text))
		}
		quick, err := NewEncoder(textfmt.OptionsOf(value.ListOf(entries...)))
		if err != nil {
			t.Fatal(err)
		}
		general := *quick
		general.special = nil
		for _, text := range allTexts(3, "a", "b", ",", `"`, `\`, " ", "\n", "\r", "#", "\x00", "→", "0123456789012345") {
			got, _ := quick.AppendCell(new(fn.Context), []byte("x"), value.Some(text), types.String, true)
			want, _ := general.AppendCell(new(fn.Context), []byte("x"), value.Some(text), types.String, true)
			if string(got) != string(want) {
				t.Fatalf("with %q, %q was written as %q, not as %q", settings, text, got, want)
			}
		}
	}
}

// allTexts returns every text of 1 to length letters.
func allTexts(length int, letters ...string) (texts []string) {
	if length == 0 {
		return nil
	}
	for _, start := range append(allTexts(length-1, letters...), "") {
		for _, letter := range letters {
			texts = append(texts, start+letter)
		}
	}
	return texts
}
