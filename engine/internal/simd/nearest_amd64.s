//go:build !purego

#include "textflag.h"

#define TERM(offset, plane) \
	VBROADCASTSS offset(BX), Y9; \
	VFMADD231PS  Y9, plane, Y8

// func nearestVector(dst []int32, planes []float32, stride int, centres *Centres)
TEXT ·nearestVector(SB), NOSPLIT, $0-64
	MOVQ     dst_base+0(FP), DI
	MOVQ     dst_len+8(FP), CX
	MOVQ     planes_base+24(FP), SI
	MOVQ     stride+48(FP), DX
	MOVQ     centres+56(FP), R8
	SHLQ     $2, DX
	LEAQ     (DX)(DX*2), R9
	LEAQ     1024(R8), R10
	VPCMPEQD Y13, Y13, Y13 // -1
	VPSRLD   $27, Y13, Y12 // 31
	JMP      test

block:
	LEAQ    (SI)(DX*4), AX
	VMOVUPS (SI), Y0
	VMOVUPS (SI)(DX*1), Y1
	VMOVUPS (SI)(DX*2), Y2
	VMOVUPS (SI)(R9*1), Y3
	VMOVUPS (AX), Y4
	VMOVUPS (AX)(DX*1), Y5
	VMOVUPS (AX)(DX*2), Y6
	VMOVUPS (AX)(R9*1), Y7
	VPXOR   Y10, Y10, Y10  // best
	VPXOR   Y11, Y11, Y11  // the centre's number
	MOVQ    R8, BX

centre:
	VBROADCASTSS (BX), Y9
	VMULPS       Y9, Y0, Y8
	TERM(4, Y1)
	TERM(8, Y2)
	TERM(12, Y3)
	TERM(16, Y4)
	TERM(20, Y5)
	TERM(24, Y6)
	TERM(28, Y7)
	VPANDN       Y8, Y12, Y8
	VPOR         Y11, Y8, Y8
	VPMAXSD      Y8, Y10, Y10
	VPSUBD       Y13, Y11, Y11
	ADDQ         $32, BX
	CMPQ         BX, R10
	JNE          centre

	VPAND   Y12, Y10, Y10
	VMOVDQU Y10, (DI)
	ADDQ    $32, DI
	ADDQ    $32, SI

test:
	SUBQ $8, CX
	JGE  block
	VZEROUPPER
	RET
