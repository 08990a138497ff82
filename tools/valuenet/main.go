// Command valuenet generates the value network's AVX2 and FMA kernels.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layers' widths, as in package valuenet, and the floats in a vector.
const (
	wide   = 64
	narrow = 32
	lanes  = 8
)

func main() {
	build.ConstraintExpr("amd64")
	sumRows()
	sumCoarseRows()
	addRows()
	dense()
	denseBack()
	build.Generate()
}

func pointer(name string) operand.Mem {
	return operand.Mem{Base: build.Load(build.Param(name), build.GP64())}
}

func load(from operand.Mem, floats int) []reg.VecVirtual {
	v := make([]reg.VecVirtual, floats/lanes)
	for i := range v {
		v[i] = build.YMM()
		build.VMOVUPS(from.Offset(4*lanes*i), v[i])
	}
	return v
}

func store(v []reg.VecVirtual, to operand.Mem) {
	for i := range v {
		build.VMOVUPS(v[i], to.Offset(4*lanes*i))
	}
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

// eachRow emits body for each row of the table that the parameter rows lists.
func eachRow(logRowBytes uint8, body func(row operand.Mem, index reg.Register)) {
	table := pointer("table")
	next := build.Load(build.Param("rows").Base(), build.GP64())
	left := build.Load(build.Param("rows").Len(), build.GP64())
	build.TESTQ(left, left)
	build.JZ(operand.LabelRef("done"))
	build.Label("row")
	index, row := build.GP64(), build.GP64()
	build.MOVWQZX(operand.Mem{Base: next}, index)
	build.MOVQ(index, row)
	build.SHLQ(operand.U8(logRowBytes), row)
	build.ADDQ(table.Base, row)
	body(operand.Mem{Base: row}, index)
	build.ADDQ(operand.U8(2), next)
	build.DECQ(left)
	build.JNZ(operand.LabelRef("row"))
	build.Label("done")
}

func sumRows() {
	build.TEXT("sumRowsFMA", build.NOSPLIT, "func(sum *[64]float32, table *float32, rows []uint16)")
	build.Pragma("noescape")
	out := pointer("sum")
	sum := load(out, wide)
	eachRow(8, func(row operand.Mem, _ reg.Register) {
		for i := range sum {
			build.VADDPS(row.Offset(4*lanes*i), sum[i], sum[i])
		}
	})
	store(sum, out)
	finish()
}

func sumCoarseRows() {
	build.TEXT("sumCoarseRowsFMA", build.NOSPLIT, "func(sum *[64]float32, table *int16, rows []uint16, unit float32)")
	build.Pragma("noescape")
	total := make([]reg.VecVirtual, wide/(2*lanes))
	for i := range total {
		total[i] = build.YMM()
		build.VPXOR(total[i], total[i], total[i])
	}
	eachRow(7, func(row operand.Mem, _ reg.Register) {
		for i := range total {
			build.VPADDW(row.Offset(4*lanes*i), total[i], total[i])
		}
	})
	out, unit := pointer("sum"), broadcast("unit")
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
	finish()
}

func addRows() {
	build.TEXT("addRowsFMA", build.NOSPLIT, "func(table *float32, rows []uint16, step *[64]float32, gains *float32)")
	build.Pragma("noescape")
	step, gains := load(pointer("step"), wide), pointer("gains")
	eachRow(8, func(row operand.Mem, index reg.Register) {
		gain := build.YMM()
		build.VBROADCASTSS(gains.Idx(index, 4), gain)
		for i := range step {
			t := build.YMM()
			build.VMOVUPS(row.Offset(4*lanes*i), t)
			build.VFMADD231PS(gain, step[i], t)
			build.VMOVUPS(t, row.Offset(4*lanes*i))
		}
	})
	finish()
}

// leak emits v = max(v, v*slope).
func leak(v []reg.VecVirtual, slope reg.VecVirtual) {
	for i := range v {
		t := build.YMM()
		build.VMULPS(v[i], slope, t)
		build.VMAXPS(v[i], t, v[i])
	}
}

func broadcast(param string) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTSS(build.Load(build.Param(param), build.XMM()), v)
	return v
}

func dense() {
	build.TEXT("denseFMA", build.NOSPLIT, "func(out *[32]float32, in *[64]float32, weights *[2048]float32, slope float32)")
	build.Pragma("noescape")
	out, in, weights, slope := pointer("out"), pointer("in"), pointer("weights"), broadcast("slope")
	x := load(in, wide)
	leak(x, slope)
	store(x, in)

	// Even and odd inputs have their own sums, to hide the latency of FMA.
	sums := [2][]reg.VecVirtual{load(out, narrow), make([]reg.VecVirtual, narrow/lanes)}
	for j := range sums[1] {
		sums[1][j] = build.YMM()
		build.VXORPS(sums[1][j], sums[1][j], sums[1][j])
	}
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
	store(sums[0], out)
	finish()
}

func denseBack() {
	build.TEXT("denseBackFMA", build.NOSPLIT, "func(inStep, in *[64]float32, weights *[2048]float32, step *[32]float32)")
	build.Pragma("noescape")
	inStep, in, weights := pointer("inStep"), pointer("in"), pointer("weights")
	step := load(pointer("step"), narrow)
	left := build.GP64()
	build.MOVQ(operand.U32(wide), left)
	build.Label("input")
	input, dot := build.YMM(), build.YMM()
	build.VBROADCASTSS(in, input)
	row := load(weights, narrow)
	build.VMULPS(row[0], step[0], dot)
	for j := range row {
		if j > 0 {
			build.VFMADD231PS(row[j], step[j], dot)
		}
		build.VFMADD231PS(input, step[j], row[j])
	}
	store(row, weights)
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
	finish()
}
