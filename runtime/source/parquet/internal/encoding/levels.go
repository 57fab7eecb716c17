package encoding

import (
	"encoding/binary"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
)

// LevelSlack is how many bytes [Hybrid.ReadLevels] may write past those that it is to fill.
const LevelSlack = 16

// ReadLevels is Read for values of at most 8 bits, as bytes, which can be counted and searched many at a time.
// The capacity of dst must have LevelSlack to spare.
func (h *Hybrid) ReadLevels(dst []byte) error {
	room := dst[:len(dst)+LevelSlack]
	for at := 0; at < len(dst); {
		if h.left == 0 {
			at += h.readShortLevels(room[at:])
		}
		if err := h.nextRun(); err != nil {
			return err
		}
		n := min(len(dst)-at, h.left)
		if h.packed != nil {
			h.unpackLevels(room[at:], n)
		} else {
			fillLevels(room[at:], n, byte(h.value))
		}
		h.advance(n)
		at += n
	}
	return nil
}

const everyByte = 0x0101010101010101

// readShortLevels is readShortRuns for levels. It returns how many it has read, and leaves at least one.
func (h *Hybrid) readShortLevels(room []byte) (read int) {
	data := h.data
	for h.width > 0 && read < len(room)-2*LevelSlack && len(data) >= 2 && data[0]&1 == 0 && data[0]>>1 <= LevelSlack {
		out, levels := (*[LevelSlack]byte)(room[read:]), uint64(data[1])*everyByte
		binary.LittleEndian.PutUint64(out[:], levels)
		binary.LittleEndian.PutUint64(out[8:], levels)
		read += int(data[0] >> 1)
		data = data[2:]
	}
	h.data = data
	return read
}

func fillLevels(room []byte, n int, level byte) {
	for at := 0; at < n; at += 8 {
		binary.LittleEndian.PutUint64(room[at:], uint64(level)*everyByte)
	}
}

// unpackLevels spreads eight values at a time over the bytes of a word, by halves.
func (h *Hybrid) unpackLevels(room []byte, n int) {
	width := uint(h.width) & 15
	fours, twos, ones := uint64(1)<<(4*width)-1, (uint64(1)<<(2*width)-1)*0x0000000100000001, (uint64(1)<<width-1)*0x0001000100010001
	bit := h.next * h.width
	for at := 0; at < n; at += 8 {
		word := bitpack.Word(h.packed, bit>>3) >> (bit & 7)
		word = word&fours | word>>(4*width)&fours<<32
		word = word&twos | word>>(2*width)&twos<<16
		word = word&ones | word>>width&ones<<8
		binary.LittleEndian.PutUint64(room[at:], word)
		bit += 8 * h.width
	}
}

// ReadMatches is ReadBits for levels of any width up to 8. It sets the bit of each that is the given one.
func (h *Hybrid) ReadMatches(bitmap []byte, n int, level byte) error {
	const step = 512
	var levels [step + LevelSlack]byte
	for at := 0; at < n; at += step {
		count := min(n-at, step)
		if err := h.ReadLevels(levels[:count]); err != nil {
			return err
		}
		clear(levels[count:][:8])
		for i := 0; i < count; i += 8 {
			const low = 0x7f * everyByte
			differences := binary.LittleEndian.Uint64(levels[i:]) ^ uint64(level)*everyByte
			matches := ^(differences&low + low | differences) >> 7 & everyByte
			bitmap[(at+i)/8] = byte(matches * gatherBits >> 56)
		}
	}
	return nil
}
