package parquet

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func anySplit(int) bool { return true }

func TestOnlyRowGroupsThatWouldLeaveAReaderIdleAreCut(t *testing.T) {
	const k = vector.Size
	for _, c := range []struct {
		groups  []int64
		readers int
		want    []int64
	}{
		{[]int64{128 * k}, 2, []int64{64 * k, 32 * k, 16 * k, 16 * k}},
		{[]int64{10_000}, 2, []int64{4 * k, 10_000 - 4*k}},
		{[]int64{8000}, 8, []int64{8000}},
		{[]int64{64 * k, 64 * k, 64 * k}, 2, []int64{64 * k, 64 * k, 32 * k, 16 * k, 8 * k, 8 * k}},
		{[]int64{1024 * k}, 2, []int64{256 * k, 256 * k, 256 * k, 128 * k, 128 * k}},
		{slices.Repeat([]int64{128 * k}, 40), 2, slices.Repeat([]int64{128 * k}, 40)},
	} {
		s := &scan{ctx: t.Context()}
		for _, rows := range c.groups {
			s.splits = append(s.splits, split{boundFile: &boundFile{file: &file{}}, group: &format.RowGroup{}, rows: span{0, rows}})
		}
		s.Divide(c.readers, func(int) bool { return false })
		if s.Splits() != len(c.groups) {
			t.Errorf("groups of %v rows were cut without leave", c.groups)
		}
		s.Divide(c.readers, anySplit)
		var got []int64
		for split := range s.Splits() {
			got = append(got, s.Rows(split))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("groups of %v rows for %d readers: got %v, want %v", c.groups, c.readers, got, c.want)
		}
	}
}

func TestOnlyAsManyReadersShareHugePagesAsFitTheMemory(t *testing.T) {
	table := edited("indexed", func(meta *format.FileMetaData) {
		group := meta.RowGroups[0]
		meta.RowGroups, group.NumRows = meta.RowGroups[:1], 5_000_000
		for _, chunk := range group.Columns {
			chunk.MetaData.NumValues, chunk.MetaData.TotalUncompressedSize, chunk.MetaData.EncodingStats = group.NumRows, 100<<20, nil
		}
	})
	request := source.Request{Columns: must(table.Schema(t.Context()))[:1]}
	for limit, want := range map[int64]int{256 << 20: 1, 1280 << 20: 3} {
		scan := must(table.Scan(memory.NewBudget(limit).Govern(t.Context()), request))
		source.Divide(scan, 16, anySplit)
		if scan.Splits() != want {
			t.Errorf("with %d bytes there are %d splits, want %d", limit, scan.Splits(), want)
		}
	}
}

// passingRows prints the rows of a split that pass the filters, and checks them against the split's bounds.
func passingRows(t *testing.T, scan source.Scan, reader source.Reader, split int, request source.Request) (printed []string) {
	if err := reader.Open(split); err != nil {
		t.Fatal(err)
	}
	vectors := make([]*vector.Vector, len(request.Columns))
	for c, column := range request.Columns {
		vectors[c] = vector.New(column.Type)
	}
	nulls := make([]int64, len(vectors))
	for n := must(reader.Next()); n > 0; n = must(reader.Next()) {
		for c, v := range vectors {
			if err := reader.Load(c, vector.First(n), v); err != nil {
				t.Fatal(err)
			}
		}
		for _, i := range vector.First(n) {
			fails := func(f source.Filter) bool { return !f.Passes(vectors[f.Column].Cell(i), vectors[f.Column].Type) }
			if slices.ContainsFunc(request.Filters, fails) {
				continue
			}
			line := ""
			for c, v := range vectors {
				line += show(v.Cell(i), v.Type) + "|"
				nulls[c] += int64(vector.Count(v.Cell(i).Null))
			}
			printed = append(printed, line)
		}
	}
	for c := range vectors {
		if bounds := source.SummaryOf(scan).Bounds(split, c); request.Filters == nil && bounds.Counted && bounds.Nulls != nulls[c] {
			t.Errorf("split %d has %d NULLs in column %d, and its bounds say %d", split, nulls[c], c, bounds.Nulls)
		}
	}
	return printed
}

func TestPiecesGiveTheRowsOfTheirGroupsWhoeverReadsThem(t *testing.T) {
	schema := append(slices.Clone(siftedSchema), nullable("list", types.Array(types.BigInt, true)))
	table := tableOf(t, schema, 50_000, func(row int) []value.Cell {
		members := slices.Repeat([]value.Cell{value.Some(integer(row, types.BigInt))}, row%4)
		return append(siftedRow(row), value.Cell{V: value.Packed(value.ListOf(members...)), Null: row%11 == 0})
	})
	random := rand.New(rand.NewPCG(1, 2))
	for name, request := range map[string]source.Request{
		"all":    {Columns: schema},
		"sifted": {Columns: siftedSchema, Filters: []source.Filter{{Column: 2, Op: source.Less, Values: []value.Packed{integer(9, types.Int)}}}},
		"sought": {Columns: schema, Filters: []source.Filter{{Column: 3, Op: source.In, Values: []value.Packed{siftedRow(1)[3].V}}}},
	} {
		read := func(readers int) (rows []string) {
			scan := must(table.Scan(t.Context(), request))
			scan.(source.Sifter).Sift(nil)
			source.Divide(scan, readers, anySplit)
			if (scan.Splits() > 1) != (readers > 1) {
				t.Fatalf("%s: %d readers have %d splits", name, readers, scan.Splits())
			}
			all := make([]source.Reader, readers)
			for i := range all {
				all[i] = scan.NewReader()
				defer all[i].Close()
			}
			order, bySplit := random.Perm(scan.Splits()), make([][]string, scan.Splits())
			if readers%2 == 0 {
				slices.Sort(order)
			}
			for _, split := range order {
				bySplit[split] = passingRows(t, scan, all[random.IntN(readers)], split, request)
			}
			return slices.Concat(bySplit...)
		}
		want := read(1)
		for _, readers := range []int{2, 3, 6} {
			if got := read(readers); len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%s: %d readers got %d rows, which are not the %d of one", name, readers, len(got), len(want))
			}
		}
	}
}
