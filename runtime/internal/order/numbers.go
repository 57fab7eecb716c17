package order

import (
	"math"
	"math/bits"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// NumberSorter sorts rows whose keys all fit words, and needs no normalized keys. A key takes only as many bits as
// its range among the rows needs, so that one word mostly has them all. It keeps its memory from one sort to the next.
type NumberSorter struct {
	sorter
	rows  []int32
	field []uint64 // the key that is being added
	used  int      // bits of each row's words
}

// Sort is like the function Sort, for rows that are ordered by their partition's number first. The result is valid until the next call.
func (s *NumberSorter) Sort(rows *vector.Table, partitions []int32, keys []program.SortKey, checkpoint func()) Sorted {
	n := rows.Len
	s.field = resized(s.field, n)
	s.rows = resized(s.rows, n)
	s.entries = resized(s.entries, n)
	s.spare = resized(s.spare, n)
	s.ties = cleared(s.ties, n)
	s.checkpoint = checkpoint
	s.words = s.words[:0]
	s.used = 0
	s.addWord()
	fillIntegers(s.field, partitions)
	s.addField(false)
	for _, key := range keys {
		checkpoint()
		s.addKey(rows.Columns[key.Column], key)
	}
	for row, word := range s.words[0] {
		s.entries[row] = entry{word, int32(row)}
	}
	s.longest = 8 * len(s.words)
	for large := []bucket{{end: n, depth: 8}}; len(large) > 0; {
		large = append(large[1:], s.sort(large[0])...)
	}
	for i, e := range s.entries {
		s.rows[i] = e.row
	}
	return Sorted{s.rows, s.ties}
}

func resized[T any](s []T, n int) []T { return vector.Room(s[:0], n, nil)[:n] }

func cleared[T any](s []T, n int) []T {
	s = resized(s, n)
	clear(s)
	return s
}

func (s *NumberSorter) addWord() {
	last := len(s.words)
	s.words = slices.Grow(s.words, 1)[:last+1]
	s.words[last] = cleared(s.words[last], len(s.field))
}

func (s *NumberSorter) addKey(column *vector.Column, key program.SortKey) {
	field := s.field
	if column.HasNulls() {
		for row := range field {
			field[row] = uint64(vector.Count(column.IsNull(row)))
		}
		s.addField(key.NullsFirst)
	}
	switch column.Type.Layout() {
	case types.Int32Layout:
		fillIntegers(field, vector.Slice[int32](column))
	case types.Int64Layout:
		fillIntegers(field, vector.Slice[int64](column))
	case types.Float32Layout:
		fillFloats(field, vector.Slice[float32](column))
	default:
		fillFloats(field, vector.Slice[float64](column))
	}
	if column.HasNulls() {
		levelNulls(field, column)
	}
	s.addField(key.Descending)
}

func fillIntegers[T int32 | int64](field []uint64, values []T) {
	for row, v := range values[:len(field)] {
		field[row] = uint64(v) ^ 1<<63
	}
}

func fillFloats[T float32 | float64](field []uint64, values []T) {
	for row, v := range values[:len(field)] {
		field[row] = value.FloatKey(float64(v))
	}
}

// levelNulls gives all NULLs the word of one value, so that they tie and do not widen the range.
func levelNulls(field []uint64, column *vector.Column) {
	first := 0
	for first < len(field)-1 && column.IsNull(first) {
		first++
	}
	some := field[first]
	for row, word := range field {
		field[row] = word ^ (word^some)&-uint64(vector.Count(column.IsNull(row)))
	}
}

// addField appends to each row's words the distance of its field from the one that sorts first.
func (s *NumberSorter) addField(descending bool) {
	least, greatest := uint64(math.MaxUint64), uint64(0)
	for _, word := range s.field {
		least, greatest = min(least, word), max(greatest, word)
	}
	if least >= greatest {
		return
	}
	width := bits.Len64(greatest - least)
	first := least
	flip := uint64(0)
	if descending {
		first = ^greatest
		flip = math.MaxUint64
	}
	free := 64*len(s.words) - s.used
	if free > 0 {
		deposit(s.words[len(s.words)-1], s.field, flip, first, max(width-free, 0), max(free-width, 0))
	}
	if width > free {
		s.addWord()
		deposit(s.words[len(s.words)-1], s.field, flip, first, 0, 64-(width-free))
	}
	s.used += width
}

func deposit(words, field []uint64, flip, first uint64, right, left int) {
	for row, word := range field[:len(words)] {
		words[row] |= (word ^ flip - first) >> (right & 63) << (left & 63)
	}
}
