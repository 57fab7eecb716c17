package encoding

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
)

// Prefixed splits data after the bytes whose count it starts with.
func Prefixed(data []byte) (head, rest []byte, err error) {
	if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
		return nil, nil, ErrShort
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

// Strings fills dst with views of the PLAIN byte arrays at the start of data, and returns what follows them.
func Strings(dst []string, data []byte) (rest []byte, err error) {
	base, at := unsafe.Pointer(unsafe.SliceData(data)), 0
	for i := range dst {
		if at+4 > len(data) {
			return nil, ErrShort
		}
		size := int(binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(base, at))[:]))
		switch at += 4 + size; {
		case uint(at) > uint(len(data)) || size < 0: // where an int has 32 bits, either may have overflowed
			return nil, ErrShort
		case size == 0: // its address could be past the end of data
			dst[i] = ""
		default:
			dst[i] = unsafe.String((*byte)(unsafe.Add(base, at-size)), size)
		}
	}
	return data[at:], nil
}

// SkipStrings returns what follows the first n PLAIN byte arrays of data.
func SkipStrings(data []byte, n int) (rest []byte, err error) {
	at := 0
	for range n {
		if at+4 > len(data) {
			return nil, ErrShort
		}
		size := binary.LittleEndian.Uint32(data[at : at+4])
		if uint(size) > uint(len(data)-at-4) {
			return nil, ErrShort
		}
		at += 4 + int(size)
	}
	return data[at:], nil
}

// Booleans appends n PLAIN booleans to dst, a byte for each.
func Booleans(dst, data []byte, n int) ([]byte, error) {
	if n > 8*len(data) {
		return nil, ErrShort
	}
	end := len(dst) + n
	for _, b := range data[:(n+7)/8] {
		dst = binary.LittleEndian.AppendUint64(dst, bitsToBytes[b])
	}
	return dst[:end], nil
}

// RunBooleans appends n RLE booleans to dst, a byte for each.
func RunBooleans(dst, data []byte, n int) ([]byte, error) {
	data, _, err := Prefixed(data)
	if err != nil {
		return nil, err
	}
	runs, bitmap := Hybrid{data: data, width: 1}, make([]byte, BitmapSize(n))
	if err := runs.ReadBits(bitmap, n); err != nil {
		return nil, err
	}
	return Booleans(dst, bitmap, n)
}

// JoinStreams appends the n values, of size bytes each, of BYTE_STREAM_SPLIT data to dst.
func JoinStreams(dst, data []byte, n, size int) ([]byte, error) {
	if len(data) != n*size {
		return nil, ErrShort
	}
	start := len(dst)
	dst = slices.Grow(dst, len(data))[:start+len(data)]
	for stream := range size {
		for i, b := range data[stream*n:][:n] {
			dst[start+i*size+stream] = b
		}
	}
	return dst, nil
}

// PackedLevels returns, in the hybrid encoding, n levels in the deprecated BIT_PACKED one, and what follows them.
func PackedLevels(data []byte, n, width int) (hybrid, rest []byte, err error) {
	size := (n*width + 7) / 8
	if size > len(data) {
		return nil, nil, ErrShort
	}
	for i := range n {
		bit := i * width
		level := bits.ReverseBytes64(bitpack.Word(data, bit>>3)) << (bit & 7) >> (64 - width)
		hybrid = append(hybrid, 1<<1, byte(level))
	}
	return hybrid, data[size:], nil
}
