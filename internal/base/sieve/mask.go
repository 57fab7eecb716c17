package sieve

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Packed is integers that are each Base plus Width bits of Data. bitpack.Overread bytes follow their last group of eight.
type Packed struct {
	Data  []byte
	Width int // at most bitpack.MaxWidth
	Base  int64
}

// Mask has a bit for each of up to 65,536 values, which is set until the value fails a test.
type Mask struct {
	groups []byte // of eight values. Up to a whole word, zeros follow
	list   []uint16
}

// Fill sets the bits of n values, of which there is at least one.
func (m *Mask) Fill(n int) {
	size := (n + 63) / 64 * 8
	if cap(m.groups) < size {
		m.groups = make([]byte, size)
	}
	whole := m.groups[:size]
	binary.LittleEndian.PutUint64(whole, math.MaxUint64)
	for filled := 8; filled < size; filled *= 2 {
		copy(whole[filled:], whole[:filled])
	}
	binary.LittleEndian.PutUint64(whole[size-8:], math.MaxUint64>>(8*size-n))
	m.groups = whole[:(n+7)/8]
}

func (m *Mask) words() []byte { return m.groups[:(len(m.groups)+7)&^7] }

// Count returns how many values are left.
func (m *Mask) Count() (count int) {
	whole := m.words()
	for at := 0; at < len(whole); at += 8 {
		count += bits.OnesCount64(binary.LittleEndian.Uint64(whole[at:]))
	}
	return count
}

// Positions lists the values that are left, given their count. The list is valid until the next call.
func (m *Mask) Positions(count int) []uint16 {
	if cap(m.list) < count+8 {
		m.list = make([]uint16, 2*count+8)
	}
	if !listBitsFast(m.list, m.words(), count) {
		listBitsGo(m.list, m.groups)
	}
	return m.list[:count]
}

func listBitsGo(list []uint16, mask []byte) {
	list = list[:0]
	for group, set := range mask {
		for ; set != 0; set &= set - 1 {
			list = append(list, uint16(8*group+bits.TrailingZeros8(set)))
		}
	}
}

func (m *Mask) checkBounds(p Packed) { _ = p.Data[len(m.groups)*p.Width+bitpack.Overread-1] }

// KeepRange keeps the values from least to greatest.
func (m *Mask) KeepRange(p Packed, least, greatest int64) {
	m.checkBounds(p)
	least = max(least, p.Base)
	first := uint64(least - p.Base)
	most := uint64(1)<<p.Width - 1
	if least > greatest || first > most {
		clear(m.groups)
		return
	}
	span := min(uint64(greatest-least), most-first)
	if !keepRangeFast(m.groups, p.Data, p.Width, first, span) {
		m.keep(p, func(offset int64) bool { return uint64(offset)-first <= span })
	}
}

// KeepBitmap keeps the values that have their bit set, as [InBitmap] does.
func (m *Mask) KeepBitmap(p Packed, least int64, words []uint64) {
	m.checkBounds(p)
	first := least - p.Base
	if !keepBitmapFast(m.groups, p.Data, p.Width, first, words) {
		m.keep(p, func(offset int64) bool {
			bit := uint64(offset - first)
			return words[min(bit/64, uint64(len(words)-1))]>>(bit%64)&1 != 0
		})
	}
}

// keep tests each value that is left by its offset from the base.
func (m *Mask) keep(p Packed, passes func(offset int64) bool) {
	for group, set := range m.groups {
		var passed byte
		for lane := 0; lane < 8 && set != 0; lane++ {
			passed |= byte(vector.Count(passes(bitpack.At(p.Data, 8*group+lane, p.Width)))) << lane
		}
		m.groups[group] = set & passed
	}
}
