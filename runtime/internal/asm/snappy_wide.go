package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// lanes is how many elements are parsed at once, each in 32 bits of a vector.
const lanes = 16

// constant loads the vector whose i-th byte is at(i).
func constant(name string, at func(i int) int) VecVirtual {
	data, v := GLOBL(name, RODATA|NOPTR), ZMM()
	for start := 0; start < 64; start += 8 {
		var bytes [8]byte
		for i := range bytes {
			bytes[i] = byte(at(start + i))
		}
		DATA(start, U64(binary.LittleEndian.Uint64(bytes[:])))
	}
	VMOVDQU64(data, v)
	return v
}

// inLanes returns the vector with n in every lane.
func inLanes(n uint32) VecVirtual {
	scalar, v := GP32(), ZMM()
	MOVL(U32(n), scalar)
	VPBROADCASTD(scalar, v)
	return v
}

func maskOf(bits uint64) OpmaskVirtual {
	scalar, k := GP64(), K()
	MOVQ(U64(bits), scalar)
	KMOVQ(scalar, k)
	return k
}

// wide is the constants of tiny.
type wide struct {
	kernel
	position, room, inLane, sizes, lengths VecVirtual
	zero, one, low, top3, top2             VecVirtual
	steps                                  [4]OpmaskVirtual // the lanes whose number has each bit
	irregular                              OpmaskVirtual    // the lanes that are long, overlap their source or start before the output
	from, to                               Mem              // on the stack, for each lane: an address; a distance from d
}

func newWide() *wide {
	w := &wide{kernel: begin("tinyAVX512", "is movesGo for elements of up to 16 bytes, 24 at a time.", 2*lanes*16+margin)}
	w.from, w.to, w.irregular = AllocLocal(8*lanes), AllocLocal(4*lanes), K()
	w.position = constant("position", func(i int) int { return i })
	w.room = constant("room", func(i int) int { return 63 - i })
	w.inLane = constant("inLane", func(i int) int { return i % 4 })
	// These two go by the low six bits of a tag. The top two add to the length of all but a copy1.
	w.sizes = constant("sizes", func(tag int) int { return [4]int{tag>>2 + 2, 2, 3, 64}[tag&3] })
	w.lengths = constant("lengths", func(tag int) int { return [4]int{tag>>2 + 1, tag>>2&7 + 4, tag>>2 + 1, 0}[tag&3] })
	w.zero, w.one, w.low, w.top3, w.top2 = inLanes(0), inLanes(1), inLanes(0xff), inLanes(0xe0), inLanes(0xc0)
	for bit, bytes := range []uint64{0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000} {
		w.steps[bit] = maskOf(bytes)
	}
	return w
}

// tiny parses a window of 64 bytes as though an element began at every byte, and follows the true chain
// by pointer doubling. What is left is two loads and a 16-byte move for each element, with no branch.
func tiny() {
	w := newWide()
	Label("window")
	w.stopNearEnds()
	window := ZMM()
	VMOVDQU64(Mem{Base: w.s}, window)
	starts, lengths, leap, consumed := w.findElements(window)
	w.moveLanes(lanes, window, starts, lengths)
	TESTL(consumed.As32(), consumed.As32())
	JE(LabelRef("done"))
	VPERMB(leap, starts, starts)
	w.moveLanes(lanes/2, window, starts, lengths)
	ADDQ(consumed, w.s)
	JMP(LabelRef("window"))

	Label("irregular")
	w.moveUpToIrregular(starts)
	w.end()
}

// findElements gives each lane the start of an element. For each byte, lengths has the length of an element that
// starts there, and leap the start of the one that is a vector later. consumed is the start of that a vector and
// a half after the first. An element that reaches the window's end leads to itself, and has no length.
func (w *wide) findElements(window VecVirtual) (starts, lengths, leap VecVirtual, consumed GPVirtual) {
	sizes, next, fits := ZMM(), ZMM(), K()
	starts, lengths, consumed = ZMM(), ZMM(), GP64()
	VPERMB(w.sizes, window, sizes)
	VPCMPUB(Imm(2), w.room, sizes, fits)
	VMOVDQA64(w.position, next)
	VPADDB(sizes, w.position, fits, next)
	VPERMB_Z(w.lengths, window, fits, lengths)
	VMOVDQA64(w.zero, starts)
	for _, step := range w.steps {
		VPERMB(next, starts, step, starts)
		leap = ZMM()
		VPERMB(next, next, leap)
		sizes, next = next, leap
	}
	VPERMB(sizes, leap, sizes)
	VMOVD(sizes.AsX(), consumed.As32())
	MOVBLZX(consumed.As8(), consumed.As32())
	return starts, lengths, leap, consumed
}

// moveLanes moves the elements of the first count lanes and advances d, unless one is irregular.
func (w *wide) moveLanes(count int, window, starts, lengthAt VecVirtual) {
	lengths, total, v := ZMM(), GP64(), XMM()
	VPERMB(lengthAt, starts, lengths)
	VPANDD(w.low, lengths, lengths)
	ends := w.locate(count, window, starts, lengths)
	if count == lanes {
		KORTESTW(w.irregular, w.irregular)
	} else {
		KORTESTB(w.irregular, w.irregular)
	}
	JNE(LabelRef("irregular"))
	for lane := range count {
		w.move(w.from.Offset(8*lane), w.to.Offset(4*lane))
	}
	VEXTRACTI32X4(Imm(uint64(count/4-1)), ends, v)
	VPEXTRD(Imm(3), v, total.As32())
	ADDQ(total, w.d)
}

// locate stores where each lane moves from and to, marks the irregular lanes, and returns the running total of lengths.
func (w *wide) locate(count int, window, starts, lengths VecVirtual) (ends VecVirtual) {
	heads, offsets, to, v := ZMM(), ZMM(), ZMM(), ZMM()
	VPADDB(w.inLane, starts, heads)
	VPERMB(window, heads, heads)
	ends = ZMM()
	VMOVDQA64(lengths, ends)
	for by := uint64(1); by < uint64(count); by *= 2 {
		VALIGND(Imm(lanes-by), w.zero, ends, v)
		VPADDD(v, ends, ends)
	}
	VPSUBD(lengths, ends, to)
	VMOVDQU64(to, w.to)

	copy1, copies := K(), K()
	Comment("A lane with no length is treated as a literal, which is always safe to read.")
	VPTESTMD(lengths, lengths, copies)
	VPSLLD(Imm(30), heads, v)
	VPTESTMD(v, v, copies, copies)
	VPTESTMD(w.one, heads, copy1)
	VPSLLD(Imm(8), heads, offsets)
	VPSRLD(Imm(16), offsets, offsets)
	VPANDD(w.top3, heads, v)
	VPSLLD(Imm(3), v, v)
	VPTERNLOGD(Imm(0xea), v, w.low, copy1, offsets) // offsets&low | v

	Comment("v is negative in an irregular lane.")
	written, past := GP64(), ZMM()
	VPSUBD(offsets, to, past)
	MOVQ(w.d, written)
	SUBQ(w.start, written)
	VPBROADCASTD(written.As32(), v)
	VPADDD(past, v, v)
	VPSUBD(lengths, offsets, offsets)
	VPORD_Z(offsets, v, copies, v)
	VPANDD(w.top2, heads, heads)
	VPSUBD(heads, w.zero, heads)
	VPXORD(heads, heads, copy1, heads)
	VPORD(heads, v, v)
	VPMOVD2M(v, w.irregular)

	VPSRLD(Imm(24), starts, v)
	VPADDD(w.one, v, v)
	VMOVDQA32(past, copies, v)
	w.storeAddresses(count, v, copies)
	return ends
}

// storeAddresses adds each lane's distance to d if it is a copy, and otherwise to s.
func (w *wide) storeAddresses(count int, distances VecVirtual, copies OpmaskVirtual) {
	d, s, base, v := ZMM(), ZMM(), ZMM(), ZMM()
	VPBROADCASTQ(w.d, d)
	VPBROADCASTQ(w.s, s)
	for half := range count / 8 {
		if half == 1 {
			VEXTRACTI64X4(Imm(1), distances, distances.AsY())
			KSHIFTRW(Imm(8), copies, copies)
		}
		VPBLENDMQ(d, s, copies, base)
		VPMOVSXDQ(distances.AsY(), v)
		VPADDQ(base, v, v)
		VMOVDQU64(v, w.from.Offset(64*half))
	}
}

func (w *wide) move(fromSlot, toSlot Mem) {
	from, to, bytes := GP64(), GP64(), XMM()
	MOVQ(fromSlot, from)
	MOVL(toSlot, to.As32())
	VMOVDQU64(Mem{Base: from}, bytes)
	VMOVDQU64(bytes, Mem{Base: w.d, Index: to, Scale: 1})
}

// moveUpToIrregular moves the elements before the first irregular one, and advances to that.
func (w *wide) moveUpToIrregular(starts VecVirtual) {
	count, lane := GP64(), GP64()
	KMOVW(w.irregular, count.As32())
	TZCNTL(count.As32(), count.As32())
	XORL(lane.As32(), lane.As32())
	JMP(LabelRef("test"))
	Label("lane")
	w.move(w.from.Idx(lane, 8), w.to.Idx(lane, 4))
	INCL(lane.As32())
	Label("test")
	CMPL(lane.As32(), count.As32())
	JB(LabelRef("lane"))
	MOVL(w.to.Idx(count, 4), lane.As32())
	ADDQ(lane, w.d)
	VMOVDQU64(starts, w.to)
	MOVBLZX(w.to.Idx(count, 4), lane.As32())
	ADDQ(lane, w.s)
}
