//go:build !purego

#include "textflag.h"
#include "neon.h"

// Register 4g+r sums outputs 4g to 4g+3 of row r, whose next 4 values are in register 16+r.
#define GROUP(sums, weights, lane) \
	FMLALANE(sums, weights, 16, lane);   \
	FMLALANE(sums+1, weights, 17, lane); \
	FMLALANE(sums+2, weights, 18, lane); \
	FMLALANE(sums+3, weights, 19, lane)

#define DIMENSION(weights, lane) \
	GROUP(0, weights, lane);   \
	GROUP(4, weights+1, lane); \
	GROUP(8, weights+2, lane); \
	GROUP(12, weights+3, lane)

#define STORE(sums) \
	ST4LANE(sums, 0, 10, 1); \
	ST4LANE(sums, 1, 10, 1); \
	ST4LANE(sums, 2, 10, 1); \
	ST4LANE(sums, 3, 10, 1)

// func projectVector(dst []float32, stride int, rows, weights []float32, count int)
TEXT ·projectVector(SB), NOSPLIT, $0-88
	MOVD dst_base+0(FP), R0
	MOVD stride+24(FP), R1
	MOVD rows_base+32(FP), R2
	MOVD weights_base+56(FP), R3
	MOVD weights_len+64(FP), R4
	MOVD count+80(FP), R5
	LSL  $2, R1
	ADD  R4<<2, R3, R6
	LSR  $2, R4        // bytes in a row
	B    test

block:
	ZERO4(V0, V1, V2, V3)
	ZERO4(V4, V5, V6, V7)
	ZERO4(V8, V9, V10, V11)
	ZERO4(V12, V13, V14, V15)
	ADD  R4, R2, R7
	ADD  R4, R7, R8
	ADD  R4, R8, R9
	MOVD R3, R10

dimensions:
	VLD1.P 64(R10), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD1.P 16(R2), [V16.S4]
	VLD1.P 16(R7), [V17.S4]
	VLD1.P 16(R8), [V18.S4]
	VLD1.P 16(R9), [V19.S4]
	VLD1.P 64(R10), [V24.S4, V25.S4, V26.S4, V27.S4]
	DIMENSION(20, 0)
	VLD1.P 64(R10), [V20.S4, V21.S4, V22.S4, V23.S4]
	DIMENSION(24, 1)
	VLD1.P 64(R10), [V24.S4, V25.S4, V26.S4, V27.S4]
	DIMENSION(20, 2)
	CMP    R6, R10
	DIMENSION(24, 3)
	BNE    dimensions

	MOVD R0, R10
	STORE(0)
	STORE(4)
	STORE(8)
	STORE(12)
	ADD  $16, R0
	MOVD R9, R2

test:
	SUBS $4, R5
	BGE  block
	RET
