package agg

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// TallyDoubles returns a map from each value, in ascending order, to the sum of its frequencies, if that is not zero.
//
// Measurements seldom repeat, so it sorts them in batches where a [Tally] would hash each.
//
//sql:aggregate $tally_doubles(value double, frequency bigint) map<double,bigint not null> +notnull
type TallyDoubles struct {
	entries []counted
	settled int // how many of them are distinct and in order
}

// counted is a value's [value.FloatKey], and its frequency.
type counted struct {
	key   uint64
	count int64
}

// leastBatch is the fewest entries that are sorted by radix.
const leastBatch = 1 << 10

func (s *TallyDoubles) Add(cx *fn.Context, v float64, frequency int64) error {
	if frequency < 0 {
		return sqlerr.New("NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "a frequency cannot be negative, but one is %d", frequency)
	}
	if frequency > 0 {
		s.entries = append(s.entries, counted{value.FloatKey(v), frequency})
	}
	if !s.isDue() {
		return nil
	}
	s.settle(cx.Checkpoint)
	const bytesInResult = 2 * (8 + 4)
	return cx.Admit(s.settled * bytesInResult)
}

// isDue keeps the entries within a small multiple of the distinct values.
func (s *TallyDoubles) isDue() bool { return len(s.entries) >= 3*s.settled+leastBatch }

// Owned returns the bytes that the entries take.
func (s *TallyDoubles) Owned() int { return cap(s.entries) * int(unsafe.Sizeof(counted{})) }

func (s *TallyDoubles) Merge(later *TallyDoubles) error {
	if s.entries = append(s.entries, later.entries...); s.isDue() {
		s.settle(func() {})
	}
	return nil
}

func (s *TallyDoubles) settle(checkpoint func()) {
	old, fresh := s.entries[:s.settled], sortCounted(s.entries[s.settled:], checkpoint)
	merged := make([]counted, 0, len(s.entries))
	for len(old)+len(fresh) > 0 {
		if (len(old)+len(fresh))%fn.LongSort == 0 {
			checkpoint()
		}
		var next counted
		if len(fresh) == 0 || len(old) > 0 && old[0].key <= fresh[0].key {
			next, old = old[0], old[1:]
		} else {
			next, fresh = fresh[0], fresh[1:]
		}
		if last := len(merged) - 1; last >= 0 && merged[last].key == next.key {
			merged[last].count += next.count
		} else {
			merged = append(merged, next)
		}
	}
	s.entries, s.settled = merged, len(merged)
}

// sortCounted is a least-significant-digit radix sort. It returns entries or a copy.
func sortCounted(entries []counted, checkpoint func()) []counted {
	if len(entries) < leastBatch {
		slices.SortFunc(entries, func(a, b counted) int { return cmp.Compare(a.key, b.key) })
		return entries
	}
	const digitBits = 11
	spare := make([]counted, len(entries))
	for shift := 0; shift < 64; shift += digitBits {
		checkpoint()
		var starts [1 << digitBits]int
		digit := func(e counted) uint64 { return e.key >> (shift & 63) % (1 << digitBits) }
		for _, e := range entries {
			starts[digit(e)]++
		}
		if starts[digit(entries[0])] == len(entries) {
			continue
		}
		next := 0
		for d, count := range starts {
			starts[d], next = next, next+count
		}
		for i, e := range entries {
			if i%fn.LongSort == 0 {
				checkpoint()
			}
			spare[starts[digit(e)]] = e
			starts[digit(e)]++
		}
		entries, spare = spare, entries
	}
	return entries
}

func (s *TallyDoubles) Result(cx *fn.Context, _ *types.Type) (value.List, bool, error) {
	s.settle(cx.Checkpoint)
	tally := cx.NewList()
	for i, e := range s.entries {
		if i%fn.LongSort == 0 {
			cx.Checkpoint()
		}
		bits := e.key ^ (uint64(int64(^e.key)>>63) | 1<<63)
		tally.Add(value.Some(value.PackIn(&cx.Arena, math.Float64frombits(bits))))
		tally.Add(value.Some(value.PackIn(&cx.Arena, e.count)))
	}
	return cx.KeepList(&tally), true, nil
}
