package write

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// values are those of a chunk, none of them NULL, in one physical type.
type values interface {
	// appendPlain appends the values from first up to last.
	appendPlain(buf []byte, first, last int) []byte
	// code sets the workspace's codes and firsts, unless the dictionary would have more than limit entries or be too large.
	code(w *workspace, limit int) bool
	// bounds returns the least and the greatest value, or nil twice if they cannot be stated. There is a value.
	bounds() (least, greatest []byte)
}

func valuesOf(c *vector.Column, physical format.Type, w *workspace) values {
	switch {
	case physical == format.Int96:
		return julianTimestamps(vector.Slice[int64](c))
	case physical == format.FixedLenByteArray && c.Type.Layout() == types.Int64Layout:
		return narrowDecimals(vector.Slice[int64](c))
	}
	switch c.Type.Layout() {
	case types.BoolLayout:
		return booleans(vector.Slice[bool](c))
	case types.Int8Layout:
		return asInt32(vector.Slice[int8](c), w)
	case types.Int16Layout:
		return asInt32(vector.Slice[int16](c), w)
	case types.Int32Layout:
		return integers[int32](vector.Slice[int32](c))
	case types.Int64Layout:
		if physical == format.Int32 {
			return asInt32(vector.Slice[int64](c), w)
		}
		return integers[int64](vector.Slice[int64](c))
	case types.Float32Layout:
		return floats[float32]{integers[int32](vector.Slice[int32](c)), vector.Slice[float32](c)}
	case types.Float64Layout:
		return floats[float64]{integers[int64](vector.Slice[int64](c)), vector.Slice[float64](c)}
	case types.Int128Layout:
		return wideDecimals(vector.Slice[decimal.Int128](c))
	case types.StringLayout:
	}
	return &texts{column: c}
}

func asInt32[T value.Integer](numbers []T, w *workspace) values {
	w.narrow = resized(w.narrow, len(numbers))
	for i, n := range numbers {
		w.narrow[i] = int32(n)
	}
	return integers[int32](w.narrow)
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// startDictionary readies an open-addressing table whose slots hold a code plus one. A hash's top bits pick a slot.
func (w *workspace) startDictionary(count, limit int) (shift, mask uint64) {
	logarithm := bits.Len(uint(limit)) + 1
	w.codes, w.firsts, w.slots = resized(w.codes, count), w.firsts[:0], resized(w.slots, 1<<logarithm)
	clear(w.slots)
	return uint64(64 - logarithm), 1<<logarithm - 1
}

type integers[T int32 | int64] []T

func (v integers[T]) appendPlain(buf []byte, first, last int) []byte {
	part := v[first:last]
	return append(buf, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(part))), len(part)*int(unsafe.Sizeof(T(0))))...)
}

func (v integers[T]) code(w *workspace, limit int) bool {
	const golden = 0x9E3779B97F4A7C15
	shift, mask := w.startDictionary(len(v), limit)
	slots, codes, entries := w.slots, w.codes, make([]T, 0, min(limit, vector.Size))
	for i, n := range v {
		at := uint64(n) * golden >> (shift & 63)
		for slots[at] != 0 && entries[slots[at]-1] != n {
			at = (at + 1) & mask
		}
		if slots[at] == 0 {
			if len(entries) == min(limit, dictionaryBytes/8) {
				return false
			}
			entries, w.firsts = append(entries, n), append(w.firsts, int32(i))
			slots[at] = uint32(len(entries))
		}
		codes[i] = slots[at] - 1
	}
	return true
}

func (v integers[T]) bounds() (least, greatest []byte) {
	low, high := v[0], v[0]
	for _, n := range v {
		low, high = min(low, n), max(high, n)
	}
	return value.Append(nil, low), value.Append(nil, high)
}

// floats are stored, and told apart, by their bits.
type floats[T value.Float] struct {
	values
	numbers []T
}

// bounds gives none if there is a NaN, on whose place readers disagree. A zero stands for both signs.
func (v floats[T]) bounds() (least, greatest []byte) {
	low, high := slices.Min(v.numbers), slices.Max(v.numbers)
	if math.IsNaN(float64(low)) {
		return nil, nil
	}
	if low == 0 {
		low = T(math.Copysign(0, -1))
	}
	if high == 0 {
		high = 0
	}
	return value.Append(nil, low), value.Append(nil, high)
}

type booleans []bool

func (v booleans) appendPlain(buf []byte, first, last int) []byte {
	for group := range slices.Chunk(v[first:last], groupSize) {
		packed := 0
		for i, b := range group {
			packed |= vector.Count(b) << i
		}
		buf = append(buf, byte(packed))
	}
	return buf
}

func (booleans) code(*workspace, int) bool { return false }

func (v booleans) bounds() (least, greatest []byte) {
	return value.Append(nil, !slices.Contains(v, false)), value.Append(nil, slices.Contains(v, true))
}

type wideDecimals []decimal.Int128

func (v wideDecimals) appendPlain(buf []byte, first, last int) []byte {
	for _, n := range v[first:last] {
		buf = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(buf, uint64(n.Hi)), n.Lo)
	}
	return buf
}

func (wideDecimals) code(*workspace, int) bool { return false }

func (v wideDecimals) bounds() (least, greatest []byte) {
	low, high := 0, 0
	for i, n := range v {
		if n.Less(v[low]) {
			low = i
		} else if v[high].Less(n) {
			high = i
		}
	}
	return v.appendPlain(nil, low, low+1), v.appendPlain(nil, high, high+1)
}

type texts struct {
	column   *vector.Column
	distinct []string // set once they are coded
}

func (v *texts) appendPlain(buf []byte, first, last int) []byte {
	for i := first; i < last; i++ {
		text := v.column.String(i)
		buf = append(binary.LittleEndian.AppendUint32(buf, uint32(len(text))), text...)
	}
	return buf
}

var seed = maphash.MakeSeed()

func (v *texts) code(w *workspace, limit int) bool {
	shift, mask := w.startDictionary(v.column.Len(), limit)
	slots, size := w.slots, 0
	var entries []string
	for i := range w.codes {
		text := v.column.String(i)
		at := maphash.String(seed, text) >> (shift & 63)
		for slots[at] != 0 && entries[slots[at]-1] != text {
			at = (at + 1) & mask
		}
		if slots[at] == 0 {
			size += len(text)
			if len(entries) == limit || size > dictionaryBytes {
				return false
			}
			entries, w.firsts = append(entries, text), append(w.firsts, int32(i))
			slots[at] = uint32(len(entries))
		}
		w.codes[i] = slots[at] - 1
	}
	v.distinct = entries
	return true
}

// maxBound keeps long texts out of the footer. They get no bounds, since readers may take a shortened one for a value.
const maxBound = 256

func (v *texts) bounds() (least, greatest []byte) {
	low, high := v.column.String(0), v.column.String(0)
	if v.distinct != nil {
		low, high = slices.Min(v.distinct), slices.Max(v.distinct)
	} else {
		for i := range v.column.Len() {
			// The first byte settles most comparisons.
			if text := v.column.String(i); text == "" || low == "" || text[0] <= low[0] || text[0] >= high[0] {
				low, high = min(low, text), max(high, text)
			}
		}
	}
	if max(len(low), len(high)) > maxBound {
		return nil, nil
	}
	return append([]byte{}, low...), append([]byte{}, high...)
}
