package write

import (
	"hash/maphash"
	"math/bits"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

const (
	dictionaryBytes = 1 << 20
	// A dictionary is used if its entries recur this often on average.
	dictionaryReuse = 4
	// After a dictionary has failed, this many row groups go without trying.
	dictionaryPause = 7

	leastSlots = 256
	// A slab's own dictionary is worth a table of translations if it has at most this many entries for each value.
	mostEntriesPerValue = 16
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
	texts  *vector.Column
	bytes  int

	// translated has, for each entry of the query's own dictionary, its code here plus one, or 0 until a value has it.
	source     *vector.Dictionary
	translated []uint32

	// page has the plain encoding of the entries that data pages use.
	page []byte
	used int
}

func (d *dictionary) reset() {
	if d.texts == nil {
		d.texts = vector.NewColumn(types.Binary)
	}
	d.texts.Reset()
	*d = dictionary{slots: d.slots, hashes: d.hashes[:0], texts: d.texts, translated: d.translated, page: d.page[:0]}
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
	if source := v.column.Dictionary(); source != nil && source.Entries.Len() <= mostEntriesPerValue*len(w.codes) {
		return v.translate(d, w)
	}
	for i := range w.codes {
		found := d.find(v.column.String(i), i, w)
		if found == 0 {
			return false
		}
		w.codes[i] = found - 1
	}
	return true
}

// translate is code for values that are codes already. It looks each of their entries up once.
func (v texts) translate(d *dictionary, w *workspace) bool {
	if source := v.column.Dictionary(); source != d.source {
		d.source = source
		d.translated = resized(d.translated, source.Entries.Len())
		clear(d.translated)
	}
	for i, code := range vector.Slice[int32](v.column) {
		found := d.translated[code]
		if found == 0 {
			if found = d.find(v.column.String(i), i, w); found == 0 {
				return false
			}
			d.translated[code] = found
		}
		w.codes[i] = found - 1
	}
	return true
}

// find returns the code plus one of a slab's i-th value, or 0 if that is new and there is no room.
func (d *dictionary) find(text string, i int, w *workspace) uint32 {
	hash := maphash.String(seed, text)
	at := hash >> (d.shift & 63)
	for d.slots[at] != 0 && !d.isEntry(d.slots[at]-1, hash, text) {
		at = d.after(at)
	}
	if found := d.slots[at]; found != 0 {
		return found
	}
	found := d.add(at, hash, len(text))
	if found != 0 {
		d.texts.AppendString(text)
		w.firsts = append(w.firsts, int32(i))
	}
	return found
}

func (d *dictionary) isEntry(code uint32, hash uint64, text string) bool {
	return d.hashes[code] == hash && d.texts.String(int(code)) == text
}
