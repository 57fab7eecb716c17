// Package encoding decodes Parquet's encodings of levels and values. It trusts nothing that it reads.
package encoding

import (
	"encoding/binary"
	"errors"
	"math"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
)

// ErrShort reports data that holds fewer values than its page declares.
var ErrShort = errors.New("a page ends before its last value")

var errWidth = errors.New("a page declares an impossible bit width")

// Hybrid decodes the RLE/bit-packing hybrid, in which levels and dictionary codes are stored.
type Hybrid struct {
	data  []byte // the runs after the current one
	width int

	left   int    // values left in the current run
	packed []byte // the current run's bits, or nil if it repeats value
	next   int    // the index in packed of the next value
	value  uint32
}

// Reset starts on data, whose values take width bits each.
func (h *Hybrid) Reset(data []byte, width int) error {
	if width > 32 {
		return errWidth
	}
	*h = Hybrid{data: data, width: width}
	return nil
}

// nextRun moves to the next run that has values.
func (h *Hybrid) nextRun() error {
	if h.left > 0 || h.nextUsualRun() {
		return nil
	}
	return h.nextAnyRun()
}

// nextUsualRun moves to a run with a header of one byte, well before the end of the data, and reports whether it has values.
func (h *Hybrid) nextUsualRun() bool {
	data := h.data
	if len(data) < 8 || data[0] >= 0x80 {
		return false
	}
	count := int(data[0] >> 1)
	if data[0]&1 == 0 {
		size, mask := h.repeatedValue()
		h.packed, h.left, h.value, h.data = nil, count, binary.LittleEndian.Uint32(data[1:])&mask, data[1+size:]
		return count > 0
	}
	size := count * h.width
	if size == 0 || size >= len(data) {
		return false
	}
	h.packed, h.left, h.next, h.data = data[1:], 8*count, 0, data[1+size:]
	return true
}

// repeatedValue returns the size of the value of a repeat, and what of four bytes belongs to it.
func (h *Hybrid) repeatedValue() (size int, mask uint32) {
	size = (h.width + 7) >> 3
	return size, uint32(uint64(1)<<(8*size&63) - 1)
}

// isShortRepeat reports whether a run that starts with this byte repeats a value, and has no more of a header.
func isShortRepeat(header byte) bool { return header&0x81 == 0 }

func (h *Hybrid) nextAnyRun() error {
	for h.left == 0 {
		header, size := binary.Uvarint(h.data)
		if size <= 0 || header >= 1<<32 || header&1 == 1 && header>>1 > math.MaxInt/32 {
			return ErrShort
		}
		data, count := h.data[size:], int(header>>1)
		h.packed, h.next, h.value = nil, 0, 0
		switch size = count * h.width; {
		case header&1 == 0:
			if size = (h.width + 7) / 8; size > len(data) {
				return ErrShort
			}
			for i, b := range data[:size] {
				h.value |= uint32(b) << (8 * i)
			}
			h.left = count
		case size == 0:
			h.left = count * 8
		case size > len(data): // some writers do not pad the last group
			h.packed, h.left, size = data, len(data)*8/h.width, len(data)
		default:
			h.packed, h.left = data, count*8
		}
		h.data = data[size:]
	}
	return nil
}

func (h *Hybrid) advance(n int) { h.left, h.next = h.left-n, h.next+n }

// Skip passes over n values.
func (h *Hybrid) Skip(n int) error {
	for n > h.left {
		n, h.left = h.skipShortRepeats(n-h.left), 0
		if err := h.nextRun(); err != nil {
			return err
		}
	}
	h.advance(n)
	return nil
}

// skipShortRepeats passes over whole runs after the current one, and returns how many of n values are left: at least one.
func (h *Hybrid) skipShortRepeats(n int) int {
	size, _ := h.repeatedValue()
	data, at := h.data, 0
	for at+size < len(data) && isShortRepeat(data[at]) && int(data[at]>>1) < n {
		n -= int(data[at] >> 1)
		at += 1 + size
	}
	h.data = data[at:]
	return n
}

// Read fills dst and returns the greatest of its values.
func (h *Hybrid) Read(dst []uint32) (greatest uint32, err error) {
	for len(dst) > 0 {
		if h.left == 0 {
			dst, greatest = h.readShortRuns(dst, greatest)
		}
		if err := h.nextRun(); err != nil {
			return 0, err
		}
		n := min(len(dst), h.left)
		if h.packed != nil {
			greatest = max(greatest, bitpack.Unpack(dst[:n], h.packed, h.next, h.width))
		} else {
			fill(dst[:n], h.value)
			greatest = max(greatest, h.value)
		}
		h.advance(n)
		dst = dst[n:]
	}
	return greatest, nil
}

// readShortRuns reads repeats for as long as they are short, and returns the rest of dst, which is not empty.
// It writes the longest each time, since a loop of the right length would end on a mispredicted branch.
func (h *Hybrid) readShortRuns(dst []uint32, greatest uint32) ([]uint32, uint32) {
	const longest = 16
	data := h.data
	size, mask := h.repeatedValue()
	for len(dst) > longest && len(data) >= 8 && data[0]&1 == 0 && data[0]>>1 <= longest {
		v := binary.LittleEndian.Uint32(data[1:]) & mask
		pair, out := uint64(v)<<32|uint64(v), (*[longest / 2]uint64)(unsafe.Pointer(&dst[0]))
		out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7] = pair, pair, pair, pair, pair, pair, pair, pair
		dst, data, greatest = dst[data[0]>>1:], data[1+size:], max(greatest, v)
	}
	h.data = data
	return dst, greatest
}

// Pick is Read(dst[start:end]), but it sets only the elements at picks, which ascend.
func (h *Hybrid) Pick(dst []uint32, start, end int, picks []uint16) (greatest uint32, err error) {
	for _, pick := range picks {
		if err := h.Skip(int(pick) - start); err != nil {
			return 0, err
		}
		if h.left == 0 {
			if err := h.nextRun(); err != nil {
				return 0, err
			}
		}
		v := h.value
		if h.packed != nil {
			v = bitpack.Extract(h.packed, h.next, h.width)
		}
		start, dst[pick], greatest = int(pick), v, max(greatest, v)
	}
	return greatest, h.Skip(end - start)
}

// ReadAt sets each of dst to the value that many places ahead, and returns the greatest. The places, of which there is
// at least one, do not descend. It moves past the last.
func (h *Hybrid) ReadAt(dst, places []uint32) (greatest uint32, err error) {
	dst = dst[:len(places)]
	passed := 0
	for i := 0; i < len(places); {
		if err := h.Skip(int(places[i]) - passed + 1); err != nil {
			return 0, err
		}
		h.advance(-1)
		passed = int(places[i])
		if h.packed != nil {
			read, most := h.extractAt(dst[i:], places[i:])
			i, greatest = i+read, max(greatest, most)
			continue
		}
		greatest = max(greatest, h.value)
		for v, end := h.value, passed+h.left; i < len(places) && int(places[i]) < end; i++ {
			dst[i] = v
		}
	}
	h.advance(int(places[len(places)-1]) + 1 - passed)
	return greatest, nil
}

// extractAt reads as many places as are in the current run, which is packed and stands at the first of them.
func (h *Hybrid) extractAt(dst, places []uint32) (read int, greatest uint32) {
	packed, width, mask := h.packed, h.width, uint32(uint64(1)<<(h.width&63)-1)
	shift, end := h.next-int(places[0]), int(places[0])+h.left
	dst = dst[:len(places)]
	for i, place := range places {
		if int(place) >= end {
			return i, greatest
		}
		bit := (int(place) + shift) * width
		v := uint32(bitpack.Word(packed, bit>>3)>>(bit&7)) & mask
		dst[i], greatest = v, max(greatest, v)
	}
	return len(places), greatest
}

// Repeats reports whether the next n values are one run of value.
func (h *Hybrid) Repeats(value uint32, n int) bool {
	return h.nextRun() == nil && h.packed == nil && h.value == value && h.left >= n
}
