// Package bitpack reads and writes integers that are packed in a given number of bits, the lowest bit first.
package bitpack

import (
	"encoding/binary"
)

// Word returns the eight bytes at an offset of data, with zeros for those beyond its end.
func Word(data []byte, offset int) uint64 {
	if offset+8 <= len(data) {
		return binary.LittleEndian.Uint64(data[offset:])
	}
	var padded [8]byte
	copy(padded[:], data[min(offset, len(data)):])
	return binary.LittleEndian.Uint64(padded[:])
}

// Extract returns the i-th of the values of width bits that are packed in data.
func Extract(data []byte, i, width int) uint32 {
	bit := i * width
	return uint32(Word(data, bit>>3) >> (bit & 7) & (1<<(width&63) - 1))
}

// Overread is how far past the start of a group of eight values the kernels may read.
const Overread = 40

// Unpack fills dst with packed values from the first-th on, and returns the greatest.
func Unpack(dst []uint32, data []byte, first, width int) (greatest uint32) {
	i := 0
	for ; i < len(dst) && (first+i)&7 != 0; i++ {
		dst[i] = Extract(data, first+i, width)
		greatest = max(greatest, dst[i])
	}
	groups, offset := (len(dst)-i)/8, (first+i)/8*width
	if room := len(data) - offset - Overread; room < groups*width {
		groups = max(room, 0) / width
	}
	if groups > 0 {
		greatest = max(greatest, unpackGroups(dst[i:i+8*groups], data[offset:], width))
	}
	for i += 8 * groups; i < len(dst); i++ {
		dst[i] = Extract(data, first+i, width)
		greatest = max(greatest, dst[i])
	}
	return greatest
}

// unpackGroupsGo unpacks whole groups of eight values, taking as many from each load as the width allows.
func unpackGroupsGo(dst []uint32, data []byte, width int) (greatest uint32) {
	w, mask := uint(width)&63, uint32(uint64(1)<<width-1)
	for ; len(dst) >= 8; dst, data = dst[8:], data[width:] {
		out := (*[8]uint32)(dst)
		switch low := binary.LittleEndian.Uint64(data); {
		case width <= 8:
			spreadFour(out[:4], low, w, mask)
			spreadFour(out[4:], low>>(4*w&63), w, mask)
		case width <= 16:
			spreadFour(out[:4], low, w, mask)
			spreadFour(out[4:], binary.LittleEndian.Uint64(data[w/2:])>>(4*w&7), w, mask)
		default:
			for i := range uint(8) {
				out[i] = uint32(binary.LittleEndian.Uint64(data[i*w/8:])>>(i*w&7)) & mask
			}
		}
		greatest = max(greatest, out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7])
	}
	return greatest
}

func spreadFour(out []uint32, bits uint64, w uint, mask uint32) {
	out[3], out[2], out[1], out[0] = uint32(bits>>(3*w&63))&mask, uint32(bits>>(2*w&63))&mask, uint32(bits>>w)&mask, uint32(bits)&mask
}
