package keys

import (
	"math/bits"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Index finds the rows of a join's table that have a key. Once built, any number of workers may use it.
type Index struct {
	// Next chains rows of equal keys in their order, ending in -1. It is nil if the keys are unique.
	Next []int32

	rows     int
	nullSafe []bool
	// first maps a key's number to its first row. It is nil if that is the number itself.
	first []int32

	// One integer key in a narrow range is numbered by its rank in a bitmap. Other keys are hashed.
	bitmap *Filter
	ranks  []int32
	table  hashTable
}

// NewIndex indexes rows whose keys are these columns. With none, every row matches. A row with a NULL in a key that
// is not null-safe matches nothing. checkpoint is called for each batch, and may panic to abandon the work.
func NewIndex(s *Scratch, keys []*vector.Column, nullSafe []bool, rows int, checkpoint func()) *Index {
	x := &Index{rows: rows, nullSafe: nullSafe}
	if len(keys) == 1 && !nullSafe[0] {
		x.bitmap = newBitmap(s, keys[0])
	}
	switch {
	case len(keys) == 0:
		for row := rows - 1; row > 0; row-- {
			x.link(int32(row-1), int32(row))
		}
	case x.bitmap != nil:
		x.rank(s, keys[0], checkpoint)
	default:
		x.hash(s, keys, checkpoint)
	}
	return x
}

// Bitmap returns the exact filter of the only key, if the index has one.
func (x *Index) Bitmap() *Filter { return x.bitmap }

func (x *Index) link(row, next int32) {
	if x.Next == nil {
		x.Next = slices.Repeat([]int32{-1}, x.rows)
	}
	x.Next[row] = next
}

// chain adds rows to the chains of their keys' numbers. last holds each chain's last row + 1.
func (x *Index) chain(last []int32, start int, rows []vector.Row, numbers *IDs) {
	for _, i := range rows {
		number, row := numbers[i&mask], int32(start)+int32(i)
		if before := last[number]; before == 0 {
			x.first[number] = row
		} else {
			x.link(before-1, row)
		}
		last[number] = row + 1
	}
}

func (x *Index) rank(s *Scratch, key *vector.Column, checkpoint func()) {
	x.ranks = make([]int32, len(x.bitmap.words))
	distinct := 0
	for i, word := range x.bitmap.words {
		x.ranks[i] = int32(distinct)
		distinct += bits.OnesCount64(word)
	}
	x.first = make([]int32, distinct)
	var last []int32
	if distinct < x.rows {
		last = make([]int32, distinct)
	}
	var numbers IDs
	eachBatch(s, key, func(start int, key []*vector.Vector, rows []vector.Row) {
		checkpoint()
		x.number(s, key[0], rows, &numbers)
		if distinct < x.rows {
			x.chain(last, start, rows, &numbers)
			return
		}
		for _, i := range rows {
			x.first[numbers[i&mask]] = int32(start) + int32(i)
		}
	})
	if distinct == x.rows && slices.IsSorted(x.first) {
		x.first = nil
	}
}

// number sets the rank of each row's key, which is in the bitmap.
func (x *Index) number(s *Scratch, key *vector.Vector, rows []vector.Row, numbers *IDs) {
	values, words, ranks, least := Int64s(key, rows, &s.integers), x.bitmap.words, x.ranks, x.bitmap.Least
	for _, i := range rows {
		offset := uint64(values[i&mask] - least)
		numbers[i&mask] = ranks[offset/64] + int32(bits.OnesCount64(words[offset/64]&(1<<(offset%64)-1)))
	}
}

func (x *Index) hash(s *Scratch, keys []*vector.Column, checkpoint func()) {
	keyTypes := make([]*types.Type, len(keys))
	for k, key := range keys {
		keyTypes[k] = key.Type
	}
	distinct, next := vector.NewTable(keyTypes), int32(0)
	x.table.keys, x.first = distinct.Columns, make([]int32, x.rows)
	x.table.reserve(max(x.rows, 1))
	last := make([]int32, x.rows)
	var numbers IDs
	for start, batch := range (&vector.Table{Columns: keys, Len: x.rows}).Batches() {
		checkpoint()
		rows := x.withoutNulls(batch, vector.First(min(size, x.rows-start)), &s.present)
		x.table.find(s, batch, rows, &numbers, &next, func(fresh []vector.Row) { distinct.Append(batch, fresh) })
		x.chain(last, start, rows, &numbers)
	}
	if x.first = x.first[:next]; len(x.first) == x.rows && slices.IsSorted(x.first) {
		x.first = nil
	}
}

func (x *Index) withoutNulls(keys []*vector.Vector, rows []vector.Row, kept *[size]vector.Row) []vector.Row {
	for k, key := range keys {
		if !x.nullSafe[k] {
			rows = key.NotNull(kept[:0], rows)
		}
	}
	return rows
}

// Find returns the rows that have a match, in kept or as rows itself. If matches is not nil, it gets the first of each.
func (x *Index) Find(s *Scratch, keys []*vector.Vector, rows []vector.Row, kept *[size]vector.Row, matches *IDs) []vector.Row {
	switch {
	case x.rows == 0:
		return nil
	case x.bitmap != nil:
		if rows = x.bitmap.Select(s, keys[0], rows, kept); matches == nil {
			return rows
		}
		x.number(s, keys[0], rows, matches)
	case len(keys) == 0:
		if matches != nil {
			clear(matches[:])
		}
	default:
		if matches == nil {
			matches = &s.ids
		}
		rows = x.withoutNulls(keys, rows, kept)
		x.table.find(s, keys, rows, matches, nil, nil)
		n := 0
		for _, i := range rows {
			kept[n&mask] = i
			n += vector.Count(matches[i&mask] >= 0)
		}
		rows = kept[:n]
	}
	if first := x.first; first != nil {
		for _, i := range rows {
			matches[i&mask] = first[matches[i&mask]]
		}
	}
	return rows
}
