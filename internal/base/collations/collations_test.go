package collations

import (
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	for name, want := range map[string]string{
		"utf8_binary":               "",
		"Utf8_Binary_Rtrim":         "UTF8_BINARY_RTRIM",
		"system.builtin.utf8_lcase": "UTF8_LCASE",
		"unicode_rtrim_ai_ci":       "UNICODE_CI_AI_RTRIM",
		"SR_CYRL_SRB_CS_AS":         "sr_Cyrl_SRB",
		"cs_cs":                     "cs",
	} {
		if got, err := Resolve(strings.Split(name, ".")); got != want || err != nil {
			t.Errorf("%s is %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestResolveRefuses(t *testing.T) {
	const invalid, unsupported = "COLLATION_INVALID_NAME", "UNSUPPORTED_FEATURE.COLLATION"
	for name, want := range map[string]string{
		"": invalid, "ci": invalid, "null": invalid, "en_US": invalid, "utf8_lcase_ci": invalid, "unicode_ci_cs": invalid,
		"unicode_ai_ai": invalid, "unicode_ltrim": invalid, "builtin.unicode": invalid, "zh_CI": unsupported,
	} {
		if _, err := Resolve(strings.Split(name, ".")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", name, err, want)
		}
	}
}
