package order

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func inTurn(n int, task func(int) error) error {
	for i := range n {
		if err := task(i); err != nil {
			return err
		}
	}
	return nil
}

func TestSortIsStableAndFindsTies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func(key []byte, n int64) []byte {
		return AppendKey(key, value.Some(value.Pack(n)), types.BigInt, program.SortKey{})
	}
	text := func(s string) []byte {
		return AppendKey(nil, value.Some(value.Packed(s)), types.String, program.SortKey{Descending: true})
	}
	for name, next := range map[string]func() []byte{
		"no key":        func() []byte { return nil },
		"small numbers": func() []byte { return number(nil, random.Int64N(300)) },
		"some NULLs": func() []byte {
			return AppendKey(nil, value.Cell{V: value.Pack(random.Int64N(9)), Null: random.IntN(4) == 0}, types.BigInt, program.SortKey{})
		},
		"two numbers":   func() []byte { return number(number(nil, random.Int64N(3)), random.Int64()) },
		"short strings": func() []byte { return text("\x00ab"[random.IntN(4):]) },
		"long strings": func() []byte {
			return text(strings.Repeat("x", random.IntN(5)*17) + strings.Repeat(string(rune('a'+random.IntN(9))), random.IntN(40)))
		},
	} {
		for _, rows := range []int{0, 1, 20, Few, 900, 2*parallelThreshold + 5} {
			keys, want := vector.NewColumn(types.Binary), make([]int32, rows)
			for row := range want {
				keys.AppendString(string(next()))
				want[row] = int32(row)
			}
			compare := func(a, b int32) int { return strings.Compare(keys.String(int(a)), keys.String(int(b))) }
			slices.SortStableFunc(want, compare)
			got, err := Sort(keys, inTurn, func() {})
			if err != nil || !slices.Equal(got.Rows, want) {
				t.Fatalf("%d rows of %s are out of order; error %v", rows, name, err)
			}
			if rows <= Few {
				few := Sorted{make([]int32, rows), make([]bool, rows)}
				SortFew(keys, few)
				if !slices.Equal(few.Rows, got.Rows) || !slices.Equal(few.Ties, got.Ties) {
					t.Fatalf("%d rows of %s: SortFew gives %v, and Sort %v", rows, name, few, got)
				}
			}
			for i, tie := range got.Ties {
				if tie != (i > 0 && compare(want[i-1], want[i]) == 0) {
					t.Fatalf("%d rows of %s: row %d ties: %t", rows, name, i, tie)
				}
			}
		}
	}
}

func TestSignsAndWordsFollowTheKeys(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	nan := value.Pack(math.Float64frombits(0xfff8 << 48))
	for columnType, values := range map[*types.Type][]value.Packed{
		types.Int:     {value.Pack[int32](-1 << 31), value.Pack[int32](-1), value.Pack[int32](0), value.Pack[int32](1<<31 - 1)},
		types.BigInt:  {value.Pack[int64](-1 << 63), value.Pack[int64](-1), value.Pack[int64](7), value.Pack[int64](1<<63 - 1)},
		types.Double:  {nan, value.Pack(math.NaN()), value.Pack(math.Inf(1)), value.Pack(0.0), value.Pack(math.Copysign(0, -1)), value.Pack(-2.5)},
		types.Float:   {value.Pack(float32(math.NaN())), value.Pack[float32](0), value.Pack[float32](-1)},
		types.TinyInt: {value.Pack[int8](-3), value.Pack[int8](4)},
		types.Array(types.TinyInt, true): {
			value.Packed(value.ListOf()), value.Packed(value.ListOf(value.Null)), value.Packed(value.ListOf(value.Some("\x01"))),
			value.Packed(value.ListOf(value.Some("\x01"), value.Null)), value.Packed(value.ListOf(value.Some("\xff"))),
		},
		types.String: {"", "a", "a\x00", "ab", "é"},
	} {
		cell := func() value.Cell {
			return value.Cell{V: values[random.IntN(len(values))], Null: random.IntN(6) == 0}
		}
		for range 100 {
			key := program.SortKey{Descending: random.IntN(2) == 0, NullsFirst: random.IntN(2) == 0}
			column, rows, last := vector.New(columnType), vector.First(1+random.IntN(20)), cell()
			for _, i := range rows {
				column.SetCell(i, cell())
			}
			keyOf := func(c value.Cell) string { return string(AppendKey(nil, c, columnType, key)) }
			var signs Signs
			var words [vector.Size]uint64
			signs.Set(column, rows, key, last)
			screened := Prefilter(new(selection), column, rows, key, last)
			if FitsWord(columnType) {
				Words(&words, column, rows, key)
			}
			for _, i := range rows {
				own := keyOf(column.Cell(i))
				want := strings.Compare(own, keyOf(last))
				if int(signs[i]) != want || want <= 0 && !slices.Contains(screened, i) || words[i] < words[0] && own >= keyOf(column.Cell(0)) {
					t.Fatalf("%s by %+v: %v is misplaced against %v or %v", columnType, key, column.Cell(i), last, column.Cell(0))
				}
			}
		}
	}
}
