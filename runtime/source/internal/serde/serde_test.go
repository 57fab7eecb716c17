package serde

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/hive"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

func TestLinesAreRows(t *testing.T) {
	schema := []types.Field{tabletest.Column("n", types.Int), tabletest.Column("s", types.String)}
	for name, c := range map[string]struct {
		class      string
		text, want string
		options    []string
	}{
		"defaults":      {hive.DelimitedSerDe, "1\x01a,b\n\\N\x01\\N\n", "1|a,b\nNULL|NULL", nil},
		"line ends":     {hive.DelimitedSerDe, "\ufeff1,a\r\n\r\n2,b\r3,c", "1|a\nNULL|NULL\n2|b\n3|c", []string{"field.delim", ","}},
		"ragged":        {hive.DelimitedSerDe, "1\nx,a,b\n", "1|NULL\nNULL|a", []string{"field.delim", "44"}},
		"escapes":       {hive.DelimitedSerDe, `1,a\,b\\` + "\n2,nil\n", "1|a,b\\\n2|NULL", []string{"field.delim", ",", "escape.delim", `\`, "serialization.null.format", "nil"}},
		"rest":          {hive.DelimitedSerDe, "1,a,b\n", "1|a,b", []string{"field.delim", ",", "serialization.last.column.takes.rest", "true"}},
		"header":        {hive.DelimitedSerDe, "title\nn,s\n1,a\n", "1|a", []string{"field.delim", ",", headerOption, "2"}},
		"encoding":      {hive.DelimitedSerDe, "1,caf\xe9\n", "1|café", []string{"field.delim", ",", "serialization.encoding", "ISO-8859-1"}},
		"later columns": {hive.DelimitedSerDe, "1,a\n", "1|NULL", []string{"field.delim", ",", ColumnsOption, "1"}},
		"not UTF-8":     {hive.DelimitedSerDe, "1,caf\xe9\n", "!UTF-8", []string{"field.delim", ","}},
		"only strings":  {hive.OpenCSVSerDe, "1,a\n", "!cannot hold the column n", nil},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "000000_0")
			if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
				t.Fatal(err)
			}
			if c.want[0] != '!' {
				c.want = "n INT, s STRING\n" + c.want
			}
			table := Provider.Open(source.Definition{Path: path, Schema: schema, Options: tabletest.Options(append(c.options, hive.SerDeOption, c.class)...)})
			tabletest.Expect(t, tabletest.Dump(table), c.want)
		})
	}
}
