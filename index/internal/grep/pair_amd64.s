#include "textflag.h"

// SPREAD copies the low byte of AX to all sixteen bytes of a register.
#define SPREAD(X) \
	MOVQ      AX, X; \
	PUNPCKLBW X, X; \
	PUNPCKLBW X, X; \
	PSHUFL    $0, X, X

// TEST16 tests the 16 positions that start at AX+OFFSET, and sets the byte of X for each that matches the pair.
#define TEST16(OFFSET, X, SCRATCH) \
	MOVOU   OFFSET(SI)(AX*1), X; \
	MOVOU   OFFSET(DI)(AX*1), SCRATCH; \
	POR     X2, X; \
	POR     X2, SCRATCH; \
	PCMPEQB X0, X; \
	PCMPEQB X1, SCRATCH; \
	PAND    SCRATCH, X

// func skipToPair(a, b []byte, x, y, mask byte) int
TEXT ·skipToPair(SB), NOSPLIT, $0-64
	MOVQ    a_base+0(FP), SI
	MOVQ    a_len+8(FP), CX
	MOVQ    b_base+24(FP), DI
	MOVBQZX x+48(FP), AX
	SPREAD(X0)
	MOVBQZX y+49(FP), AX
	SPREAD(X1)
	MOVBQZX mask+50(FP), AX
	SPREAD(X2)
	XORQ    AX, AX
	SUBQ    $32, CX

loop:
	CMPQ     AX, CX
	JGT      done
	TEST16(0, X3, X4)
	TEST16(16, X5, X6)
	PMOVMSKB X3, DX
	PMOVMSKB X5, BX
	SHLL     $16, BX
	ORL      BX, DX
	JNZ      found
	ADDQ     $32, AX
	JMP      loop

found:
	BSFL DX, DX
	ADDQ DX, AX

done:
	MOVQ AX, ret+56(FP)
	RET
