package grouplimit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func TestEveryRowThatRanksIsKept(t *testing.T) {
	const batches, top = 100, 300
	sorter := program.Sorter{
		Columns: []*types.Type{types.BigInt, types.BigInt}, Keys: []program.SortKey{{Column: 0}, {Column: 1}}, Partitions: 1, Leaders: top,
	}
	for name, c := range map[string]struct {
		partition func(row int64) int64
		givesUp   bool
	}{
		"few partitions":            {func(row int64) int64 { return row % 10 }, false},
		"too many, each small":      {func(row int64) int64 { return row % 30_000 }, true},
		"too many, but a few large": {func(row int64) int64 { return max(row%40-38, 0) * row }, false},
	} {
		filter, scratch := New(sorter), &keys.Scratch{Checkpoint: func() {}}
		chance, all, kept, total := rand.New(rand.NewPCG(1, 2)), map[int64][]int64{}, map[int64][]int64{}, 0
		columns := []*vector.Vector{vector.New(types.BigInt), vector.New(types.BigInt)}
		partition, key := vector.Values[int64](columns[0]), vector.Values[int64](columns[1])
		for batch := range batches {
			for i := range vector.Size {
				partition[i], key[i] = c.partition(int64(batch*vector.Size+i)), chance.Int64N(1000)
				all[partition[i]] = append(all[partition[i]], key[i])
			}
			for _, i := range filter.Keep(scratch, columns, vector.First(vector.Size)) {
				kept[partition[i]], total = append(kept[partition[i]], key[i]), total+1
			}
		}
		for p, values := range all {
			slices.Sort(values)
			slices.Sort(kept[p])
			ranked, _ := slices.BinarySearch(values, values[min(top, len(values))-1]+1)
			if len(kept[p]) < ranked || !slices.Equal(kept[p][:ranked], values[:ranked]) {
				t.Fatalf("%s: kept %v of %v", name, kept[p], values)
			}
		}
		if filter.givenUp != c.givesUp || !c.givesUp && total > batches*vector.Size/5 {
			t.Errorf("%s: kept %d rows; gave up: %t", name, total, filter.givenUp)
		}
	}
}

// NULL shares its word with the least or the greatest BIGINT, so the keys after it must not decide between those.
func TestPrefixesFollowTheKeys(t *testing.T) {
	chance, rows := rand.New(rand.NewPCG(3, 4)), vector.First(60)
	values := []int64{math.MinInt64, math.MinInt64 + 1, math.MinInt64 + 2, 0, math.MaxInt64 - 2, math.MaxInt64 - 1, math.MaxInt64}
	for range 100 {
		var sorter program.Sorter
		var columns []*vector.Vector
		for k := range 3 + chance.IntN(2) {
			sorter.Columns, columns = append(sorter.Columns, types.BigInt), append(columns, vector.New(types.BigInt))
			sorter.Keys = append(sorter.Keys, program.SortKey{Column: k, Descending: chance.IntN(2) == 0, NullsFirst: chance.IntN(2) == 0})
			for _, i := range rows {
				vector.Values[int64](columns[k])[i], columns[k].WriteNulls()[i] = values[chance.IntN(len(values))], chance.IntN(5) == 0
			}
		}
		h := newHeaps(sorter).(*prefixHeaps[[3]uint64])
		h.setPrefixes(columns, rows)
		key := func(i vector.Row) string { return string(order.AppendRow(nil, columns, i, sorter.Keys)) }
		for _, i := range rows {
			for _, j := range rows {
				if less(&h.prefixes[i], &h.prefixes[j]) && key(i) >= key(j) {
					t.Fatalf("by %+v, %x has a smaller prefix than %x", sorter.Keys, key(i), key(j))
				}
			}
		}
	}
}
