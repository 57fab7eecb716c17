package csv

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/tabletest"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// readSplits has some readers take the splits in the given order, and returns the numbers of each, or the first error.
func readSplits(scan source.Scan, order []int, readers int) ([][]int32, error) {
	found := make([][]int32, scan.Splits())
	var failure atomic.Pointer[error]
	var taken atomic.Int64
	var group sync.WaitGroup
	for range readers {
		group.Go(func() {
			reader, v := scan.NewReader(), vector.New(types.Int)
			defer reader.Close()
			for at := int(taken.Add(1)) - 1; at < len(order); at = int(taken.Add(1)) - 1 {
				err := reader.Open(order[at])
				for n := 1; n > 0 && err == nil; {
					if n, err = reader.Next(); n > 0 && err == nil {
						err = reader.Load(0, vector.First(n), v)
						found[order[at]] = append(found[order[at]], vector.Values[int32](v)[:n]...)
					}
				}
				if err != nil {
					failure.Store(&err)
				}
			}
		})
	}
	group.Wait()
	if err := failure.Load(); err != nil {
		return nil, *err
	}
	return found, nil
}

func TestADividedCompressedFileGivesEachRowOnce(t *testing.T) {
	schema := []types.Field{tabletest.Column("a", types.Int), tabletest.Column("b", types.String)}
	for seed := range uint64(16) {
		random := rand.New(rand.NewPCG(seed, 3))
		padding := []int{1, 3000}[seed%2] // the longer one has more blocks than there are splits
		var text strings.Builder
		var want []int32
		for i := range int32(100) {
			fmt.Fprintf(&text, "%d,\"%d\n%s\"\n", i, random.Uint32(), strings.Repeat("x", padding))
			want = append(want, i)
		}
		content, isCut := gzipped(text.String()), seed%8 >= 6
		if isCut {
			content = content[:len(content)-4]
		}
		withSplitSize(400, func() {
			var found [][]int32
			scan, err := declared(t, content, schema, "multiLine", "true").Scan(t.Context(), source.Request{Columns: schema[:1]})
			if err == nil {
				defer scan.Close()
				source.Divide(scan, 3, func(int) bool { return true })
				order := random.Perm(scan.Splits())
				if seed%3 > 0 {
					slices.Sort(order)
				}
				found, err = readSplits(scan, order, 3)
			}
			if got := slices.Concat(found...); (err != nil) != isCut || !isCut && (len(found) < 10 || !slices.Equal(got, want)) {
				t.Errorf("with seed %d, %d splits have %d rows, and the error is %v", seed, len(found), len(got), err)
			}
		})
	}
}
