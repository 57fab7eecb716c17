package columnar

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// strings appends codes if a dictionary saves a fifth, and otherwise the strings themselves. It leaves their hashes in e.hashes.
func (e *encoder) strings(c *vector.Column, whole *column) (k chunk) {
	var repeats bool
	k.Bounds, repeats = e.surveyStrings(c)
	if repeats {
		k.dictionary, e.entries = whole.codesOf(c, e.firstRows, e.entries[:0])
	}
	if k.dictionary != nil {
		for i, local := range e.widened {
			e.widened[i] = e.entries[local]
		}
		k.values = e.integers(e.widened, 4)
		return k
	}
	k.values = integers{encoding: bitPacked, values: e.spellOut(c)}
	return k
}

// surveyStrings fills e.hashes, and reports whether the strings repeat. If so it has done what [encoder.numberStrings] does.
func (e *encoder) surveyStrings(c *vector.Column) (_ source.Bounds, repeats bool) {
	if e.numberCodes(c) {
		e.hashes = e.hashes[:0]
		for _, row := range e.firstRows {
			e.hashes = append(e.hashes, xxhash.Sum64String(c.String(int(row))))
		}
		return stringBounds(c, e.firstRows), true
	}
	e.hashes = resized(e.hashes, c.Len())
	for i := range e.hashes {
		e.hashes[i] = xxhash.Sum64String(c.String(i))
	}
	repeats = e.numberStrings(c)
	e.hashes = withoutNulls(e.hashes, c)
	if !repeats || c.HasNulls() { // a NULL passes for some string
		return stringBounds(c, nil), repeats
	}
	return stringBounds(c, e.firstRows), true
}

// numberCodes is [encoder.numberStrings] for a column that holds codes. A NULL gets the index of the row before.
// It returns false for any other column, for one of only NULLs or few repeats, and where the dictionary is far larger than the block.
func (e *encoder) numberCodes(c *vector.Column) bool {
	const mostEntriesPerRow = 8
	if c.Dictionary() == nil || c.Dictionary().Entries.Len() > mostEntriesPerRow*c.Len() {
		return false
	}
	e.slots = resized(e.slots, c.Dictionary().Entries.Len()) // each is 0, or one more than an index
	clear(e.slots)
	e.widened = resized(e.widened, c.Len())
	e.firstRows = e.firstRows[:0]
	var index int64
	for i, code := range vector.Slice[int32](c) {
		if !c.IsNull(i) {
			if e.slots[code] == 0 {
				if seldomRepeats(len(e.firstRows), i) {
					return false
				}
				e.firstRows = append(e.firstRows, int32(i))
				e.slots[code] = int32(len(e.firstRows))
			}
			index = int64(e.slots[code] - 1)
		}
		e.widened[i] = index
	}
	return len(e.firstRows) > 0
}

// spellOut adds the strings end to end, and then where in the chunk's data each starts and the last ends.
func (e *encoder) spellOut(c *vector.Column) packed {
	e.widened = resized(e.widened, c.Len()+1)
	e.widened[0] = int64(len(e.data))
	if c.Dictionary() != nil {
		for i := range c.Len() {
			if !c.IsNull(i) {
				e.data = append(e.data, c.String(i)...)
			}
			e.widened[i+1] = int64(len(e.data))
		}
		return e.packAll(e.widened)
	}
	e.text, e.textAt = c.Stored(0, c.Len()), len(e.data)
	for i := range c.Len() {
		e.widened[i+1] = e.widened[i] + int64(len(c.String(i)))
	}
	offsets := e.packAll(e.widened)
	offsets.at += len(e.text)
	return offsets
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
	if firstRows != nil {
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
