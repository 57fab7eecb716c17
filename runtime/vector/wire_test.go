package vector

import (
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Any bytes are refused, or are rows that can be read and stored again.
func FuzzStoredRows(f *testing.F) {
	columns := []*types.Type{types.Int, types.String}
	sample := NewTable(columns)
	for _, row := range [][]value.Cell{{value.Some(value.Pack(int32(7))), value.Null}, {value.Null, value.Some("text")}} {
		for i, cell := range row {
			sample.Columns[i].AppendCell(cell)
		}
		sample.Len++
	}
	stored, _ := sample.AppendBinary(nil)
	f.Add(stored)
	f.Fuzz(func(t *testing.T, data []byte) {
		first, second := NewTable(columns), NewTable(columns)
		if first.UnmarshalBinary(data) != nil {
			return
		}
		again, _ := first.AppendBinary(nil)
		if err := second.UnmarshalBinary(again); err != nil || second.Len != first.Len {
			t.Fatalf("%d rows came back as %d: %v", first.Len, second.Len, err)
		}
		for start, vectors := range first.Batches() {
			for row := range min(Size, first.Len-start) {
				for i, v := range vectors {
					if got, want := second.Columns[i].Cell(start+row), v.Cell(Row(row)); got != want {
						t.Fatalf("row %d came back as %v, not %v", start+row, got, want)
					}
				}
			}
		}
	})
}
