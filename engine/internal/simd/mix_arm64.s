//go:build !purego

#include "textflag.h"
#include "neon.h"

// TAP loads the next tap: the address into R7, the weight into lane 1 of V16.
#define TAP \
	MOVWU   (R6), R7;    \
	FMOVD.P 8(R6), F16;  \
	ADD     R7<<2, R2, R7

// ADD4 adds four registers of values, by the tap's weight, to four of sums.
#define ADD4(sums, values) \
	FMLALANE(sums, values, 16, 1);     \
	FMLALANE(sums+1, values+1, 16, 1); \
	FMLALANE(sums+2, values+2, 16, 1); \
	FMLALANE(sums+3, values+3, 16, 1)

// func mixVector(dst, src []float32, taps []Tap)
TEXT ·mixVector(SB), NOSPLIT, $0-72
	MOVD dst_base+0(FP), R0
	MOVD dst_len+8(FP), R1
	MOVD src_base+24(FP), R2
	MOVD taps_base+48(FP), R3
	MOVD taps_len+56(FP), R4
	ADD  R4<<3, R3, R4

	// Passes of 64, 32, 24 and 8 values. The wider a pass, the less its taps cost.
widest:
	CMP  $64, R1
	BLT  wide
	ZERO4(V0, V1, V2, V3)
	ZERO4(V4, V5, V6, V7)
	ZERO4(V8, V9, V10, V11)
	ZERO4(V12, V13, V14, V15)
	MOVD R3, R6

widesttap:
	TAP
	VLD1.P 64(R7), [V20.S4, V21.S4, V22.S4, V23.S4]
	VLD1.P 64(R7), [V24.S4, V25.S4, V26.S4, V27.S4]
	ADD4(0, 20)
	VLD1.P 64(R7), [V28.S4, V29.S4, V30.S4, V31.S4]
	ADD4(4, 24)
	VLD1   (R7), [V20.S4, V21.S4, V22.S4, V23.S4]
	CMP    R4, R6
	ADD4(8, 28)
	ADD4(12, 20)
	BNE    widesttap
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], 64(R0)
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], 64(R0)
	ADD    $256, R2
	SUB    $64, R1
	B      widest

wide:
	CMP  $32, R1
	BLT  medium
	ZERO4(V0, V1, V2, V3)
	ZERO4(V4, V5, V6, V7)
	MOVD R3, R6

widetap:
	TAP
	VLD1.P 64(R7), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1   (R7), [V12.S4, V13.S4, V14.S4, V15.S4]
	CMP    R4, R6
	ADD4(0, 8)
	ADD4(4, 12)
	BNE    widetap
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	ADD    $128, R2
	SUB    $32, R1

medium:
	CMP  $24, R1
	BLT  narrow
	ZERO4(V0, V1, V2, V3)
	ZERO(V4)
	ZERO(V5)
	MOVD R3, R6

mediumtap:
	TAP
	VLD1.P 64(R7), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1   (R7), [V12.S4, V13.S4]
	CMP    R4, R6
	ADD4(0, 8)
	FMLALANE(4, 12, 16, 1)
	FMLALANE(5, 13, 16, 1)
	BNE    mediumtap
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1   [V4.S4, V5.S4], (R0)
	RET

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
