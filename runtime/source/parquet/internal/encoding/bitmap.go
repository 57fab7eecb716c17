package encoding

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// bitsToBytes holds each bit of its index as a byte. ranks holds, for each bit, the number of set bits below it.
var bitsToBytes, ranks = func() (bytes [256]uint64, ranks [256][2]uint64) {
	for b := range 256 {
		for i := range 8 {
			bytes[b] |= uint64(b>>i&1) << (8 * i)
			ranks[b][i/4] |= uint64(bits.OnesCount(uint(b&(1<<i-1)))) << (16 * (i % 4))
		}
	}
	return bytes, ranks
}()

// CountBits returns how many of the n bits of bitmap from start on are set.
func CountBits(bitmap []byte, start, n int) (set int) {
	const step = 56
	for ; n > 0; start, n = start+step, n-step {
		set += bits.OnesCount64(word(bitmap, start>>3) >> (start & 7) & (1<<min(n, step) - 1))
	}
	return set
}

// ExpandBits reads a bit of bitmap, from start on, for each element of unset, which it sets to the bit's opposite.
// It sets rank to base plus the number of set bits that came before.
func ExpandBits(unset []bool, rank []uint16, bitmap []byte, start int, base uint16) {
	i := 0
	for ; i+8 <= len(unset); i += 8 {
		b := byte(binary.LittleEndian.Uint16(bitmap[(start+i)>>3:]) >> (start & 7))
		bases := uint64(base) * 0x0001_0001_0001_0001
		*(*uint64)(unsafe.Pointer(&unset[i])) = bitsToBytes[^b]
		*(*[2]uint64)(unsafe.Pointer((*[8]uint16)(rank[i:]))) = [2]uint64{ranks[b][0] + bases, ranks[b][1] + bases}
		base += uint16(bits.OnesCount8(b))
	}
	for ; i < len(unset); i++ {
		bit := bitmap[(start+i)>>3] >> ((start + i) & 7) & 1
		unset[i], rank[i] = bit == 0, base
		base += uint16(bit)
	}
}
