package agg

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// distinct is a set of values in one run of bytes. A few are simply searched, and more get a hash table.
//
// An entry is the value's length, the value, and a payload whose size is the same in every call on a set.
type distinct struct {
	entries []byte
	slots   []uint64 // the top bits of a hash, and one more than the place of its entry; 0 is free
	seed    uint64   // random, so that no data can be made to collide
	count   int
}

const (
	lengthSize = 4
	fewValues  = 12 // the most that have no hash table
	placeBits  = 40
	placeMask  = 1<<placeBits - 1
)

// at returns the value of the entry at a place, and the place of its payload.
func (s *distinct) at(place int) (v value.Packed, payload int) {
	start := place + lengthSize
	payload = start + int(binary.LittleEndian.Uint32(s.entries[place:]))
	return value.Packed(value.View(s.entries[start:payload])), payload
}

// add returns the place of the payload of v, which is all zeros if v is new.
func (s *distinct) add(cx *fn.Context, v value.Packed, payloadSize int) (payload int, isNew bool) {
	if s.slots == nil {
		for place := 0; place < len(s.entries); place = payload + payloadSize {
			var known value.Packed
			if known, payload = s.at(place); known == v {
				return payload, false
			}
		}
		if s.count < fewValues {
			return s.append(cx, v, payloadSize), true
		}
		s.seed = rand.Uint64()
	}
	if 2*s.count >= len(s.slots) {
		s.rehash(cx, payloadSize)
	}
	hash := hashOf(v, s.seed)
	for i := hash; ; i++ {
		slot := &s.slots[i&uint64(len(s.slots)-1)]
		if *slot == 0 {
			payload = s.append(cx, v, payloadSize)
			*slot = slotFor(hash, payload-len(v)-lengthSize)
			return payload, true
		}
		if (*slot^hash)>>placeBits == 0 {
			if known, payload := s.at(int(*slot&placeMask) - 1); known == v {
				return payload, false
			}
		}
	}
}

func slotFor(hash uint64, place int) uint64 { return hash&^placeMask | uint64(place+1) }

func (s *distinct) append(cx *fn.Context, v value.Packed, payloadSize int) (payload int) {
	entries := withRoom(cx, s.entries, lengthSize+len(v)+payloadSize)
	entries = binary.LittleEndian.AppendUint32(entries, uint32(len(v)))
	entries = append(entries, v...)
	s.entries = entries[:len(entries)+payloadSize] // spare room has never been written
	s.count++
	return len(entries)
}

func (s *distinct) rehash(cx *fn.Context, payloadSize int) {
	slots := vector.MakeReady[uint64](max(2*len(s.slots), 64), cx.Checkpoint)
	mask := uint64(len(slots) - 1)
	for n, place := 0, 0; place < len(s.entries); n++ {
		cx.Progress(n)
		v, payload := s.at(place)
		hash := hashOf(v, s.seed)
		i := hash & mask
		for slots[i] != 0 {
			i = (i + 1) & mask
		}
		slots[i] = slotFor(hash, place)
		place = payload + payloadSize
	}
	s.slots = slots
}

// hashOf folds each word in by a wide multiplication. Package maphash will not do, since a state may be read
// by another process, where its hashes differ.
func hashOf(v value.Packed, seed uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	fold := func(a, b uint64) uint64 {
		hi, lo := bits.Mul64(a, b)
		return hi ^ lo
	}
	hash, rest := fold(seed^uint64(len(v)), odd), value.Bytes(v)
	for ; len(rest) > 8; rest = rest[8:] {
		hash = fold(hash^binary.LittleEndian.Uint64(rest), odd) + seed
	}
	var last uint64
	if n := len(rest); n >= 4 {
		last = uint64(binary.LittleEndian.Uint32(rest)) | uint64(binary.LittleEndian.Uint32(rest[n-4:]))<<32
	} else if n > 0 {
		last = uint64(rest[0]) | uint64(rest[n/2])<<8 | uint64(rest[n-1])<<16
	}
	return fold(fold(hash^last, odd)^seed, odd)
}

// Owned returns the bytes that the set takes, and that sorting it will.
func (s *distinct) Owned() int {
	return cap(s.entries) + 8*len(s.slots) + s.count*int(unsafe.Sizeof(placed{}))
}

// placed is the [orderPrefix] of a value, and the place of its entry.
type placed struct {
	key   uint64
	place int
}

// sorted returns the entries in the order of their values. It uses space if that is enough.
func (s *distinct) sorted(cx *fn.Context, t *types.Type, payloadSize int, space []placed) []placed {
	if s.count > len(space) {
		space = vector.Make[placed](s.count, s.count)
	}
	all, place := space[:s.count], 0
	for i := range all {
		cx.Progress(i)
		v, payload := s.at(place)
		all[i] = placed{orderPrefix(v, t), place}
		place = payload + payloadSize
	}
	sortByKey(cx, all)
	compared := 0
	compare := func(a, b placed) int {
		compared++
		cx.Progress(compared)
		x, _ := s.at(a.place)
		y, _ := s.at(b.place)
		return value.Compare(x, y, t)
	}
	for start, end := 0, 1; start < len(all); end++ {
		if end == len(all) || all[end].key != all[start].key {
			if end-start > 1 {
				slices.SortFunc(all[start:end], compare)
			}
			start = end
		}
	}
	return all
}

// orderPrefix returns a key that is never less for a greater value.
func orderPrefix(v value.Packed, t *types.Type) uint64 {
	const signBit = 1 << 63
	switch {
	case t.IsNested():
		return 0
	case t.IsFloating():
		return value.FloatKey(v.Float64())
	case t.Layout() == types.StringLayout:
		var first [8]byte
		copy(first[:], v)
		return binary.BigEndian.Uint64(first[:])
	}
	n := v.Int128()
	if !n.IsInt64() {
		return ^uint64(n.Hi >> 63)
	}
	return n.Lo ^ signBit
}
