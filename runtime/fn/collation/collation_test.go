package collation

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

func compare(cx *fn.Context, collation, a, b string) int {
	return strings.Compare(Key(cx, collation, a), Key(cx, collation, b))
}

func TestOrdersAreICUs(t *testing.T) {
	recorded, err := os.ReadFile("testdata/orders.tsv")
	if err != nil {
		t.Fatal(err)
	}
	// The relations that each modifier heeds.
	heeded := map[string][]string{"": {"<", "<<", "<<<"}, "_CI": {"<", "<<"}, "_CI_AI": {"<"}}
	checked := map[string]bool{}
	for line := range strings.Lines(string(recorded)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		locale, _ := collations.LocaleNamed(cells[0])
		checked[locale.Tag+locale.Scripts] = true
		cx := new(fn.Context)
		for i := 2; i < len(cells); i += 2 {
			for modifier, relations := range heeded {
				want := 0
				if slices.Contains(relations, cells[i]) {
					want = -1
				}
				if got := compare(cx, cells[0]+modifier, cells[i-1], cells[i+1]); got != want {
					t.Errorf("%s: %q against %q is %d, want %d", cells[0]+modifier, cells[i-1], cells[i+1], got, want)
				}
			}
		}
	}
	for _, spec := range collations.All() {
		if locale, ok := collations.LocaleNamed(spec.Base); ok && !checked[locale.Tag+locale.Scripts] {
			t.Fatalf("no order is recorded for %s", spec.Base)
		}
	}
}

func TestKeys(t *testing.T) {
	for _, c := range []struct {
		collation, a, b string
		want            int
	}{
		{"UTF8_LCASE", "ABC", "abc", 0},
		{"UTF8_LCASE", "İ", "i\u0307", 0},
		{"UTF8_LCASE", "ΟΔΟΣ", "οδος", 0},
		{"UTF8_LCASE", "\u212a", "k", 0},
		{"UTF8_LCASE", "ß", "SS", 1},
		{"UTF8_LCASE", "_", "A", -1},
		{"UTF8_LCASE", "A\xff", "a\ufffd", 0},
		{"UTF8_BINARY_RTRIM", "a  ", "a", 0},
		{"UTF8_BINARY_RTRIM", "a\t", "a ", 1},
		{"UNICODE", "é", "e\u0301", 0},
		{"UNICODE", "a ", "a", 1},
		{"UNICODE", "", "a", -1},
		{"UNICODE_CI_RTRIM", "A ", "a", 0},
		{"UNICODE_AI", "éA", "eÁ", 0},
		{"UNICODE_AI", "é", "E", -1},
		{"UNICODE_AI", "ßA", "ssA", 0},
		{"UNICODE", "٢٠٢٦", "2026", 0},
		{"hi_CI", "२०२६", "2026", 0},
		{"UNICODE", "a\u2066b\u061c", "ab", 0},
		{"UNICODE_CI", "ᲐᲑ", "აბ", 0},
		{"UNICODE_CI", "Ꭰ", "ꭰ", 0},
		{"UNICODE_CI_AI", "𞤀", "𞤢", 0},
		{"UNICODE", "ა", "Ა", -1},
		{"UNICODE_AI", "a\u1ab0", "a", 0},
		{"UNICODE", "a\u1ab0", "a", 1},
		{"da_AI", "Å", "AA", 0},
		{"fr_CAN", "côte", "coté", -1},
		{"fr", "côte", "coté", 1},
	} {
		if got := compare(new(fn.Context), c.collation, c.a, c.b); got != c.want {
			t.Errorf("%s: %q against %q is %d, want %d", c.collation, c.a, c.b, got, c.want)
		}
	}
}

func TestLowerCaseKeyOfASCIIAllocatesNothing(t *testing.T) {
	cx := new(fn.Context)
	allocations := testing.AllocsPerRun(100, func() {
		cx.Reset()
		Key(cx, collations.LowerCase, "Night Train to Lisbon")
	})
	if allocations > 0 {
		t.Errorf("%v allocations for a key", allocations)
	}
}
