package encoding

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
)

// Presence says which rows of a page have a value. Its bits beyond the page's rows are arbitrary.
type Presence struct {
	bitmap []byte
	before []uint32 // the values before each word
}

// Read takes the levels of n rows. Those with the level defined, which is the greatest, have a value.
func (p *Presence) Read(levels *Hybrid, n int, defined byte) (err error) {
	p.bitmap = slices.Grow(p.bitmap[:0], BitmapSize(n))[:BitmapSize(n)]
	p.before = slices.Grow(p.before[:0], n/64+1)[:n/64+1]
	if defined == 1 {
		err = levels.ReadBits(p.bitmap, n)
	} else {
		err = levels.ReadMatches(p.bitmap, n, defined)
	}
	values := 0
	for i := range p.before {
		p.before[i] = uint32(values)
		values += bits.OnesCount64(p.word(uint(i)))
	}
	return err
}

func (p *Presence) word(i uint) uint64 { return binary.LittleEndian.Uint64(p.bitmap[8*i : 8*i+8]) }

// Bitmap has a bit for each row.
func (p *Presence) Bitmap() []byte { return p.bitmap }

// Rank returns how many values come before a row, which may be the one after the last.
func (p *Presence) Rank(row int) int {
	i := uint(row) / 64
	return int(p.before[i]) + bits.OnesCount64(p.word(i)&(1<<(uint(row)%64)-1))
}

// Locate replaces each of rows, which count from first, by how many values lie between first and it, or by most if
// that is less. It sets the flag of each that is NULL, and reports whether there is one.
func (p *Presence) Locate(rows []uint32, nulls []bool, first, most int) bool {
	base, all := uint32(p.Rank(first)), uint64(1)
	nulls = nulls[:len(rows)]
	for n, row := range rows {
		at := uint(first) + uint(row)
		upTo := p.word(at/64) << (63 - at%64)
		rows[n] = min(p.before[at/64]+uint32(bits.OnesCount64(upTo<<1))-base, uint32(most))
		nulls[n] = upTo>>63 == 0
		all &= upTo >> 63
	}
	return all == 0
}

// Keep clears those of the first n bits of mask whose rows, counting from first, are NULL or have a value that
// has not passed. That bitmap has a bit for each value from that row on.
func (p *Presence) Keep(mask []uint64, first, n int, passed []byte) {
	rank := 0
	for i := 0; n > 0; i, n = i+1, n-64 {
		own := uint64(1)<<min(n, 64) - 1
		present := wordAt(p.bitmap, first+64*i) & own
		if mask[i] != 0 {
			mask[i] &= deposit(wordAt(passed, rank), present) | ^own
		}
		rank += bits.OnesCount64(present)
	}
}

// KeepNulls clears those of the first n bits of mask whose rows, counting from first, have a value.
func (p *Presence) KeepNulls(mask []uint64, first, n int) {
	for i := 0; n > 0; i, n = i+1, n-64 {
		mask[i] &^= wordAt(p.bitmap, first+64*i) & (1<<min(n, 64) - 1)
	}
}

// KeepPassed is [Presence.Keep] for rows that all have a value.
func KeepPassed(mask []uint64, n int, passed []byte) {
	for i := 0; n > 0; i, n = i+1, n-64 {
		mask[i] &= bitpack.Word(passed, 8*i) | ^(uint64(1)<<min(n, 64) - 1)
	}
}

// wordAt returns the 64 bits from one on.
func wordAt(bitmap []byte, bit int) uint64 {
	return bitpack.Word(bitmap, bit>>3)>>(bit&7) | bitpack.Word(bitmap, bit>>3+8)<<1<<(63-bit&7)
}

// deposit moves the low bits of values, in order, to the set bits of places.
func deposit(values, places uint64) uint64 {
	if values == 0 || values == 1<<64-1 {
		return values & places
	}
	for gaps := ^places; gaps != 0; gaps &= gaps - 1 {
		values += values & -(gaps & -gaps) // which shifts what is at or above the gap
	}
	return values
}
