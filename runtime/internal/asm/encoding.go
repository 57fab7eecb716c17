package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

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

func widen() {
	TEXT("widenAVX2", NOSPLIT, "func(dst []int64, src []int32)")
	Doc("widenAVX2 is widenGo for a multiple of eight values.")
	Pragma("noescape")
	dst, src, left := Load(Param("dst").Base(), GP64()), Load(Param("src").Base(), GP64()), Load(Param("src").Len(), GP64())
	JMP(LabelRef("test"))
	Label("group")
	for half := range 2 {
		v := YMM()
		VPMOVSXDQ(Mem{Base: src, Disp: 16 * half}, v)
		VMOVDQU(v, Mem{Base: dst, Disp: 32 * half})
	}
	ADDQ(Imm(32), src)
	ADDQ(Imm(64), dst)
	Label("test")
	SUBQ(Imm(8), left)
	JGE(LabelRef("group"))
	VZEROUPPER()
	RET()
}

// spread writes the kernel for values of size 4 or 8, each vector of which is one permutation from table.
func spread(size int, table string) {
	name := fmt.Sprintf("spread%dAVX2", 8*size)
	TEXT(name, NOSPLIT, fmt.Sprintf("func(rows *uint%d, present []byte, n int)", 8*size))
	Doc(name + " is spreadGroupsGo for at least one group.")
	Pragma("noescape")
	rows, n := Load(Param("rows"), GP64()), Load(Param("n"), GP64())
	present, groups := Load(Param("present").Base(), GP64()), Load(Param("present").Len(), GP64())
	orders, out, bits, count, order := GP64(), GP64(), GP64(), GP64(), YMM()
	LEAQ(NewDataAddr(Symbol{Name: "·" + table}, 0), orders)
	IMUL3Q(U32(8*size), groups, out)
	ADDQ(rows, out)

	Label("group")
	perVector := 32 / size
	for shift := 8 - perVector; shift >= 0; shift -= perVector {
		MOVBLZX(Mem{Base: present, Index: groups, Scale: 1, Disp: -1}, bits.As32())
		if shift > 0 {
			SHRL(Imm(uint64(shift)), bits.As32())
		} else if perVector < 8 {
			ANDL(Imm(1<<perVector-1), bits.As32())
		}
		POPCNTL(bits.As32(), count.As32())
		SUBQ(count, n)
		VPMOVZXBD(Mem{Base: orders, Index: bits, Scale: 8}, order)
		VPERMD(Mem{Base: rows, Index: n, Scale: uint8(size)}, order, order)
		SUBQ(Imm(32), out)
		VMOVDQU(order, Mem{Base: out})
	}
	DECQ(groups)
	JNE(LabelRef("group"))
	VZEROUPPER()
	RET()
}
