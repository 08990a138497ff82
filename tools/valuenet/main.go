// Command valuenet generates the value network's AVX2 and FMA kernels.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// The layers' widths, as in package valuenet, and the floats in a vector.
const (
	wide   = 64
	narrow = 32
	lanes  = asm.Lanes
)

func main() {
	build.ConstraintExpr("amd64")
	sumRows()
	sumCoarseRows()
	addRows()
	heads()
	dense()
	denseBack()
	build.Generate()
}

func sumRows() {
	asm.Func("sumRowsFMA", "func(sum *[64]float32, table *float32, rows []uint16)")
	out := asm.Pointer("sum")
	sum := asm.Load(out, wide)
	asm.EachRow(8, func(row operand.Mem, _ reg.Register) {
		for i := range sum {
			build.VADDPS(row.Offset(4*lanes*i), sum[i], sum[i])
		}
	})
	asm.Store(sum, out)
	asm.Return()
}

func sumCoarseRows() {
	asm.Func("sumCoarseRowsFMA", "func(sum *[64]float32, table *int16, rows []uint16, unit float32)")
	total := asm.Zeros(wide / (2 * lanes))
	asm.EachRow(7, func(row operand.Mem, _ reg.Register) {
		for i := range total {
			build.VPADDW(row.Offset(4*lanes*i), total[i], total[i])
		}
	})
	out, unit := asm.Pointer("sum"), asm.Broadcast("unit")
	for i := range total {
		for half := range 2 {
			x, at := build.YMM(), out.Offset(4*lanes*(2*i+half))
			build.VEXTRACTI128(operand.U8(half), total[i], x.AsX())
			build.VPMOVSXWD(x.AsX(), x)
			build.VCVTDQ2PS(x, x)
			build.VFMADD213PS(at, unit, x)
			build.VMOVUPS(x, at)
		}
	}
	asm.Return()
}

func addRows() {
	asm.Func("addRowsFMA", "func(table *float32, rows []uint16, step *[64]float32, gains *float32)")
	step, gains := asm.Load(asm.Pointer("step"), wide), asm.Pointer("gains")
	asm.EachRow(8, func(row operand.Mem, index reg.Register) {
		gain := build.YMM()
		build.VBROADCASTSS(gains.Idx(index, 4), gain)
		for i := range step {
			t := build.YMM()
			build.VMOVUPS(row.Offset(4*lanes*i), t)
			build.VFMADD231PS(gain, step[i], t)
			build.VMOVUPS(t, row.Offset(4*lanes*i))
		}
	})
	asm.Return()
}

// leak emits v = max(v, v*slope).
func leak(v []reg.VecVirtual, slope reg.VecVirtual) {
	for i := range v {
		t := build.YMM()
		build.VMULPS(v[i], slope, t)
		build.VMAXPS(v[i], t, v[i])
	}
}

func dense() {
	asm.Func("denseFMA", "func(out *[32]float32, in *[64]float32, weights *[2048]float32, slope float32)")
	out, in, weights, slope := asm.Pointer("out"), asm.Pointer("in"), asm.Pointer("weights"), asm.Broadcast("slope")
	x := asm.Load(in, wide)
	leak(x, slope)
	asm.Store(x, in)

	// Even and odd inputs have their own sums, to hide the latency of FMA.
	sums := [2][]reg.VecVirtual{asm.Load(out, narrow), asm.Zeros(narrow / lanes)}
	left := build.GP64()
	build.MOVQ(operand.U32(wide/2), left)
	build.Label("pair")
	for i, sum := range sums {
		input := build.YMM()
		build.VBROADCASTSS(in.Offset(4*i), input)
		for j := range sum {
			build.VFMADD231PS(weights.Offset(4*(narrow*i+lanes*j)), input, sum[j])
		}
	}
	build.ADDQ(operand.U8(4*2), in.Base)
	build.ADDQ(operand.U32(4*2*narrow), weights.Base)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("pair"))
	for j := range sums[0] {
		build.VADDPS(sums[1][j], sums[0][j], sums[0][j])
	}
	leak(sums[0], slope)
	asm.Store(sums[0], out)
	asm.Return()
}

func denseBack() {
	asm.Func("denseBackFMA", "func(inStep, in *[64]float32, weights *[2048]float32, step *[32]float32)")
	inStep, in, weights := asm.Pointer("inStep"), asm.Pointer("in"), asm.Pointer("weights")
	step := asm.Load(asm.Pointer("step"), narrow)
	left := build.GP64()
	build.MOVQ(operand.U32(wide), left)
	build.Label("input")
	input, dot := build.YMM(), build.YMM()
	build.VBROADCASTSS(in, input)
	row := asm.Load(weights, narrow)
	build.VMULPS(row[0], step[0], dot)
	for j := range row {
		if j > 0 {
			build.VFMADD231PS(row[j], step[j], dot)
		}
		build.VFMADD231PS(input, step[j], row[j])
	}
	asm.Store(row, weights)
	half := build.XMM()
	build.VEXTRACTF128(operand.U8(1), dot, half)
	build.VADDPS(dot.AsX(), half, half)
	build.VMOVHLPS(half, half, dot.AsX())
	build.VADDPS(dot.AsX(), half, half)
	build.VMOVSHDUP(half, dot.AsX())
	build.VADDSS(dot.AsX(), half, half)
	build.VMOVSS(half, inStep)
	build.ADDQ(operand.U8(4), in.Base)
	build.ADDQ(operand.U8(4), inStep.Base)
	build.ADDQ(operand.U32(4*narrow), weights.Base)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("input"))
	asm.Return()
}

func heads() {
	asm.Func("headsFMA", "func(in *[32]float32, weights *[64]float32) (win, share float32)")
	in, weights := asm.Load(asm.Pointer("in"), narrow), asm.Pointer("weights")
	var sums [2]reg.VecVirtual
	for head := range sums {
		sums[head] = asm.Zeros(1)[0]
		for i := range in {
			build.VFMADD231PS(weights.Offset(4*(narrow*head+lanes*i)), in[i], sums[head])
		}
	}
	both := asm.Y(build.VHADDPS, sums[1], sums[0])
	half := asm.X(build.VADDPS, both.AsX(), asm.X(build.VEXTRACTF128, operand.U8(1), both))
	half = asm.X(build.VHADDPS, half, half)
	build.Store(half, build.Return("win"))
	build.Store(asm.X(build.VMOVSHDUP, half), build.Return("share"))
	asm.Return()
}
