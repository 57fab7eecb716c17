// Package order sorts rows by normalized keys: bytes that compare as the rows do.
package order

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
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

// AppendKeys appends the normalized keys of the rows to a column. If all are numbers, it does so a key at a time.
func AppendKeys(to *vector.Column, columns []*vector.Vector, rows []vector.Row, keys []program.SortKey) {
	if slices.ContainsFunc(keys, func(key program.SortKey) bool { return columns[key.Column].Type.Layout().Width() < 4 }) {
		key := make([]byte, 0, 256)
		for _, i := range rows {
			key = AppendRow(key[:0], columns, i, keys)
			to.AppendString(value.View(key))
		}
		return
	}
	stride := 0
	for _, key := range keys {
		stride += 1 + keyWidth(columns[key.Column].Type)
	}
	out := to.ExtendStrings(len(rows), stride)
	for _, key := range keys {
		column := columns[key.Column]
		putNumbers(out, stride, column, rows, key)
		out = out[min(1+keyWidth(column.Type), len(out)):]
	}
}

func putNumbers(out []byte, stride int, column *vector.Vector, rows []vector.Row, key program.SortKey) {
	for n := range rows {
		out[n*stride] = notNull
	}
	flip := -uint64(vector.Count(key.Descending))
	switch column.Type.Layout() {
	case types.Int32Layout:
		putIntegers(out, stride, vector.Values[int32](column), rows, flip)
	case types.Int64Layout:
		putIntegers(out, stride, vector.Values[int64](column), rows, flip)
	case types.Float32Layout:
		putFloats(out, stride, vector.Values[float32](column), rows, flip)
	case types.Float64Layout:
		putFloats(out, stride, vector.Values[float64](column), rows, flip)
	default:
		values := vector.Values[decimal.Int128](column)
		for n, i := range rows {
			binary.BigEndian.PutUint64(out[n*stride+1:], uint64(values[i&vector.Mask].Hi)^1<<63^flip)
			binary.BigEndian.PutUint64(out[n*stride+9:], values[i&vector.Mask].Lo^flip)
		}
	}
	for n := 0; n < len(rows) && column.HasNulls; n++ {
		if column.Nulls()[rows[n]&vector.Mask] {
			out[n*stride] = nullMark(key)
			clear(out[n*stride+1:][:keyWidth(column.Type)])
		}
	}
}

func putIntegers[T int32 | int64](out []byte, stride int, values *[vector.Size]T, rows []vector.Row, flip uint64) {
	for n, i := range rows {
		if word := uint64(values[i&vector.Mask]) ^ flip; unsafe.Sizeof(values[0]) == 4 {
			binary.BigEndian.PutUint32(out[n*stride+1:], uint32(word)^1<<31)
		} else {
			binary.BigEndian.PutUint64(out[n*stride+1:], word^1<<63)
		}
	}
}

func putFloats[T float32 | float64](out []byte, stride int, values *[vector.Size]T, rows []vector.Row, flip uint64) {
	for n, i := range rows {
		binary.BigEndian.PutUint64(out[n*stride+1:], value.FloatKey(float64(values[i&vector.Mask]))^flip)
	}
}
