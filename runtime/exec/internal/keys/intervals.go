package keys

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Intervals finds, among a join table's rows of one key, those whose interval meets another. A point is an interval too.
// It compares [Ranks], so it may give a few rows too many, but none too few.
//
// Each key's rows are sorted by their low ends, and a binary search finds the last that starts early enough. From there
// a walk goes back. Where a row ends too early, it skips to the nearest one that ends later.
type Intervals struct {
	// start and end give, for the first row of each key, its part of the entries.
	start, end []int32
	lows       []int64
	entries    []interval
}

type interval struct {
	low, high int64
	row       int32
	later     int32 // the nearest entry before this one that has a greater high, or else one before its key's part
}

// IntervalBytesPerRow is what [Intervals] takes.
const IntervalBytesPerRow = 40

// NewIntervals returns nil if the keys alone leave few rows. A NULL end reaches without limit in a row for which failed,
// which may be nil, is set. Otherwise its row meets nothing.
func NewIntervals(x *Index, low, high *vector.Column, failed []bool, checkpoint func()) *Intervals {
	if !x.HasLongChains() {
		return nil
	}
	follows := make([]bool, x.rows)
	for _, next := range x.Next {
		follows[next] = next != 0
	}
	lows := columnRanks(low, x.rows, math.MinInt64, checkpoint)
	highs := columnRanks(high, x.rows, math.MaxInt64, checkpoint)
	v := &Intervals{start: make([]int32, x.rows), end: make([]int32, x.rows), entries: vector.Make[interval](0, x.rows)}
	steps := 0
	byLow := func(a, b interval) int {
		steps++
		if steps%(64*size) == 0 {
			checkpoint()
		}
		return cmp.Or(cmp.Compare(a.low, b.low), cmp.Compare(a.row, b.row))
	}
	for first := range int32(x.rows) {
		if follows[first] {
			continue
		}
		start := len(v.entries)
		for row, more := first, true; more; row, more = x.Next[row], x.Next[row] != 0 {
			if failed != nil && failed[row] || !low.IsNull(int(row)) && !high.IsNull(int(row)) {
				v.entries = append(v.entries, interval{low: lows[row], high: highs[row], row: row})
			}
		}
		slices.SortFunc(v.entries[start:], byLow)
		v.link(start)
		v.start[first], v.end[first] = int32(start), int32(len(v.entries))
	}
	v.lows = lows[:len(v.entries)] // by themselves, so that a search touches fewer cache lines
	for i, entry := range v.entries {
		v.lows[i] = entry.low
	}
	return v
}

func (v *Intervals) link(start int) {
	for i := start; i < len(v.entries); i++ {
		later := int32(i - 1)
		for int(later) >= start && v.entries[later].high <= v.entries[i].high {
			later = v.entries[later].later
		}
		v.entries[i].later = later
	}
}

func columnRanks(column *vector.Column, rows int, null int64, checkpoint func()) []int64 {
	all := vector.Make[int64](0, rows)
	batch := vector.New(column.Type)
	var ranks [size]int64
	for start := 0; start < rows; start += size {
		checkpoint()
		selected := vector.First(min(size, rows-start))
		column.Load(batch, selected, start)
		Ranks(&ranks, batch, selected, null)
		all = append(all, ranks[:len(selected)]...)
	}
	return all
}

// Walk is a search of [Intervals], or of a whole chain of an [Index], under way.
type Walk struct {
	entries   []interval // nil for a chain
	next      []int32
	at, start int32
	floor     int64
}

// Chain starts on the rows that have the key of the row first.
func (x *Index) Chain(first int32) Walk { return Walk{next: x.Next, at: first} }

// Meeting starts on the rows that have the key of the row first, end at floor or after, and start at ceiling or before.
func (v *Intervals) Meeting(first int32, floor, ceiling int64) Walk {
	start := v.start[first]
	last := start - 1
	for left := v.end[first] - start; left > 0; {
		half := (left + 1) / 2
		last += half & -int32(vector.Count(v.lows[last+half] <= ceiling))
		left -= half
	}
	return Walk{entries: v.entries, at: last, start: start, floor: floor}
}

// Next returns the next row, or -1.
func (w *Walk) Next() int32 {
	if w.entries == nil {
		row := w.at
		w.at = -1
		if row >= 0 && w.next != nil && w.next[row] != 0 {
			w.at = w.next[row]
		}
		return row
	}
	for w.at >= w.start {
		entry := &w.entries[w.at]
		if entry.high >= w.floor {
			w.at--
			return entry.row
		}
		w.at = entry.later
	}
	return -1
}

// Ranks gives each row a number that is no less than that of any lesser value. Different values may have the same one.
// The values are numbers, times or strings.
func Ranks(ranks *[size]int64, v *vector.Vector, rows []vector.Row, null int64) {
	switch v.Type.Layout() {
	case types.StringLayout:
		v.Decode(rows)
		rankEach(ranks, v, rows, rankOfString)
	case types.Float32Layout:
		rankEach(ranks, v, rows, func(f float32) int64 { return rankOfFloat(float64(f)) })
	case types.Float64Layout:
		rankEach(ranks, v, rows, rankOfFloat)
	case types.Int128Layout:
		rankEach(ranks, v, rows, rankOfWide)
	default:
		if integers := Int64s(v, rows, ranks); integers != ranks {
			*ranks = *integers
		}
	}
	if nulls := v.Nulls(); v.HasNulls {
		for _, i := range rows {
			if nulls[i&mask] {
				ranks[i&mask] = null
			}
		}
	}
}

func rankEach[T string | float32 | float64 | decimal.Int128](ranks *[size]int64, v *vector.Vector, rows []vector.Row, rank func(T) int64) {
	values := vector.Values[T](v)
	nulls := v.Nulls()
	for _, i := range rows {
		if !nulls[i&mask] {
			ranks[i&mask] = rank(values[i&mask])
		}
	}
}

func rankOfString(s string) int64 {
	var head [8]byte
	copy(head[:], s)
	return int64(binary.BigEndian.Uint64(head[:])) ^ math.MinInt64
}

// rankOfFloat follows SQL, in which NaN is the greatest value and the two zeros are equal.
func rankOfFloat(f float64) int64 {
	if math.IsNaN(f) {
		return math.MaxInt64
	}
	magnitude := int64(math.Float64bits(math.Abs(f)))
	if f < 0 {
		return -magnitude
	}
	return magnitude
}

// rankOfWide keeps the leading bits of the magnitude, after their place, as a floating-point number does.
func rankOfWide(n decimal.Int128) int64 {
	high := uint64(n.Hi)
	low := n.Lo
	if n.Hi < 0 {
		return ^rankOfWide(decimal.Int128{Hi: ^n.Hi, Lo: ^n.Lo})
	}
	const kept = 55
	length := bits.Len64(low)
	if high != 0 {
		length = 64 + bits.Len64(high)
	}
	dropped := max(length-kept, 0)
	leading := low>>dropped | high<<max(64-dropped, 0)>>max(dropped-64, 0)
	return int64(dropped)<<kept | int64(leading)
}
