package columnar

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func scramble(i int) int64 { return int64(rand.NewPCG(uint64(i), 1).Uint64()) }

// shapes give the number in each row, with the encoding that suits them as BIGINT.
var shapes = map[string]struct {
	at   func(i int) int64
	want encoding
}{
	"random":     {scramble, plain},
	"constant":   {func(int) int64 { return -7 }, bitPacked},
	"small":      {func(i int) int64 { return scramble(i) % 1000 }, bitPacked},
	"32 bits":    {func(i int) int64 { return scramble(i) >> 32 }, bitPacked},
	"45 bits":    {func(i int) int64 { return scramble(i) >> 19 }, bitPacked},
	"few":        {func(i int) int64 { return scramble(int(scramble(i) & 15)) }, dictionary},
	"extremes":   {func(i int) int64 { return math.MaxInt64 + scramble(i)&1 }, dictionary},
	"runs":       {func(i int) int64 { return scramble(i / 700) }, runLength},
	"short runs": {func(i int) int64 { return scramble(i / 100) }, runLength},
	"counting":   {func(i int) int64 { return int64(5 - 3*i) }, delta},
	"clock":      {func(i int) int64 { return int64(i)<<30 + scramble(i)&255 }, delta},
	"wrapping":   {func(i int) int64 { return int64(i)<<55 + scramble(i)&3 }, delta},
}

var wideDecimal = &types.Type{Kind: types.DecimalKind, Precision: 38}

func cellOf(n int64, t *types.Type) value.Cell {
	switch t {
	case types.String:
		return value.Some(strings.Repeat(fmt.Sprint(n), int(n&3)))
	case types.Boolean:
		return value.Some(value.Pack(n&1 == 1))
	case wideDecimal:
		return value.Some(value.Pack(decimal.Int128{Lo: uint64(n), Hi: n >> (60 + n&3)}))
	default:
		return value.Some(value.Pack(n)[:t.Layout().Width()])
	}
}

func plainRows(t *types.Type, n int, at func(i int) value.Cell) *vector.Table {
	rows := vector.NewTable([]*types.Type{t})
	for ; rows.Len < n; rows.Len++ {
		rows.Columns[0].AppendCell(at(rows.Len))
	}
	return rows
}

func mustBuild(t *testing.T, rows *vector.Table, options Options) *Table {
	t.Helper()
	options.Threads = 3
	table, err := Build([]types.Field{{Name: "c", Type: rows.Columns[0].Type, Nullable: true}}, options, rows.Each)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(table.Close)
	return table
}

// read visits about one row in every stride of those in the blocks that the filters leave.
func read(t *testing.T, table *Table, stride int, visit func(int, *vector.Vector, vector.Row), filters ...source.Filter) (rows int) {
	t.Helper()
	scan, err := table.Scan(t.Context(), source.Request{Columns: table.schema, Filters: filters})
	if err != nil {
		t.Fatal(err)
	}
	r, v, random := scan.NewReader(), vector.New(table.schema[0].Type), rand.New(rand.NewPCG(1, 2))
	for split := range scan.Splits() {
		_ = r.Open(split)
		for n, _ := r.Next(); n > 0; n, _ = r.Next() {
			selected := slices.DeleteFunc(slices.Clone(vector.First(n)), func(vector.Row) bool { return random.IntN(stride) > 0 })
			if len(selected) > 0 {
				if err := r.Load(0, selected, v); err != nil {
					t.Fatal(err)
				}
			}
			for _, i := range selected {
				visit(rows+int(i), v, i)
			}
			rows += n
		}
	}
	return rows
}

func checkRows(t *testing.T, table *Table, want *vector.Table) {
	t.Helper()
	for _, stride := range []int{1, 3, 200} {
		if n := read(t, table, stride, func(row int, v *vector.Vector, i vector.Row) {
			if got := v.Cell(i); got != want.Columns[0].Cell(row) {
				t.Fatalf("row %d is %#v, want %#v", row, got, want.Columns[0].Cell(row))
			}
		}); n != want.Len {
			t.Fatalf("got %d rows, want %d", n, want.Len)
		}
	}
}

func TestRowsComeBack(t *testing.T) {
	nulls := map[string]func(i int) bool{
		"no NULLs": func(int) bool { return false },
		"some":     func(i int) bool { return i < 1500 && i%3 == 0 },
		"all":      func(int) bool { return true },
	}
	for _, columnType := range []*types.Type{
		types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double, wideDecimal, types.String,
	} {
		for name, shape := range shapes {
			for which, isNull := range nulls {
				t.Run(columnType.SQL()+"/"+name+"/"+which, func(t *testing.T) {
					for _, n := range []int{0, 1, 9, vector.Size, 3*vector.Size + 5} {
						rows := plainRows(columnType, n, func(i int) value.Cell {
							if isNull(i) {
								return value.Null
							}
							return cellOf(shape.at(i), columnType)
						})
						checkRows(t, mustBuild(t, rows, Options{OnDisk: n == vector.Size}), rows)
					}
				})
			}
		}
	}
}

func numbers(t *types.Type, n int, at func(int) int64) *vector.Table {
	return plainRows(t, n, func(i int) value.Cell { return cellOf(at(i), t) })
}

func TestEachShapeGetsItsEncoding(t *testing.T) {
	for name, shape := range shapes {
		rows := numbers(types.BigInt, blockRows, shape.at)
		table := mustBuild(t, rows, Options{})
		k := table.blocks[0].chunks[0]
		if k.values.encoding != shape.want || shape.want != plain && 5*len(k.data) > 4*8*blockRows {
			t.Errorf("%s: encoding %d in %d bytes, want %d", name, k.values.encoding, len(k.data), shape.want)
		}
		checkRows(t, table, rows)
	}
	barely := mustBuild(t, numbers(types.BigInt, blockRows, func(i int) int64 { return scramble(i) >> 11 }), Options{})
	if got := barely.blocks[0].chunks[0].values.encoding; got != plain {
		t.Errorf("53 bits of 64 got encoding %d, which saves less than a fifth", got)
	}
}

func TestBlocksShareADictionaryUntilItIsFull(t *testing.T) {
	for period, want := range map[int]int{50: 1, 1 << 30: 2} {
		rows := plainRows(types.String, 17*blockRows, func(i int) value.Cell { return value.Some(fmt.Sprint("a longer word ", i/4%period)) })
		table, seen := mustBuild(t, rows, Options{}), map[*vector.Dictionary]bool{}
		read(t, table, 100, func(_ int, v *vector.Vector, _ vector.Row) { seen[v.Dictionary] = true })
		checkRows(t, table, rows)
		if len(seen) != want || seen[nil] {
			t.Errorf("period %d: %d dictionaries, want %d", period, len(seen), want)
		}
	}
}

func TestFiltersSkipOnlyBlocksWithNoMatch(t *testing.T) {
	long := strings.Repeat("x", maxBound)
	nan, pack := value.Pack(math.NaN()), value.Pack[float64]
	test := func(op source.Op, values ...value.Packed) source.Filter { return source.Filter{Op: op, Values: values} }
	for _, c := range []struct {
		t      *types.Type
		blocks []value.Cell
		filter source.Filter
		want   int
	}{
		{types.Int, []value.Cell{cellOf(1, types.Int), cellOf(-2, types.Int), value.Null}, test(source.Less, value.Pack[int32](0)), 1},
		{types.Int, []value.Cell{cellOf(1, types.Int), value.Null}, test(source.IsNull), 1},
		{types.Double, []value.Cell{value.Some(nan), value.Null}, test(source.Greater, pack(5)), 1},
		{types.Double, []value.Cell{value.Some(nan), value.Some(pack(math.Copysign(0, -1)))}, test(source.In, pack(0)), 1},
		{types.String, []value.Cell{value.Some(long + "b"), value.Some("a")}, test(source.Greater, value.Packed(long+"a")), 1},
	} {
		table := mustBuild(t, plainRows(c.t, len(c.blocks)*blockRows, func(i int) value.Cell { return c.blocks[i/blockRows] }), Options{})
		if n := read(t, table, 1000, func(_ int, v *vector.Vector, i vector.Row) {
			if !c.filter.Passes(v.Cell(i), c.t) {
				t.Fatalf("%v read %#v", c.filter, v.Cell(i))
			}
		}, c.filter); n != c.want*blockRows {
			t.Errorf("%v left %d rows, want %d blocks", c.filter, n, c.want)
		}
	}
}

func TestStatistics(t *testing.T) {
	const n = 100_000
	for _, distinct := range []int{1, 7, 3000, 40_000, n} {
		got := mustBuild(t, numbers(types.BigInt, n, func(i int) int64 { return scramble(i % distinct) }), Options{}).Summary()
		if estimate := got.Columns["c"].Distinct; got.Rows != n || math.Abs(float64(estimate)/float64(distinct)-1) > sketchError {
			t.Errorf("%d rows with %d distinct values, want %d", got.Rows, estimate, distinct)
		}
	}
	key := plainRows(types.Int, n, func(i int) value.Cell { return value.Cell{V: value.Pack(int32(i/2 - 9)), Null: i%2 == 1} })
	want := source.ColumnStatistics{
		Distinct: n / 2, Nulls: n / 2, HasRange: true, Min: value.Pack[int32](-9), Max: value.Pack[int32](n/2 - 10),
	}
	if got := mustBuild(t, key, Options{}).Summary().Columns["c"]; got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestWhatExceedsTheBudgetGoesToDisk(t *testing.T) {
	budget, rows := memory.NewBudget(1<<20), numbers(types.String, 5*blockRows, func(i int) int64 { return scramble(i) >> 40 })
	table := mustBuild(t, rows, Options{Memory: budget})
	if inMemory, onDisk := table.Size(); inMemory == 0 || inMemory != budget.Used() || inMemory > budget.Limit()/2 || onDisk == 0 {
		t.Errorf("%d bytes in memory and %d on disk, with %d of the budget used", inMemory, onDisk, budget.Used())
	}
	table.Retain().Close()
	checkRows(t, table, rows)
	table.Close()
	if budget.Used() != 0 {
		t.Errorf("%d bytes are still held", budget.Used())
	}
}

func TestAFailedBuildHoldsNothing(t *testing.T) {
	budget, rows, broken := memory.NewBudget(1<<30), numbers(types.Int, 3*blockRows, scramble), errors.New("broken")
	schema := []types.Field{{Name: "c", Type: types.Int}}
	_, err := Build(schema, Options{Memory: budget}, func(sink source.Sink) error { return errors.Join(rows.Each(sink), broken) })
	if !errors.Is(err, broken) || budget.Used() != 0 {
		t.Errorf("got %v, with %d bytes held", err, budget.Used())
	}
	missing := t.TempDir() + "/missing"
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	if _, err := Build(schema, Options{OnDisk: true}, rows.Each); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("with no temporary folder, got %v", err)
	}
}
