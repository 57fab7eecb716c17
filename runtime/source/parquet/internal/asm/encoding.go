package main

//nolint:staticcheck // avo is written to be read as assembly
import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func unpack() {
	TEXT("unpackAVX2", NOSPLIT, "func(dst []uint32, data []byte, width int, plan *byte) uint32")
	Doc("unpackAVX2 is unpackGroupsGo for at least one group.")
	Pragma("noescape")
	dst, left := Load(Param("dst").Base(), GP64()), Load(Param("dst").Len(), GP64())
	data, width, plan := Load(Param("data").Base(), GP64()), Load(Param("width"), GP64()), Load(Param("plan"), GP64())
	half, bytes, shifts, mask, greatest, v := GP64(), YMM(), YMM(), YMM(), YMM(), YMM()
	MOVQ(width, half)
	SHRQ(Imm(1), half)
	VMOVDQU(Mem{Base: plan}, bytes)
	VMOVDQU(Mem{Base: plan, Disp: 32}, shifts)
	VPBROADCASTD(Mem{Base: plan, Disp: 64}, mask)
	VPXOR(greatest, greatest, greatest)

	Label("group")
	VMOVDQU(Mem{Base: data}, v.AsX())
	VINSERTI128(Imm(1), Mem{Base: data, Index: half, Scale: 1}, v, v)
	VPSHUFB(bytes, v, v)
	VPSRLVD(shifts, v, v)
	VPAND(mask, v, v)
	VMOVDQU(v, Mem{Base: dst})
	VPMAXUD(v, greatest, greatest)
	ADDQ(width, data)
	ADDQ(Imm(32), dst)
	SUBQ(Imm(8), left)
	JG(LabelRef("group"))

	VEXTRACTI128(Imm(1), greatest, v.AsX())
	VPMAXUD(v.AsX(), greatest.AsX(), greatest.AsX())
	for _, order := range []uint64{0b01_00_11_10, 0b10_11_00_01} {
		VPSHUFD(Imm(order), greatest.AsX(), v.AsX())
		VPMAXUD(v.AsX(), greatest.AsX(), greatest.AsX())
	}
	result := GP32()
	VMOVD(greatest.AsX(), result)
	Store(result, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func within() {
	TEXT("withinAVX2", NOSPLIT, "func(values []int64, limit int64) bool")
	Doc("withinAVX2 is withinGo for a multiple of eight values.")
	Pragma("noescape")
	values, left := Load(Param("values").Base(), GP64()), Load(Param("values").Len(), GP64())
	limit, signs := YMM(), YMM()
	VMOVQ(Load(Param("limit"), GP64()), limit.AsX())
	VPBROADCASTQ(limit.AsX(), limit)
	VPXOR(signs, signs, signs)
	JMP(LabelRef("test"))

	Label("group")
	below, above := [2]VecVirtual{YMM(), YMM()}, YMM()
	for i, either := range below {
		VPADDQ(Mem{Base: values, Disp: 32 * i}, limit, either)
		VPSUBQ(Mem{Base: values, Disp: 32 * i}, limit, above)
		VPOR(above, either, either)
	}
	VPOR(below[0], below[1], above)
	VPOR(above, signs, signs)
	ADDQ(Imm(64), values)
	Label("test")
	SUBQ(Imm(8), left)
	JGE(LabelRef("group"))

	negative, result := GP32(), GP8()
	VMOVMSKPD(signs, negative)
	TESTL(negative, negative)
	SETEQ(result)
	Store(result, ReturnIndex(0))
	VZEROUPPER()
	RET()
}
