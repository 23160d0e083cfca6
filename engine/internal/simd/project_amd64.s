//go:build !purego

#include "textflag.h"

#define ROW(address, low, high) \
	VBROADCASTSS address, Y10; \
	VFMADD231PS  Y8, Y10, low; \
	VFMADD231PS  Y9, Y10, high

#define DIMENSION(value, low, high) \
	VMOVUPS low(BX), Y8;           \
	VMOVUPS high(BX), Y9;          \
	ROW(value(SI), Y0, Y4);        \
	ROW(value(SI)(DX*1), Y1, Y5);  \
	ROW(value(SI)(DX*2), Y2, Y6);  \
	ROW(value(SI)(R11*1), Y3, Y7)

#define PLANES(both, low) \
	VMOVUPS      low, (AX);            \
	VEXTRACTF128 $1, both, (AX)(R8*4); \
	ADDQ         R8, AX

// STORE transposes 4 rows of 8 outputs into 8 planes.
#define STORE(a, b, c, d) \
	VUNPCKLPS b, a, Y8;      \
	VUNPCKHPS b, a, Y9;      \
	VUNPCKLPS d, c, Y10;     \
	VUNPCKHPS d, c, Y11;     \
	VUNPCKLPD Y10, Y8, Y12;  \
	PLANES(Y12, X12);        \
	VUNPCKHPD Y10, Y8, Y12;  \
	PLANES(Y12, X12);        \
	VUNPCKLPD Y11, Y9, Y12;  \
	PLANES(Y12, X12);        \
	VUNPCKHPD Y11, Y9, Y12;  \
	PLANES(Y12, X12)

// func projectVector(dst []float32, stride int, rows, weights []float32, count int)
TEXT ·projectVector(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), DI
	MOVQ stride+24(FP), R8
	MOVQ rows_base+32(FP), SI
	MOVQ weights_base+56(FP), R9
	MOVQ weights_len+64(FP), DX
	MOVQ count+80(FP), CX
	SHLQ $2, R8
	LEAQ (R9)(DX*4), R10
	SHRQ $2, DX          // bytes in a row
	LEAQ (DX)(DX*2), R11
	JMP  test

block:
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	VXORPS Y4, Y4, Y4
	VXORPS Y5, Y5, Y5
	VXORPS Y6, Y6, Y6
	VXORPS Y7, Y7, Y7
	MOVQ   R9, BX

dimensions:
	DIMENSION(0, 0, 32)
	DIMENSION(4, 64, 96)
	DIMENSION(8, 128, 160)
	DIMENSION(12, 192, 224)
	ADDQ $16, SI
	ADDQ $256, BX
	CMPQ BX, R10
	JNE  dimensions

	MOVQ DI, AX
	STORE(Y0, Y1, Y2, Y3)
	LEAQ (DI)(R8*8), AX
	STORE(Y4, Y5, Y6, Y7)
	ADDQ $16, DI
	ADDQ R11, SI

test:
	SUBQ $4, CX
	JGE  block
	VZEROUPPER
	RET
