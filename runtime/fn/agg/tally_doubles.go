package agg

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sort"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// TallyDoubles returns the [Ranks] of the values.
//
// Measurements seldom repeat, so it sorts them in batches where a [Tally] would hash each.
//
//sql:aggregate $tally_doubles(value double, frequency bigint) binary +notnull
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
		s.makeRoom(cx, 1)
		s.entries = append(s.entries, counted{value.FloatKey(v), frequency})
	}
	if !s.isDue() {
		return nil
	}
	s.settle(cx)
	return s.admit(cx)
}

func (s *TallyDoubles) admit(cx *fn.Context) error {
	const bytesForEach = rankSize + rankSize/2 // in the result, and unsettled
	return cx.Admit(s.settled * bytesForEach)
}

// makeRoom leaves few entries to append, and grows many so that the query can stop meanwhile.
func (s *TallyDoubles) makeRoom(cx *fn.Context, n int) {
	if len(s.entries) > leastBatch && len(s.entries)+n > cap(s.entries) {
		s.entries = vector.Room(s.entries, n, cx.Checkpoint)
	}
}

// isDue keeps the entries within a small multiple of the distinct values.
func (s *TallyDoubles) isDue() bool { return len(s.entries) >= 2*s.settled+leastBatch }

// Owned returns the bytes that the entries take.
func (s *TallyDoubles) Owned() int { return cap(s.entries) * int(unsafe.Sizeof(counted{})) }

func (s *TallyDoubles) Merge(cx *fn.Context, later *TallyDoubles) error {
	fresh := later.entries
	if later.settled >= leastBatch {
		merged := mergeCounted(cx, s.entries[:s.settled], later.entries[:later.settled], len(s.entries)+len(later.entries))
		s.entries, s.settled, fresh = appendAll(cx, merged, s.entries[s.settled:]), len(merged), later.entries[later.settled:]
	}
	s.makeRoom(cx, len(fresh))
	if s.entries = appendAll(cx, s.entries, fresh); s.isDue() {
		s.settle(cx)
	}
	return s.admit(cx)
}

func appendAll(cx *fn.Context, to, more []counted) []counted {
	for i, e := range more {
		cx.Progress(i)
		to = append(to, e)
	}
	return to
}

func (s *TallyDoubles) settle(cx *fn.Context) {
	s.entries = mergeCounted(cx, s.entries[:s.settled], sortCounted(cx, s.entries[s.settled:]), len(s.entries))
	s.settled = len(s.entries)
}

// mergeCounted returns the distinct keys of two sorted lists, with room for that many.
func mergeCounted(cx *fn.Context, a, b []counted, room int) []counted {
	merged := make([]counted, 0, room)
	for len(a)+len(b) > 0 {
		cx.Progress(len(a) + len(b))
		var next counted
		if len(b) == 0 || len(a) > 0 && a[0].key <= b[0].key {
			next, a = a[0], a[1:]
		} else {
			next, b = b[0], b[1:]
		}
		if last := len(merged) - 1; last >= 0 && merged[last].key == next.key {
			merged[last].count += next.count
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

// sortCounted is a least-significant-digit radix sort. It returns entries or a copy.
func sortCounted(cx *fn.Context, entries []counted) []counted {
	if len(entries) < leastBatch {
		slices.SortFunc(entries, func(a, b counted) int { return cmp.Compare(a.key, b.key) })
		return entries
	}
	const digitBits = 11
	spare := vector.MakeReady[counted](len(entries), cx.Checkpoint)
	for shift := 0; shift < 64; shift += digitBits {
		var starts [1 << digitBits]int
		digit := func(e counted) uint64 { return e.key >> (shift & 63) % (1 << digitBits) }
		for i, e := range entries {
			cx.Progress(i)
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
			cx.Progress(i)
			spare[starts[digit(e)]] = e
			starts[digit(e)]++
		}
		entries, spare = spare, entries
	}
	return entries
}

func (s *TallyDoubles) Result(cx *fn.Context, _ *types.Type) (string, bool, error) {
	s.settle(cx)
	cx.Hold(rankSize * len(s.entries))
	ranks, passed := vector.Room(cx.Buffer(), rankSize*len(s.entries), nil), int64(0)
	for i, e := range s.entries {
		cx.Progress(i)
		passed += e.count
		ranks = binary.LittleEndian.AppendUint64(ranks, e.key^(uint64(int64(^e.key)>>63)|1<<63))
		ranks = binary.LittleEndian.AppendUint64(ranks, uint64(passed))
	}
	return cx.Keep(ranks), true, nil
}

// Ranks is distinct doubles in ascending order, each with how many values there are up to and including it.
type Ranks string

const rankSize = 16

func (r Ranks) word(entry, i int) uint64 {
	return binary.LittleEndian.Uint64(value.Bytes(string(r[entry*rankSize+8*i:])))
}

// Count returns the number of values, of which there must be some.
func (r Ranks) Count() int64 { return int64(r.word(len(r)/rankSize-1, 1)) }

// At returns the value of a rank, which counts from 0. One that is out of range gives the nearest value.
func (r Ranks) At(rank int64) float64 {
	entry := sort.Search(len(r)/rankSize-1, func(entry int) bool { return int64(r.word(entry, 1)) > rank })
	return math.Float64frombits(r.word(entry, 0))
}
