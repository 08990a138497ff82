package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// tile writes the kernel that keeps rows×16 sums in registers. Six rows take
// twelve of the sixteen, and leave two for b and two for a.
func tile(rows int) {
	name := fmt.Sprintf("tile%d", rows)
	asm.Func(name, "func(c *float32, cRow int, a *float32, aRow, aCol int, b *float32, bRow, depth int)")
	build.Doc(fmt.Sprintf("%s adds to c, %d×16, the product of a and b. Strides count floats.", name, rows))
	c, cRow, a, aRow, aCol := asm.Int("c"), asm.Int("cRow"), asm.Int("a"), asm.Int("aRow"), asm.Int("aCol")
	b, bRow, depth := asm.Int("b"), asm.Int("bRow"), asm.Int("depth")
	for _, stride := range []reg.Register{cRow, aRow, aCol, bRow} {
		build.SHLQ(operand.U8(2), stride)
	}
	// An address reaches two rows past its base, so every third row has a base.
	bases := []reg.Register{a}
	if rows > 3 {
		lower := build.GP64()
		build.LEAQ(operand.Mem{Base: a, Index: aRow, Scale: 2}, lower)
		build.ADDQ(aRow, lower)
		bases = append(bases, lower)
	}
	sums := make([][2]reg.VecVirtual, rows)
	for i := range sums {
		for j := range sums[i] {
			sum := build.YMM()
			build.VXORPS(sum, sum, sum)
			sums[i][j] = sum
		}
	}

	build.Label("loop")
	left, right := build.YMM(), build.YMM()
	build.VMOVUPS(operand.Mem{Base: b}, left)
	build.VMOVUPS(operand.Mem{Base: b, Disp: asm.Bytes}, right)
	for i, sum := range sums {
		at, x := operand.Mem{Base: bases[i/3]}, build.YMM()
		if i%3 > 0 {
			at.Index, at.Scale = aRow, uint8(i%3)
		}
		build.VBROADCASTSS(at, x)
		build.VFMADD231PS(left, x, sum[0])
		build.VFMADD231PS(right, x, sum[1])
	}
	for _, base := range bases {
		build.ADDQ(aCol, base)
	}
	build.ADDQ(bRow, b)
	build.DECQ(depth)
	build.JNZ(operand.LabelRef("loop"))

	for _, row := range sums {
		for j, sum := range row {
			at := operand.Mem{Base: c, Disp: j * asm.Bytes}
			build.VADDPS(at, sum, sum)
			build.VMOVUPS(sum, at)
		}
		build.ADDQ(cRow, c)
	}
	asm.Return()
}
