package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

func sumRows() {
	eachBag("sumRowsKernel", true, func(sum reg.VecVirtual, row operand.Mem, gain reg.VecVirtual) {
		if gain == nil {
			build.VADDPS(row, sum, sum)
		} else {
			build.VFMADD231PS(row, gain, sum)
		}
	})
}

func addToRows() {
	eachBag("addToRowsKernel", false, func(x reg.VecVirtual, row operand.Mem, gain reg.VecVirtual) {
		if gain == nil {
			build.VMOVUPS(asm.Y(build.VADDPS, row, x), row)
		} else {
			build.VMOVUPS(asm.Into(asm.Y(build.VMOVUPS, row), build.VFMADD231PS, gain, x), row)
		}
	})
}

// eachBag writes a kernel that goes through bags of a table's rows, each with its row of x. That row
// is in registers, for which each does its part with every listed row. There is a loop with gains, and
// one without, where each is given nil.
func eachBag(name string, changesX bool, each func(x reg.VecVirtual, row operand.Mem, gain reg.VecVirtual)) {
	source.Func(name)
	x, xRow := asm.Pointer("x"), asm.Int("xRow")
	table, tableRow, tableRows := asm.Pointer("table"), asm.Int("tableRow"), asm.Int("tableRows")
	rows, numRows, gains := asm.Elements("rows"), asm.Len("rows"), asm.Elements("gains")
	ends, bags := asm.Elements("ends"), asm.Len("ends")
	next, ok := build.GP64(), build.GP8()
	build.SHLQ(operand.U8(2), xRow)
	build.SHLQ(operand.U8(2), tableRow)
	build.XORQ(next, next)

	asm.Repeat("bag", bags, func() {
		end := asm.R(build.MOVQ, ends)
		build.CMPQ(end, numRows)
		build.JHI(operand.LabelRef("bag_done"))
		regs := asm.Load(x, panel)
		loop := func(label string, gained bool) {
			build.Label(label)
			row := asm.R(build.MOVLQSX, rows.Idx(next, 4))
			build.CMPQ(row, tableRows)
			build.JCC(operand.LabelRef("bag_done"))
			var gain reg.VecVirtual
			if gained {
				gain = asm.Y(build.VBROADCASTSS, gains.Idx(row, 4))
			}
			build.IMULQ(tableRow, row)
			build.ADDQ(table.Base, row)
			for i, r := range regs {
				each(r, operand.Mem{Base: row, Disp: i * asm.Bytes}, gain)
			}
			build.INCQ(next)
			build.CMPQ(next, end)
			build.JLT(operand.LabelRef(label))
		}
		build.CMPQ(next, end)
		build.JGE(operand.LabelRef("rows_done"))
		build.TESTQ(gains.Base, gains.Base)
		build.JZ(operand.LabelRef("plain"))
		loop("gained", true)
		build.JMP(operand.LabelRef("rows_done"))
		loop("plain", false)
		build.Label("rows_done")
		if changesX {
			asm.Store(regs, x)
		}
		build.ADDQ(xRow, x.Base)
		build.ADDQ(operand.U8(8), ends.Base)
	})
	build.TESTQ(bags, bags)
	build.SETEQ(ok)
	build.Store(ok, build.Return("ok"))
	asm.Return()
}
