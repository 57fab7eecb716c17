package vector

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// randomStrings returns a batch of strings, with or without NULLs and a dictionary, which may be too large to keep.
func randomStrings(r *rand.Rand, dictionaries []*Dictionary) *Vector {
	v, d := New(types.String), dictionaries[r.IntN(len(dictionaries))]
	for i := range Size {
		v.Codes()[i] = uint32(r.IntN(d.Entries.Len()))
	}
	v.Dictionary = d
	if r.IntN(12) == 0 {
		v.Decode(First(Size))
		v.Dictionary = nil
	}
	for i, every := 0, r.IntN(4); i < Size && every > 0; i += every {
		v.WriteNulls()[i] = true
	}
	return v
}

func dictionaryOf(from, entries, length int) *Dictionary {
	d := &Dictionary{Entries: NewColumn(types.String)}
	for i := range entries {
		d.Entries.AppendString(fmt.Sprint(from+i, strings.Repeat("x", length)))
	}
	return d
}

func TestCodedColumnsHoldWhatPlainOnesDo(t *testing.T) {
	dictionaries := []*Dictionary{
		dictionaryOf(0, 9, 0), dictionaryOf(5, 9, 0), dictionaryOf(0, maxMerged, 0), dictionaryOf(0, maxMerged+1, 0), dictionaryOf(0, 3, maxEntry),
	}
	stayedCoded := 0
	for seed := range uint64(300) {
		r, strs := rand.New(rand.NewPCG(seed, 0)), []*types.Type{types.String}
		var parts []*Column
		var want []value.Cell
		for range 1 + r.IntN(3) {
			first, copied := NewCodedTable(strs), NewCodedTable(strs)
			for range 1 + r.IntN(3) {
				v, rows := randomStrings(r, dictionaries[:1+seed%5]), First(Size)[r.IntN(9):9+r.IntN(40)]
				first.Append([]*Vector{v}, rows)
				for _, i := range rows {
					want = append(want, v.Cell(i))
				}
			}
			copied.AppendRows(first, []int32{0})
			copied.AppendRange(first, 1, first.Len)
			parts = append(parts, copied.Columns[0])
		}
		all := Concat(parts, func() {})
		all.AppendCell(value.Null)
		stayedCoded += Count(all.Dictionary() != nil)
		for i, cell := range append(want, value.Null) {
			if all.Cell(i) != cell {
				t.Fatalf("seed %d: value %d is %v, not %v", seed, i, all.Cell(i), cell)
			}
		}
	}
	if stayedCoded < 50 || stayedCoded > 250 {
		t.Errorf("%d of 300 columns stayed coded", stayedCoded)
	}
}
