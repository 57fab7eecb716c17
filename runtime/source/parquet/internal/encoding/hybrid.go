// Package encoding decodes Parquet's encodings of levels and values. It trusts nothing that it reads.
package encoding

import (
	"encoding/binary"
	"errors"
	"math"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/internal/bitpack"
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
		n, h.left = n-h.left, 0
		if err := h.nextRun(); err != nil {
			return err
		}
	}
	h.advance(n)
	return nil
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
	data, size := h.data, (h.width+7)/8
	mask := uint32(uint64(1)<<(8*size) - 1)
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

// Repeats reports whether the next n values are one run of value.
func (h *Hybrid) Repeats(value uint32, n int) bool {
	return h.nextRun() == nil && h.packed == nil && h.value == value && h.left >= n
}

// ReadBits reads n values of one bit into bitmap, which must be zero and have 8 bytes to spare.
func (h *Hybrid) ReadBits(bitmap []byte, n int) error {
	const step = 56 // what fits in a word at any offset in a byte
	for at := 0; at < n; {
		if err := h.nextRun(); err != nil {
			return err
		}
		count, bits := min(n-at, h.left, step), -uint64(h.value&1)
		if h.packed != nil {
			bits = bitpack.Word(h.packed, h.next>>3) >> (h.next & 7)
		}
		window := bitmap[at>>3:][:8]
		binary.LittleEndian.PutUint64(window, uint64(window[0])|bits&(1<<count-1)<<(at&7))
		h.advance(count)
		at += count
	}
	return nil
}
