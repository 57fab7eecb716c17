package keys

import (
	"math/bits"
	"runtime"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// shortCache takes over from a textCache when the values are many but short, and come again and again. A key is found in
// one place in memory, where the hash table needs three: its slot, its bounds and its bytes.
type shortCache struct {
	// A key has one bucket. Those that find it full are left to the hash table.
	buckets []shortBucket
	shift   uint
	entered int // how many of the table's keys have been offered to it
	rest    int // batches to pass by before trying again
}

type shortBucket [2]textEntry

const (
	maxShortKeys = 1 << 17
	// rowsForEachShortKey must have come before the cache is worth filling.
	rowsForEachShortKey = 3
)

func (c *shortCache) size() int { return len(c.buckets) * int(unsafe.Sizeof(shortBucket{})) }

// find sets the ids that it knows and returns the other rows. seen is how many rows the table has had.
func (c *shortCache) find(s *Scratch, key *vector.Vector, stored *vector.Column, seen int, rows []vector.Row, ids *IDs) []vector.Row {
	c.rest = max(c.rest-1, 0)
	if c.rest > 0 || key.Dictionary != nil || stored.Len() > maxShortKeys || seen < rowsForEachShortKey*stored.Len() {
		return rows
	}
	c.enter(stored)
	values := vector.Values[string](key)
	buckets := c.buckets
	present := key.NotNull(s.present[:0], rows)
	heads := &s.hashes
	tails := &s.integers
	for _, i := range present {
		text := values[i&mask]
		head, tail := ends(text)
		heads[i&mask], tails[i&mask] = head, int64(tail)
		s.positions[i&mask] = uint32(textHash(head, tail, len(text)) >> (c.shift & 63))
	}
	// A loop of only loads waits for all its cache misses at once.
	var sum uint64
	for _, i := range present {
		bucket := &buckets[s.positions[i&mask]]
		sum += bucket[0].head + uint64(bucket[1].id)
	}
	runtime.KeepAlive(sum)
	for _, i := range rows {
		ids[i&mask] = -1
	}
	for _, i := range present {
		bucket := &buckets[s.positions[i&mask]]
		head := heads[i&mask]
		tail := uint64(tails[i&mask])
		length := len(values[i&mask])
		ids[i&mask] = (bucket[0].idOf(head, tail, length) | bucket[1].idOf(head, tail, length)) - 1
	}
	missing := 0
	for _, i := range rows {
		s.misses[missing&mask] = i
		missing += vector.Count(ids[i&mask] < 0)
	}
	if 2*missing > len(rows) {
		c.rest = restBatches
	}
	return s.misses[:missing]
}

// idOf returns the entry's id + 1 if it is for this short string, and otherwise 0. It does not branch.
func (e *textEntry) idOf(head, tail uint64, length int) int32 {
	differences := (e.head ^ head) | (e.tail ^ tail) | uint64(int(e.length)^length)
	return e.id & -int32(vector.Count(differences == 0))
}

// enter adds the keys that are new since the last batch.
func (c *shortCache) enter(stored *vector.Column) {
	if stored.Len() > len(c.buckets) {
		log := bits.Len(uint(stored.Len() - 1))
		c.buckets = vector.Make[shortBucket](1<<log, 1<<log)
		c.shift = uint(64 - log)
		c.entered = 0
	}
	for ; c.entered < stored.Len(); c.entered++ {
		if stored.IsNull(c.entered) || len(stored.String(c.entered)) > wholeText {
			continue
		}
		text := stored.String(c.entered)
		head, tail := ends(text)
		bucket := &c.buckets[textHash(head, tail, len(text))>>c.shift]
		if entry := &bucket[vector.Count(bucket[0].id != 0)]; entry.id == 0 {
			*entry = textEntry{head, tail, int32(len(text)), int32(c.entered + 1)}
		}
	}
}
