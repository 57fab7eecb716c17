package keys

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Index finds the rows of a join's table that have a key. Once built, any number of workers may use it.
type Index struct {
	// Next chains rows of equal keys in ascending order, ending in 0. It is nil if the keys are unique.
	Next []int32

	rows     int
	nullSafe []bool

	// One integer key in a narrow range is numbered by its rank in a bitmap. Then first maps that number to the key's
	// first row, unless it is the number itself.
	bitmap *Filter
	ranks  []int32
	first  []int32
	ranked int // which key that is
	// Rows that come sorted are searched by their normalized keys. Any others are hashed.
	sorted *sortedKeys
	table  hashTable
	// packing, unless it is nil, makes a row's hash tell its keys exactly.
	packing packing
}

// Workers is the workers that build an index.
type Workers struct {
	Size int
	// Run calls task(s, 0) to task(s, n-1), perhaps at once, each with the scratch space of the worker that runs it.
	// It may abandon the work by a panic.
	Run func(n int, task func(s *Scratch, i int))
}

// rowsPerTask is enough to be worth waking a worker for.
const rowsPerTask = 32 * size

// eachBatch visits the rows of keys, in parallel and so in no order.
func (c Workers) eachBatch(keys *vector.Table, visit func(s *Scratch, start int, keys []*vector.Vector, rows []vector.Row)) {
	c.Run((keys.Len+rowsPerTask-1)/rowsPerTask, func(s *Scratch, task int) {
		for start, batch := range keys.BatchesFrom(task * rowsPerTask) {
			if start == (task+1)*rowsPerTask {
				return
			}
			visit(s, start, batch, vector.First(min(size, keys.Len-start)))
		}
	})
}

// NewIndex indexes rows by these keys. With no column, every row matches. A row with a NULL in a key that is not
// null-safe matches nothing.
func NewIndex(workers Workers, keys *vector.Table, nullSafe []bool) *Index {
	x := &Index{rows: keys.Len, nullSafe: nullSafe}
	x.table.keys = keys.Columns
	for k, column := range keys.Columns {
		if x.bitmap == nil && (!nullSafe[k] || !column.HasNulls()) && (len(nullSafe) == 1 || mayBeUnique(column)) {
			workers.Run(1, func(s *Scratch, _ int) {
				x.bitmap = newBitmap(s, column)
				x.ranked = k
			})
		}
		if x.bitmap != nil && len(nullSafe) > 1 && x.bitmap.count() < x.bitmap.values {
			x.bitmap = nil
		}
	}
	switch {
	case len(nullSafe) == 0:
		for row := 1; row < x.rows; row++ {
			x.chains()[row-1] = int32(row)
		}
	case x.bitmap != nil:
		x.rank(workers, &vector.Table{Columns: keys.Columns[x.ranked : x.ranked+1], Len: keys.Len})
	case x.rows > 0:
		x.hash(workers, keys)
	}
	return x
}

// Bitmap returns the exact filter of a key, if the index has one.
func (x *Index) Bitmap(key int) *Filter {
	if key != x.ranked {
		return nil
	}
	return x.bitmap
}

// HasLongChains reports whether so many rows share a key that it pays to search among them, and not to try them all.
// That goes by the mean, or by one key that has very many.
func (x *Index) HasLongChains() bool {
	const longMean, longest = 8, size
	if x.Next == nil {
		return false
	}
	chains := x.rows
	for _, next := range x.Next {
		chains -= vector.Count(next != 0)
	}
	if x.rows >= longMean*chains {
		return true
	}
	if x.rows-chains < longest {
		return false
	}
	before := make([]uint16, x.rows) // how many rows of its chain stand before each
	for row, next := range x.Next {
		if next == 0 {
			continue
		}
		before[next] = before[row] + 1
		if before[next] == longest {
			return true
		}
	}
	return false
}

// Heads returns the first row of each row's chain.
func (x *Index) Heads() []int32 {
	heads := vector.Make[int32](x.rows, x.rows)
	for row := range heads {
		heads[row] = int32(row)
	}
	for row, next := range x.Next {
		if next != 0 {
			heads[next] = heads[row]
		}
	}
	return heads
}

func (x *Index) chains() []int32 {
	if x.Next == nil {
		x.Next = vector.Make[int32](x.rows, x.rows)
	}
	return x.Next
}

func (x *Index) rank(workers Workers, keys *vector.Table) {
	x.ranks = make([]int32, len(x.bitmap.words))
	distinct := 0
	for i, word := range x.bitmap.words {
		x.ranks[i] = int32(distinct)
		distinct += bits.OnesCount64(word)
	}
	if distinct == x.rows && x.bitmap.ascending {
		return
	}
	x.first = vector.Make[int32](distinct, distinct)
	if distinct < x.bitmap.values {
		workers.Run(1, func(s *Scratch, _ int) { x.chainRanks(s, keys.Columns[0]) })
		return
	}
	workers.eachBatch(keys, func(s *Scratch, start int, key []*vector.Vector, rows []vector.Row) {
		rows = key[0].NotNull(s.present[:0], rows)
		x.number(s, key[0], rows, &s.ids)
		for _, i := range rows {
			x.first[s.ids[i&mask]] = int32(start) + int32(i)
		}
	})
}

// chainRanks goes from the last row to the first, and puts each at the front of its key's chain.
func (x *Index) chainRanks(s *Scratch, column *vector.Column) {
	key := vector.New(column.Type)
	first := x.first
	next := x.chains()
	for start := (x.rows - 1) &^ mask; start >= 0; start -= size {
		s.Checkpoint()
		rows := vector.First(min(size, x.rows-start))
		column.Load(key, rows, start)
		rows = key.NotNull(s.present[:0], rows)
		x.number(s, key, rows, &s.ids)
		for _, i := range slices.Backward(rows) {
			number := s.ids[i&mask]
			row := int32(start) + int32(i)
			next[row], first[number] = first[number], row
		}
	}
}

// number sets the rank of each row's key, which is in the bitmap.
func (x *Index) number(s *Scratch, key *vector.Vector, rows []vector.Row, numbers *IDs) {
	values := Int64s(key, rows, &s.integers)
	words := x.bitmap.words
	ranks := x.ranks
	least := x.bitmap.Least
	for _, i := range rows {
		offset := uint64(values[i&mask] - least)
		numbers[i&mask] = ranks[offset/64] + int32(bits.OnesCount64(words[offset/64]&(1<<(offset%64)-1)))
	}
}

// hash has each worker enter the keys whose homes are in one region of the table. A key's id is its first row.
func (x *Index) hash(workers Workers, keys *vector.Table) {
	workers.Run(1, func(s *Scratch, _ int) {
		x.table.reserve(s, x.rows)
		x.packing = newPacking(s, keys, x.nullSafe)
	})
	log := bits.Len(uint(max(min(workers.Size, x.rows/rowsPerTask), 1))) - 1
	x.table.within >>= log
	tags := vector.Make[uint32](x.rows, x.rows)
	workers.eachBatch(keys, func(s *Scratch, start int, batch []*vector.Vector, rows []vector.Row) {
		x.hashRows(s, batch, x.withoutNulls(batch, rows, &s.present), &s.present)
		for i := range rows {
			tags[start+i] = uint32(s.hashes[i] >> 32)
		}
	})
	// last has the end of the chain that each row starts, or 0 if that is the row itself.
	links := sync.OnceValues(func() (next, last []int32) { return x.chains(), vector.Make[int32](x.rows, x.rows) })
	workers.Run(1<<log, func(s *Scratch, region int) {
		for start, batch := range keys.Batches() {
			s.Checkpoint()
			n := 0
			for i, tag := range tags[start:min(start+size, x.rows)] {
				s.hashes[i&mask], s.present[n&mask] = uint64(tag)<<32, vector.Row(i)
				n += vector.Count(int(uint64(tag)<<log>>32) == region)
			}
			rows := x.withoutNulls(batch, s.present[:n], &s.present)
			x.table.find(s, x.compared(batch), rows, &s.ids, &newcomers{next: int32(start), byPlace: true})
			for _, i := range rows {
				if head, row := s.ids[i&mask], int32(start)+int32(i); head != row {
					next, last := links()
					next[max(last[head], head)], last[head] = row, row
				}
			}
		}
	})
}

func (x *Index) withoutNulls(keys []*vector.Vector, rows []vector.Row, kept *[size]vector.Row) []vector.Row {
	for k, key := range keys {
		if !x.nullSafe[k] {
			rows = key.NotNull(kept[:0], rows)
		}
	}
	return rows
}

// Warm brings the starts of the rows' chains into the cache. It takes a step along each in turn, so that the misses overlap.
func (x *Index) Warm(s *Scratch, rows []vector.Row, matches *IDs) {
	const steps = 8
	if len(x.Next) < uncachedSlots {
		return
	}
	links := s.compacted[:len(rows)]
	for n, i := range rows {
		links[n] = matches[i&mask]
	}
	for range steps {
		// If one loop did both, each load would wait for the place of the store before it.
		for n, link := range links {
			links[n] = x.Next[link]
		}
		n := 0
		for _, link := range links {
			links[n] = link
			n += vector.Count(link != 0)
		}
		links = links[:n]
	}
}

// Find returns the rows that have a match, in kept or as rows itself. If matches is not nil, it gets the first of each.
// For another row it gets -1, or is left as it is.
func (x *Index) Find(s *Scratch, keys []*vector.Vector, rows []vector.Row, kept *[size]vector.Row, matches *IDs) []vector.Row {
	switch {
	case x.rows == 0:
		return nil
	case x.bitmap != nil && len(keys) > 1:
		return x.findByOneKey(s, keys, rows, kept, matches)
	case x.bitmap != nil:
		rows = x.bitmap.Select(s, keys[0], rows, kept)
		if matches == nil {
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
		if x.sorted != nil {
			x.sorted.find(s, keys, rows, matches)
		} else {
			rows = x.hashRows(s, keys, rows, kept)
			x.table.find(s, x.compared(keys), rows, matches, nil)
		}
		rows = withMatches(rows, matches, kept)
	}
	x.toRows(rows, matches)
	return rows
}

// toRows replaces each rank by its first row.
func (x *Index) toRows(rows []vector.Row, matches *IDs) {
	if first := x.first; first != nil {
		for _, i := range rows {
			matches[i&mask] = first[matches[i&mask]]
		}
	}
}

func withMatches(rows []vector.Row, matches *IDs, kept *[size]vector.Row) []vector.Row {
	n := 0
	for _, i := range rows {
		kept[n&mask] = i
		n += vector.Count(matches[i&mask] >= 0)
	}
	return kept[:n]
}
