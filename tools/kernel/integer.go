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

func addRowSum() {
	asm.Func("addRowSumAVX2", "func(total, table []int16, rows []uint16, floor int16) (ok bool)")
	table, width := asm.Elements("table"), asm.Len("total")
	last := asm.Len("table") // the greatest index at which a whole row can begin
	build.SUBQ(width, last)
	floor := asm.Y(build.VPBROADCASTW, asm.X(build.VMOVD, build.Load(build.Param("floor"), build.GP32())))
	ok := build.GP8()
	build.MOVB(operand.U8(0), ok)
	eachPanel("total", func(total operand.Mem) {
		sum, next := asm.Zeros(2*panel/asm.Bytes), asm.Elements("rows")
		asm.Repeat("row", asm.Len("rows"), func() {
			start := asm.R(build.MOVWQZX, next)
			build.IMULQ(width, start)
			build.CMPQ(start, last)
			build.JGT(operand.LabelRef("done"))
			for i := range sum {
				build.VPADDW(table.Idx(start, 2).Offset(asm.Bytes*i), sum[i], sum[i])
			}
			build.ADDQ(operand.U8(2), next.Base)
		})
		for i := range sum {
			build.VPMAXSW(floor, sum[i], sum[i])
			build.VPADDSW(total.Offset(asm.Bytes*i), sum[i], sum[i])
		}
		asm.Store(sum, total)
		build.ADDQ(operand.U8(2*panel), table.Base)
	})
	build.MOVB(operand.U8(1), ok)
	build.Label("done")
	build.Store(ok, build.Return("ok"))
	asm.Return()
}

func denseInt() {
	asm.Func("denseIntAVX2", "func(out, in, weights []int16, bias []int32, shift int)")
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
