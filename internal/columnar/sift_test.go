package columnar

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/sieve"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// The columns of the sifted table, before those of every type and shape.
const (
	rowNumber = iota
	numberColumn
	textColumn
)

func siftedRows() (schema []types.Field, rows *vector.Table) {
	rows = &vector.Table{Len: 2*blockRows + 777}
	add := func(t *types.Type, at func(i int) value.Cell) {
		schema = append(schema, types.Field{Name: fmt.Sprint("c", len(schema)), Type: t, Nullable: true})
		rows.Columns = append(rows.Columns, plainRows(t, rows.Len, at).Columns[0])
	}
	holey := func(t *types.Type, at func(i int) int64) {
		nullEvery := []int{rows.Len + 1, 7, 5000}[len(schema)%3]
		add(t, func(i int) value.Cell {
			if (i+1)%nullEvery == 0 {
				return value.Null
			}
			return cellOf(at(i), t)
		})
	}
	add(types.BigInt, func(i int) value.Cell { return cellOf(int64(i), types.BigInt) })
	holey(types.Int, shapes["small"].at)
	holey(types.String, func(i int) int64 { return scramble(-i) % 20 })
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		for _, t := range []*types.Type{types.Boolean, types.SmallInt, types.Int, types.Double, wideDecimal, types.String} {
			holey(t, shapes[name].at)
		}
	}
	return schema, rows
}

func randomTests(random *rand.Rand) (filters []source.Filter, sets []source.KeySet) {
	for range 1 + random.IntN(3) {
		filter := source.Filter{Column: numberColumn, Op: source.Op(random.IntN(int(source.StartsWith)))}
		draw := func() value.Packed { return cellOf(random.Int64N(2400)-1200, types.Int).V }
		if random.IntN(3) == 0 {
			filter.Column, filter.Op = textColumn, source.Op(random.IntN(int(source.IsNotNull)+1))
			draw = func() value.Packed { return cellOf(random.Int64N(20), types.String).V }
		}
		for range 1 + vector.Count(filter.Op == source.In)*random.IntN(4) {
			filter.Values = append(filter.Values, draw())
		}
		filters = append(filters, filter)
	}
	if random.IntN(3) == 0 {
		set := source.KeySet{Column: numberColumn, Least: -500, Words: sieve.NewBitmap(1000)}
		for range 200 {
			bit := random.IntN(1000)
			set.Words[bit/64] |= 1 << (bit % 64)
		}
		sets = append(sets, set)
	}
	return filters, sets
}

func passesAll(rows *vector.Table, row int, filters []source.Filter, sets []source.KeySet) bool {
	for _, f := range filters {
		if column := rows.Columns[f.Column]; !f.Passes(column.Cell(row), column.Type) {
			return false
		}
	}
	for _, set := range sets {
		cell := rows.Columns[set.Column].Cell(row)
		if cell.Null {
			return false
		}
		if bit := uint64(cell.V.Int64() - set.Least); bit/64 >= uint64(len(set.Words)) || set.Words[bit/64]>>(bit%64)&1 == 0 {
			return false
		}
	}
	return true
}

// readSifted compares some values of each column with those of the plain rows, and returns the rows that came.
func readSifted(t *testing.T, scan source.Scan, want *vector.Table, random *rand.Rand) (came []int) {
	load := func(r source.Reader, column int, selected []vector.Row) *vector.Vector {
		v := vector.New(want.Columns[column].Type)
		if err := r.Load(column, selected, v); err != nil {
			t.Fatal(err)
		}
		return v
	}
	r := scan.NewReader()
	for split := range scan.Splits() {
		_ = r.Open(split)
		for n, _ := r.Next(); n > 0; n, _ = r.Next() {
			numbers := vector.Values[int64](load(r, rowNumber, vector.First(n)))
			for _, row := range numbers[:n] {
				came = append(came, int(row))
			}
			for _, other := range random.Perm(len(want.Columns) - 1)[:10] {
				column, stride := other+1, 1+random.IntN(2)*5
				selected := slices.DeleteFunc(slices.Clone(vector.First(n)), func(i vector.Row) bool { return i > 0 && random.IntN(stride) > 0 })
				v := load(r, column, selected)
				for _, i := range selected {
					if got, want := v.Cell(i), want.Columns[column].Cell(int(numbers[i])); got != want {
						t.Fatalf("column %d of row %d is %#v, want %#v", column, numbers[i], got, want)
					}
				}
			}
		}
	}
	return came
}

func TestSiftingLeavesOutOnlyRowsThatFail(t *testing.T) {
	schema, rows := siftedRows()
	table, err := Build(schema, Options{Threads: 2}, rows.Each)
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	outcomes := map[string]int{}
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 3))
		filters, sets := randomTests(random)
		scan, err := table.Scan(t.Context(), source.Request{Columns: schema, Filters: filters})
		if err != nil {
			t.Fatal(err)
		}
		scan.(source.Sifter).Sift(sets)
		came := readSifted(t, scan, rows, random)
		if !slices.IsSorted(came) || len(slices.Compact(slices.Clone(came))) < len(came) {
			t.Fatalf("seed %d gives rows twice or out of order", seed)
		}
		for row := range rows.Len {
			if _, found := slices.BinarySearch(came, row); !found && passesAll(rows, row, filters, sets) {
				t.Fatalf("seed %d leaves out row %d", seed, row)
			}
		}
		outcomes["whole"] += vector.Count(len(came) == rows.Len)
		outcomes["sifted"] += vector.Count(len(came) > 0 && len(came) < rows.Len/3)
	}
	if outcomes["whole"] < 10 || outcomes["sifted"] < 10 {
		t.Errorf("the scans were too much alike: %v", outcomes)
	}
}
