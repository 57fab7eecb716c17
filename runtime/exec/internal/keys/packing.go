package keys

import (
	"math/bits"

	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// packing puts integer keys side by side in 32 bits, and shuffles those. That is as much of a hash as a slot holds,
// so equal hashes mean equal keys, and a probe saves a cache miss for each key that it need not compare.
type packing []field

// field holds one key, less its least value.
type field struct {
	least int64
	bits  int
}

// newPacking returns nil unless the keys are integers that fit, among which no NULL can match.
func newPacking(s *Scratch, keys *vector.Table, nullSafe []bool) (p packing) {
	taken := 0
	for k, column := range keys.Columns {
		least, greatest := integerRange(s, column)
		width := bits.Len64(uint64(greatest - least))
		taken += width
		if nullSafe[k] || least > greatest || taken > 32 {
			return nil
		}
		p = append(p, field{least, width})
	}
	return p
}

// hash sets the rows' hashes, and returns those rows whose keys fit. None of them is NULL.
func (p packing) hash(s *Scratch, keys []*vector.Vector, rows []vector.Row, kept *[size]vector.Row) []vector.Row {
	shift := 0
	for k, f := range p {
		values := Int64s(keys[k], rows, &s.integers)
		if !f.put(&s.codes, values, rows, shift) {
			rows = f.keepFitting(values, rows, kept)
		}
		shift += f.bits
	}
	seed := uint32(firstHash)
	for _, i := range rows {
		s.hashes[i&mask] = uint64(shuffle(s.codes[i&mask]^seed)) << 32
	}
	return rows
}

// put sets the bits of each row's code from shift up, and reports whether all the values fit.
func (f field) put(codes *[size]uint32, values *[size]int64, rows []vector.Row, shift int) bool {
	least := f.least
	unit := uint32(1) << shift
	var all uint64
	for _, i := range rows {
		offset := uint64(values[i&mask] - least)
		codes[i&mask] = codes[i&mask]&(unit-1) | uint32(offset)*unit
		all |= offset
	}
	return all>>f.bits == 0
}

func (f field) keepFitting(values *[size]int64, rows []vector.Row, kept *[size]vector.Row) []vector.Row {
	n := 0
	for _, i := range rows {
		kept[n&mask] = i
		n += vector.Count(uint64(values[i&mask]-f.least)>>(f.bits&63) == 0)
	}
	return kept[:n]
}

// shuffle maps no two numbers to one, since each of its steps can be undone.
func shuffle(n uint32) uint32 {
	n *= 0x9e3779b1
	n ^= n >> 15
	return n * 0x85ebca6b
}

// hashRows sets the rows' hashes, and returns those that may have a match: in kept, or as rows itself.
func (x *Index) hashRows(s *Scratch, keys []*vector.Vector, rows []vector.Row, kept *[size]vector.Row) []vector.Row {
	if x.packing != nil {
		return x.packing.hash(s, keys, rows, kept)
	}
	Hash(&s.hashes, keys, rows)
	return rows
}

// compared returns the keys that may differ between two rows with one hash.
func (x *Index) compared(keys []*vector.Vector) []*vector.Vector {
	if x.packing != nil {
		return nil
	}
	return keys
}
