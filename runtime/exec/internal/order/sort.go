package order

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Tasks runs task(0) to task(n-1), perhaps at once, and returns when they are done or the query has stopped.
type Tasks func(n int, task func(i int) error) error

// entry is a row and eight bytes of its key, which is all that most comparisons need.
type entry struct {
	word uint64
	row  int32
}

// Below these sizes, a comparison sort beats a radix pass, and one worker beats several.
const (
	radixThreshold    = 48
	parallelThreshold = 1 << 15
)

// Sort returns the numbers of the rows in the order of their keys. Rows with equal keys keep their order.
// It is a most-significant-digit radix sort, whose buckets become tasks.
func Sort(keys *vector.Column, run Tasks) ([]int32, error) {
	s := sorter{keys, make([]entry, keys.Len()), make([]entry, keys.Len())}
	for i := range s.entries {
		s.entries[i].row = int32(i)
	}
	s.load(s.entries, 0)
	for large := []bucket{{0, keys.Len(), 0}}; len(large) > 0; {
		parts := make([][]bucket, len(large))
		err := run(len(large), func(i int) error {
			s.sort(large[i], func(part bucket) { parts[i] = append(parts[i], part) })
			return nil
		})
		if err != nil {
			return nil, err
		}
		large = slices.Concat(parts...)
	}
	rows := make([]int32, keys.Len())
	for i, e := range s.entries {
		rows[i] = e.row
	}
	return rows, nil
}

type sorter struct {
	keys           *vector.Column
	entries, spare []entry
}

// bucket is entries whose keys agree before depth, and whose words are loaded from there.
type bucket struct{ start, end, depth int }

// load sets the words to the keys' bytes at depth, and reports whether any key is that long.
func (s sorter) load(entries []entry, depth int) (some bool) {
	for i := range entries {
		var word [8]byte
		if key := s.keys.String(int(entries[i].row)); depth < len(key) {
			copy(word[:], key[depth:])
			some = true
		}
		entries[i].word = binary.BigEndian.Uint64(word[:])
	}
	return some
}

// sort sorts a small bucket, or splits a large one and hands on the parts.
func (s sorter) sort(b bucket, later func(bucket)) {
	if b.end-b.start >= parallelThreshold {
		s.split(b, later)
		return
	}
	for stack := []bucket{b}; len(stack) > 0; {
		b, stack = stack[len(stack)-1], stack[:len(stack)-1]
		s.split(b, func(part bucket) { stack = append(stack, part) })
	}
}

// split orders b by some more bits, and reports the parts that are not yet in order.
func (s sorter) split(b bucket, part func(bucket)) {
	entries := s.entries[b.start:b.end]
	if len(entries) < radixThreshold {
		s.compareSort(entries, b.depth)
		return
	}
	var differing uint64
	for _, e := range entries {
		differing |= e.word ^ entries[0].word
	}
	if differing == 0 {
		if s.load(entries, b.depth+8) {
			part(bucket{b.start, b.end, b.depth + 8})
		}
		return
	}
	shift := uint(max(bits.Len64(differing)-8, 0)) & 63
	var ends [256]int
	for _, e := range entries {
		ends[byte(e.word>>shift)]++
	}
	start := 0
	for digit, count := range ends {
		if ends[digit] = start; count > 1 {
			part(bucket{b.start + start, b.start + start + count, b.depth})
		}
		start += count
	}
	spare := s.spare[b.start:b.end]
	for _, e := range entries {
		digit := byte(e.word >> shift)
		spare[ends[digit]] = e
		ends[digit]++
	}
	copy(entries, spare)
}

func (s sorter) compareSort(entries []entry, depth int) {
	rest := func(e entry) string {
		key := s.keys.String(int(e.row))
		return key[min(depth+8, len(key)):]
	}
	for i := 1; i < len(entries); i++ {
		e, at := entries[i], i
		for ; at > 0; at-- {
			before := entries[at-1]
			if before.word < e.word || before.word == e.word && cmp.Compare(rest(before), rest(e)) <= 0 {
				break
			}
			entries[at] = before
		}
		entries[at] = e
	}
}
