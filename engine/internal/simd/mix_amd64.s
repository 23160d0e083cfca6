//go:build !purego

#include "textflag.h"

// func mixVector(dst, src []float32, taps []Tap)
TEXT ·mixVector(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ src_base+24(FP), SI
	MOVQ taps_base+48(FP), R8
	MOVQ taps_len+56(FP), R9
	LEAQ (R8)(R9*8), R9

wide:
	CMPQ   CX, $32
	JLT    narrow
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3
	MOVQ   R8, BX

widetap:
	MOVL         (BX), AX
	VBROADCASTSS 4(BX), Y4
	LEAQ         (SI)(AX*4), AX
	VFMADD231PS  (AX), Y4, Y0
	VFMADD231PS  32(AX), Y4, Y1
	VFMADD231PS  64(AX), Y4, Y2
	VFMADD231PS  96(AX), Y4, Y3
	ADDQ         $8, BX
	CMPQ         BX, R9
	JNE          widetap
	VMOVUPS      Y0, (DI)
	VMOVUPS      Y1, 32(DI)
	VMOVUPS      Y2, 64(DI)
	VMOVUPS      Y3, 96(DI)
	ADDQ         $128, DI
	ADDQ         $128, SI
	SUBQ         $32, CX
	JMP          wide

narrow:
	TESTQ  CX, CX
	JEQ    done
	VXORPS Y0, Y0, Y0
	MOVQ   R8, BX

narrowtap:
	MOVL         (BX), AX
	VBROADCASTSS 4(BX), Y4
	VFMADD231PS  (SI)(AX*4), Y4, Y0
	ADDQ         $8, BX
	CMPQ         BX, R9
	JNE          narrowtap
	VMOVUPS      Y0, (DI)
	ADDQ         $32, DI
	ADDQ         $32, SI
	SUBQ         $8, CX
	JMP          narrow

done:
	VZEROUPPER
	RET
