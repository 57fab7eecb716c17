package encoding

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
)

// bitsToBytes holds each bit of its index as a byte. ranks holds, for each bit, the number of set bits below it.
var bitsToBytes, ranks = func() (bytes [256]uint64, ranks [256][8]uint8) {
	for b := range 256 {
		for i := range 8 {
			bytes[b] |= uint64(b>>i&1) << (8 * i)
			ranks[b][i] = uint8(bits.OnesCount(uint(b & (1<<i - 1))))
		}
	}
	return bytes, ranks
}()

// MaxWindow is the most rows in a Window.
const MaxWindow = 1024

// Window says which of some consecutive rows have a value.
type Window struct {
	rows, values int
	words        [MaxWindow / 64]uint64
	before       [MaxWindow / 64]uint16 // the values before each word
}

// Set takes n bits of bitmap from start on, and returns how many are set.
func (w *Window) Set(bitmap []byte, start, n int) int {
	w.rows, w.values, bitmap = n, 0, bitmap[start>>3:]
	for i := 0; n > 0; i, n = i+1, n-64 {
		present := bitpack.Word(bitmap, 8*i)>>(start&7) | bitpack.Word(bitmap, 8*i+8)<<(64-start&7)
		w.words[i], w.before[i] = present&(1<<min(n, 64)-1), uint16(w.values)
		w.values += bits.OnesCount64(w.words[i])
	}
	return w.values
}

// Locate returns how many values come before a row, and whether it is NULL.
func (w *Window) Locate(row uint16) (rank uint16, null bool) {
	i := row / 64 % uint16(len(w.words))
	return w.before[i] + uint16(bits.OnesCount64(w.words[i]&(1<<(row%64)-1))), w.words[i]>>(row%64)&1 == 0
}

func (w *Window) bytes() *[MaxWindow / 8]byte {
	return (*[MaxWindow / 8]byte)(unsafe.Pointer(&w.words))
}

// Nulls sets the flag of each row.
func (w *Window) Nulls(flags []bool) {
	out := unsafe.Slice((*byte)(unsafe.Pointer(&flags[0])), len(flags))
	for _, present := range w.bytes()[:w.rows/8] {
		binary.LittleEndian.PutUint64(out, bitsToBytes[^present])
		out = out[8:]
	}
	for row := w.rows &^ 7; row < w.rows; row++ {
		_, flags[row] = w.Locate(uint16(row))
	}
}

// Spread moves the values at the front of rows to the rows that have them. Some row must have one, and some not.
// A NULL row takes a copy of another's value, which keeps dictionary codes in range.
func Spread[T any](rows []T, w *Window) {
	rows[w.values] = rows[0]
	whole := w.rows &^ 7
	rank := uint16(w.values)
	for row := w.rows - 1; row >= whole; row-- { // no row's rank is beyond it, so going backwards overwrites nothing needed
		rank, _ = w.Locate(uint16(row))
		rows[row] = rows[rank]
	}
	if whole > 0 {
		spreadGroups(rows[:whole], w.bytes()[:whole/8], int(rank))
	}
}

// spreadGroupsGo spreads the first n of rows over groups of eight, each with a byte of present.
func spreadGroupsGo[T any](rows []T, present []byte, n int) {
	for group := len(present) - 1; group >= 0; group-- {
		n -= bits.OnesCount8(present[group])
		out, in, rank := (*[8]T)(rows[8*group:]), (*[8]T)(rows[n:]), &ranks[present[group]]
		for i := 7; i >= 0; i-- {
			out[i] = in[rank[i]&7]
		}
	}
}
