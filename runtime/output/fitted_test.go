package output

import (
	"strings"
	"testing"
	"time"

	"github.com/rivo/uniseg"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// fit prints three equal rows, of which two are shown.
func fit(t *testing.T, width int) string {
	schema := []types.Field{{Name: "text", Type: types.String}, {Name: "n", Type: types.BigInt}, {Name: "note", Type: types.String}}
	var columns []*vector.Vector
	for i, v := range []value.Packed{"日本語の長い文章です", value.Pack(int64(1234567890123456)), "a\x1b[2Jb"} {
		columns = append(columns, vector.New(schema[i].Type))
		columns[i].SetCell(0, value.Some(v))
	}
	var out strings.Builder
	w := Fitted(func() int { return width }, 2)(&out, schema, time.UTC)
	for range 3 {
		if err := w.Write(columns, vector.First(1)); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Finish(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFittedCutsTextAndThenColumns(t *testing.T) {
	for width, want := range map[int]string{
		80: "| 日本語の長い文章です | 1234567890123456 | a\\x1b[2Jb |\n",
		49: "| 日本語の長い…  | 1234567890123456 | a\\x1b[2Jb |\n",
		36: "| 日本語の長い… | 1234567890123456 |\n+---------------+------------------+\n3 rows (2 shown), 3 columns (2 shown)\n",
	} {
		if got := fit(t, width); !strings.Contains(got, want) || strings.Count(got, "日") != 2 {
			t.Errorf("at %d, want %s in\n%s", width, want, got)
		}
	}
}

func TestFittedLinesAreEvenAndFit(t *testing.T) {
	for width := 5; width < 60; width++ {
		lines := strings.Split(fit(t, width), "\n")[:6]
		for _, line := range lines {
			if got := uniseg.StringWidth(line); got > width || got != len(lines[0]) {
				t.Fatalf("at %d:\n%s", width, strings.Join(lines, "\n"))
			}
		}
	}
}
