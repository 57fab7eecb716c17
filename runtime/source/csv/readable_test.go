package csv

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	. "github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func oneString(text string) source.Table {
	schema := []types.Field{Column("s", types.String)}
	rows := vector.TableOf(schema)
	rows.Len = 1
	rows.Columns[0].AppendCell(value.Some(text))
	return source.Memory(schema, rows)
}

func TestATextReadsBackOrIsRefused(t *testing.T) {
	for _, c := range []struct {
		text, refusal string
		options       []string
	}{
		{"a\nb", "line break", []string{"mode", "PERMISSIVE"}},
		{"a\rb", "line break", []string{"mode", "DROPMALFORMED"}},
		{"a\nb", "line break", []string{"multiLine", "false"}},
		{"a\nb", "", []string{"mode", "PERMISSIVE", "multiLine", "true"}},
		{"a\x00b", "U+0000", nil},
		{"further on\x00", "", nil},
		{"a,b", "needs quotes", []string{"quote", ""}},
		{"a\nb", "needs quotes", []string{"quote", ""}},
		{`a"b`, "", []string{"quote", ""}},
		{`a",b`, "", []string{"escape", ""}},
		{"", "", []string{"quote", "'", "nullValue", "NA"}},
		{"NA", "nullValue", []string{"nullValue", "NA"}},
		{"a\xe9b", "not valid UTF-8", nil},
	} {
		rows := oneString(c.text)
		schema, _ := rows.Schema(t.Context())
		table := Provider.Open(source.Definition{Path: filepath.Join(t.TempDir(), "t"), Schema: schema, Options: Options(c.options...)})
		switch err := Copy(rows, table, source.Append); {
		case err == nil && c.refusal == "":
			want, _ := Records(rows)
			expectRecords(t, table, want, strings.Join(c.options, " "))
		case err == nil || c.refusal == "" || !strings.Contains(err.Error(), c.refusal):
			t.Errorf("%q with %q gave %v, want %q", c.text, c.options, err, c.refusal)
		}
	}
}

func TestAFileWithNoHeaderRefusesTextsThatNeedAMark(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.csv")
	save(t, path, "a\n")
	for _, text := range []string{"12", ""} {
		err := Copy(oneString(text), Table(path, Options("header", "false")...), source.Overwrite)
		if err == nil || !strings.Contains(err.Error(), "no way to tell") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
