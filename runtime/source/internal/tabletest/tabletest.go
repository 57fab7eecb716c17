// Package tabletest reads and writes tables for the tests of file formats.
package tabletest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Files returns a file system of the given names and contents, in turn.
func Files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		fsys[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return fsys
}

// Options returns the options with the given names and values, in turn.
func Options(pairs ...string) (options source.Options) {
	for pair := range slices.Chunk(pairs, 2) {
		options = append(options, source.With(pair[0], pair[1]))
	}
	return options
}

// Column returns a nullable column.
func Column(name string, t *types.Type) types.Field {
	return types.Field{Name: name, Type: t, Nullable: true}
}

// Dump returns a line of a table's columns and a line for each row, or else the error.
func Dump(table source.Table) string {
	schema, err := table.Schema(context.Background())
	if err != nil {
		return err.Error()
	}
	rows, err := Rows(table, schema, 1)
	if err != nil {
		return err.Error()
	}
	var columns []string
	for _, f := range schema {
		columns = append(columns, f.Name+" "+f.Type.SQL())
	}
	return strings.Join(append([]string{strings.Join(columns, ", ")}, rows...), "\n")
}

// Expect fails the test unless a dump is the one wanted. If that starts with "!", the rest must be part of an error.
func Expect(t *testing.T, got, want string) {
	t.Helper()
	part, failing := strings.CutPrefix(want, "!")
	if failing && (!strings.HasPrefix(got, "error: ") || !strings.Contains(got, part)) || !failing && got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// Rows reads columns of a table on several workers. Each row is its values, with bars between.
func Rows(table source.Table, columns []types.Field, workers int) ([]string, error) {
	return read(table, columns, workers, func(line []byte, column int, c value.Cell) []byte {
		return cast.AppendOutput(line, c, columns[column].Type, time.UTC)
	})
}

type appendCell func(line []byte, column int, c value.Cell) []byte

func read(table source.Table, columns []types.Field, workers int, show appendCell) ([]string, error) {
	scan, err := table.Scan(context.Background(), source.Request{Columns: columns, Zone: time.UTC})
	if err != nil {
		return nil, err
	}
	defer scan.Close()
	var group sync.WaitGroup
	var taken atomic.Int64
	rows, errs := make([][]string, scan.Splits()), make([]error, scan.Splits())
	for range workers {
		group.Go(func() {
			reader := scan.NewReader()
			defer reader.Close()
			for split := int(taken.Add(1)) - 1; split < len(rows); split = int(taken.Add(1)) - 1 {
				rows[split], errs[split] = readSplit(reader, split, columns, show)
			}
		})
	}
	group.Wait()
	return slices.Concat(rows...), cmp.Or(errs...)
}

func readSplit(reader source.Reader, split int, columns []types.Field, show appendCell) (rows []string, err error) {
	if err := reader.Open(split); err != nil {
		return nil, err
	}
	vectors := make([]*vector.Vector, len(columns))
	for {
		n, err := reader.Next()
		if n == 0 || err != nil {
			return rows, err
		}
		for column, f := range columns {
			vectors[column] = cmp.Or(vectors[column], vector.New(f.Type))
			if err := reader.Load(column, vector.First(n), vectors[column]); err != nil {
				return nil, err
			}
		}
		for _, i := range vector.First(n) {
			var line []byte
			for column, v := range vectors {
				line = append(show(line, column, v.Cell(i)), '|')
			}
			rows = append(rows, strings.TrimSuffix(string(line), "|"))
		}
	}
}

// Sample is a table of awkward values.
type Sample struct {
	Schema []types.Field
	rows   *vector.Table
}

// Scalars returns a sample of every type that is neither nested nor binary. Its last row is all NULL.
func Scalars() Sample {
	var s Sample
	add := func(name string, t *types.Type, texts ...string) {
		var cells []value.Cell
		for _, text := range texts {
			v, _, err := cast.Value(&fn.Context{Settings: fn.Settings{Zone: time.UTC}}, t, value.Packed(text), types.String)
			if err != nil {
				panic(err)
			}
			cells = append(cells, value.Some(v))
		}
		s = s.With(name, t, cells...)
	}
	add("text", types.String, " a,\"b\"\r\nc ", `C:\dir\`, "#über 😀")
	add("flag", types.Boolean, "true", "false", "true")
	add("tiny", types.TinyInt, "-128", "127", "0")
	add("small", types.SmallInt, "-32768", "32767", "0")
	add("usual", types.Int, "-2147483648", "2147483647", "0")
	add("big", types.BigInt, "-9223372036854775808", "9223372036854775807", "0")
	add("single", types.Float, "1.1", "NaN", "-Infinity")
	add("wide", types.Double, "-0.0", "4.9E-324", "Infinity")
	add("money", types.Decimal(9, 2), "-1.28", "1.28", "9999999.99")
	add("exact", types.Decimal(38, 10), "-9999999999999999999999999999.9999999999", "0.0000000001", "0")
	add("day", types.Date, "0001-01-01", "2024-02-29", "9999-12-31")
	add("instant", types.Timestamp, "1969-12-31 23:59:59.999999", "1215-06-15 10:00:00", "2024-02-29 01:02:03.000004")
	add("clock", types.TimestampNTZ, "1969-12-31 23:59:59.999999", "1215-06-15 10:00:00", "2024-02-29 01:02:03.000004")
	add("months", types.YearMonth, "1-2", "-3-4", "0-0")
	add("span", types.DayTime, "1 02:03:04.000005", "-1 00:00:00", "0 00:00:00")
	return s
}

// AllTypes is Scalars with binary and nested columns.
func AllTypes() Sample {
	one, text := value.Some(value.Pack(int64(1))), value.Some("x")
	list := func(cells ...value.Cell) value.Cell { return value.Some(value.ListOf(cells...)) }
	record := types.Struct(Column("n", types.BigInt), Column("tags", types.Array(types.String, true)))
	return Scalars().With("bytes", types.Binary, value.Some("\x00\xff"), value.Some(""), text).
		With("list", types.Array(types.BigInt, true), list(one, value.Null), list(), list(value.Null)).
		With("lookup", types.Map(types.String, record, true), list(text, list(one, list(text))), list(), list(text, value.Null)).
		With("long", record, list(one, list()), list(value.Null, value.Null), list(one, list(value.Some(""))))
}

// With adds a column of three values and a NULL.
func (s Sample) With(name string, t *types.Type, cells ...value.Cell) Sample {
	column := vector.NewColumn(t)
	for _, c := range append(cells, value.Null) {
		column.AppendCell(c)
	}
	rows := &vector.Table{Columns: []*vector.Column{column}, Len: column.Len()}
	if s.rows != nil {
		rows.Columns = slices.Concat(s.rows.Columns, rows.Columns)
	}
	return Sample{append(slices.Clip(s.Schema), Column(name, t)), rows}
}

// Dump is [Dump] of the sample.
func (s Sample) Dump() string { return Dump(source.Memory(s.Schema, s.rows)) }

// Save writes the sample to a table that many times.
func (s Sample) Save(table source.Table, times int) error {
	return source.Save(context.Background(), table, source.Write{Schema: s.Schema, Zone: time.UTC}, func(sink source.Sink) (err error) {
		for ; times > 0 && err == nil; times-- {
			err = s.Send(sink)
		}
		return err
	})
}

// Write writes the sample to a table in that mode.
func (s Sample) Write(table source.Table, mode source.SaveMode) error {
	return source.Save(context.Background(), table, source.Write{Schema: s.Schema, Mode: mode, Zone: time.UTC}, s.Send)
}

// Copy writes the rows of one table to another.
func Copy(from, to source.Table, mode source.SaveMode) error {
	ctx := context.Background()
	schema, err := from.Schema(ctx)
	if err != nil {
		return err
	}
	s := Sample{schema, vector.TableOf(schema)}
	_, err = read(from, schema, 1, func(line []byte, column int, c value.Cell) []byte {
		s.rows.Columns[column].AppendCell(c)
		return line
	})
	if err != nil {
		return err
	}
	s.rows.Len = s.rows.Columns[0].Len()
	return s.Write(to, mode)
}
