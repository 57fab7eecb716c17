package metastore

import (
	"strings"
	"testing"
)

func TestATypeThatIsTooDeepIsRefused(t *testing.T) {
	for depth, refused := range map[int]bool{100: false, 5000: true} {
		if _, err := parseType(strings.Repeat("array<", depth) + "int" + strings.Repeat(">", depth)); (err != nil) != refused {
			t.Errorf("%d deep: %.100v", depth, err)
		}
	}
}

// Any text is refused, or is a type that is the same as the element of an array.
func FuzzType(f *testing.F) {
	f.Add("struct<a:map<string,decimal(9, 2)>,`b``c`:array<varchar(3)>>")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseType(text)
		if err != nil || len(text) > 1000 {
			return
		}
		if array, err := parseType("array<" + text + ">"); err != nil || !array.Elem.Equal(parsed) {
			t.Errorf("%s, but in an array %v, %v", parsed, array, err)
		}
	})
}
