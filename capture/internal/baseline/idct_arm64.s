//go:build !purego

#include "textflag.h"

// NEON instructions that Go's assembler lacks. Operands are register numbers in Arm's order,
// destination first. Each comment is the line that llvm-mc encodes to the constant.
#define OP2(code, d, n) WORD $((code) | (n)<<5 | (d))
#define BYLANE(code, d, n, m, i) OP2((code) | ((i)&1)<<21 | ((i)>>1)<<11 | (m)<<16, d, n)
#define FMULLANE(d, n, m, i) BYLANE(0x4f809000, d, n, m, i) // fmul v0.4s, v0.4s, v0.s[0]
#define FMLALANE(d, n, m, i) BYLANE(0x4f801000, d, n, m, i) // fmla v0.4s, v0.4s, v0.s[0]
#define FADD4(d, n, m) OP2(0x4e20d400 | (m)<<16, d, n) // fadd v0.4s, v0.4s, v0.4s
#define FCVTZS4(d) OP2(0x4ea1b800, d, d) // fcvtzs v0.4s, v0.4s
#define SQXTNLOW(d, n) OP2(0x0e614800, d, n) // sqxtn v0.4h, v0.4s
#define SQXTNHIGH(d, n) OP2(0x4e614800, d, n) // sqxtn2 v0.8h, v0.4s
#define SQXTUNLOW(d, n) OP2(0x2e212800, d, n) // sqxtun v0.8b, v0.8h

// PIXELS turns eight levels in registers a and b into the low bytes of V0.
#define PIXELS(a, b) FCVTZS4(a); FCVTZS4(b); SQXTNLOW(0, a); SQXTNHIGH(0, b); SQXTUNLOW(0, 0)

#define LEVELSHIFT $0x43008000 // 128.5

#define ARGUMENTS \
	MOVD dst+0(FP), R0; \
	MOVD stride+8(FP), R1; \
	MOVD b+16(FP), R2; \
	MOVD rows+24(FP), R3; \
	MOVD cosines+32(FP), R4; \
	MOVW LEVELSHIFT, R5; \
	VEOR V7.B16, V7.B16, V7.B16

// func inverseDCT4(dst *byte, stride int, b *block, rows int, cosines *basis)
TEXT ·inverseDCT4(SB), NOSPLIT, $0-40
	ARGUMENTS
	FMOVQ (R4), F16
	FMOVQ 32(R4), F17
	FMOVQ 64(R4), F18
	FMOVQ 96(R4), F19
	FMOVQ 128(R4), F20
	FMOVQ 160(R4), F21
	FMOVQ 192(R4), F22
	FMOVQ 224(R4), F23
	VDUP  R5, V24.S4
	VDUP  R5, V25.S4
	VDUP  R5, V26.S4
	VDUP  R5, V27.S4

	// Each row is transformed across, and then added to every row of pixels.
row:
	FLDPQ   (R2), (F0, F1)
	FSTPQ.P (F7, F7), 32(R2)
	FMOVQ.P 32(R4), F4
	FMULLANE(2, 16, 0, 0)
	FMULLANE(3, 20, 1, 0)
	FMLALANE(2, 17, 0, 1)
	FMLALANE(3, 21, 1, 1)
	FMLALANE(2, 18, 0, 2)
	FMLALANE(3, 22, 1, 2)
	FMLALANE(2, 19, 0, 3)
	FMLALANE(3, 23, 1, 3)
	FADD4(2, 2, 3)
	FMLALANE(24, 2, 4, 0)
	FMLALANE(25, 2, 4, 1)
	FMLALANE(26, 2, 4, 2)
	FMLALANE(27, 2, 4, 3)
	SUBS    $1, R3
	BNE     row

	PIXELS(24, 25)
	VST1.P V0.S[0], (R0)(R1)
	VST1.P V0.S[1], (R0)(R1)
	PIXELS(26, 27)
	VST1.P V0.S[0], (R0)(R1)
	VST1   V0.S[1], (R0)
	RET

// ACROSS adds lane i of register m, times the cosines in registers c and c+1, to V2 and V3.
#define ACROSS(c, m, i) FMLALANE(2, c, m, i); FMLALANE(3, c+1, m, i)

// DOWN adds V2 and V3, times lane i of register m, to the row of pixels in registers p and p+1.
#define DOWN(p, m, i) FMLALANE(p, 2, m, i); FMLALANE(p+1, 3, m, i)

#define SHIFTED(a, b, c, d) VDUP R5, a.S4; VDUP R5, b.S4; VDUP R5, c.S4; VDUP R5, d.S4
#define STORE(p) PIXELS(p, p+1); VST1.P [V0.B8], (R0)(R1)

// func inverseDCT8(dst *byte, stride int, b *block, rows int, cosines *basis)
TEXT ·inverseDCT8(SB), NOSPLIT, $0-40
	ARGUMENTS

	// The cosines and the pixels each fill half of the registers, so the rows are first transformed in place.
	MOVD   R4, R6
	VLD1.P 64(R6), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1.P 64(R6), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD1.P 64(R6), [V24.S4, V25.S4, V26.S4, V27.S4]
	VLD1   (R6), [V28.S4, V29.S4, V30.S4, V31.S4]
	MOVD   R2, R6
	MOVD   R3, R7

across:
	FLDPQ   (R6), (F0, F1)
	FMULLANE(2, 16, 0, 0)
	FMULLANE(3, 17, 0, 0)
	ACROSS(18, 0, 1)
	ACROSS(20, 0, 2)
	ACROSS(22, 0, 3)
	ACROSS(24, 1, 0)
	ACROSS(26, 1, 1)
	ACROSS(28, 1, 2)
	ACROSS(30, 1, 3)
	FSTPQ.P (F2, F3), 32(R6)
	SUBS    $1, R7
	BNE     across

	SHIFTED(V16, V17, V18, V19)
	SHIFTED(V20, V21, V22, V23)
	SHIFTED(V24, V25, V26, V27)
	SHIFTED(V28, V29, V30, V31)

down:
	FLDPQ   (R2), (F2, F3)
	FSTPQ.P (F7, F7), 32(R2)
	FLDPQ.P 32(R4), (F0, F1)
	DOWN(16, 0, 0)
	DOWN(18, 0, 1)
	DOWN(20, 0, 2)
	DOWN(22, 0, 3)
	DOWN(24, 1, 0)
	DOWN(26, 1, 1)
	DOWN(28, 1, 2)
	DOWN(30, 1, 3)
	SUBS    $1, R3
	BNE     down

	STORE(16)
	STORE(18)
	STORE(20)
	STORE(22)
	STORE(24)
	STORE(26)
	STORE(28)
	STORE(30)
	RET
