//go:build !purego

#include "textflag.h"
#include "neon.h"

// func largestVector(dst, rows []float32)
TEXT ·largestVector(SB), NOSPLIT, $0-48
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD rows_base+24(FP), R2
	MOVD rows_len+32(FP), R3
	ADD  R1<<2, R0, R5
	B    test

row:
	MOVD R0, R4

loop:
	VLD1   (R4), [V0.S4, V1.S4]
	VLD1.P 32(R2), [V2.S4, V3.S4]
	FMAX4(0, 0, 2)
	FMAX4(1, 1, 3)
	VST1.P [V0.S4, V1.S4], 32(R4)
	CMP    R5, R4
	BNE    loop

test:
	SUBS R1, R3
	BGE  row
	RET
