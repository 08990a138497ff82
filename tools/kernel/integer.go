package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// eachPanel emits body for each panel of the columns of a parameter that is a slice of int16.
func eachPanel(param string, body func(at operand.Mem)) {
	at, panels := asm.Elements(param), asm.Len(param)
	build.SHRQ(operand.U8(logPanel), panels)
	asm.Repeat("panel", panels, func() {
		body(at)
		build.ADDQ(operand.U8(2*panel), at.Base)
	})
}

func addRowSums() {
	source.Func("addRowSumsKernel")
	table, width, lists, length := asm.Elements("table"), asm.Len("total"), asm.Elements("lists"), asm.Len("lists")
	last := asm.Len("table") // the greatest index at which a whole row can begin
	build.SUBQ(width, last)
	floor := asm.Y(build.VPBROADCASTW, asm.X(build.VMOVD, build.Load(build.Param("floor"), build.GP32())))
	used, fail := build.GP64(), operand.LabelRef("fail")
	eachPanel("total", func(at operand.Mem) {
		total := asm.Load(at, panel/2) // which counts floats
		build.XORQ(used, used)
		asm.Repeat("list", asm.Int("n"), func() {
			build.CMPQ(used, length)
			build.JGE(fail)
			rows := asm.R(build.MOVWQZX, lists.Idx(used, 2))
			build.LEAQ(operand.Mem{Base: used, Index: rows, Scale: 1, Disp: 1}, used)
			build.CMPQ(used, length)
			build.JGT(fail)
			sum, end := asm.Zeros(len(total)), asm.Address(lists.Idx(used, 2))
			// Counting up to zero from the list's end spares a pointer to its rows.
			build.NEGQ(rows)
			build.JZ(operand.LabelRef("summed"))
			build.Label("row")
			start := asm.R(build.MOVWQZX, end.Idx(rows, 2))
			build.IMULQ(width, start)
			build.CMPQ(start, last)
			build.JGT(fail)
			for i := range sum {
				build.VPADDW(table.Idx(start, 2).Offset(asm.Bytes*i), sum[i], sum[i])
			}
			build.INCQ(rows)
			build.JNZ(operand.LabelRef("row"))
			build.Label("summed")
			for i := range sum {
				build.VPADDSW(asm.Y(build.VPMAXSW, floor, sum[i]), total[i], total[i])
			}
		})
		asm.Store(total, at)
		build.ADDQ(operand.U8(2*panel), table.Base)
	})
	build.Store(used, build.Return("used"))
	asm.Return()
	build.Label("fail")
	build.Store(asm.R(build.MOVQ, operand.I32(-1)), build.Return("used"))
	asm.Return()
}

func denseInt() {
	source.Func("denseIntKernel")
	weights, bias, width := asm.Elements("weights"), asm.Elements("bias"), asm.Len("out")
	shift, zero := asm.X(build.VMOVQ, asm.Int("shift")), asm.Zeros(1)[0]
	eachPanel("out", func(out operand.Mem) {
		sum, in, pairs := asm.Load(bias, panel), asm.Elements("in"), asm.Len("in")
		row := operand.Mem{Base: asm.R(build.MOVQ, weights.Base)}
		build.SHRQ(operand.U8(1), pairs)
		asm.Repeat("pair", pairs, func() {
			pair := asm.Y(build.VPBROADCASTD, in)
			for i := range sum {
				build.VPADDD(asm.Y(build.VPMADDWD, row.Offset(asm.Bytes*i), pair), sum[i], sum[i])
			}
			build.ADDQ(operand.U8(4), in.Base)
			build.LEAQ(row.Idx(width, 4), row.Base)
		})
		shifted := func(i int) reg.VecVirtual { return asm.Y(build.VPSRAD, shift, sum[i]) }
		for i := 0; i < len(sum); i += 2 {
			packed := asm.Y(build.VPACKSSDW, shifted(i+1), shifted(i))
			build.VPERMQ(operand.U8(0b11_01_10_00), packed, packed) // packing interleaves the halves
			build.VMOVUPS(asm.Y(build.VPMAXSW, zero, packed), out.Offset(asm.Bytes*i/2))
		}
		build.ADDQ(operand.U32(4*panel), weights.Base)
		build.ADDQ(operand.U32(4*panel), bias.Base)
	})
	asm.Return()
}
