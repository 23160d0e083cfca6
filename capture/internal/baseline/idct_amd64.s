//go:build !purego

#include "textflag.h"

// The level shift is left in Y0, and zeros in Y14.
#define ARGUMENTS \
	MOVQ         dst+0(FP), DI; \
	MOVQ         stride+8(FP), DX; \
	MOVQ         b+16(FP), SI; \
	MOVQ         rows+24(FP), CX; \
	MOVQ         cosines+32(FP), BX; \
	MOVQ         BX, R8; \
	MOVL         $0x43008000, AX; \
	VMOVD        AX, X0; \
	VBROADCASTSS X0, Y0; \
	VXORPS       Y14, Y14, Y14

// ACROSS transforms the row at SI into sum, and clears it. The registers' width is that of the square.
#define TERM(u, sum, t) VBROADCASTSS (4*u)(SI), t; VFMADD231PS (32*u)(BX), t, sum
#define ACROSS(sum, other, t) \
	VXORPS  sum, sum, sum; \
	VXORPS  other, other, other; \
	TERM(0, sum, t); \
	TERM(1, other, t); \
	TERM(2, sum, t); \
	TERM(3, other, t); \
	TERM(4, sum, t); \
	TERM(5, other, t); \
	TERM(6, sum, t); \
	TERM(7, other, t); \
	VADDPS  other, sum, sum; \
	VMOVUPS Y14, (SI)

// DOWN adds a transformed row to row y of the pixels.
#define DOWN(y, pixels, sum, t) VBROADCASTSS (4*y)(R8), t; VFMADD231PS t, sum, pixels

#define STORE4(pixels) \
	VCVTTPS2DQ pixels, pixels; \
	VPACKSSDW  pixels, pixels, pixels; \
	VPACKUSWB  pixels, pixels, pixels; \
	VMOVD      pixels, (DI); \
	ADDQ       DX, DI

#define STORE8(pixels) \
	VCVTTPS2DQ   pixels, Y8; \
	VEXTRACTI128 $1, Y8, X9; \
	VPACKSSDW    X9, X8, X8; \
	VPACKUSWB    X8, X8, X8; \
	VMOVQ        X8, (DI); \
	ADDQ         DX, DI

// func inverseDCT4(dst *byte, stride int, b *block, rows int, cosines *basis)
TEXT ·inverseDCT4(SB), NOSPLIT, $0-40
	ARGUMENTS
	VMOVAPS X0, X1
	VMOVAPS X0, X2
	VMOVAPS X0, X3

row:
	ACROSS(X8, X9, X10)
	DOWN(0, X0, X8, X10)
	DOWN(1, X1, X8, X10)
	DOWN(2, X2, X8, X10)
	DOWN(3, X3, X8, X10)
	ADDQ $32, SI
	ADDQ $32, R8
	DECQ CX
	JNZ  row

	STORE4(X0)
	STORE4(X1)
	STORE4(X2)
	STORE4(X3)
	VZEROUPPER
	RET

// func inverseDCT8(dst *byte, stride int, b *block, rows int, cosines *basis)
TEXT ·inverseDCT8(SB), NOSPLIT, $0-40
	ARGUMENTS
	VMOVAPS Y0, Y1
	VMOVAPS Y0, Y2
	VMOVAPS Y0, Y3
	VMOVAPS Y0, Y4
	VMOVAPS Y0, Y5
	VMOVAPS Y0, Y6
	VMOVAPS Y0, Y7

row:
	ACROSS(Y8, Y9, Y10)
	DOWN(0, Y0, Y8, Y10)
	DOWN(1, Y1, Y8, Y10)
	DOWN(2, Y2, Y8, Y10)
	DOWN(3, Y3, Y8, Y10)
	DOWN(4, Y4, Y8, Y10)
	DOWN(5, Y5, Y8, Y10)
	DOWN(6, Y6, Y8, Y10)
	DOWN(7, Y7, Y8, Y10)
	ADDQ $32, SI
	ADDQ $32, R8
	DECQ CX
	JNZ  row

	STORE8(Y0)
	STORE8(Y1)
	STORE8(Y2)
	STORE8(Y3)
	STORE8(Y4)
	STORE8(Y5)
	STORE8(Y6)
	STORE8(Y7)
	VZEROUPPER
	RET
