package columnar

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// strings appends codes if a dictionary saves a fifth, and otherwise the strings themselves. It leaves each row's hash in e.hashes.
func (e *encoder) strings(c *vector.Column, whole *column) (k chunk) {
	e.hashes = resized(e.hashes, c.Len())
	for i := range e.hashes {
		e.hashes[i] = xxhash.Sum64String(c.String(i))
	}
	if !e.numberStrings(c) {
		k.Bounds = stringBounds(c, nil)
	} else {
		k.Bounds = stringBounds(c, e.firstRows)
		k.dictionary, e.entries = whole.codesOf(c, e.firstRows, e.entries[:0])
	}
	if k.dictionary != nil {
		for i, local := range e.widened {
			e.widened[i] = e.entries[local]
		}
		k.values = e.integers(e.widened, 4)
		return k
	}
	e.widened = resized(e.widened, c.Len()+1)
	e.widened[0] = int64(len(e.data))
	e.data = slices.Grow(e.data, c.DataSize())
	for i := range c.Len() {
		e.data = append(e.data, c.String(i)...)
		e.widened[i+1] = int64(len(e.data))
	}
	k.values = integers{encoding: bitPacked, values: e.packAll(e.widened)}
	return k
}

func resized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }

// maxProbes is far more than a table that is half empty needs, unless the strings were made to collide.
const maxProbes = 256

// numberStrings sets e.firstRows to the first row of each distinct string, and e.widened to the index in that of each
// row's string. It gives up, and returns false, if few of them repeat.
func (e *encoder) numberStrings(c *vector.Column) bool {
	e.slots = resized(e.slots, 2<<bits.Len(uint(c.Len()-1))) // each is 0, or one more than an index
	clear(e.slots)
	e.widened = resized(e.widened, c.Len())
	e.firstRows = e.firstRows[:0]
	mask := uint64(len(e.slots) - 1)
	for i, hash := range e.hashes {
		at := hash & mask
		for probes := 0; e.slots[at] != 0; probes++ {
			if first := int(e.firstRows[e.slots[at]-1]); e.hashes[first] == hash && c.String(first) == c.String(i) {
				break
			}
			if probes == maxProbes {
				return false
			}
			at = (at + 1) & mask
		}
		if e.slots[at] == 0 {
			if seldomRepeats(len(e.firstRows), i) {
				return false
			}
			e.firstRows = append(e.firstRows, int32(i))
			e.slots[at] = int32(len(e.firstRows))
		}
		e.widened[i] = int64(e.slots[at] - 1)
	}
	return true
}

// stringBounds is [boundsOf] for strings and bytes. It may be given the first row of each distinct string.
func stringBounds(c *vector.Column, firstRows []int32) source.Bounds {
	var least, greatest string
	found := false
	add := func(s string) {
		switch {
		case !found:
			least, greatest, found = s, s, true
		case s < least:
			least = s
		case s > greatest:
			greatest = s
		}
	}
	if firstRows != nil && !c.HasNulls() { // a NULL passes for an empty string
		for _, i := range firstRows {
			add(c.String(int(i)))
		}
	} else {
		for i := range c.Len() {
			if !c.IsNull(i) {
				add(c.String(i))
			}
		}
	}
	return lasting(source.Bounds{HasRange: found, Min: value.Packed(least), Max: value.Packed(greatest)})
}
