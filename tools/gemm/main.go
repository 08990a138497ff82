// Command gemm writes the assembly kernels of internal/nn/gemm.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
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
	scale()
	adam()
	eachBag("sumRowsFMA", "adds to each row of x the table's rows in its bag",
		func(sum reg.VecVirtual, row operand.Mem) { build.VADDPS(row, sum, sum) },
		func(sum reg.VecVirtual, x operand.Mem) { build.VMOVUPS(sum, x) })
	eachBag("addToRowsFMA", "adds each row of x to the table's rows in its bag",
		func(x reg.VecVirtual, row operand.Mem) {
			sum := build.YMM()
			build.VADDPS(row, x, sum)
			build.VMOVUPS(sum, row)
		}, func(reg.VecVirtual, operand.Mem) {})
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

// panel is the number of floats of each row that the kernels on listed rows take.
const panel = 4 * lanes

// eachBag writes a kernel that goes through bags of a table's rows, each with its row of x. That row
// is in registers, for which each does its part with every listed row, and after with x itself.
func eachBag(name, does string, each, after func(x reg.VecVirtual, at operand.Mem)) {
	build.TEXT(name, build.NOSPLIT, "func(x *float32, xRow int, table *float32, tableRow, tableRows int, rows []int32, ends []int) (ok bool)")
	build.Doc(
		fmt.Sprintf("%s %s, for %d columns and at least one bag.", name, does, panel),
		"Strides count floats. It stops and reports false at an index that is out of range.")
	build.Pragma("noescape")
	load := func(c gotypes.Component) reg.Register { return build.Load(c, build.GP64()) }
	x, xRow := operand.Mem{Base: load(build.Param("x"))}, load(build.Param("xRow"))
	table, tableRow, tableRows := load(build.Param("table")), load(build.Param("tableRow")), load(build.Param("tableRows"))
	rows, numRows := load(build.Param("rows").Base()), load(build.Param("rows").Len())
	ends, bags := load(build.Param("ends").Base()), load(build.Param("ends").Len())
	next, end, row, ok := build.GP64(), build.GP64(), build.GP64(), build.GP8()
	build.SHLQ(operand.U8(2), xRow)
	build.SHLQ(operand.U8(2), tableRow)
	build.XORQ(next, next)
	var regs [panel / lanes]reg.VecVirtual
	forEach := func(at operand.Mem, do func(reg.VecVirtual, operand.Mem)) {
		for i := range regs {
			if regs[i] == nil {
				regs[i] = build.YMM()
			}
			do(regs[i], at.Offset(i*width))
		}
	}

	build.Label("bag")
	build.MOVQ(operand.Mem{Base: ends}, end)
	build.CMPQ(end, numRows)
	build.JHI(operand.LabelRef("done"))
	forEach(x, func(r reg.VecVirtual, at operand.Mem) { build.VMOVUPS(at, r) })
	build.JMP(operand.LabelRef("test"))

	build.Label("row")
	build.MOVLQSX(operand.Mem{Base: rows, Index: next, Scale: 4}, row)
	build.CMPQ(row, tableRows)
	build.JCC(operand.LabelRef("done"))
	build.IMULQ(tableRow, row)
	build.ADDQ(table, row)
	forEach(operand.Mem{Base: row}, each)
	build.INCQ(next)
	build.Label("test")
	build.CMPQ(next, end)
	build.JLT(operand.LabelRef("row"))

	forEach(x, after)
	build.ADDQ(xRow, x.Base)
	build.ADDQ(operand.U8(8), ends)
	build.DECQ(bags)
	build.JNZ(operand.LabelRef("bag"))

	build.Label("done")
	build.TESTQ(bags, bags)
	build.SETEQ(ok)
	build.Store(ok, build.Return("ok"))
	build.VZEROUPPER()
	build.RET()
}
