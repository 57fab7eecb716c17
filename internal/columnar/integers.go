package columnar

import (
	"math/bits"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// encoding is how a block's values of one column are stored.
type encoding uint8

// The encodings, from the quickest to read to the slowest.
const (
	plain      encoding = iota
	bitPacked           // values
	dictionary          // values are the entries, as plain int64s; index has a code for each row
	runLength           // values has one for each run; index has the row at which each ends
	delta               // values has the step from each row to the next; index has the first value of each batch, as plain int64s
)

// integers describes values of up to eight bytes in a chunk's data. Floats are stored by their bits.
type integers struct {
	encoding
	values, index packed
}

// packed describes numbers that are stored as their distance from the least: a frame of reference.
type packed struct {
	at, count, width int
	base             int64
}

// rawWidth marks numbers that are stored as they are.
const rawWidth = 64

func frame(count int, least, greatest int64) packed {
	if width := bitpack.Width(uint64(greatest - least)); width <= bitpack.MaxWidth {
		return packed{count: count, width: width, base: least}
	}
	return packed{count: count, width: rawWidth}
}

func (p packed) size() int { return (p.count*p.width + 7) / 8 }

// profile is what one pass tells of some integers.
type profile struct {
	least, greatest         int64
	leastStep, greatestStep int64 // wrapping around, as their sums will
	runs                    int
}

func profileOf(values []int64) profile {
	first := values[0]
	step := values[min(1, len(values)-1)] - values[0]
	p := profile{first, first, step, step, 1}
	last := first
	for _, v := range values[1:] {
		p.least, p.greatest = min(p.least, v), max(p.greatest, v)
		p.leastStep, p.greatestStep = min(p.leastStep, v-last), max(p.greatestStep, v-last)
		p.runs += vector.Count(v != last)
		last = v
	}
	return p
}

// maxTestedWidth is the most bits of a value that are kept though steps would take fewer.
const maxTestedWidth = 16

// choose returns the encoding of values that take size bytes each. One that is slower to read must save a further fifth
// of the plain size, or nearly all that is left.
func (e *encoder) choose(values []int64, size int) integers {
	n := len(values)
	p := profileOf(values)
	best := integers{values: packed{count: n, width: 8 * size}}
	target := func() int {
		current := best.values.size() + best.index.size()
		return max(current-(n*size+4)/5, current/8)
	}
	consider := func(candidate integers) {
		if candidate.values.size()+candidate.index.size() <= target() && target() > 0 {
			best = candidate
		}
	}
	consider(integers{encoding: bitPacked, values: frame(n, p.least, p.greatest)})
	if entries := e.numberEntries(values, mostEntries(n, target())); entries > 0 {
		consider(integers{dictionary, packed{count: entries, width: rawWidth}, frame(n, 0, int64(entries-1))})
	}
	consider(integers{runLength, frame(p.runs, p.least, p.greatest), frame(p.runs, 0, int64(n))})
	// Steps must be added up before any value can be tested, so it is not enough for them to save most of a little.
	steps := integers{delta, frame(n, p.leastStep, p.greatestStep), packed{count: batches(n), width: rawWidth}}
	if best.values.width > maxTestedWidth || steps.values.width == 0 {
		consider(steps)
	}
	return best
}

func batches(rows int) int { return (rows + vector.Mask) / vector.Size }

// mostEntries returns how many entries a dictionary can have if it and the codes are to fit in size bytes.
func mostEntries(rows, size int) (entries int) {
	for width := 1; width <= bits.Len(uint(rows)); width++ {
		entries = max(entries, min(1<<width, (size-rows*width/8)/8))
	}
	return entries
}

// numberEntries fills e.entries and e.codes, and returns the number of entries, or 0 if it would exceed limit.
func (e *encoder) numberEntries(values []int64, limit int) int {
	if limit <= 0 {
		return 0
	}
	width := bits.Len(uint(min(limit, len(values)))) + 1
	slots := resized(e.slots, 1<<width) // each is 0, or one more than a code
	clear(slots)
	e.slots, e.entries, e.codes = slots, e.entries[:0], resized(e.codes, len(values))
	for i, v := range values {
		at := mix(uint64(v)) >> (64 - width)
		for probes := 0; slots[at] != 0 && e.entries[slots[at]-1] != v; probes++ {
			if probes == maxProbes {
				return 0
			}
			at = (at + 1) & (1<<width - 1)
		}
		if slots[at] == 0 {
			if len(e.entries) >= limit || seldomRepeats(len(e.entries), i) {
				return 0
			}
			e.entries = append(e.entries, v)
			slots[at] = int32(len(e.entries))
		}
		e.codes[i] = int64(slots[at] - 1)
	}
	return len(e.entries)
}

// seldomRepeats reports whether the start of a block is enough to give up on a dictionary.
func seldomRepeats(entries, rows int) bool { return entries >= 2048 && entries > rows-rows/20 }

// integers appends values, of which there is at least one, to the chunk's data.
func (e *encoder) integers(values []int64, size int) integers {
	c := e.choose(values, size)
	switch c.encoding {
	case plain:
		c.values.at = len(e.data)
		e.data = slices.Grow(e.data, 8*len(values))
		for _, v := range values {
			e.data = value.Append(e.data, v)[:len(e.data)+size]
		}
	case bitPacked:
		e.pack(&c.values, values)
	case dictionary:
		e.pack(&c.values, e.entries)
		e.pack(&c.index, e.codes)
	case runLength:
		e.entries = e.entries[:0]
		e.codes = e.codes[:0]
		for i, v := range values {
			if i+1 == len(values) || values[i+1] != v {
				e.entries = append(e.entries, v)
				e.codes = append(e.codes, int64(i+1))
			}
		}
		e.pack(&c.values, e.entries)
		e.pack(&c.index, e.codes)
	case delta:
		e.entries = e.entries[:0]
		e.codes = e.codes[:0]
		for i, v := range values[1:] {
			e.entries = append(e.entries, v-values[i])
		}
		for batch := range slices.Chunk(values, vector.Size) {
			e.codes = append(e.codes, batch[0])
		}
		e.pack(&c.values, append(e.entries, c.values.base))
		e.pack(&c.index, e.codes)
	}
	return c
}

// pack appends values as p describes them, and notes where.
func (e *encoder) pack(p *packed, values []int64) {
	p.at = len(e.data)
	if p.width != rawWidth {
		e.data = bitpack.Append(e.data, values, p.width, p.base)
		return
	}
	for _, v := range values {
		e.data = value.Append(e.data, v)
	}
}

// packAll appends values with no other encoding than a frame of reference, so that any one can be read alone.
func (e *encoder) packAll(values []int64) packed {
	p := frame(len(values), slices.Min(values), slices.Max(values))
	e.pack(&p, values)
	return p
}
