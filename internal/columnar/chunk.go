package columnar

import (
	"math"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// chunk is one column of one block. Its data starts with a bitmap of the NULLs, if there are any.
type chunk struct {
	source.Bounds
	rows int
	// magnitude is that of [vector.Vector], for integers of up to 64 bits.
	magnitude float64
	// values are those of a fixed-width column, or the low halves of 128-bit ones. For strings they are codes
	// in dictionary or, without one, where in the data each starts, and the last ends.
	values     integers
	high       integers // the high halves, less the sign of the low ones
	dictionary *vector.Dictionary

	// A nested column has child columns, and where in them each of its values starts.
	children []chunk
	starts   *chunk

	data    []byte // nil if it is in the table's file
	spilled spill.Block
}

// isBitPacked reports whether any one of k's values can be read from memory by itself.
func (k *chunk) isBitPacked() bool {
	return k.data != nil && k.values.encoding == bitPacked && k.values.values.width != rawWidth
}

// padding lets the kernels read whole groups, and a little beyond.
const padding = bitpack.Overread + bitpack.MaxWidth

// maxBound is how much of a string the bounds keep.
const maxBound = 64

// encoder makes chunks, and keeps its memory from one to the next.
type encoder struct {
	data []byte
	// text belongs in the data at textAt. It is the block's own strings, which are so copied only once.
	text   []byte
	textAt int

	widened, entries, codes []int64
	hashes                  []uint64
	slots, firstRows        []int32
	shredded                map[*column]shredded
}

func newEncoder() *encoder { return &encoder{shredded: map[*column]shredded{}} }

// pieces returns the data of the chunk that was encoded last, in order.
func (e *encoder) pieces() [][]byte { return [][]byte{e.data[:e.textAt], e.text, e.data[e.textAt:]} }

// encode returns the chunk of c, which is not empty, without its data; see [encoder.pieces].
func (e *encoder) encode(c *vector.Column, whole *column) chunk {
	e.data, e.text, e.textAt = e.data[:0], nil, 0
	nulls := e.nulls(c)
	var k chunk
	switch width := c.Type.Layout().Width(); width {
	case 0:
		k = e.strings(c, whole)
	case types.Int128Layout.Width():
		wide := vector.Slice[decimal.Int128](c)
		k.values = e.integers(widen(e, c, wide, func(v decimal.Int128) int64 { return int64(v.Lo) }), 8)
		k.high = e.integers(widen(e, c, wide, func(v decimal.Int128) int64 { return v.Hi - int64(v.Lo)>>63 }), 8)
	default:
		k.values = e.integers(e.widenFixed(c, width), width)
	}
	if c.Type.Layout().IsInteger() && nulls < c.Len() {
		least := slices.Min(e.widened)
		greatest := slices.Max(e.widened)
		k.Min, k.Max = packInteger(least, c.Type), packInteger(greatest, c.Type)
		k.magnitude = max(-float64(least), float64(greatest), 1)
		k.HasRange, k.Exact = true, true
	} else if c.Type.Layout() != types.StringLayout {
		k.Bounds = boundsOf(c)
	}
	k.NoNulls = nulls == 0
	k.OnlyNulls = nulls == c.Len()
	k.Counted = true
	k.Nulls = int64(nulls)
	k.rows = c.Len()
	e.data = append(e.data, make([]byte, padding)...)
	return k
}

func packInteger(n int64, t *types.Type) value.Packed { return value.PackInteger(decimal.Wide(n), t) }

// nulls appends the bitmap, if there is a NULL, and returns how many there are.
func (e *encoder) nulls(c *vector.Column) (count int) {
	if !c.HasNulls() {
		return 0
	}
	e.data = append(e.data, make([]byte, batches(c.Len())*vector.Size/8)...)
	for i := range c.Len() {
		null := vector.Count(c.IsNull(i))
		e.data[i/8] |= byte(null << (i % 8))
		count += null
	}
	return count
}

func (e *encoder) widenFixed(c *vector.Column, width int) []int64 {
	switch width {
	case 1:
		return widen(e, c, vector.Slice[int8](c), toInt64)
	case 2:
		return widen(e, c, vector.Slice[int16](c), toInt64)
	case 4:
		return widen(e, c, vector.Slice[int32](c), toInt64)
	default:
		return widen(e, c, vector.Slice[int64](c), toInt64)
	}
}

func toInt64[T value.Integer](v T) int64 { return int64(v) }

// widen fills e.widened. A NULL takes a neighbour's value, so that it neither widens the range nor breaks a run.
func widen[T value.Fixed](e *encoder, c *vector.Column, values []T, convert func(T) int64) []int64 {
	if !c.HasNulls() {
		e.widened = resized(e.widened, len(values))
		for i, v := range values {
			e.widened[i] = convert(v)
		}
		return e.widened
	}
	last := int64(0)
	for i, v := range values {
		if !c.IsNull(i) {
			last = convert(v)
			break
		}
	}
	widened := resized(e.widened, len(values))
	for i, v := range values {
		if !c.IsNull(i) {
			last = convert(v)
		}
		widened[i] = last
	}
	e.widened = widened
	return widened
}

func boundsOf(c *vector.Column) (b source.Bounds) {
	if c.Type.Kind == types.CalendarKind || c.Type.Kind == types.VariantKind {
		return b
	}
	if c.Type.Kind == types.DoubleKind && !c.HasNulls() {
		if bounds, ok := doubleBounds(vector.Slice[float64](c)); ok {
			return bounds
		}
	}
	for i := range c.Len() {
		switch cell := c.Cell(i); {
		case cell.Null:
		case !b.HasRange:
			b.HasRange = true
			b.Min = cell.V
			b.Max = cell.V
		case value.Compare(cell.V, b.Min, c.Type) < 0:
			b.Min = cell.V
		case value.Compare(cell.V, b.Max, c.Type) > 0:
			b.Max = cell.V
		}
	}
	return lasting(b)
}

// doubleBounds is [boundsOf] for some numbers, unless one is NaN.
func doubleBounds(values []float64) (_ source.Bounds, ok bool) {
	least, greatest := values[0], values[0]
	for _, v := range values {
		switch {
		case v < least:
			least = v
		case v > greatest:
			greatest = v
		case math.IsNaN(v):
			return source.Bounds{}, false
		}
	}
	return lasting(source.Bounds{HasRange: true, Min: value.Pack(least), Max: value.Pack(greatest)}), true
}

// lasting returns bounds that share no memory with a block.
func lasting(b source.Bounds) source.Bounds {
	keep := func(v value.Packed) value.Packed {
		return value.Packed(strings.Clone(string(v[:min(len(v), maxBound)])))
	}
	b.Exact = b.HasRange && max(len(b.Min), len(b.Max)) <= maxBound
	b.Min, b.Max = keep(b.Min), keep(b.Max)
	return b
}
