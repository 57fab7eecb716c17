package columnar

import (
	"encoding/binary"
	"sort"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// word is what integers are decoded to. Narrower types go by way of int32.
type word interface{ int32 | int64 }

// window is the rows that are wanted of a chunk: those selected in the batch that starts at its row start.
type window struct {
	data  []byte
	start int
	rows  []vector.Row
}

// span returns how many of the batch's rows reach to the last one selected.
func (w window) span() int { return int(w.rows[len(w.rows)-1]) + 1 }

// sparse reports whether picking out the selected rows is quicker than unpacking all.
func (w window) sparse() bool { return 10*len(w.rows) < w.span() }

func (p packed) get(data []byte, i int) int64 {
	if p.width == rawWidth {
		return int64(binary.LittleEndian.Uint64(data[p.at+8*i:]))
	}
	return p.base + bitpack.At(data[p.at:], i, p.width)
}

// bytesPerPrefetchedRow is how many bytes are quicker to stream than one row is to wait for.
const bytesPerPrefetchedRow = 512

func unpack[T word](dst *[vector.Size]T, p packed, w window) {
	data := w.data[p.at+w.start/8*p.width:]
	// The next batch will probably want as many rows, and the processor does not foresee reads that skip or stop.
	if size := vector.Size / 8 * p.width; len(w.rows)*bytesPerPrefetchedRow >= size && len(data) > size {
		bitpack.Prefetch(data[size:min(2*size, len(data))])
	}
	switch {
	case p.width == rawWidth:
		for _, i := range w.rows {
			dst[i&vector.Mask] = T(binary.LittleEndian.Uint64(data[8*int(i):]))
		}
	case w.sparse():
		bitpack.AddSome(dst[:], w.rows, data, p.width, T(p.base))
	default:
		bitpack.AddAll(dst[:(w.span()+7)&^7], data, p.width, T(p.base))
	}
}

// decode sets at least the selected rows of dst.
func decode[T word](dst *[vector.Size]T, c *integers, w window) {
	switch c.encoding {
	case plain, bitPacked:
		unpack(dst, c.values, w)
	case dictionary:
		unpack(dst, c.index, w)
		entries := w.data[c.values.at:]
		for _, i := range w.rows {
			dst[i&vector.Mask] = T(binary.LittleEndian.Uint64(entries[8*dst[i&vector.Mask]:]))
		}
	case runLength:
		expandRuns(dst[:w.span()], c, w)
	case delta:
		addSteps(dst, c, w)
	}
}

func expandRuns[T word](dst []T, c *integers, w window) {
	row := int(w.rows[0])
	run := sort.Search(c.index.count, func(i int) bool { return int(c.index.get(w.data, i)) > w.start+row })
	for ; row < len(dst); run++ {
		v := T(c.values.get(w.data, run))
		end := min(int(c.index.get(w.data, run))-w.start, len(dst))
		for ; row < end; row++ {
			dst[row] = v
		}
	}
}

func addSteps[T word](dst *[vector.Size]T, c *integers, w window) {
	sum := T(c.index.get(w.data, w.start/vector.Size))
	if c.values.width == 0 {
		for _, i := range w.rows {
			dst[i&vector.Mask] = sum + T(i)*T(c.values.base)
		}
		return
	}
	w.rows = vector.First(w.span())
	unpack(dst, c.values, w)
	for i, step := range dst[:len(w.rows)] {
		dst[i], sum = sum, sum+step
	}
}

func narrow[T int8 | int16](dst *[vector.Size]T, src *[vector.Size]int32, rows []vector.Row) {
	for _, i := range rows {
		dst[i&vector.Mask] = T(src[i&vector.Mask])
	}
}

// loadNulls sets the flags of a batch that has a NULL. The bitmap is padded to whole batches.
func loadNulls(into *vector.Vector, bitmap []byte, start int) {
	bits := (*[vector.Size / 8]byte)(bitmap[start/8:])
	if *bits == [vector.Size / 8]byte{} {
		return
	}
	flags := (*[vector.Size]byte)(unsafe.Pointer(into.WriteNulls()))
	for i, b := range bits {
		const ones = 0x0101010101010101
		ownBit := uint64(b) * ones & 0x8040201008040201
		binary.LittleEndian.PutUint64(flags[8*i:], (ownBit+0x7f*ones)>>7&ones)
	}
}
