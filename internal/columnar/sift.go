package columnar

import (
	"cmp"
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/sieve"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A selective scan tests a whole block in its packed form, and gives only the rows that pass, in full batches. The steps
// then see few batches, and the cache misses of a column's scattered values overlap. The steps still test those rows,
// so any test may be left out.

// columnTest is a range or a set of integers, or filters on strings.
type columnTest struct {
	column          int
	least, greatest int64
	words           []uint64 // if set, a bitmap from least on
	onStrings       []source.Filter
}

// Sift chooses the tests. A nested value is read by ranges of rows, so a scan that has one is not sifted.
func (s *scan) Sift(sets []source.KeySet) {
	if slices.ContainsFunc(s.targets, func(t target) bool { return t.t.IsNested() }) {
		return
	}
	for _, filter := range s.filters {
		isSet := func(set source.KeySet) bool { return set.Column == filter.Column }
		if filter.Op != source.IsNull && filter.Op != source.IsNotNull && !slices.ContainsFunc(sets, isSet) {
			s.addTest(filter)
		}
	}
	for _, set := range sets {
		s.tests = append(s.tests, columnTest{column: set.Column, least: set.Least, words: set.Words})
	}
}

func (s *scan) addTest(filter source.Filter) {
	switch layout := s.targets[filter.Column].t.Layout(); {
	case layout == types.StringLayout:
		test := s.testOf(filter.Column)
		test.onStrings = append(test.onStrings, filter)
	case !layout.IsInteger() || filter.Op == source.NotEqual || len(filter.Values) == 0:
	case len(filter.Values) == 1:
		least, greatest := filter.Op.Range(filter.Values[0].Int64())
		test := s.testOf(filter.Column)
		test.least, test.greatest = max(test.least, least), min(test.greatest, greatest)
	default:
		s.addList(filter)
	}
}

// testOf returns the one test that gathers a column's comparisons.
func (s *scan) testOf(column int) *columnTest {
	at := slices.IndexFunc(s.tests, func(t columnTest) bool { return t.column == column && t.words == nil })
	if at < 0 {
		at = len(s.tests)
		s.tests = append(s.tests, columnTest{column: column, least: math.MinInt64, greatest: math.MaxInt64})
	}
	return &s.tests[at]
}

// maxListSpan bounds the bitmap of an IN list.
const maxListSpan = 1 << 20

func (s *scan) addList(filter source.Filter) {
	byValue := func(a, b value.Packed) int { return cmp.Compare(a.Int64(), b.Int64()) }
	least := slices.MinFunc(filter.Values, byValue).Int64()
	span := uint64(slices.MaxFunc(filter.Values, byValue).Int64() - least)
	if span > maxListSpan {
		return
	}
	words := sieve.NewBitmap(span)
	for _, v := range filter.Values {
		bit := v.Int64() - least
		words[bit/64] |= 1 << (bit % 64)
	}
	s.tests = append(s.tests, columnTest{column: filter.Column, least: least, words: words})
}

// ratedTest is a test, and what one reader has learnt of it.
type ratedTest struct {
	columnTest
	share float64 // of the rows that passed it when it was last made
	// For strings, the bitmap is of the codes of this dictionary.
	dictionary *vector.Dictionary
}

const (
	// Beyond this share of a block's rows, unpacking all values is faster than picking out those that pass.
	denseShare = 0.3
	// Below this one, the steps test the rest for less than another pass over the block would cost.
	sparseShare = 0.03
	// uselessShare is the share of passing rows beyond which a test is not worth making.
	uselessShare = 0.7
	// reviewBlocks is how many blocks it takes until tests that have not paid are tried again.
	reviewBlocks = 32
	// maxTestedEntries bounds the dictionaries whose every entry is tested, and maxComparisons the work of that.
	maxTestedEntries, maxComparisons = 1 << 10, 1 << 14
)

// sifter finds the rows of blocks that may pass.
type sifter struct {
	tests  []ratedTest
	mask   sieve.Mask
	blocks int  // that it has been given
	idle   bool // the last block that it tested was dense
}

// sift returns the rows of the reader's block that may pass, unless those are not few.
func (s *sifter) sift(r *reader) (rows []uint16, sifted bool) {
	if s.blocks%reviewBlocks == 0 {
		s.review(r)
	}
	s.blocks++
	if s.idle {
		return nil, false
	}
	all := r.block.rows
	left := all
	s.mask.Fill(all)
	for i := range s.tests {
		test := &s.tests[i]
		if test.share > uselessShare || float64(left) < sparseShare*float64(all) {
			break
		}
		test.apply(&s.mask, r.chunkOf(r.block, test.column))
		left = s.mask.Count()
	}
	s.idle = float64(left) > denseShare*float64(all)
	if s.idle {
		return nil, false
	}
	return s.mask.Positions(left), true
}

// review rates each test by the start of the reader's block, and puts the best first.
func (s *sifter) review(r *reader) {
	sample := min(r.block.rows, 2*vector.Size)
	for i := range s.tests {
		test := &s.tests[i]
		s.mask.Fill(sample)
		test.apply(&s.mask, r.chunkOf(r.block, test.column))
		test.share = float64(s.mask.Count()) / float64(sample)
	}
	slices.SortStableFunc(s.tests, func(a, b ratedTest) int { return cmp.Compare(a.share, b.share) })
	s.idle = false
}

// apply does nothing unless the chunk has a form that it can test. A NULL, which fails every test, may be left.
func (t *ratedTest) apply(mask *sieve.Mask, k *chunk) {
	if !k.isBitPacked() || t.onStrings != nil && !t.learn(k.dictionary) {
		return
	}
	p := k.values.values
	packed := sieve.Packed{Data: k.data[p.at:], Width: p.width, Base: p.base}
	if t.words != nil {
		mask.KeepBitmap(packed, t.least, t.words)
	} else {
		mask.KeepRange(packed, t.least, t.greatest)
	}
}

// learn tests the entries of a dictionary, if they are few.
func (t *ratedTest) learn(d *vector.Dictionary) bool {
	if d == nil || d == t.dictionary {
		return d != nil
	}
	entries := d.Entries
	isLong := func(f source.Filter) bool { return len(f.Values)*entries.Len() > maxComparisons }
	if entries.Len() > maxTestedEntries || slices.ContainsFunc(t.onStrings, isLong) {
		return false
	}
	t.dictionary = d
	t.least = 0
	t.words = sieve.NewBitmap(uint64(entries.Len()))
	for code := range entries.Len() {
		fails := func(f source.Filter) bool { return !f.Passes(entries.Cell(code), entries.Type) }
		if !slices.ContainsFunc(t.onStrings, fails) {
			t.words[code/64] |= 1 << (code % 64)
		}
	}
	return true
}
