package write

import (
	"hash/maphash"
	"math/bits"
	"strings"
)

const (
	dictionaryBytes = 1 << 20
	// A dictionary is used if its entries recur this often on average.
	dictionaryReuse = 4
	// After a dictionary has failed, this many row groups go without trying.
	dictionaryPause = 7

	leastSlots = 256
)

// dictionary numbers the distinct values of a chunk, as its slabs arrive.
type dictionary struct {
	// limit is the most entries that it may have.
	limit int
	// slots is an open-addressing table of codes plus one. A hash's top bits pick a slot.
	slots []uint32
	shift uint
	// hashes has that of each entry. No two integers have the same.
	hashes []uint64
	texts  []string
	bytes  int

	// page has the plain encoding of the entries that data pages use.
	page []byte
	used int
}

func (d *dictionary) reset() {
	clear(d.texts)
	*d = dictionary{slots: d.slots, hashes: d.hashes[:0], texts: d.texts[:0], page: d.page[:0]}
	d.rehash(leastSlots)
}

func (d *dictionary) rehash(slots int) {
	d.slots = resized(d.slots, slots)
	d.shift = uint(bits.LeadingZeros64(uint64(slots - 1)))
	clear(d.slots)
	for code, hash := range d.hashes {
		at := hash >> d.shift
		for d.slots[at] != 0 {
			at = d.after(at)
		}
		d.slots[at] = uint32(code + 1)
	}
}

func (d *dictionary) after(at uint64) uint64 { return (at + 1) & uint64(len(d.slots)-1) }

// add puts an entry of that many bytes in an empty slot, and returns its code plus one, or 0 if there is no room.
func (d *dictionary) add(at, hash uint64, bytes int) uint32 {
	d.bytes += bytes
	if len(d.hashes) >= d.limit || d.bytes > dictionaryBytes {
		return 0
	}
	d.hashes = append(d.hashes, hash)
	d.slots[at] = uint32(len(d.hashes))
	if len(d.hashes) > len(d.slots)/4 {
		d.rehash(4 * len(d.slots))
	}
	return uint32(len(d.hashes))
}

func (v integers[T]) code(d *dictionary, w *workspace) bool {
	const golden = 0x9E3779B97F4A7C15 // is odd, so that multiplying loses nothing
	for i, n := range v {
		hash := uint64(n) * golden
		at := hash >> (d.shift & 63)
		for d.slots[at] != 0 && d.hashes[d.slots[at]-1] != hash {
			at = d.after(at)
		}
		found := d.slots[at]
		if found == 0 {
			if found = d.add(at, hash, 8); found == 0 {
				return false
			}
			w.firsts = append(w.firsts, int32(i))
		}
		w.codes[i] = found - 1
	}
	return true
}

var seed = maphash.MakeSeed()

func (v texts) code(d *dictionary, w *workspace) bool {
	for i := range w.codes {
		text := v.column.String(i)
		hash := maphash.String(seed, text)
		at := hash >> (d.shift & 63)
		for d.slots[at] != 0 && d.texts[d.slots[at]-1] != text {
			at = d.after(at)
		}
		found := d.slots[at]
		if found == 0 {
			if found = d.add(at, hash, len(text)); found == 0 {
				return false
			}
			d.texts = append(d.texts, strings.Clone(text))
			w.firsts = append(w.firsts, int32(i))
		}
		w.codes[i] = found - 1
	}
	return true
}
