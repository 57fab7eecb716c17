package spill_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

var columns = []*types.Type{types.BigInt, types.String}

func randomTable(random *rand.Rand, rows int) *vector.Table {
	table := vector.NewTable(columns)
	for range rows {
		cells := []value.Cell{value.Some(value.Pack(random.Int64())), value.Some(value.Packed(strings.Repeat("x", random.IntN(20))))}
		for c, column := range table.Columns {
			if random.IntN(10) == 0 {
				cells[c] = value.Null
			}
			column.AppendCell(cells[c])
		}
	}
	table.Len = rows
	return table
}

// expectRows checks that a cursor gives the rows of want from start up to end.
func expectRows(t *testing.T, cursor *spill.Cursor, want *vector.Table, start, end int) {
	t.Helper()
	for !cursor.Done() {
		n, err := cursor.Next()
		if err != nil || n == 0 || cursor.Start() != start {
			t.Fatalf("got %d rows at %d, want some at %d: %v", n, cursor.Start(), start, err)
		}
		for c, column := range want.Columns {
			loaded := vector.New(columns[c])
			if err := cursor.Load(c, vector.First(n), loaded); err != nil {
				t.Fatal(err)
			}
			for _, i := range vector.First(n) {
				if got, want := loaded.Cell(i), column.Cell(start+int(i)); got != want {
					t.Fatalf("row %d has %#v, want %#v", start+int(i), got, want)
				}
			}
		}
		start += n
	}
	if start != end {
		t.Errorf("the rows end at %d, want %d", start, end)
	}
}

func TestBlocksAreReadInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	var file spill.File
	defer file.Close()
	var tables []*vector.Table
	var blocks []spill.Block
	for _, rows := range []int{1, vector.Size, 0, 2*vector.Size + 1} {
		for _, store := range []func(*vector.Table) (spill.Block, error){file.Write, spill.Keep} {
			table := randomTable(random, rows)
			block, err := store(table)
			if err != nil {
				t.Fatal(err)
			}
			tables = append(tables, table)
			blocks = append(blocks, block)
		}
	}
	read := vector.NewTable(columns)
	for _, n := range random.Perm(len(blocks)) {
		if err := file.Read(blocks[n], read); err != nil {
			t.Fatal(err)
		}
		var cursor spill.Cursor
		cursor.Reset(read, 0, read.Len)
		expectRows(t, &cursor, tables[n], 0, blocks[n].Rows)
	}
}

func TestCursorGivesOnlyItsRows(t *testing.T) {
	table := randomTable(rand.New(rand.NewPCG(13, 14)), 3*vector.Size)
	var cursor spill.Cursor
	cursor.Reset(table, vector.Size, 2*vector.Size+7)
	expectRows(t, &cursor, table, vector.Size, 2*vector.Size+7)
}
