package parquet

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// inPieces is a table whose scans cut their row groups.
type inPieces struct{ source.Table }

func (t inPieces) Scan(ctx context.Context, request source.Request) (source.Scan, error) {
	scan, err := t.Table.Scan(ctx, request)
	if err == nil {
		source.Divide(scan, 4, anySplit)
	}
	return scan, err
}

// checkRowIndexes filters a column by random tests, and expects each row that is given to have the value that a plain
// reading finds at its index. It returns the fewest rows that a scan gave.
func checkRowIndexes(t *testing.T, plain, skipping source.Table, column types.Field) (fewest int) {
	all := cellsOf(t, plain, column)
	random := rand.New(rand.NewPCG(1, uint64(len(all))))
	fewest = len(all)
	for _, op := range []source.Op{source.In, source.Less, source.GreaterOrEqual, source.In, source.IsNull} {
		probe := all[random.IntN(len(all))]
		if probe.Null {
			continue
		}
		filter := source.Filter{Column: 1, Op: op, Values: []value.Packed{probe.V}}
		request := source.Request{Columns: []types.Field{source.RowIndex.Column(), column}, Filters: []source.Filter{filter}}
		given, last := 0, int64(-1)
		err := visitRows(skipping, request, func(row int) bool { return row%3 != 1 }, func(_ int, cells []value.Cell) {
			at := cells[0].V.Int64()
			if at <= last || show(cells[1], column.Type) != show(all[at], column.Type) {
				t.Fatalf("%s, test %d: row %d comes after %d with %s", column.Name, op, at, last, show(cells[1], column.Type))
			}
			given, last = given+1, at
		})
		if err != nil {
			t.Fatal(err)
		}
		fewest = min(fewest, given)
	}
	return fewest
}

func TestRowIndexesHoldWhereGroupsAndPagesAreSkipped(t *testing.T) {
	table := fixture("indexed")
	if meta, _ := footerOf(fixtureBytes("indexed")); len(meta.RowGroups) < 2 {
		t.Fatal("the fixture has one row group")
	}
	schema := slices.DeleteFunc(must(table.Schema(t.Context())), func(f types.Field) bool { return f.Type.IsNested() })
	for _, column := range schema[1:] {
		checkRowIndexes(t, table, table, column)
	}
	if fewest, all := checkRowIndexes(t, table, table, schema[0]), len(cellsOf(t, table, schema[0])); fewest > all/4 {
		t.Errorf("no scan skipped pages: the least gave %d of %d rows", fewest, all)
	}
}

func TestRowIndexesHoldWhereRowsAreSiftedAndGroupsCut(t *testing.T) {
	const rows = 30_000
	table := tableOf(t, siftedSchema, rows, siftedRow)
	for _, column := range siftedSchema[1:3] {
		if fewest := checkRowIndexes(t, table, inPieces{sifted{Table: table}}, column); fewest > rows/20 {
			t.Errorf("%s: no scan sifted: the least gave %d rows", column.Name, fewest)
		}
	}
}
