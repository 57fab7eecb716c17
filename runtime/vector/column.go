package vector

import (
	"runtime"
	"slices"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Column owns any number of values of one type. It holds no pointers, so the collector never scans it.
type Column struct {
	Type *types.Type

	length int
	data   []byte
	bounds []int  // string i is data[bounds[i]:bounds[i+1]]
	nulls  []bool // empty until the first NULL
}

// NewColumn returns an empty column.
func NewColumn(t *types.Type) *Column { return &Column{Type: t, bounds: []int{0}} }

// Len returns the number of values.
func (c *Column) Len() int { return c.length }

// Size returns the bytes of memory that c holds.
func (c *Column) Size() int { return cap(c.data) + 8*cap(c.bounds) + cap(c.nulls) }

// ValueBytes returns the bytes that the values take.
func (c *Column) ValueBytes() int { return len(c.data) }

// DataSize returns the bytes of the values themselves.
func (c *Column) DataSize() int { return len(c.data) }

// Reset empties c and keeps its memory.
func (c *Column) Reset() {
	c.length, c.data, c.bounds, c.nulls = 0, c.data[:0], c.bounds[:1], c.nulls[:0]
}

// Slice returns the values of a fixed-width column. T must be as wide as its layout.
func Slice[T value.Fixed](c *Column) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(c.data))), c.length)
}

// String returns a view of the i-th value of a string column.
func (c *Column) String(i int) string { return value.View(c.data[c.bounds[i]:c.bounds[i+1]]) }

// HasNulls reports whether any value is NULL.
func (c *Column) HasNulls() bool { return len(c.nulls) > 0 }

// IsNull reports whether the i-th value is NULL.
func (c *Column) IsNull(i int) bool { return i < len(c.nulls) && c.nulls[i] }

// Cell returns a view of the i-th value.
func (c *Column) Cell(i int) value.Cell {
	width := c.Type.Layout().Width()
	switch {
	case c.IsNull(i):
		return value.Null
	case width == 0:
		return value.Some(c.String(i))
	default:
		return value.Some(value.View(c.data[i*width:][:width]))
	}
}

// leastCapacity, in bytes, spares a small query the first few doublings.
const leastCapacity = 512

// grow extends s by n elements. It doubles, where append's gentler growth would copy a large column many times.
func grow[T any](s []T, n int) []T {
	if cap(s)-len(s) < n {
		s = append(Make[T](0, max(len(s)+n, 2*cap(s), leastCapacity/int(unsafe.Sizeof(s[0])))), s...)
	}
	return s[:len(s)+n]
}

func (c *Column) setNull(i int) {
	known := len(c.nulls)
	c.nulls = grow(c.nulls, i+1-known)
	clear(c.nulls[known:])
	c.nulls[i] = true
}

// AppendString appends a copy of s to a string column.
func (c *Column) AppendString(s string) {
	start := len(c.data)
	c.data, c.bounds = grow(c.data, len(s)), grow(c.bounds, 1)
	copy(c.data[start:], s)
	c.length++
	c.bounds[c.length] = len(c.data)
}

// AppendCell appends a copy of cell.
func (c *Column) AppendCell(cell value.Cell) {
	if cell.Null {
		c.setNull(c.length)
		cell.V = ""
	}
	width := c.Type.Layout().Width()
	if width == 0 {
		c.AppendString(string(cell.V))
		return
	}
	c.data = grow(c.data, width)
	copy(c.data[c.length*width:], cell.V)
	c.length++
}

// Append appends copies of the given rows of v.
func (c *Column) Append(v *Vector, rows []Row) {
	nulls, start := v.Nulls(), c.length
	if v.HasNulls {
		for n, i := range rows {
			if nulls[i&Mask] {
				c.setNull(start + n)
			}
		}
	}
	width := c.Type.Layout().Width()
	if width == 0 {
		v.Decode(rows)
		values := Values[string](v)
		for _, i := range rows {
			if nulls[i&Mask] {
				c.AppendString("")
			} else {
				c.AppendString(values[i&Mask])
			}
		}
		return
	}
	c.data, c.length = grow(c.data, len(rows)*width), start+len(rows)
	switch width {
	case 1:
		compact(Slice[int8](c)[start:], Values[int8](v), rows)
	case 2:
		compact(Slice[int16](c)[start:], Values[int16](v), rows)
	case 4:
		compact(Slice[int32](c)[start:], Values[int32](v), rows)
	case 8:
		compact(Slice[int64](c)[start:], Values[int64](v), rows)
	default:
		compact(Slice[decimal.Int128](c)[start:], Values[decimal.Int128](v), rows)
	}
}

func compact[T any](dst []T, src *[Size]T, rows []Row) {
	if IsDense(rows) {
		copy(dst, src[:])
		return
	}
	dst = dst[:len(rows)]
	for n, i := range rows {
		dst[n] = src[i&Mask]
	}
}

// AppendRange appends copies of the values of src from start up to end.
func (c *Column) AppendRange(src *Column, start, end int) {
	for i := start; i < min(end, len(src.nulls)); i++ {
		if src.nulls[i] {
			c.setNull(c.length + i - start)
		}
	}
	width, size := c.Type.Layout().Width(), len(c.data)
	first, last := start*width, end*width
	if width == 0 {
		first, last = src.bounds[start], src.bounds[end]
		c.bounds = grow(c.bounds, end-start)[:len(c.bounds)]
		for _, bound := range src.bounds[start+1 : end+1] {
			c.bounds = append(c.bounds, bound-first+size)
		}
	}
	c.data = grow(c.data, last-first)
	copy(c.data[size:], src.data[first:last])
	c.length += end - start
}

// AppendRows appends copies of the given values of src.
func (c *Column) AppendRows(src *Column, rows []int32) {
	switch width := c.Type.Layout().Width(); {
	case src.HasNulls() || width != 4 && width != 8:
		for some := range slices.Chunk(rows, 256) {
			src.Prefetch(some)
			for _, row := range some {
				c.AppendCell(src.Cell(int(row)))
			}
		}
	case width == 4:
		appendRows[int32](c, src, rows)
	default:
		appendRows[int64](c, src, rows)
	}
}

// Prefetch brings values into the cache. Its loop is so short that its misses overlap, unlike those of a loop that
// copies or compares strings.
func (c *Column) Prefetch(rows []int32) {
	if len(c.data) < 1<<20 {
		return
	}
	var sum byte
	width, last := c.Type.Layout().Width(), len(c.data)-1
	for _, row := range rows {
		if width == 0 {
			sum += c.data[min(c.bounds[row], last)]
		} else {
			sum += c.data[int(row)*width]
		}
	}
	runtime.KeepAlive(sum)
}

func appendRows[T value.Fixed](c, src *Column, rows []int32) {
	to, from := Extend[T](c, len(rows)), Slice[T](src)
	for i, row := range rows {
		to[i] = from[row]
	}
}

// Reserve makes room for the values of all the given columns.
func (c *Column) Reserve(columns ...*Column) {
	bytes, bounds := 0, 0
	for _, other := range columns {
		bytes, bounds = bytes+len(other.data), bounds+len(other.bounds)
	}
	c.data, c.bounds = grow(c.data, bytes)[:len(c.data)], grow(c.bounds, bounds)[:len(c.bounds)]
}

// Load sets each of the given rows i of v to value start+i.
func (c *Column) Load(v *Vector, rows []Row, start int) {
	v.Reset()
	if len(rows) == 0 {
		return
	}
	end := start + int(rows[len(rows)-1]) + 1
	if start < len(c.nulls) {
		copy(v.WriteNulls()[:], c.nulls[start:min(end, len(c.nulls))])
	}
	if width := c.Type.Layout().Width(); width > 0 {
		copy(v.Bytes(), c.data[start*width:end*width])
		return
	}
	values := Values[string](v)
	for _, i := range rows {
		values[i&Mask] = c.String(start + int(i))
	}
}

// Gather sets each of the given rows i of v to value from[i]. Strings come as codes if dictionary, which has c
// as its entries, is not nil.
func (c *Column) Gather(v *Vector, rows []Row, from *[Size]int32, dictionary *Dictionary) {
	v.Reset()
	if c.HasNulls() {
		nulls := v.WriteNulls()
		for _, i := range rows {
			nulls[i&Mask] = c.IsNull(int(from[i&Mask]))
		}
	}
	switch c.Type.Layout().Width() {
	case 0:
		c.gatherStrings(v, rows, from, dictionary)
	case 1:
		pick(Values[int8](v), rows, Slice[int8](c), from)
	case 2:
		pick(Values[int16](v), rows, Slice[int16](c), from)
	case 4:
		pick(Values[int32](v), rows, Slice[int32](c), from)
	case 8:
		pick(Values[int64](v), rows, Slice[int64](c), from)
	default:
		pick(Values[decimal.Int128](v), rows, Slice[decimal.Int128](c), from)
	}
}

func (c *Column) gatherStrings(v *Vector, rows []Row, from *[Size]int32, dictionary *Dictionary) {
	if v.Dictionary = dictionary; dictionary != nil {
		codes := v.Codes()
		for _, i := range rows {
			codes[i&Mask] = uint32(from[i&Mask])
		}
		return
	}
	values := Values[string](v)
	for _, i := range rows {
		values[i&Mask] = c.String(int(from[i&Mask]))
	}
}

func pick[T any](dst *[Size]T, rows []Row, src []T, from *[Size]int32) {
	for _, i := range rows {
		dst[i&Mask] = src[from[i&Mask]]
	}
}

// Extend appends n values to a fixed-width column, and returns them to be set.
func Extend[T value.Fixed](c *Column, n int) []T {
	c.data, c.length = grow(c.data, n*c.Type.Layout().Width()), c.length+n
	return Slice[T](c)[c.length-n:]
}

// ExtendStrings appends n strings of one length, and returns their bytes to be set.
func (c *Column) ExtendStrings(n, length int) []byte {
	start := len(c.data)
	c.data, c.bounds = grow(c.data, n*length), grow(c.bounds, n)
	for i := 1; i <= n; i++ {
		c.bounds[c.length+i] = start + i*length
	}
	c.length += n
	return c.data[start:]
}
