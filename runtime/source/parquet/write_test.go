package parquet

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// randomCell returns one of about variety values, a tenth of them NULL.
func randomCell(random *rand.Rand, t *types.Type, variety int64, nullable bool) value.Cell {
	n := random.Int64N(variety) - variety/2
	switch {
	case nullable && random.IntN(10) == 0, t.Kind == types.NullKind:
		return value.Null
	case t.IsNested():
		count := len(t.Fields)
		if t.Kind != types.StructKind {
			count = 2 * random.IntN(3)
		}
		var members []value.Cell
		for i := range count {
			members = append(members, randomCell(random, t.Member(i), variety, t.Kind != types.MapKind || i%2 == 1))
		}
		return value.Some(value.ListOf(members...))
	case t.Kind == types.BooleanKind:
		return value.Some(value.Pack(n%2 == 0))
	case t.Kind == types.FloatKind:
		return value.Some(value.Pack(float32(n) / 3))
	case t.Kind == types.DoubleKind:
		return value.Some(value.Pack(float64(n) / 3))
	case isText(t):
		return value.Some(strings.TrimPrefix(fmt.Sprint(n), "0"))
	default:
		return value.Some(value.PackInteger(decimal.Wide(n), t))
	}
}

func randomRows(schema []types.Field, count int, variety int64, nullable bool) *vector.Table {
	random, rows := rand.New(rand.NewPCG(1, 2)), vector.TableOf(schema)
	for rows.Len = 0; rows.Len < count; rows.Len++ {
		for i, column := range rows.Columns {
			column.AppendCell(randomCell(random, schema[i].Type, variety, nullable))
		}
	}
	return rows
}

func expectRoundTrip(t *testing.T, schema []types.Field, rows *vector.Table, options ...source.Option) {
	t.Helper()
	table := Table(t.TempDir(), options...)
	if err := source.Save(t.Context(), table, source.Write{Schema: schema}, rows.Each); err != nil {
		t.Fatal(err)
	}
	if got := must(table.Schema(t.Context())); !types.Struct(got...).Equal(types.Struct(schema...)) {
		t.Fatalf("the columns came back as %s", types.Struct(got...))
	}
	count := 0
	err := visitRows(table, source.Request{Columns: schema}, everyRow, func(row int, cells []value.Cell) {
		for i, got := range cells {
			if want := rows.Columns[i].Cell(row); got != want {
				t.Fatalf("%s, row %d: got %s, want %s", schema[i].Type, row, show(got, schema[i].Type), show(want, schema[i].Type))
			}
		}
		count++
	})
	if err != nil || count != rows.Len {
		t.Fatalf("read %d of %d rows, error %v", count, rows.Len, err)
	}
}

func columnsOf(all ...*types.Type) (schema []types.Field) {
	for i, t := range all {
		schema = append(schema, nullable(fmt.Sprint("c", i), t))
	}
	return schema
}

func TestEveryTypeComesBack(t *testing.T) {
	inner := types.Struct(columnsOf(types.Array(types.String, true), types.Decimal(30, 2), types.YearMonth)...)
	schema := columnsOf(types.Null, types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double,
		types.Decimal(9, 2), types.Decimal(18, 0), types.Decimal(38, 10), types.String, types.Binary, types.Date, types.Timestamp,
		types.TimestampNTZ, types.YearMonth, types.Interval(types.Hour, types.Minute), inner,
		types.Array(types.Array(types.Boolean, true), true), types.Map(types.String, inner, true), types.Map(inner, types.Int, true))
	for _, c := range codecs {
		for _, count := range []int{0, 1, 500} {
			expectRoundTrip(t, schema, randomRows(schema, count, 20, true), source.With("compression", c.name))
		}
	}
	for _, variety := range []int64{1, 300, 1e8} {
		expectRoundTrip(t, schema, randomRows(schema, 3000, variety, false))
	}
}

func TestManyPagesAndRowGroups(t *testing.T) {
	schema := columnsOf(types.BigInt, types.String, types.Array(types.Int, true))
	expectRoundTrip(t, schema, randomRows(schema, 270_000, 5000, true))
}

func TestADictionaryMayFillWithinARowGroup(t *testing.T) {
	const repeating, all = 40_000, 100_000
	schema := columnsOf(types.Int, types.String, types.Int)
	rows := vector.TableOf(schema)
	for ; rows.Len < all; rows.Len++ {
		n, late := int32(rows.Len%7), value.Null
		if rows.Len >= repeating {
			n = int32(-rows.Len)
			late = value.Some(value.Pack(n % 3))
		}
		rows.Columns[0].AppendCell(value.Some(value.Pack(n)))
		rows.Columns[1].AppendCell(value.Some(fmt.Sprint(n)))
		rows.Columns[2].AppendCell(late)
	}
	expectRoundTrip(t, schema, rows)

	var file bytes.Buffer
	encoder := must(Provider.Encode(t.Context(), &file, schema, nil))
	must(0, rows.Each(encoder.Write))
	must(0, encoder.Finish())
	meta, _ := footerOf(file.Bytes())
	for i, want := range [][2]value.Packed{{value.Pack(int32(1 - all)), value.Pack(int32(6))}, {"-40000", "6"}} {
		chunk := meta.RowGroups[0].Columns[i].MetaData
		got := [2]value.Packed{value.Packed(chunk.Statistics.MinValue), value.Packed(chunk.Statistics.MaxValue)}
		if got != want || len(chunk.EncodingStats) != 3 {
			t.Errorf("column %d has the bounds %q, and %d kinds of page", i, got, len(chunk.EncodingStats))
		}
	}
}

func TestWrittenBoundsHoldOrAreLeftOut(t *testing.T) {
	long := value.Packed(strings.Repeat("\xff", 300))
	for _, c := range []struct {
		t        *types.Type
		values   []value.Packed
		min, max value.Packed
	}{
		{types.String, []value.Packed{"kz", "m", "kü", "m", "ka"}, "ka", "m"},
		{types.Binary, []value.Packed{"a", long}, "", ""},
		{types.Double, []value.Packed{value.Pack(4.0), value.Pack(math.NaN())}, "", ""},
		{types.Double, []value.Packed{value.Pack(0.0)}, value.Pack(math.Copysign(0, -1)), value.Pack(0.0)},
		{types.TinyInt, []value.Packed{value.Pack(int8(3)), value.Pack(int8(-1))}, value.Pack(int32(-1)), value.Pack(int32(3))},
		{types.Decimal(20, 0), []value.Packed{value.Pack(decimal.Wide(0)), value.Pack(decimal.Wide(-1))}, long[:16], value.Pack(decimal.Wide(0))},
	} {
		rows := vector.TableOf(columnsOf(c.t))
		rows.Columns[0].AppendCell(value.Null)
		for _, v := range c.values {
			rows.Columns[0].AppendCell(value.Some(v))
		}
		rows.Len = rows.Columns[0].Len()
		var file bytes.Buffer
		encoder := must(Provider.Encode(t.Context(), &file, columnsOf(c.t), nil))
		must(0, rows.Each(encoder.Write))
		must(0, encoder.Finish())
		meta, _ := footerOf(file.Bytes())
		if got := meta.RowGroups[0].Columns[0].MetaData.Statistics; value.Packed(got.MinValue) != c.min ||
			value.Packed(got.MaxValue) != c.max || format.OrZero(got.NullCount) != 1 {
			t.Errorf("%s: got %v", c.t, got)
		}
	}
}

func TestWhatParquetCannotHoldIsRefused(t *testing.T) {
	for _, refused := range []*types.Type{types.Array(types.Calendar, true), types.Struct()} {
		_, err := Provider.Encode(t.Context(), nil, columnsOf(refused), nil)
		expectError(t, err, "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "c0")
	}
}
