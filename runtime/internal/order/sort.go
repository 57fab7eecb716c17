package order

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/value"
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
// It is a most-significant-digit radix sort, whose buckets become tasks. It calls checkpoint during long passes.
func Sort(keys *vector.Column, run Tasks, checkpoint func()) ([]int32, error) {
	n := keys.Len()
	s := sorter{keys, vector.Make[entry](n, n), vector.MakeReady[entry](n, checkpoint), checkpoint}
	positions, depth := s.varying()
	err := run((n+parallelThreshold-1)/parallelThreshold, func(task int) error {
		for row := task * parallelThreshold; row < min((task+1)*parallelThreshold, n); row++ {
			s.entries[row] = entry{pick(keys.String(row), positions), int32(row)}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for large := []bucket{{0, n, depth}}; len(large) > 0; {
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
	rows := vector.Make[int32](n, n)
	for i, e := range s.entries {
		s.progress(i)
		rows[i] = e.row
	}
	return rows, nil
}

type sorter struct {
	keys           *vector.Column
	entries, spare []entry
	checkpoint     func()
}

func (s *sorter) progress(row int) {
	if row&(parallelThreshold-1) == parallelThreshold-1 {
		s.checkpoint()
	}
}

// varying returns the first eight positions at which keys differ, and the end of the last. The first word is made of
// those bytes only: NULL marks, the high bytes of small numbers and common prefixes would otherwise fill it.
func (s *sorter) varying() (positions []int, end int) {
	var differs [4]uint64
	common := 8 * len(differs)
	for row := range s.keys.Len() {
		s.progress(row)
		key, first := s.keys.String(row), s.keys.String(0)
		common = min(common, len(key))
		for i := 0; 8*i < common; i++ {
			differs[i] |= wordAt(key, 8*i) ^ wordAt(first, 8*i)
		}
	}
	for ; len(positions) < 8; end++ {
		if end >= common || byte(differs[end/8]>>(56-end%8*8)) != 0 {
			positions = append(positions, end)
		}
	}
	return positions, end
}

func pick(key string, positions []int) (word uint64) {
	for _, at := range positions {
		if word <<= 8; at < len(key) {
			word |= uint64(key[at])
		}
	}
	return word
}

// wordAt returns eight bytes of a key, with zeros past its end.
func wordAt(key string, at int) (word uint64) {
	if at+8 <= len(key) {
		return binary.BigEndian.Uint64(value.Bytes(key[at:]))
	}
	for i := at; i < len(key); i++ {
		word |= uint64(key[i]) << (56 - 8*(i-at))
	}
	return word
}

// bucket is entries whose words stand for their keys up to depth.
type bucket struct{ start, end, depth int }

// load sets the words to the keys' bytes at depth, and reports whether any key is that long.
func (s *sorter) load(entries []entry, depth int) (some bool) {
	for i := range entries {
		s.progress(i)
		key := s.keys.String(int(entries[i].row))
		entries[i].word, some = wordAt(key, depth), some || depth < len(key)
	}
	return some
}

// sort sorts a small bucket, or splits a large one and hands on the parts.
func (s *sorter) sort(b bucket, later func(bucket)) {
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
func (s *sorter) split(b bucket, part func(bucket)) {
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
		if s.load(entries, b.depth) {
			part(bucket{b.start, b.end, b.depth + 8})
		}
		return
	}
	shift := uint(max(bits.Len64(differing)-8, 0)) & 63
	var ends [256]int
	for some := range slices.Chunk(entries, parallelThreshold) {
		for _, e := range some {
			ends[byte(e.word>>shift)]++
		}
		s.checkpoint()
	}
	start := 0
	for digit, count := range ends {
		if ends[digit] = start; count > 1 {
			part(bucket{b.start + start, b.start + start + count, b.depth})
		}
		start += count
	}
	spare := s.spare[b.start:b.end]
	for some := range slices.Chunk(entries, parallelThreshold) {
		for _, e := range some {
			digit := byte(e.word >> shift)
			spare[ends[digit]] = e
			ends[digit]++
		}
		s.checkpoint()
	}
	for some := range slices.Chunk(spare, parallelThreshold) {
		entries = entries[copy(entries, some):]
		s.checkpoint()
	}
}

func (s *sorter) compareSort(entries []entry, depth int) {
	rest := func(e entry) string {
		key := s.keys.String(int(e.row))
		return key[min(depth, len(key)):]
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
