#include "textflag.h"

#define BROADCAST(from, to) \
	IMULL  $0x01010101, from \
	MOVD   from, to          \
	PSHUFD $0, to, to

// BLOCK tests the 16 offsets from min(offset, lastBlock), and adds their bits to AX.
#define BLOCK(offset) \
	MOVQ     $offset, CX    \
	CMPQ     CX, DX         \
	CMOVQGT  DX, CX         \
	MOVOU    (SI)(CX*1), X2 \
	MOVOU    (DI)(CX*1), X3 \
	PCMPEQB  X0, X2         \
	PCMPEQB  X1, X3         \
	PAND     X3, X2         \
	PMOVMSKB X2, BX         \
	SHLQ     CX, BX         \
	ORQ      BX, AX

// func candidates(text *byte, lastBlock, span int, first, last byte) uint64
TEXT ·candidates(SB), NOSPLIT, $0-40
	MOVQ    text+0(FP), SI
	MOVQ    lastBlock+8(FP), DX
	MOVQ    span+16(FP), DI
	ADDQ    SI, DI
	MOVBLZX first+24(FP), AX
	BROADCAST(AX, X0)
	MOVBLZX last+25(FP), AX
	BROADCAST(AX, X1)
	XORL    AX, AX
	BLOCK(0)
	BLOCK(16)
	BLOCK(32)
	BLOCK(48)
	MOVQ    AX, ret+32(FP)
	RET
