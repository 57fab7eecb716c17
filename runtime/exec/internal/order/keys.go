// Package order sorts rows by normalized keys: bytes that compare as the rows do.
package order

import (
	"encoding/binary"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A key starts with one of these, whatever its direction.
const nullFirst, notNull, nullLast = 0, 1, 2

func nullMark(key program.SortKey) byte {
	if key.NullsFirst {
		return nullFirst
	}
	return nullLast
}

// keyWidth returns the size of a value's key, or 0 if that varies.
func keyWidth(t *types.Type) int {
	if t.IsFloating() {
		return 8
	}
	return t.Layout().Width()
}

// AppendKey appends the normalized form of a cell of type t. No key is a prefix of another.
func AppendKey(buf []byte, cell value.Cell, t *types.Type, key program.SortKey) []byte {
	if cell.Null {
		// It is as long as a value of fixed width, which keeps the bytes of later keys in line.
		return append(append(buf, nullMark(key)), make([]byte, keyWidth(t))...)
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

// AppendWords appends the normalized keys of the rows to a column, a key at a time, if all keys are integers of 32
// or 64 bits. It reports whether they are.
func AppendWords(to *vector.Column, columns []*vector.Vector, rows []vector.Row, keys []program.SortKey) bool {
	stride := 0
	for _, key := range keys {
		layout := columns[key.Column].Type.Layout()
		if stride += 1 + layout.Width(); layout != types.Int32Layout && layout != types.Int64Layout {
			return false
		}
	}
	out, offset := to.ExtendStrings(len(rows), stride), 0
	for _, key := range keys {
		column := columns[key.Column]
		if column.Type.Layout() == types.Int32Layout {
			putWords[int32](out[offset:], stride, column, rows, key)
		} else {
			putWords[int64](out[offset:], stride, column, rows, key)
		}
		offset += 1 + column.Type.Layout().Width()
	}
	return true
}

func putWords[T int32 | int64](out []byte, stride int, column *vector.Vector, rows []vector.Row, key program.SortKey) {
	values, nulls := vector.Values[T](column), column.Nulls()
	width := unsafe.Sizeof(values[0])
	flip := uint64(1) << (8*width - 1)
	if key.Descending {
		flip = ^flip
	}
	for n, i := range rows {
		at, mark, word := out[n*stride:], byte(notNull), uint64(values[i&vector.Mask])^flip
		if nulls[i&vector.Mask] {
			mark, word = nullMark(key), 0
		}
		if at[0] = mark; width == 4 {
			binary.BigEndian.PutUint32(at[1:], uint32(word))
		} else {
			binary.BigEndian.PutUint64(at[1:], word)
		}
	}
}
