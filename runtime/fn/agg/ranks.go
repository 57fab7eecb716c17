package agg

import (
	"encoding/binary"
	"math"
	"sort"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Ranks finds doubles by their places in ascending order.
//
// Its bytes are words, and then one byte that says which of two forms they have.
type Ranks struct {
	keys    []uint64 // the [value.FloatKey] of every value; or else
	settled []byte   // each distinct key in ascending order, with how many values there are up to and including it
	sorted  bool     // whether keys are in order
}

const (
	keysForm = iota
	settledForm

	keySize  = 8
	rankSize = 2 * keySize

	// mostSelections is how many ranks it is quicker to select one by one than to sort for.
	mostSelections = 6
)

// ReadRanks reads a result of [TallyDoubles] that is not empty, from which that many ranks will be asked.
func ReadRanks(cx *fn.Context, tally string, lookups int) Ranks {
	words := value.Bytes(tally[:len(tally)-1])
	if tally[len(words)] == settledForm {
		return Ranks{settled: words}
	}
	// Every platform that we run on reads words at any address.
	keys := unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(words))), len(words)/keySize)
	if lookups <= mostSelections {
		return Ranks{keys: keys}
	}
	sorted := append(withRoom[uint64](cx, nil, len(keys)), keys...)
	sortByKey(cx, sorted)
	return Ranks{keys: sorted, sorted: true}
}

func (r Ranks) word(entry, i int) uint64 {
	return binary.LittleEndian.Uint64(r.settled[entry*rankSize+i*keySize:])
}

// Count returns the number of values.
func (r Ranks) Count() int64 {
	if r.settled == nil {
		return int64(len(r.keys))
	}
	return int64(r.word(len(r.settled)/rankSize-1, 1))
}

// At returns the value of a rank, which counts from 0. One that is out of range gives the nearest value.
func (r Ranks) At(cx *fn.Context, rank int64) float64 {
	if r.settled != nil {
		entry := sort.Search(len(r.settled)/rankSize-1, func(entry int) bool { return int64(r.word(entry, 1)) > rank })
		return floatOf(r.word(entry, 0))
	}
	place := int(min(max(rank, 0), r.Count()-1))
	if r.sorted {
		return floatOf(r.keys[place])
	}
	return floatOf(selectKey(cx, r.keys, place))
}

// floatOf is the inverse of [value.FloatKey].
func floatOf(key uint64) float64 {
	return math.Float64frombits(key ^ (uint64(int64(^key)>>63) | 1<<63))
}
