package keys

import (
	"math/bits"
	"runtime"

	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// hashTable finds rows of keys, held in columns, by linear probing. It works on a whole batch in passes, so that
// cache misses overlap: first it finds a candidate with the same hash for each row, and then compares column by column.
type hashTable struct {
	keys []*vector.Column
	// A slot holds the high half of a hash, and its row + 1. The top bits of the hash are the slot's home,
	// so growing needs no keys.
	slots []uint64
	shift uint
	// within+1 slots are a region, in which probing wraps around, so that a worker can fill one by itself.
	within uint32
}

// newcomers says what becomes of keys that a table lacks.
type newcomers struct {
	// They are numbered from next on, or else by their place in the batch, counting from next.
	next    int32
	byPlace bool
	// store, if set, must append them to the table's keys.
	store func(fresh []vector.Row)
}

const (
	hashBits      = 0xffffffff << 32
	uncachedSlots = 1 << 16
)

// reserve makes room for that many entries at a load of at most a half.
func (t *hashTable) reserve(s *Scratch, entries int) {
	if entries <= uncachedSlots/16 {
		entries *= 2 // a small table can afford to have few collisions
	}
	if 2*entries <= len(t.slots) {
		return
	}
	old := t.slots
	log := max(bits.Len(uint(2*entries-1)), 4)
	t.slots = vector.MakeReady[uint64](1<<log, s.Checkpoint)
	t.shift = uint(64 - log)
	t.within = 1<<log - 1
	for at, slot := range old {
		if at%uncachedSlots == uncachedSlots-1 {
			s.Checkpoint()
		}
		if slot != 0 {
			t.put(slot)
		}
	}
}

func (t *hashTable) put(slot uint64) {
	at := slot >> t.shift
	last := uint64(len(t.slots) - 1)
	for t.slots[at] != 0 {
		at = (at + 1) & last
	}
	t.slots[at] = slot
}

// start sets each row's position to its home.
func (t *hashTable) start(s *Scratch, rows []vector.Row) {
	shift := t.shift & 63
	for _, i := range rows {
		s.positions[i&mask] = uint32(s.hashes[i&mask] >> shift)
	}
}

// warm loads the rows' slots. Taking one branches on what it loads, so it would wait for each miss in turn. This loop waits for all at once.
func (t *hashTable) warm(s *Scratch, rows []vector.Row) {
	var sum uint64
	for _, i := range rows {
		sum += t.slots[s.positions[i&mask]]
	}
	runtime.KeepAlive(sum)
}

// probe advances each row to the next slot with its hash, and returns the rows that found one, with their ids set.
// A row that meets an empty slot first gets id -1; or, if add is not nil, takes the slot and a new id, and is one of fresh.
func (t *hashTable) probe(s *Scratch, rows []vector.Row, ids *IDs, add *newcomers) (candidates, fresh []vector.Row) {
	if add == nil && len(t.slots) >= uncachedSlots {
		return t.seekInRounds(s, rows, ids), nil
	}
	if add == nil {
		return t.seek(s, rows, ids), nil
	}
	found, added := t.seekOrTake(s, rows, ids, add)
	return s.candidates[:found], s.fresh[:added]
}

func (t *hashTable) after(at uint32) uint32 { return at&^t.within | (at+1)&t.within }

// isOthers reports whether a slot is in use, and by another hash. It does not branch.
func isOthers(slot, hash uint64) bool { return min(slot, (slot^hash)>>32) != 0 }

func (t *hashTable) seek(s *Scratch, rows []vector.Row, ids *IDs) []vector.Row {
	slots := t.slots
	found := 0
	for _, i := range rows {
		i &= mask
		hash := s.hashes[i]
		at := s.positions[i]
		slot, at := t.skipOthers(slots, hash, at)
		ids[i], s.positions[i], s.candidates[found&mask] = int32(uint32(slot))-1, at, i
		found += vector.Count(slot != 0)
	}
	return s.candidates[:found]
}

// skipOthers returns the first of the table's slots from at on that is free or has this hash, and its place.
func (t *hashTable) skipOthers(slots []uint64, hash uint64, at uint32) (uint64, uint32) {
	slot := slots[at]
	for isOthers(slot, hash) {
		at = t.after(at)
		slot = slots[at]
	}
	return slot, at
}

// seekInRounds is seek for a large table. Each round moves all rows that are left by one slot, and has no branch on
// what it loads, so that the cache misses overlap and none is followed by a misprediction.
func (t *hashTable) seekInRounds(s *Scratch, rows []vector.Row, ids *IDs) []vector.Row {
	slots := t.slots
	for left := rows; len(left) > 0; {
		for _, i := range left {
			s.slots[i&mask] = slots[s.positions[i&mask]]
		}
		n := 0
		for _, i := range left {
			s.colliding[n&mask] = i
			n += vector.Count(isOthers(s.slots[i&mask], s.hashes[i&mask]))
		}
		left = s.colliding[:n]
		for _, i := range left {
			s.positions[i&mask] = t.after(s.positions[i&mask])
		}
	}
	found := 0
	for _, i := range rows {
		slot := s.slots[i&mask]
		ids[i&mask], s.candidates[found&mask] = int32(uint32(slot))-1, i
		found += vector.Count(slot != 0)
	}
	return s.candidates[:found]
}

// seekOrTake has no branch on whether a key is new, which is as hard to predict as anything.
func (t *hashTable) seekOrTake(s *Scratch, rows []vector.Row, ids *IDs, add *newcomers) (found, added int) {
	slots := t.slots
	byPlace := -vector.Count(add.byPlace)
	for n, i := range rows {
		i &= mask
		hash := s.hashes[i]
		at := s.positions[i]
		slot, at := t.skipOthers(slots, hash, at)
		s.positions[i], s.candidates[(n-added)&mask], s.fresh[added&mask] = at, i, i
		isNew := vector.Count(slot == 0)
		id := add.next + int32(added&^byPlace|int(i)&byPlace)
		slot |= (hash&hashBits | uint64(id+1)) & -uint64(isNew)
		slots[at], ids[i] = slot, int32(uint32(slot))-1
		added += isNew
	}
	return len(rows) - added, added
}

// mismatches returns the candidates whose keys are not those of their id.
func (t *hashTable) mismatches(s *Scratch, keys []*vector.Vector, candidates []vector.Row, ids *IDs) []vector.Row {
	differ := false
	for k, key := range keys {
		if len(t.slots) >= uncachedSlots && key.Type.Layout().Width() == 0 && t.keys[k].Dictionary() == nil {
			for n, i := range candidates {
				s.compacted[n&mask] = ids[i&mask]
			}
			t.keys[k].Prefetch(s.compacted[:len(candidates)])
		}
		differ = compare(&s.differs, key, t.keys[k], candidates, ids) || differ
	}
	retry := s.retry[:0]
	if differ {
		for _, i := range candidates {
			if s.differs[i] {
				retry, s.differs[i] = append(retry, i), false
			}
		}
	}
	return retry
}

// find sets the id of each row, whose hash is in s. With add nil, that is -1 for a missing key.
func (t *hashTable) find(s *Scratch, keys []*vector.Vector, rows []vector.Row, ids *IDs, add *newcomers) {
	t.start(s, rows)
	if add != nil && len(t.slots) >= uncachedSlots {
		t.warm(s, rows)
	}
	for len(rows) > 0 {
		candidates, fresh := t.probe(s, rows, ids, add)
		if len(fresh) > 0 && add.store != nil {
			add.store(fresh)
			add.next += int32(len(fresh))
		}
		rows = t.mismatches(s, keys, candidates, ids)
		for _, i := range rows {
			s.positions[i&mask] = t.after(s.positions[i&mask])
		}
	}
}

// compare marks the rows in which key differs from the stored value at their id, and reports whether there are any.
func compare(differs *[size]bool, key *vector.Vector, stored *vector.Column, rows []vector.Row, ids *IDs) (some bool) {
	switch key.Type.Layout().Width() {
	case 0:
		return compareStrings(differs, key, stored, rows, ids)
	case 1:
		return compareFixed[int8](differs, key, stored, rows, ids)
	case 2:
		return compareFixed[int16](differs, key, stored, rows, ids)
	case 4:
		return compareFixed[int32](differs, key, stored, rows, ids)
	case 8:
		return compareFixed[int64](differs, key, stored, rows, ids)
	default:
		return compareFixed[decimal.Int128](differs, key, stored, rows, ids)
	}
}

func compareStrings(differs *[size]bool, key *vector.Vector, stored *vector.Column, rows []vector.Row, ids *IDs) (some bool) {
	nulls := key.Nulls()
	if d := key.Dictionary; d != nil && d == stored.Dictionary() {
		codes := key.SignedCodes()
		kept := vector.Slice[int32](stored)
		for _, i := range rows {
			id := int(ids[i&mask])
			code := codes[i&mask]
			if null := nulls[i&mask]; null != stored.IsNull(id) || code != kept[id] && !null && d.Entries.String(int(code)) != stored.String(id) {
				differs[i&mask], some = true, true
			}
		}
		return some
	}
	key.Decode(rows)
	values := vector.Values[string](key)
	for _, i := range rows {
		id := int(ids[i&mask])
		if null := nulls[i&mask]; null != stored.IsNull(id) || !null && values[i&mask] != stored.String(id) {
			differs[i&mask], some = true, true
		}
	}
	return some
}

func compareFixed[T value.Fixed](differs *[size]bool, key *vector.Vector, stored *vector.Column, rows []vector.Row, ids *IDs) (some bool) {
	values := vector.Values[T](key)
	nulls := key.Nulls()
	kept := vector.Slice[T](stored)
	if !key.HasNulls && !stored.HasNulls() {
		for _, i := range rows {
			if values[i&mask] != kept[ids[i&mask]] {
				differs[i&mask], some = true, true
			}
		}
		return some
	}
	for _, i := range rows {
		id := ids[i&mask]
		if null := nulls[i&mask]; null != stored.IsNull(int(id)) || !null && values[i&mask] != kept[id] {
			differs[i&mask], some = true, true
		}
	}
	return some
}
