package parquet

import (
	"math"
	"testing"
	"testing/fstest"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// twoFiles returns a table whose files have one row each: the file's number as id, and a value as v.
func twoFiles(t *testing.T, first, second *types.Type, values ...value.Packed) source.Table {
	fsys := fstest.MapFS{}
	for i, name := range []string{"t/a.parquet", "t/b.parquet"} {
		schema := []types.Field{nullable("id", types.BigInt), nullable("v", []*types.Type{first, second}[i])}
		row := []value.Cell{value.Some(value.Pack(int64(i))), value.Some(values[i])}
		fsys[name] = &fstest.MapFile{Data: fileOf(t, schema, 1, func(int) []value.Cell { return row })}
	}
	return TableFS(fsys, "t")
}

func TestBigIntAndDoubleMergeWhereNoValueChanges(t *testing.T) {
	table := twoFiles(t, types.BigInt, types.Double, value.Pack(int64(-7)), value.Pack(2.5))
	schema := must(table.Schema(t.Context()))
	if got := must(read(table, source.Request{Columns: schema[1:]})); schema[1].Type != types.Double || got != "-7 2.5" {
		t.Errorf("got %s as %s", got, schema[1].Type.SQL())
	}
	for _, rounded := range []int64{1<<53 + 1, math.MaxInt64} {
		_, err := readAll(twoFiles(t, types.BigInt, types.Double, value.Pack(rounded), value.Pack(2.5)))
		expectError(t, err, "column v of t/a.parquet", "does not fit DOUBLE")
	}
}

func TestAColumnThatCannotMergeStopsOnlyThoseWhoReadIt(t *testing.T) {
	one := value.Pack(int64(1))
	for _, table := range []source.Table{
		twoFiles(t, types.String, types.Double, "x", value.Pack(2.5)),
		twoFiles(t, types.Date, types.Int, value.Pack(int32(1)), value.Pack(int32(1))),
		twoFiles(t, types.Timestamp, types.TimestampNTZ, one, one),
		twoFiles(t, types.Array(types.BigInt, true), types.BigInt, value.Packed(value.ListOf(value.Some(one))), one),
	} {
		schema := must(table.Schema(t.Context()))
		if got := must(read(table, source.Request{Columns: schema[:1]})); got != "0 1" {
			t.Errorf("got %s", got)
		}
		_, err := readAll(table)
		expectError(t, err, "CANNOT_MERGE_SCHEMAS", "column v is", "t/a.parquet", "t/b.parquet")
	}
}
