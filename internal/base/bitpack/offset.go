package bitpack

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// MaxWidth is the most bits that one load holds at any offset in a byte.
const MaxWidth = 56

// fitsLane reports whether each value of that width lies within four bytes, as the vector kernels need.
func fitsLane(width int) bool { return width <= 26 || width == 28 || width == 32 }

// Width returns the bits in which to pack values up to greatest. It spends a few more where that is faster to read.
func Width(greatest uint64) int {
	width := bits.Len64(greatest)
	for width < 32 && !fitsLane(width) {
		width++
	}
	return width
}

// Append packs how far each value lies above base, which must fit width, and that MaxWidth.
func Append(data []byte, values []int64, width int, base int64) []byte {
	pending, used := uint64(0), 0
	for _, v := range values {
		offset := uint64(v - base)
		pending |= offset << (used & 63)
		used += width
		if used >= 64 {
			data, used = binary.LittleEndian.AppendUint64(data, pending), used-64
			pending = offset >> ((width - used) & 63)
		}
	}
	return binary.LittleEndian.AppendUint64(data, pending)[:len(data)+(used+7)/8]
}

// At returns the i-th packed value. Eight bytes must be readable from its first.
func At(data []byte, i, width int) int64 {
	bit := i * width
	return int64(binary.LittleEndian.Uint64(data[bit>>3:]) >> (bit & 7) & (1<<(width&63) - 1))
}

// AddAll sets dst, whose length is a multiple of eight, to base plus each packed value. Overread bytes must follow those.
func AddAll[T int32 | int64](dst []T, data []byte, width int, base T) {
	if len(dst) > 0 {
		_ = data[len(dst)/8*width+Overread-1]
		addGroups(dst, data, width, base)
	}
}

func addGroupsGo[T int32 | int64](dst []T, data []byte, width int, base T) {
	first, mask := unsafe.Pointer(unsafe.SliceData(data)), uint64(1)<<width-1
	for i, bit := 0, 0; i < len(dst); i, bit = i+1, bit+width {
		dst[i] = base + T(load(first, bit)&mask)
	}
}

// AddSome is [AddAll] for only the positions in rows, which ascend, and of which there is at least one.
func AddSome[T int32 | int64](dst []T, rows []uint16, data []byte, width int, base T) {
	first, mask := unsafe.Pointer(unsafe.SliceData(data)), uint64(1)<<width-1
	_ = data[int(rows[len(rows)-1])*width/8+7]
	for _, i := range rows {
		dst[i] = base + T(load(first, int(i)*width)&mask)
	}
}

// AddAt sets dst to base plus the packed value at each of the positions, which ascend, and of which there is at least one.
func AddAt[T ~int8 | ~int16 | ~int32 | ~int64](dst []T, positions []uint16, data []byte, width int, base int64) {
	first, mask := unsafe.Pointer(unsafe.SliceData(data)), uint64(1)<<width-1
	_ = data[int(positions[len(positions)-1])*width/8+7]
	dst = dst[:len(positions)]
	for n, i := range positions {
		dst[n] = T(base + int64(load(first, int(i)*width)&mask))
	}
}

// load returns the bits from one on. Its callers check the bounds once for a whole loop.
func load(data unsafe.Pointer, bit int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(data, bit>>3))[:]) >> (bit & 7)
}
