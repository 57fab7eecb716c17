// Package order sorts rows by normalized keys: bytes that compare as the rows do.
package order

import (
	"encoding/binary"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A key starts with one of these, whatever its direction.
const nullFirst, notNull, nullLast = 0, 1, 2

// AppendKey appends the normalized form of a cell of type t. No key is a prefix of another.
func AppendKey(buf []byte, cell value.Cell, t *types.Type, key program.SortKey) []byte {
	if cell.Null {
		if key.NullsFirst {
			return append(buf, nullFirst)
		}
		return append(buf, nullLast)
	}
	buf = append(buf, notNull)
	start := len(buf)
	switch t.Layout() {
	case types.Int64Layout:
		buf = binary.BigEndian.AppendUint64(buf, binary.LittleEndian.Uint64(value.Bytes(cell.V))^1<<63)
	case types.Int32Layout:
		buf = binary.BigEndian.AppendUint32(buf, binary.LittleEndian.Uint32(value.Bytes(cell.V))^1<<31)
	default:
		buf = value.AppendSortKey(buf, cell.V, t)
	}
	if key.Descending {
		for i := start; i < len(buf); i++ {
			buf[i] = ^buf[i]
		}
	}
	return buf
}

// AppendRow appends the normalized form of the keys of one row of a batch.
func AppendRow(buf []byte, columns []*vector.Vector, row vector.Row, keys []program.SortKey) []byte {
	for _, key := range keys {
		column := columns[key.Column]
		buf = AppendKey(buf, column.Cell(row), column.Type, key)
	}
	return buf
}
