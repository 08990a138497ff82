// The NEON kernels. Each keeps a panel of columns in registers, as its AVX2 sibling does.

#include "textflag.h"

// Go's assembler lacks these instructions. The arguments are the numbers of registers, the result's last.
#define THREE(code, m, n, d) WORD $(code | (m)<<16 | (n)<<5 | (d))
#define SMAX_8H(m, n, d) THREE(0x4e606400, m, n, d)
#define SQADD_8H(m, n, d) THREE(0x4e600c00, m, n, d)
#define SSHL_4S(m, n, d) THREE(0x4ea04400, m, n, d)
// WIDEN adds the products of eight halfwords to the words of d and d+1, by SMLAL and SMLAL2.
#define WIDEN(m, n, d) THREE(0x0e608000, m, n, d); THREE(0x4e608000, m, n, d+1)
// NARROW saturates the words of n and n+1 to halfwords, by SQXTN and SQXTN2.
#define NARROW(n, d) THREE(0x0e614800, 0, n, d); THREE(0x4e614800, 0, n+1, d)

#define ZERO4(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16
// FMLA4 adds V0 to V3, times by, to the others. Where by is 1, that is a plain sum.
#define FMLA4(by, a, b, c, d) VFMLA V0.S4, by.S4, a.S4; VFMLA V1.S4, by.S4, b.S4; VFMLA V2.S4, by.S4, c.S4; VFMLA V3.S4, by.S4, d.S4
#define ONES(v) MOVW $0x3f800000, R15; VDUP R15, v.S4

// EACH_BAG goes through bags of a table's rows. The bag's row of x is in V16 to V23. For each listed row it
// does EACH, with that row's address in R11 and its gain in V31, and at the end of a bag it does AFTER.
#define EACH_BAG(EACH, AFTER) \
	MOVD x+0(FP), R0; MOVD xRow+8(FP), R1; MOVD table+16(FP), R2; MOVD tableRow+24(FP), R3; MOVD tableRows+32(FP), R4 \
	MOVD rows_base+40(FP), R5; MOVD rows_len+48(FP), R6; MOVD ends_base+64(FP), R7; MOVD ends_len+72(FP), R8 \
	MOVD gains_base+88(FP), R12; LSL $2, R3; MOVD $0, R9; ONES(V31) \
bag: \
	MOVD.P 8(R7), R10; CMP R6, R10; BHI done \
	ADD $64, R0, R13; VLD1 (R0), [V16.S4, V17.S4, V18.S4, V19.S4]; VLD1 (R13), [V20.S4, V21.S4, V22.S4, V23.S4] \
	CMP R10, R9; BGE closed \
row: \
	MOVW (R5)(R9<<2), R11; CMP R4, R11; BHS done \
	CBZ R12, gained; ADD R11<<2, R12, R14; VLD1R (R14), [V31.S4] \
gained: \
	MADD R3, R2, R11, R11; EACH \
	ADD $1, R9; CMP R10, R9; BLT row \
closed: \
	AFTER; ADD R1<<2, R0; SUBS $1, R8; BNE bag \
done: \
	CMP $0, R8; CSET EQ, R8; MOVB R8, ok+112(FP); RET

// func addRowSumsKernel(total, table []int16, lists []uint16, n int, floor int16) (used int)
TEXT ·addRowSumsKernel(SB), NOSPLIT, $0-96
	MOVD total_base+0(FP), R0
	MOVD total_len+8(FP), R1
	MOVD table_base+24(FP), R2
	MOVD table_len+32(FP), R3
	UDIV R1, R3               // the table's rows
	LSR  $5, R1, R4           // the panels that are left
	LSL  $1, R1               // a row's bytes
	MOVH floor+80(FP), R5
	VDUP R5, V31.H8

panel:
	VLD1 (R0), [V8.H8, V9.H8, V10.H8, V11.H8]
	MOVD lists_base+48(FP), R5
	MOVD lists_len+56(FP), R6 // the entries that are left
	MOVD n+72(FP), R7
	CBZ  R7, summed

list:
	CBZ     R6, fail
	MOVHU.P 2(R5), R8
	SUB     $1, R6
	SUBS    R8, R6
	BLT     fail
	ZERO4(V4, V5, V6, V7)
	CBZ     R8, raise

row:
	MOVHU.P 2(R5), R9
	CMP     R3, R9
	BHS     fail
	MADD    R1, R2, R9, R9
	VLD1    (R9), [V0.H8, V1.H8, V2.H8, V3.H8]
	VADD    V0.H8, V4.H8, V4.H8; VADD V1.H8, V5.H8, V5.H8; VADD V2.H8, V6.H8, V6.H8; VADD V3.H8, V7.H8, V7.H8
	SUBS    $1, R8
	BNE     row

raise:
	SMAX_8H(31, 4, 4); SMAX_8H(31, 5, 5); SMAX_8H(31, 6, 6); SMAX_8H(31, 7, 7)
	SQADD_8H(4, 8, 8); SQADD_8H(5, 9, 9); SQADD_8H(6, 10, 10); SQADD_8H(7, 11, 11)
	SUBS $1, R7
	BNE  list

summed:
	VST1.P [V8.H8, V9.H8, V10.H8, V11.H8], 64(R0)
	ADD    $64, R2
	SUBS   $1, R4
	BNE    panel
	MOVD   lists_len+56(FP), R5
	SUB    R6, R5
	MOVD   R5, used+88(FP)
	RET

fail:
	MOVD $-1, R5
	MOVD R5, used+88(FP)
	RET

// EIGHT adds the products of a pair of inputs, in V2 and V3, to the sums of eight outputs.
#define EIGHT(d) VLD2.P 32(R9), [V0.H8, V1.H8]; WIDEN(0, 2, d); WIDEN(1, 3, d)
#define RECTIFY(n, d) SSHL_4S(30, n, n); SSHL_4S(30, n+1, n+1); NARROW(n, d); SMAX_8H(31, d, d)

// func denseIntKernel(out, in, weights []int16, bias []int32, shift int)
TEXT ·denseIntKernel(SB), NOSPLIT, $0-104
	MOVD  out_base+0(FP), R0
	MOVD  out_len+8(FP), R1
	MOVD  weights_base+48(FP), R2
	MOVD  bias_base+72(FP), R3
	MOVD  shift+96(FP), R4
	NEG   R4, R4
	VDUP  R4, V30.S4
	VMOVI $0, V31.B16
	LSR   $5, R1, R4 // the panels that are left
	LSL   $2, R1
	SUB   $128, R1   // the bytes from the end of one pair's panel to the next's

panel:
	VLD1.P 64(R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1.P 64(R3), [V20.S4, V21.S4, V22.S4, V23.S4]
	MOVD   in_base+24(FP), R5
	MOVD   in_len+32(FP), R6
	MOVD   R2, R9
	LSR    $1, R6
	CBZ    R6, summed

pair:
	VLD2R.P 4(R5), [V2.H8, V3.H8]
	EIGHT(16); EIGHT(18); EIGHT(20); EIGHT(22)
	ADD     R1, R9
	SUBS    $1, R6
	BNE     pair

summed:
	RECTIFY(16, 0); RECTIFY(18, 1); RECTIFY(20, 2); RECTIFY(22, 3)
	VST1.P [V0.H8, V1.H8, V2.H8, V3.H8], 64(R0)
	ADD    $128, R2
	SUBS   $1, R4
	BNE    panel
	RET

#define SUM(a, b, c, d) VLD1.P 64(R11), [V0.S4, V1.S4, V2.S4, V3.S4]; FMLA4(V31, a, b, c, d)
#define SUM_ROW SUM(V16, V17, V18, V19); SUM(V20, V21, V22, V23)
#define STORE_X VST1 [V16.S4, V17.S4, V18.S4, V19.S4], (R0); VST1 [V20.S4, V21.S4, V22.S4, V23.S4], (R13)

// func sumRowsKernel(x *float32, xRow int, table *float32, tableRow, tableRows int, rows []int32, ends []int, gains []float32) (ok bool)
TEXT ·sumRowsKernel(SB), NOSPLIT, $0-113
	EACH_BAG(SUM_ROW, STORE_X)

// ADD_TO adds four registers, times V31, to the floats at R11, and moves that past them.
#define ADD_TO(a, b, c, d) \
	VLD1 (R11), [V0.S4, V1.S4, V2.S4, V3.S4] \
	VFMLA a.S4, V31.S4, V0.S4; VFMLA b.S4, V31.S4, V1.S4; VFMLA c.S4, V31.S4, V2.S4; VFMLA d.S4, V31.S4, V3.S4 \
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R11)
#define ADD_TO_ROW ADD_TO(V16, V17, V18, V19); ADD_TO(V20, V21, V22, V23)

// func addToRowsKernel(x *float32, xRow int, table *float32, tableRow, tableRows int, rows []int32, ends []int, gains []float32) (ok bool)
TEXT ·addToRowsKernel(SB), NOSPLIT, $0-113
	EACH_BAG(ADD_TO_ROW, NOP)

// TIMES adds a row's next number, at the address in r, times a row of b. STORE adds a row's sums to c. Both
// go on to the label if the tile has no more than n rows.
#define TIMES(r, a, b, c, d, n, label) VLD1R.P (r)(R4), [V4.S4]; FMLA4(V4, a, b, c, d); CMP $n, R0; BEQ label
#define STORE(a, b, c, d, n, label) MOVD R1, R11; ADD_TO(a, b, c, d); ADD R2<<2, R1; CMP $n, R0; BEQ label

// func tile(rows int, c *float32, cRow int, a *float32, aRow, aCol int, b *float32, bRow, depth int)
TEXT ·tile(SB), NOSPLIT, $0-72
	MOVD rows+0(FP), R0
	MOVD c+8(FP), R1
	MOVD cRow+16(FP), R2
	MOVD a+24(FP), R19
	MOVD aRow+32(FP), R3
	MOVD aCol+40(FP), R4
	MOVD b+48(FP), R5
	MOVD bRow+56(FP), R6
	MOVD depth+64(FP), R7
	LSL  $2, R4
	LSL  $2, R6
	ADD  R3<<2, R19, R20; ADD R3<<2, R20, R21; ADD R3<<2, R21, R22; ADD R3<<2, R22, R23; ADD R3<<2, R23, R24
	ZERO4(V5, V6, V7, V8); ZERO4(V9, V10, V11, V12); ZERO4(V13, V14, V15, V16)
	ZERO4(V17, V18, V19, V20); ZERO4(V21, V22, V23, V24); ZERO4(V25, V26, V27, V28)

loop:
	VLD1.P (R5)(R6), [V0.S4, V1.S4, V2.S4, V3.S4]
	TIMES(R19, V5, V6, V7, V8, 1, next)
	TIMES(R20, V9, V10, V11, V12, 2, next)
	TIMES(R21, V13, V14, V15, V16, 3, next)
	TIMES(R22, V17, V18, V19, V20, 4, next)
	TIMES(R23, V21, V22, V23, V24, 5, next)
	VLD1R.P (R24)(R4), [V4.S4]
	FMLA4(V4, V25, V26, V27, V28)

next:
	SUBS $1, R7
	BNE  loop
	ONES(V31)
	STORE(V5, V6, V7, V8, 1, done)
	STORE(V9, V10, V11, V12, 2, done)
	STORE(V13, V14, V15, V16, 3, done)
	STORE(V17, V18, V19, V20, 4, done)
	STORE(V21, V22, V23, V24, 5, done)
	STORE(V25, V26, V27, V28, 6, done)

done:
	RET
