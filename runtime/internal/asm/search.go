package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// putOffsets compares 64 bytes at once, and lists the bits of the result eight at a time, as simdjson does.
func putOffsets() {
	TEXT("putOffsetsAVX2", NOSPLIT, "func(offsets *int32, text string, from, to int, b byte) int")
	Doc("putOffsetsAVX2 is putOffsetsGo, for a from that is less than to.")
	Pragma("noescape")
	offsets, text := Load(Param("offsets"), GP64()), Load(Param("text").Base(), GP64())
	from, to := GP64(), GP64()
	Load(Param("from"), from)
	Load(Param("to"), to)
	scratch, wanted := GP64(), YMM()
	Load(Param("b"), scratch)
	VMOVQ(scratch, wanted.AsX())
	VPBROADCASTB(wanted.AsX(), wanted)
	count, mask, out := GP64(), GP64(), GP64()
	XORQ(count, count)

	Label("block")
	low, high := YMM(), YMM()
	VPCMPEQB(Mem{Base: text, Index: from, Scale: 1}, wanted, low)
	VPCMPEQB(Mem{Base: text, Index: from, Scale: 1, Disp: 32}, wanted, high)
	VPMOVMSKB(low, mask.As32())
	VPMOVMSKB(high, scratch.As32())
	SHLQ(Imm(32), scratch)
	ORQ(scratch, mask)
	left := GP64()
	MOVQ(to, left)
	SUBQ(from, left)
	MOVL(U32(64), scratch.As32())
	CMPQ(left, scratch)
	CMOVQGT(scratch, left) // BZHI looks only at the low byte
	BZHIQ(left, mask, mask)
	LEAQ(Mem{Base: offsets, Index: count, Scale: 4}, out)
	POPCNTQ(mask, scratch)
	ADDQ(scratch, count)

	Label("eight")
	for i := range 8 {
		TZCNTQ(mask, scratch)
		ADDL(from.As32(), scratch.As32())
		MOVL(scratch.As32(), Mem{Base: out, Disp: 4 * i})
		BLSRQ(mask, mask)
	}
	LEAQ(Mem{Base: out, Disp: 32}, out) // keeps the flags of BLSR
	JNZ(LabelRef("eight"))

	ADDQ(Imm(64), from)
	CMPQ(from, to)
	JL(LabelRef("block"))
	VZEROUPPER()
	Store(count, ReturnIndex(0))
	RET()
}

// occurs looks up both halves of 16 bytes at once, as in Wojciech Muła's "SIMDized check which bytes are in a set".
// The last 16 overlap those before, so it reads nothing past the text.
func occurs() {
	TEXT("occursAVX2", NOSPLIT, "func(byLowHalf *byte, text string) bool")
	Doc("occursAVX2 is occursGo, for a text of at least 16 bytes.")
	Pragma("noescape")
	byLow, byHigh, lowHalves, found := XMM(), XMM(), XMM(), XMM()
	VMOVDQU(Mem{Base: Load(Param("byLowHalf"), GP64())}, byLow)
	scratch := GP64()
	MOVQ(U64(0x8040201008040201), scratch) // and no bit for a high half beyond ASCII
	VMOVQ(scratch, byHigh)
	MOVL(U32(0x0f), scratch.As32())
	VMOVQ(scratch, lowHalves)
	VPBROADCASTB(lowHalves, lowHalves)
	VPXOR(found, found, found)
	at, last := Load(Param("text").Base(), GP64()), Load(Param("text").Len(), GP64())
	LEAQ(Mem{Base: at, Index: last, Scale: 1, Disp: -16}, last)
	test := func(address Mem) {
		low, high := XMM(), XMM()
		VMOVDQU(address, low)
		VPSRLW(Imm(4), low, high)
		VPAND(lowHalves, high, high)
		VPSHUFB(low, byLow, low)
		VPSHUFB(high, byHigh, high)
		VPAND(low, high, low)
		VPOR(low, found, found)
	}

	Label("sixteen")
	test(Mem{Base: at})
	ADDQ(Imm(16), at)
	CMPQ(at, last)
	JCS(LabelRef("sixteen"))
	test(Mem{Base: last})
	result := GP8()
	VPTEST(found, found)
	SETNE(result)
	Store(result, ReturnIndex(0))
	RET()
}
