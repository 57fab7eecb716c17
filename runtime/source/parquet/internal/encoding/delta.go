package encoding

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
)

var (
	errDeltaHeader = errors.New("a delta-encoded page has an impossible header")
	errLength      = errors.New("a page holds a string of an impossible length")
)

// varints reads variable-length integers, and remembers whether any was cut short.
type varints struct {
	data  []byte
	short bool
}

func (v *varints) unsigned() uint64 {
	n, size := binary.Uvarint(v.data)
	v.data, v.short = v.data[max(size, 0):], v.short || size <= 0
	return n
}

func (v *varints) signed() uint64 {
	n := v.unsigned()
	return n>>1 ^ -(n & 1)
}

// Delta appends the n values of DELTA_BINARY_PACKED data to dst as integers of size 4 or 8, and returns what follows them.
func Delta(dst, data []byte, n, size int) (plain, rest []byte, err error) {
	in := varints{data: data}
	blockSize, miniblocks, count, last := in.unsigned(), in.unsigned(), in.unsigned(), in.signed()
	if in.short || miniblocks == 0 || blockSize == 0 || blockSize > math.MaxInt32 || miniblocks > blockSize ||
		blockSize%(8*miniblocks) != 0 || count != uint64(n) {
		return nil, nil, errDeltaHeader
	}
	if n == 0 {
		return dst, in.data, nil
	}
	perMiniblock := int(blockSize / miniblocks)
	dst = binary.LittleEndian.AppendUint64(dst, last)[:len(dst)+size]
	for n--; n > 0; {
		least := in.signed()
		if in.short || int(miniblocks) > len(in.data) {
			return nil, nil, ErrShort
		}
		widths := in.data[:miniblocks]
		for in.data = in.data[miniblocks:]; n > 0 && len(widths) > 0; widths = widths[1:] {
			width, count := int(widths[0]), min(n, perMiniblock)
			if width > 64 {
				return nil, nil, errWidth
			}
			if count*width > 8*len(in.data) {
				return nil, nil, ErrShort
			}
			for i := range count {
				last += least + extract64(in.data, i, width)
				dst = binary.LittleEndian.AppendUint64(dst, last)[:len(dst)+size]
			}
			in.data, n = in.data[min(perMiniblock/8*width, len(in.data)):], n-count
		}
	}
	return dst, in.data, nil
}

func extract64(data []byte, i, width int) uint64 {
	offset, shift := i*width>>3, i*width&7
	bits := bitpack.Word(data, offset) >> shift
	if shift+width > 64 {
		bits |= bitpack.Word(data, offset+8) << (64 - shift)
	}
	return bits & (1<<width - 1)
}

// DeltaLengthStrings appends the n values of DELTA_LENGTH_BYTE_ARRAY data to dst, each after its length.
func DeltaLengthStrings(dst, data []byte, n int) ([]byte, error) {
	return joinStrings(dst, nil, data, n, 0, func(int) error { return nil })
}

// DeltaStrings appends the n values of DELTA_BYTE_ARRAY data to dst. Each must have fixedSize bytes,
// or, if that is 0, follows its length.
// Since they may share most of their bytes, admit is asked about the size of all.
func DeltaStrings(dst, data []byte, n, fixedSize int, admit func(size int) error) ([]byte, error) {
	prefixes, data, err := Delta(nil, data, n, 4)
	if err != nil {
		return nil, err
	}
	return joinStrings(dst, prefixes, data, n, fixedSize, admit)
}

// joinStrings makes each string from the start of the one before, if there are prefixes, and a suffix in data.
func joinStrings(dst, prefixes, data []byte, n, fixedSize int, admit func(size int) error) ([]byte, error) {
	suffixes, data, err := Delta(nil, data, n, 4)
	if err != nil {
		return nil, err
	}
	lengths := func(i int) (prefix, suffix int) {
		return int(uint32(bitpack.Word(prefixes, 4*i))), int(uint32(bitpack.Word(suffixes, 4*i)))
	}
	total, previous, unread := 0, 0, len(data)
	for i := range n {
		prefix, suffix := lengths(i)
		if uint(prefix) > uint(previous) || uint(suffix) > uint(unread) || fixedSize > 0 && prefix+suffix != fixedSize || uint(total) > math.MaxInt32 {
			return nil, errLength
		}
		total, previous, unread = total+prefix+suffix+4, prefix+suffix, unread-suffix
	}
	if err := admit(total); err != nil {
		return nil, err
	}
	dst = slices.Grow(dst, total)
	start := len(dst)
	for i := range n {
		prefix, suffix := lengths(i)
		shared := dst[start : start+prefix]
		if fixedSize == 0 {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(prefix+suffix))
		}
		start = len(dst)
		dst, data = append(append(dst, shared...), data[:suffix]...), data[suffix:]
	}
	return dst, nil
}
