package keys

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// keyRange draws a few values that lie step apart, and now and then a NULL or one just outside them.
type keyRange struct{ least, step, count int64 }

func (k keyRange) draw(random *rand.Rand, probing bool) value.Cell {
	n := k.least + k.step*random.Int64N(k.count)
	switch chance := random.IntN(40); {
	case chance == 0:
		return value.Null
	case chance == 1 && probing:
		n += 1 << random.IntN(64)
	case chance == 2 && probing:
		n = k.least - 1
	}
	return value.Some(value.Pack(n))
}

func TestAnIndexFindsWhatAMapDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	s := &Scratch{Checkpoint: func() {}}
	workers := Workers{Size: 2, Run: func(n int, task func(*Scratch, int)) {
		for i := range n {
			task(s, i)
		}
	}}
	packed := 0
	const rounds = 120
	for round := range rounds {
		ranges := make([]keyRange, 1+random.IntN(3))
		keys, nullSafe := make([]*vector.Vector, len(ranges)), make([]bool, len(ranges))
		for k := range ranges {
			least := []int64{0, -500, math.MinInt64, math.MaxInt64 - 1<<40}[random.IntN(4)]
			ranges[k] = keyRange{least, 1 << random.IntN(28/len(ranges)), 1 + random.Int64N(60)}
			keys[k], nullSafe[k] = vector.New(types.BigInt), random.IntN(8) == 0
		}
		isUnique := round%4 == 1 // the first key, but for its NULLs
		fill := func(probing bool) (rows [size][3]value.Cell) {
			for k, key := range keys {
				key.Reset()
				for i := range rows {
					rows[i][k] = ranges[k].draw(random, probing)
					if isUnique && k == 0 && !rows[i][k].Null {
						rows[i][k] = value.Some(value.Pack(int64(i*7%size + random.IntN(1+vector.Count(probing)))))
					}
					key.SetCell(vector.Row(i), rows[i][k])
				}
			}
			return rows
		}
		table, want := vector.NewTable(slices.Repeat([]*types.Type{types.BigInt}, len(keys))), map[[3]value.Cell][]int32{}
		for range 1 + 70*vector.Count(round%40 == 0) {
			for i, row := range fill(false) {
				matchable := true
				for k := range keys {
					matchable = matchable && (nullSafe[k] || !row[k].Null)
				}
				if matchable {
					want[row] = append(want[row], int32(table.Len+i))
				}
			}
			table.Append(keys, vector.First(size))
		}
		index := NewIndex(workers, table, nullSafe)
		packed += vector.Count(index.packing != nil)
		if isUnique && !nullSafe[0] && index.Next != nil {
			t.Errorf("round %d: unique keys are chained", round)
		}

		probes, firsts := fill(true), new(IDs)
		hits := index.Find(s, keys, vector.First(size), new([size]vector.Row), firsts)
		for i, row := range probes {
			var got []int32
			if slices.Contains(hits, vector.Row(i)) {
				got = append(got, firsts[i])
			}
			for len(got) > 0 && index.Next != nil && index.Next[got[len(got)-1]] != 0 {
				got = append(got, index.Next[got[len(got)-1]])
			}
			if !slices.Equal(got, want[row]) {
				t.Fatalf("round %d, %v: %v matches %v, want %v", round, ranges, row, got, want[row])
			}
		}
	}
	if packed < rounds/8 || packed > rounds*7/8 {
		t.Errorf("%d of %d indexes were packed", packed, rounds)
	}
}
