package keys

import (
	"math"
	"math/bits"

	"github.com/sqlc-go/sqlc-go/internal/base/sieve"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Filter tells quickly that a value is not in a column. For integers in a narrow range it is an exact bitmap;
// otherwise it is a Bloom filter that reads one word for each value.
type Filter struct {
	// Least and Greatest bound a column of integers. Least is greater if the column has no value.
	Least, Greatest int64
	// Exact is set for a bitmap.
	Exact bool
	// Few lists the integers of a Bloom filter, if they are so few and so far apart that most splits have none.
	Few []int64

	words []uint64
	shift uint
	// ascending says that the values of a bitmap came in order.
	ascending bool
	// values is how many a bitmap was given, with repeats and without NULLs.
	values int
}

// bitmapFits reports whether a bitmap over span values is worth its memory and the time to clear it.
func bitmapFits(span uint64, values int) bool {
	return span < uint64(max(128*values, min(8192*values, 1<<24), 1<<12)) && span < sieve.MaxBitmapSpan
}

const mostListed = 64

// NewFilter returns the filter of the values of c.
func NewFilter(s *Scratch, c *vector.Column) *Filter {
	if f := newBitmap(s, c); f != nil {
		return f
	}
	f := &Filter{}
	f.Least, f.Greatest = integerRange(s, c)
	log := max(bits.Len(uint(c.Len()/4)), 6)
	f.words = make([]uint64, 1<<log)
	f.shift = uint(64 - log)
	eachBatch(s, c, func(key []*vector.Vector, rows []vector.Row) {
		Hash(&s.hashes, key, rows)
		for _, i := range rows {
			f.words[s.hashes[i]>>f.shift] |= bloomBits(s.hashes[i])
		}
		if c.Len() <= mostListed && c.Type.Layout().IsInteger() {
			values := Int64s(key[0], rows, &s.integers)
			for _, i := range rows {
				f.Few = append(f.Few, values[i])
			}
		}
	})
	return f
}

// newBitmap returns the exact filter of c, or nil if its values are not integers in a narrow range.
func newBitmap(s *Scratch, c *vector.Column) *Filter {
	if !c.Type.Layout().IsInteger() {
		return nil
	}
	f := &Filter{Exact: true}
	f.Least, f.Greatest = integerRange(s, c)
	if f.Least > f.Greatest {
		f.words = make([]uint64, 1)
		return f
	}
	span := uint64(f.Greatest - f.Least)
	if !bitmapFits(span, c.Len()) {
		return nil
	}
	f.words = sieve.NewBitmap(span)
	var last, descents uint64
	eachBatch(s, c, func(key []*vector.Vector, rows []vector.Row) {
		values := Int64s(key[0], rows, &s.integers)
		words := f.words
		least := f.Least
		before := last
		signs := descents
		for _, i := range rows {
			offset := uint64(values[i&mask] - least)
			words[offset/64] |= 1 << (offset % 64)
			signs = signs | (offset - before)
			before = offset
		}
		last, descents = before, signs
		f.values += len(rows)
	})
	f.ascending = int64(descents) >= 0
	return f
}

func integerRange(s *Scratch, c *vector.Column) (least, greatest int64) {
	if !c.Type.Layout().IsInteger() {
		return math.MinInt64, math.MaxInt64
	}
	least, greatest = math.MaxInt64, math.MinInt64
	eachBatch(s, c, func(key []*vector.Vector, rows []vector.Row) {
		values := Int64s(key[0], rows, &s.integers)
		lo := least
		hi := greatest
		for _, i := range rows {
			lo, hi = min(lo, values[i&mask]), max(hi, values[i&mask])
		}
		least, greatest = lo, hi
	})
	return least, greatest
}

// eachBatch visits the values of c that are not NULL.
func eachBatch(s *Scratch, c *vector.Column, visit func(key []*vector.Vector, rows []vector.Row)) {
	key := s.vectorFor(c.Type)
	for start := 0; start < c.Len(); start += size {
		s.Checkpoint()
		rows := vector.First(min(size, c.Len()-start))
		c.Load(key[0], rows, start)
		visit(key, key[0].NotNull(s.present[:0], rows))
	}
}

// vectorFor returns one vector of type t. That of an integer is kept, since it refers to nothing.
func (s *Scratch) vectorFor(t *types.Type) []*vector.Vector {
	if !t.Layout().IsInteger() {
		return []*vector.Vector{vector.New(t)}
	}
	kept := s.loaded[t.Layout():][:1]
	if kept[0] == nil {
		kept[0] = vector.New(t)
	}
	kept[0].Type = t
	return kept
}

// Words returns the bitmap of an exact filter.
func (f *Filter) Words() []uint64 { return f.words }

// count returns how many values a bitmap has.
func (f *Filter) count() (n int) {
	for _, word := range f.words {
		n += bits.OnesCount64(word)
	}
	return n
}

func bloomBits(hash uint64) uint64 { return 1<<(hash>>8%64) | 1<<(hash>>14%64) | 1<<(hash>>20%64) }

// Select puts in kept, which may hold rows, the rows whose value may be in the column.
func (f *Filter) Select(s *Scratch, key *vector.Vector, rows []vector.Row, kept *[size]vector.Row) []vector.Row {
	// NULLs are dropped last, since a bitmap tests a dense selection many times faster.
	switch {
	case !f.Exact:
		return f.selectByHash(s, key, key.NotNull(kept[:0], rows), kept)
	case key.Type.Layout() == types.Int32Layout:
		rows = sieve.InBitmap(kept, vector.Values[int32](key), rows, f.Least, f.words)
	default:
		rows = sieve.InBitmap(kept, Int64s(key, rows, &s.integers), rows, f.Least, f.words)
	}
	return key.NotNull(kept[:0], rows)
}

func (f *Filter) selectByHash(s *Scratch, key *vector.Vector, rows []vector.Row, kept *[size]vector.Row) []vector.Row {
	Hash(&s.hashes, []*vector.Vector{key}, rows)
	// If one loop did both, each load would wait for the place of the store before it.
	words := f.words
	shift := f.shift & 63
	for _, i := range rows {
		hash := s.hashes[i&mask]
		s.slots[i&mask] = bloomBits(hash) &^ words[hash>>shift]
	}
	n := 0
	for _, i := range rows {
		kept[n&mask] = i
		n += vector.Count(s.slots[i&mask] == 0)
	}
	return kept[:n]
}
