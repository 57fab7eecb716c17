package order

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"sync"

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

// Below these sizes, an insertion sort beats a radix pass, and one worker beats several.
const (
	radixThreshold    = 32
	parallelThreshold = 1 << 15
)

// Sorted is an order of rows.
type Sorted struct {
	Rows []int32
	// Ties says for each of Rows whether its key equals that of the one before.
	Ties []bool
}

// Sort returns the numbers of the rows in the order of their keys. Rows with equal keys keep their order.
// It is a most-significant-digit radix sort, whose buckets become tasks. It calls checkpoint during long passes.
func Sort(keys *vector.Column, run Tasks, checkpoint func()) (Sorted, error) {
	const rowBits = 31
	return sortParts([]*vector.Column{keys}, rowBits, run, checkpoint)
}

// These bound what [SortParts] takes.
const (
	partRowBits = 16
	MaxPartRows = 1 << partRowBits
	MaxParts    = 1 << (31 - partRowBits)
)

// SortParts is [Sort] for keys in several columns, one after another. In place of a row's number it has what [PartAndRow] takes.
func SortParts(keys []*vector.Column, run Tasks, checkpoint func()) (Sorted, error) {
	return sortParts(keys, partRowBits, run, checkpoint)
}

// PartAndRow returns where a row of [SortParts] is.
func PartAndRow(place int32) (part, row int) {
	return int(place >> partRowBits), int(place & (MaxPartRows - 1))
}

func sortParts(keys []*vector.Column, rowBits uint, run Tasks, checkpoint func()) (Sorted, error) {
	s := &sorter{keys: keys, rowBits: rowBits, checkpoint: checkpoint}
	n := 0
	for part, column := range keys {
		for row := 0; row < column.Len(); row += parallelThreshold {
			size := min(parallelThreshold, column.Len()-row)
			s.chunks = append(s.chunks, chunk{start: n, end: n + size, first: int32(part<<rowBits | row)})
			n += size
		}
	}
	s.entries = vector.Make[entry](n, n)
	s.spare = vector.MakeReady[entry](n, checkpoint)
	s.ties = vector.Make[bool](n, n)
	depth, err := s.loadFirst(run)
	if err != nil {
		return Sorted{}, err
	}
	for large := []bucket{{end: n, depth: depth}}; len(large) > 0; {
		parts := make([][]bucket, len(large))
		err := run(len(large), func(i int) error {
			parts[i] = s.sort(large[i])
			return nil
		})
		if err != nil {
			return Sorted{}, err
		}
		large = slices.Concat(parts...)
	}
	rows := vector.Make[int32](n, n)
	return Sorted{rows, s.ties}, s.inChunks(run, func(_ int, c chunk) {
		for i, e := range s.entries[c.start:c.end] {
			rows[c.start+i] = e.row
		}
	})
}

type sorter struct {
	keys           []*vector.Column
	rowBits        uint // the low bits of an entry's row are its number in one of the keys, and the rest say in which
	chunks         []chunk
	words          [][]uint64 // if there are no keys, each eight bytes of them by row
	longest        int        // of the keys
	entries, spare []entry
	ties           []bool
	checkpoint     func()
}

// chunk is the entries from start up to end, whose rows at first count up from first.
type chunk struct {
	start, end int
	first      int32
}

// inChunks gives each task a chunk, with its number.
func (s *sorter) inChunks(run Tasks, task func(number int, c chunk)) error {
	return run(len(s.chunks), func(number int) error {
		task(number, s.chunks[number])
		return nil
	})
}

func (s *sorter) locate(row int32) (keys *vector.Column, at int) {
	return s.keys[row>>(s.rowBits&31)], int(uint32(row) & (1<<(s.rowBits&31) - 1))
}

func (s *sorter) key(row int32) string {
	keys, at := s.locate(row)
	return keys.String(at)
}

// survey is what some keys have in common with the first of all.
type survey struct {
	differs           [4]uint64 // a bit for each of their first bits that is not always the same
	shortest, longest int
}

// stretch is the bytes of a key from start up to end. They go to the bits of a word in mask, offset bits from its top.
type stretch struct {
	start, end   int
	offset, mask uint64
}

// loadFirst makes each row's word of the first eight bytes at which keys differ, and returns the end of the last.
// NULL marks, the high bytes of small numbers and common prefixes would otherwise fill it.
func (s *sorter) loadFirst(run Tasks) (depth int, _ error) {
	surveys := make([]survey, len(s.chunks))
	if err := s.inChunks(run, func(number int, c chunk) { surveys[number] = s.survey(c) }); err != nil {
		return 0, err
	}
	all := survey{shortest: 8 * len(survey{}.differs)}
	for _, some := range surveys {
		all.shortest, s.longest = min(all.shortest, some.shortest), max(s.longest, some.longest)
		for i, word := range some.differs {
			all.differs[i] |= word
		}
	}
	var varying []stretch
	for bytes := uint64(0); bytes < 8; depth++ {
		if depth < all.shortest && byte(all.differs[depth/8]>>(56-depth%8*8)) == 0 {
			continue
		}
		if len(varying) == 0 || varying[len(varying)-1].end < depth {
			varying = append(varying, stretch{start: depth, offset: 8 * bytes})
		}
		last := &varying[len(varying)-1]
		last.end = depth + 1
		last.mask |= 0xff << (56 - 8*bytes)
		bytes++
	}
	return depth, s.inChunks(run, func(_ int, c chunk) {
		keys, first := s.locate(c.first)
		for i := range c.end - c.start {
			key := keys.String(first + i)
			word := uint64(0)
			for _, some := range varying {
				word |= WordAt(key, some.start) >> (some.offset & 63) & some.mask
			}
			s.entries[c.start+i] = entry{word, c.first + int32(i)}
		}
	})
}

func (s *sorter) survey(c chunk) survey {
	var first [4]uint64
	found := survey{shortest: 8 * len(first)}
	for i := range first {
		first[i] = WordAt(s.key(s.chunks[0].first), 8*i)
	}
	keys, start := s.locate(c.first)
	for row := start; row < start+c.end-c.start; row++ {
		key := keys.String(row)
		found.shortest, found.longest = min(found.shortest, len(key)), max(found.longest, len(key))
		for i := 0; 8*i < found.shortest; i++ {
			found.differs[i&3] |= WordAt(key, 8*i) ^ first[i&3]
		}
	}
	return found
}

// WordAt returns eight bytes of a key, with zeros past its end.
func WordAt(key string, at int) uint64 {
	if at+8 <= len(key) {
		return binary.BigEndian.Uint64(value.Bytes(key[at:]))
	}
	return lastWord(key, at)
}

func lastWord(key string, at int) (word uint64) {
	if len(key) >= 8 {
		return binary.BigEndian.Uint64(value.Bytes(key[len(key)-8:])) << (8 * uint(at+8-len(key)))
	}
	for i := at; i < len(key); i++ {
		word |= uint64(key[i]) << (56 - 8*(i-at))
	}
	return word
}

// bucket is entries whose words stand for their keys up to depth.
type bucket struct {
	start, end, depth int
	loaded            bool // its words are new, and it has not been split by them
}

// A radix pass of a large bucket writes to few places at once. That of a small one aims at a place for each entry.
const largeDigit, greatestDigit = 8, 13

// sort sorts a small bucket, or splits a large one and returns the parts that are not yet in order.
func (s *sorter) sort(b bucket) []bucket {
	if b.end-b.start >= parallelThreshold {
		return s.split(nil, b, make([]int32, 1<<largeDigit))
	}
	counts := countPool.Get().(*[1 << greatestDigit]int32)
	defer countPool.Put(counts)
	for stack := []bucket{b}; len(stack) > 0; {
		next := stack[len(stack)-1]
		stack = s.split(stack[:len(stack)-1], next, counts[:1<<min(bits.Len(uint(next.end-next.start)), greatestDigit)])
	}
	return nil
}

var countPool = sync.Pool{New: func() any { return new([1 << greatestDigit]int32) }}

// split orders b by some more bits, and appends the parts that are not yet in order. It has a count for each digit.
func (s *sorter) split(parts []bucket, b bucket, counts []int32) []bucket {
	entries := s.entries[b.start:b.end]
	var differing uint64
	for _, e := range entries {
		differing |= e.word ^ entries[0].word
	}
	switch {
	case len(entries) < 2:
		return parts
	case differing == 0:
		return s.deepen(parts, b)
	case len(entries) < radixThreshold:
		return s.insertionSort(parts, b)
	default:
		s.radixPass(b, uint(max(bits.Len64(differing)-bits.Len(uint(len(counts)-1)), 0)), counts)
		return s.finishSmall(parts, b, counts)
	}
}

// deepen gives a bucket whose words are all equal the next ones, or finds that its keys tie.
func (s *sorter) deepen(parts []bucket, b bucket) []bucket {
	entries := s.entries[b.start:b.end]
	more := false
	if b.loaded && b.depth < s.longest && s.keys != nil { // the keys may share far more than a word
		b.depth += s.sharedBytes(entries, b.depth)
	}
	for start := 0; start < len(entries) && b.depth < s.longest; start += parallelThreshold {
		if start > 0 {
			s.checkpoint()
		}
		more = s.load(entries[start:min(start+parallelThreshold, len(entries))], b.depth) || more
	}
	if more {
		return append(parts, bucket{start: b.start, end: b.end, depth: b.depth + 8, loaded: true})
	}
	for i := b.start + 1; i < b.end; i++ {
		s.ties[i] = true
	}
	return parts
}

// sharedBytes returns how many bytes from depth on all the keys have in common, but for less than a word.
func (s *sorter) sharedBytes(entries []entry, depth int) int {
	rest := func(e entry) string {
		key := s.key(e.row)
		return key[min(depth, len(key)):]
	}
	shared := rest(entries[0])
	for i := 1; i < len(entries) && shared != ""; i++ {
		if i%parallelThreshold == 0 {
			s.checkpoint()
		}
		if other := rest(entries[i]); !strings.HasPrefix(other, shared) {
			n := 0
			for n+8 <= min(len(shared), len(other)) && shared[n:n+8] == other[n:n+8] {
				n += 8
			}
			shared = shared[:n]
		}
	}
	return len(shared)
}

// load sets the words to the keys' bytes at depth, and reports whether any key is that long.
func (s *sorter) load(entries []entry, depth int) bool {
	if s.keys == nil {
		words := s.words[depth/8]
		for i, e := range entries {
			entries[i].word = words[e.row]
		}
		return true
	}
	// Finding some keys first, and then reading them, lets the cache misses of each loop overlap.
	var keys [32]string
	longest := 0
	for len(entries) > 0 {
		some := entries[:min(len(entries), len(keys))]
		for i, e := range some {
			part, at := s.locate(e.row)
			keys[i] = part.String(at)
		}
		for i := range some {
			some[i].word = WordAt(keys[i], depth)
			longest = max(longest, len(keys[i]))
		}
		entries = entries[len(some):]
	}
	return longest > depth
}

func (s *sorter) insertionSort(parts []bucket, b bucket) []bucket {
	entries := s.entries[b.start:b.end]
	for i := 1; i < len(entries); i++ {
		e := entries[i]
		at := i
		for ; at > 0 && entries[at-1].word > e.word; at-- {
			entries[at] = entries[at-1]
		}
		entries[at] = e
	}
	if b.depth >= s.longest {
		ties := s.ties[b.start:b.end]
		for i := 1; i < len(entries); i++ {
			ties[i] = entries[i].word == entries[i-1].word
		}
		return parts
	}
	start := 0
	for i := 1; i <= len(entries); i++ {
		if i < len(entries) && entries[i].word == entries[start].word {
			continue
		}
		if i-start > 1 {
			parts = append(parts, bucket{start: b.start + start, end: b.start + i, depth: b.depth})
		}
		start = i
	}
	return parts
}

// radixPass orders b by the digit that starts at bit shift of the words, and sets where in it each digit ends.
func (s *sorter) radixPass(b bucket, shift uint, ends []int32) {
	entries := s.entries[b.start:b.end]
	spare := s.spare[b.start:b.end]
	clear(ends)
	s.inSteps(entries, func(some []entry) { countDigits(ends, some, shift) })
	start := int32(0)
	for digit, count := range ends {
		ends[digit] = start
		start += count
	}
	s.inSteps(entries, func(some []entry) { deal(spare, ends, some, shift) })
	s.inSteps(spare, func(some []entry) { entries = entries[copy(entries, some):] })
}

// inSteps passes on some entries at a time, with checkpoints between.
func (s *sorter) inSteps(entries []entry, step func(some []entry)) {
	for len(entries) > parallelThreshold {
		step(entries[:parallelThreshold])
		entries = entries[parallelThreshold:]
		s.checkpoint()
	}
	step(entries)
}

func countDigits(counts []int32, entries []entry, shift uint) {
	last := uint64(len(counts) - 1)
	for _, e := range entries {
		counts[e.word>>(shift&63)&last]++
	}
}

func deal(into []entry, next []int32, entries []entry, shift uint) {
	last := uint64(len(next) - 1)
	for _, e := range entries {
		at := &next[e.word>>(shift&63)&last]
		into[*at] = e
		*at++
	}
}

// finishSmall appends the large parts that a radix pass has left. One insertion sort does for all the small ones between two.
func (s *sorter) finishSmall(parts []bucket, b bucket, ends []int32) []bucket {
	part := func(start, end int32) bucket {
		return bucket{start: b.start + int(start), end: b.start + int(end), depth: b.depth}
	}
	var start, finished int32
	for _, end := range ends {
		if end-start >= radixThreshold {
			parts = append(s.insertionSort(parts, part(finished, start)), part(start, end))
			finished = end
		}
		start = end
	}
	return s.insertionSort(parts, part(finished, start))
}
