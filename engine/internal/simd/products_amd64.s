//go:build !purego

#include "textflag.h"

// ROW points reg at the table row whose number is at offset in the current Factors.
#define ROW(offset, reg) \
	MOVWQZX offset(BX), reg; \
	IMULQ   DX, reg;         \
	ADDQ    SI, reg

#define PRODUCT(offset, product, sum) \
	VMOVUPS offset(R8)(AX*1), product;           \
	VMULPS  offset(R9)(AX*1), product, product;  \
	VMULPS  offset(R10)(AX*1), product, product; \
	VMULPS  offset(R11)(AX*1), product, product; \
	VMULPS  offset(R12)(AX*1), product, product; \
	VMOVUPS product, offset(DI)(AX*1);           \
	VADDPS  product, sum, sum

// func productsVector(dst, scales, table []float32, rows []Factors, words int)
TEXT ·productsVector(SB), NOSPLIT, $0-104
	MOVQ  dst_base+0(FP), DI
	MOVQ  scales_base+24(FP), R13
	MOVQ  table_base+48(FP), SI
	MOVQ  rows_base+72(FP), BX
	MOVQ  rows_len+80(FP), CX
	MOVQ  words+96(FP), DX
	SHLQ  $2, DX
	MOVL  $0x3f800000, AX // 1.0
	VMOVD AX, X5
	JMP   test

part:
	ROW(0, R8)
	ROW(2, R9)
	ROW(4, R10)
	ROW(6, R11)
	ROW(8, R12)
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	XORQ   AX, AX

block:
	PRODUCT(0, Y2, Y0)
	PRODUCT(32, Y3, Y1)
	ADDQ $64, AX
	CMPQ AX, DX
	JNE  block

	VADDPS       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPS       X1, X0, X0
	VHADDPS      X0, X0, X0
	VHADDPS      X0, X0, X0
	VDIVSS       X0, X5, X0
	VMOVSS       X0, (R13)
	ADDQ         $4, R13
	ADDQ         DX, DI
	ADDQ         $10, BX

test:
	DECQ CX
	JGE  part
	VZEROUPPER
	RET
