package encoding

import (
	"encoding/binary"

	"github.com/sqlc-go/sqlc-go/internal/base/bitpack"
)

// BitmapSize returns the bytes that a bitmap of n bits needs, with the room that lets it be read and written by words.
func BitmapSize(n int) int { return n/64*8 + 16 }

// maxAppended is how many bits fit in a word at any offset in a byte.
const maxAppended = 56

// bitWriter appends to a bitmap without a branch. It is passed by value, which keeps it in registers.
type bitWriter struct {
	length uint   // in bits
	last   uint64 // the bits of the byte that is not yet full
}

// append adds the low count of bits, which are at most maxAppended.
func (w bitWriter) append(bitmap []byte, bits uint64, count uint) bitWriter {
	word := w.last | bits&(1<<(count&63)-1)<<(w.length&7)
	binary.LittleEndian.PutUint64(bitmap[w.length>>3:], word)
	return bitWriter{w.length + count, word >> ((w.length&7 + count) & maxAppended)}
}

// repeat adds count copies of a bit.
func (w bitWriter) repeat(bitmap []byte, bit uint64, count int) bitWriter {
	for ; count > 0; count -= maxAppended {
		w = w.append(bitmap, -bit, uint(min(count, maxAppended)))
	}
	return w
}

// ReadBits reads n values of one bit into a bitmap of [BitmapSize].
func (h *Hybrid) ReadBits(bitmap []byte, n int) error {
	var w bitWriter
	for n > 0 {
		if err := h.nextRun(); err != nil {
			return err
		}
		count := min(n, h.left)
		if packed := h.packed; packed == nil {
			w = w.repeat(bitmap, uint64(h.value&1), count)
		} else {
			for at, end := h.next, h.next+count; at < end; at += maxAppended {
				w = w.append(bitmap, bitpack.Word(packed, at>>3)>>(at&7), uint(min(end-at, maxAppended)))
			}
		}
		h.advance(count)
		n -= count
	}
	return nil
}

// ReadVerdicts reads n codes, and writes the verdict on each, which is 0 or 1, to a bitmap of [BitmapSize].
// The last of the verdicts is for every code from there on. A repeated code is looked up once.
func (h *Hybrid) ReadVerdicts(bitmap []byte, n int, verdicts []byte) error {
	var w bitWriter
	for int(w.length) < n {
		if h.left == 0 {
			w = h.judgeShortRepeats(w, bitmap, n, verdicts)
		}
		if err := h.nextRun(); err != nil {
			return err
		}
		count := min(n-int(w.length), h.left)
		if h.packed == nil {
			w = w.repeat(bitmap, verdictOn(h.value, verdicts), count)
		} else {
			count = min(count, judgedAtOnce)
			w = h.judgePacked(w, bitmap, count, verdicts)
		}
		h.advance(count)
	}
	return nil
}

func verdictOn(code uint32, verdicts []byte) uint64 {
	return uint64(verdicts[min(uint(code), uint(len(verdicts)-1))])
}

// judgeShortRepeats leaves at least one of the n codes.
func (h *Hybrid) judgeShortRepeats(w bitWriter, bitmap []byte, n int, verdicts []byte) bitWriter {
	data, at := h.data, 0
	size, mask := h.repeatedValue()
	for at+8 <= len(data) && int(w.length)+maxAppended < n {
		run := binary.LittleEndian.Uint64(data[at : at+8])
		if run&1 != 0 || byte(run) > 2*maxAppended {
			break
		}
		w = w.append(bitmap, -verdictOn(uint32(run>>8)&mask, verdicts), uint(byte(run)>>1))
		at += 1 + size
	}
	h.data = data[at:]
	return w
}

const judgedAtOnce = 512

func (h *Hybrid) judgePacked(w bitWriter, bitmap []byte, count int, verdicts []byte) bitWriter {
	const group = 32
	var codes [judgedAtOnce]uint32
	if greatest := bitpack.Unpack(codes[:count], h.packed, h.next, h.width); uint(greatest) >= uint(len(verdicts)) {
		for i, code := range codes[:count] {
			codes[i] = min(code, uint32(len(verdicts)-1))
		}
	}
	var passed [judgedAtOnce]byte
	Gather(passed[:], verdicts, codes[:count])
	for at := 0; at < count; at += group {
		some := (*[group]byte)(passed[at:])
		bits := lowBits(some[:8]) | lowBits(some[8:16])<<8 | lowBits(some[16:24])<<16 | lowBits(some[24:])<<24
		w = w.append(bitmap, bits, uint(min(count-at, group)))
	}
	return w
}

// gatherBits, as a factor, moves the low bit of each byte of a word to the top byte.
const gatherBits = 0x0102040810204080

func lowBits(flags []byte) uint64 { return binary.LittleEndian.Uint64(flags) * gatherBits >> 56 }
