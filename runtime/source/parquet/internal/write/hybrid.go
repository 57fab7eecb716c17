package write

import (
	"encoding/binary"
	"slices"
)

const (
	groupSize = 8 // bit-packed values come in groups
	// Readers take long packed stretches much faster than short ones, so a run must be this long to interrupt one.
	minRun = 32
)

// appendHybrid appends numbers of width bits, at most 32, in Parquet's mix of runs and bit packing.
func appendHybrid[T uint8 | uint32](buf []byte, numbers []T, width int) []byte {
	packed := 0 // the numbers from here up to i wait to be packed
	for i := 0; i+minRun <= len(numbers); {
		// One branch, which is easy to predict, tells most places from the start of a run.
		if run := numbers[i:][:minRun]; (run[0]^run[1])|(run[0]^run[7])|(run[0]^run[14])|(run[0]^run[22])|(run[0]^run[minRun-1]) != 0 {
			i += groupSize
			continue
		}
		end := i + 1
		for end < len(numbers) && numbers[end] == numbers[i] {
			end++
		}
		if end-i < minRun {
			i += groupSize
			continue
		}
		buf = appendRun(appendPacked(buf, numbers[packed:i], width), uint32(numbers[i]), end-i, width)
		packed, i = end, end
	}
	return appendPacked(buf, numbers[packed:], width)
}

func appendRun(buf []byte, number uint32, count, width int) []byte {
	buf = binary.AppendUvarint(buf, uint64(count)<<1)
	return binary.LittleEndian.AppendUint32(buf, number)[:len(buf)+(width+7)/8]
}

// appendPacked pads the last group with zeros.
func appendPacked[T uint8 | uint32](buf []byte, numbers []T, width int) []byte {
	if len(numbers) == 0 {
		return buf
	}
	groups := (len(numbers) + groupSize - 1) / groupSize
	buf = binary.AppendUvarint(buf, uint64(groups)<<1|1)
	at, end := len(buf), len(buf)+groups*width
	buf = slices.Grow(buf, groups*width+8)[:end+8]
	clear(buf[max(at, end-width):])
	if width <= groupSize { // a group fits a word
		for ; len(numbers) >= groupSize; numbers = numbers[groupSize:] {
			binary.LittleEndian.PutUint64(buf[at:], packGroup((*[groupSize]T)(numbers), uint(width)))
			at += width
		}
	}
	var pending uint64
	var filled uint
	for _, n := range numbers {
		pending |= uint64(n) << (filled & 63)
		filled += uint(width)
		binary.LittleEndian.PutUint64(buf[at:], pending)
		at, pending, filled = at+int(filled>>3), pending>>(filled&56), filled&7
	}
	return buf[:end]
}

func packGroup[T uint8 | uint32](n *[groupSize]T, width uint) uint64 {
	pair := func(low, high T) uint64 { return uint64(low) | uint64(high)<<(width&63) }
	first := pair(n[0], n[1]) | pair(n[2], n[3])<<(2*width&63)
	second := pair(n[4], n[5]) | pair(n[6], n[7])<<(2*width&63)
	return first | second<<(4*width&63)
}
