//go:build !purego

#include "textflag.h"
#include "neon.h"

// func rootVector(values []float32)
TEXT ·rootVector(SB), NOSPLIT, $0-24
	MOVD values_base+0(FP), R0
	MOVD values_len+8(FP), R1
	ZERO(V2)
	B    test

loop:
	VLD1   (R0), [V0.S4, V1.S4]
	FMAX4(0, 0, 2)
	FMAX4(1, 1, 2)
	FSQRT4(0, 0)
	FSQRT4(1, 1)
	VST1.P [V0.S4, V1.S4], 32(R0)

test:
	SUBS $8, R1
	BGE  loop
	RET
