package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// sieve writes a function that lists the positions of those values whose offsets from least pass a test.
// An offset that does not fit 32 bits reaches the test as the greatest that does. The test sets the sign of a lane to keep it.
func sieve(name string, size int, params, twin string, prepare func() (test func(offsets VecVirtual))) {
	TEXT(fmt.Sprintf("%s%dAVX2", name, 8*size), NOSPLIT,
		fmt.Sprintf("func(kept *uint16, values []int%d, least int64, %s, positions *uint16) int", 8*size, params))
	Doc(fmt.Sprintf("%s%dAVX2 is %s for at least one whole group of eight.", name, 8*size, twin))
	Pragma("noescape")
	kept, positions := Load(Param("kept"), GP64()), Load(Param("positions"), GP64())
	values, left := Load(Param("values").Base(), GP64()), Load(Param("values").Len(), GP64())
	least, zero, offsets, first, eight, rows := YMM(), YMM(), YMM(), XMM(), XMM(), XMM()
	VMOVQ(Load(Param("least"), GP64()), least.AsX())
	if size == 4 {
		VPBROADCASTD(least.AsX(), least)
	} else {
		VPBROADCASTQ(least.AsX(), least)
	}
	count, passed, at := GP64(), GP64(), GP64()
	MOVQ(U32(8), count)
	VMOVQ(count, eight)
	VPBROADCASTW(eight, eight)
	XORQ(count, count)
	VPXOR(zero, zero, zero)
	VPXOR(first, first, first)
	test := prepare()

	Label("group")
	VMOVDQU(Mem{Base: values}, offsets)
	if size == 4 {
		VPSUBD(least, offsets, offsets)
	} else {
		second, high := YMM(), YMM()
		VMOVDQU(Mem{Base: values, Disp: 32}, second)
		VPSUBQ(least, offsets, offsets)
		VPSUBQ(least, second, second)
		VSHUFPS(Imm(0b11_01_11_01), second, offsets, high)
		VSHUFPS(Imm(0b10_00_10_00), second, offsets, offsets)
		VPCMPEQD(zero, high, high)
		VPCMPEQD(zero, high, high)
		VPOR(high, offsets, offsets)
		VPERMQ(Imm(0b11_01_10_00), offsets, offsets)
	}
	test(offsets)
	VMOVMSKPS(offsets, passed.As32())
	MOVQ(passed, at)
	SHLQ(Imm(4), at)
	VPADDW(Mem{Base: positions, Index: at, Scale: 1}, first, rows)
	VMOVDQU(rows, Mem{Base: kept, Index: count, Scale: 2})
	POPCNTL(passed.As32(), passed.As32())
	ADDQ(passed, count)
	VPADDW(eight, first, first)
	ADDQ(Imm(uint64(8*size)), values)
	SUBQ(Imm(8), left)
	JG(LabelRef("group"))
	VZEROUPPER()
	Store(count, ReturnIndex(0))
	RET()
}

func broadcast32(from Register) VecVirtual {
	lanes := YMM()
	VMOVD(from, lanes.AsX())
	VPBROADCASTD(lanes.AsX(), lanes)
	return lanes
}

func inRange(size int) {
	sieve("inRange", size, "span uint32", "inRangeGo", func() func(VecVirtual) {
		span, clamped := broadcast32(Load(Param("span"), GP32())), YMM()
		return func(offsets VecVirtual) {
			VPMINUD(span, offsets, clamped)
			VPCMPEQD(clamped, offsets, offsets)
		}
	})
}

func inBitmap(size int) {
	sieve("inBitmap", size, "words *uint64, lastHalf uint32", "inBitmapGo", func() func(VecVirtual) {
		words, last, low := Load(Param("words"), GP64()), broadcast32(Load(Param("lastHalf"), GP32())), GP32()
		MOVL(U32(31), low)
		bit, index, all, found := broadcast32(low), YMM(), YMM(), YMM()
		return func(offsets VecVirtual) {
			VPSRLD(Imm(5), offsets, index)
			VPMINUD(last, index, index)
			VPCMPEQD(all, all, all)
			VPXOR(found, found, found)
			VPGATHERDD(all, Mem{Base: words, Index: index, Scale: 4}, found)
			VPANDN(bit, offsets, offsets)
			VPSLLVD(offsets, found, offsets)
		}
	})
}
