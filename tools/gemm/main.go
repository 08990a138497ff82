// Command gemm writes the assembly kernels of internal/gemm.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tileRows = 6
	lanes    = 8  // floats in a register
	width    = 32 // bytes in a register
)

func main() {
	build.ConstraintExpr("amd64")
	for rows := 1; rows <= tileRows; rows++ {
		tile(rows)
	}
	elementwise("addFMA", "adds src to dst", func(d, s, _ reg.VecVirtual) {
		build.VADDPS(s, d, d)
	})
	elementwise("reluFMA", "sets dst to the greater of src and 0", func(d, s, zero reg.VecVirtual) {
		build.VMAXPS(s, zero, d) // in this order, a NaN comes through
	})
	elementwise("gateFMA", "clears dst where src is 0", func(d, s, zero reg.VecVirtual) {
		const notEqual = 4
		build.VCMPPS(operand.U8(notEqual), zero, s, s)
		build.VANDPS(s, d, d)
	})
	build.Generate()
}

// tile writes the kernel that keeps rows×16 sums in registers. Six rows take
// twelve of the sixteen, and leave two for b and two for a.
func tile(rows int) {
	name := fmt.Sprintf("tile%d", rows)
	build.TEXT(name, build.NOSPLIT, "func(c *float32, cRow int, a *float32, aRow, aCol int, b *float32, bRow, depth int)")
	build.Doc(fmt.Sprintf("%s adds to c, %d×16, the product of a and b. Strides count floats.", name, rows))
	build.Pragma("noescape")
	load := func(param string) reg.Register { return build.Load(build.Param(param), build.GP64()) }
	c, cRow, a, aRow, aCol := load("c"), load("cRow"), load("a"), load("aRow"), load("aCol")
	b, bRow, depth := load("b"), load("bRow"), load("depth")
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
	build.VMOVUPS(operand.Mem{Base: b, Disp: width}, right)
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
			at := operand.Mem{Base: c, Disp: j * width}
			build.VADDPS(at, sum, sum)
			build.VMOVUPS(sum, at)
		}
		build.ADDQ(cRow, c)
	}
	build.VZEROUPPER()
	build.RET()
}

// elementwise writes a kernel that replaces each register d of dst by what op
// makes of it and of the same register s of src.
func elementwise(name, does string, op func(d, s, zero reg.VecVirtual)) {
	build.TEXT(name, build.NOSPLIT, "func(dst, src *float32, n int)")
	build.Doc(fmt.Sprintf("%s %s, for n floats, a positive multiple of %d.", name, does, lanes))
	build.Pragma("noescape")
	dst := operand.Mem{Base: build.Load(build.Param("dst"), build.GP64())}
	src := operand.Mem{Base: build.Load(build.Param("src"), build.GP64())}
	n := build.Load(build.Param("n"), build.GP64())
	d, s, zero := build.YMM(), build.YMM(), build.YMM()
	build.VXORPS(zero, zero, zero)

	build.Label("loop")
	build.VMOVUPS(dst, d)
	build.VMOVUPS(src, s)
	op(d, s, zero)
	build.VMOVUPS(d, dst)
	build.ADDQ(operand.U8(width), dst.Base)
	build.ADDQ(operand.U8(width), src.Base)
	build.SUBQ(operand.U8(lanes), n)
	build.JNZ(operand.LabelRef("loop"))
	build.VZEROUPPER()
	build.RET()
}
