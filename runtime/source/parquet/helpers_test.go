package parquet

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fixture(name string) source.Table { return Table("testdata/" + name + ".parquet") }

func fixtureBytes(name string) []byte { return must(os.ReadFile("testdata/" + name + ".parquet")) }

func inMemory(data []byte) source.Table {
	return TableFS(fstest.MapFS{"t.parquet": {Data: data}}, "t.parquet")
}

// tableOf returns a file that we have written.
func tableOf(t *testing.T, schema []types.Field, rows int, cellsAt func(row int) []value.Cell) source.Table {
	return inMemory(fileOf(t, schema, rows, cellsAt))
}

func fileOf(t *testing.T, schema []types.Field, rows int, cellsAt func(row int) []value.Cell) []byte {
	all := vector.TableOf(schema)
	for ; all.Len < rows; all.Len++ {
		for c, cell := range cellsAt(all.Len) {
			all.Columns[c].AppendCell(cell)
		}
	}
	var file bytes.Buffer
	encoder := must(Provider.Encode(t.Context(), &file, schema, nil))
	if err := all.Each(encoder.Write); err != nil || encoder.Finish() != nil {
		t.Fatal("the file cannot be written", err)
	}
	return file.Bytes()
}

func footerOf(data []byte) (meta *format.FileMetaData, start int) {
	meta, start = new(format.FileMetaData), len(data)-trailerSize-int(binary.LittleEndian.Uint32(data[len(data)-trailerSize:]))
	must(format.Decode(meta, data[start:]))
	return meta, start
}

// edited returns a fixture with a changed footer, as another writer might have left it. No bound is marked as exact.
func edited(name string, edit func(*format.FileMetaData)) source.Table {
	data := fixtureBytes(name)
	meta, start := footerOf(data)
	for _, group := range meta.RowGroups {
		for _, chunk := range group.Columns {
			if stats := chunk.MetaData.Statistics; stats != nil {
				stats.IsMinValueExact, stats.IsMaxValueExact = nil, nil
			}
		}
	}
	edit(meta)
	footer := format.Append(nil, meta)
	return inMemory(append(binary.LittleEndian.AppendUint32(append(data[:start], footer...), uint32(len(footer))), magic...))
}

func nullable(name string, t *types.Type) types.Field {
	return types.Field{Name: name, Type: t, Nullable: true}
}

// show prints a value. Whatever is held as an integer, decimals included, is printed as that integer.
func show(c value.Cell, t *types.Type) string {
	switch {
	case c.Null:
		return "null"
	case t.IsNested():
		var members []string
		for i, member := range value.List(c.V).All() {
			members = append(members, show(member, t.Member(i)))
		}
		return "[" + strings.Join(members, ",") + "]"
	case t.IsFloating():
		return fmt.Sprint(c.V.Float64())
	case isText(t):
		return strings.Clone(string(c.V))
	default:
		return c.V.Int128().Big().String()
	}
}

// visitRows loads the rows that pick chooses by their number among those that the scan gives.
func visitRows(table source.Table, request source.Request, pick func(row int) bool, visit func(row int, cells []value.Cell)) error {
	scan, err := table.Scan(context.Background(), request)
	if err != nil {
		return err
	}
	defer scan.Close()
	reader, first := scan.NewReader(), 0
	defer reader.Close()
	var vectors []*vector.Vector
	for _, column := range request.Columns {
		vectors = append(vectors, vector.New(column.Type))
	}
	for split := range scan.Splits() {
		if err := reader.Open(split); err != nil {
			return err
		}
		for n := must(reader.Next()); n > 0; first, n = first+n, must(reader.Next()) {
			rows := slices.DeleteFunc(slices.Clone(vector.First(n)), func(i vector.Row) bool { return !pick(first + int(i)) })
			for column := 0; column < len(vectors) && len(rows) > 0; column++ {
				if err := reader.Load(column, rows, vectors[column]); err != nil {
					return err
				}
				vectors[column].Decode(rows) // a NULL's code must be in range too
			}
			for _, i := range rows {
				cells := make([]value.Cell, len(vectors))
				for column, v := range vectors {
					cells[column] = v.Cell(i)
				}
				visit(first+int(i), cells)
			}
		}
	}
	return nil
}

func everyRow(int) bool { return true }

// read prints the rows that a scan gives, with a space between rows and a bar between columns.
func read(table source.Table, request source.Request) (string, error) {
	var rows []string
	err := visitRows(table, request, everyRow, func(_ int, cells []value.Cell) {
		shown := make([]string, len(cells))
		for i, cell := range cells {
			shown[i] = show(cell, request.Columns[i].Type)
		}
		rows = append(rows, strings.Join(shown, "|"))
	})
	return strings.Join(rows, " "), err
}

// readAll is read for the table's own columns.
func readAll(table source.Table) (string, error) {
	schema, err := table.Schema(context.Background())
	if err != nil {
		return "", err
	}
	return read(table, source.Request{Columns: schema})
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}
