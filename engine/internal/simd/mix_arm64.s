//go:build !purego

#include "textflag.h"
#include "neon.h"

// TAP loads the next tap: the address into R7, the weight into lane 1 of V16.
#define TAP \
	MOVWU   (R6), R7;    \
	FMOVD.P 8(R6), F16;  \
	ADD     R7<<2, R2, R7

// func mixVector(dst, src []float32, taps []Tap)
TEXT ·mixVector(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD src_base+24(FP), R2
	MOVD taps_base+48(FP), R3
	MOVD taps_len+56(FP), R4
	ADD  R4<<3, R3, R4

wide:
	CMP  $32, R1
	BLT  narrow
	ZERO4(V0, V1, V2, V3)
	ZERO4(V4, V5, V6, V7)
	MOVD R3, R6

widetap:
	TAP
	VLD1.P 64(R7), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1   (R7), [V12.S4, V13.S4, V14.S4, V15.S4]
	CMP    R4, R6
	FMLALANE(0, 8, 16, 1)
	FMLALANE(1, 9, 16, 1)
	FMLALANE(2, 10, 16, 1)
	FMLALANE(3, 11, 16, 1)
	FMLALANE(4, 12, 16, 1)
	FMLALANE(5, 13, 16, 1)
	FMLALANE(6, 14, 16, 1)
	FMLALANE(7, 15, 16, 1)
	BNE    widetap
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	ADD    $128, R2
	SUB    $32, R1
	B      wide

narrow:
	CBZ  R1, done
	ZERO(V0)
	ZERO(V1)
	MOVD R3, R6

narrowtap:
	TAP
	VLD1   (R7), [V8.S4, V9.S4]
	CMP    R4, R6
	FMLALANE(0, 8, 16, 1)
	FMLALANE(1, 9, 16, 1)
	BNE    narrowtap
	VST1.P [V0.S4, V1.S4], 32(R0)
	ADD    $32, R2
	SUB    $8, R1
	B      narrow

done:
	RET
