package codec

import (
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
)

func TestJavasCharsetsGoByTheirNames(t *testing.T) {
	for _, c := range []struct{ name, text, bytes string }{
		{"windows-1252", "€", "\x80"}, {"Cp1252", "€", "\x80"}, {"ISO-8859-2", "ł", "\xb3"}, {"GBK", "日", "\xc8\xd5"}, {"utf8", "é", "é"}, {"ASCII", "a", "a"},
	} {
		if got, err := LegacyEncode(new(fn.Context), c.text, c.name, true, false); err != nil || got != c.bytes {
			t.Errorf("%s wrote %q, %v", c.name, got, err)
		}
		if got, err := LegacyDecode(new(fn.Context), c.bytes, c.name, true, false); err != nil || got != c.text {
			t.Errorf("%s read %q, %v", c.name, got, err)
		}
	}
	if _, err := LegacyEncode(new(fn.Context), "a", "GBK", false, true); err == nil {
		t.Error("GBK was taken without the setting")
	}
}
