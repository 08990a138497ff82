package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// eachVector emits body for the parameter n's floats, a vector at a time, and ends the function.
func eachVector(body func(), moving ...operand.Mem) {
	vectors := build.Load(build.Param("n"), build.GP64())
	build.SHRQ(operand.U8(3), vectors)
	asm.Repeat("vector", vectors, func() {
		body()
		for _, m := range moving {
			build.ADDQ(operand.U8(asm.Bytes), m.Base)
		}
	})
	asm.Return()
}

func scale() {
	asm.Func("scaleFMA", "func(x *float32, n int, by float32)")
	x, by := asm.Pointer("x"), asm.Broadcast("by")
	eachVector(func() { build.VMOVUPS(asm.Y(build.VMULPS, x, by), x) }, x)
}

func adam() {
	asm.Func("adamFMA", "func(x, grad, mean, square *float32, n int, rates *float32)")
	x, grad, mean, square, rates := asm.Pointer("x"), asm.Pointer("grad"), asm.Pointer("mean"), asm.Pointer("square"), asm.Pointer("rates")
	var r [7]reg.VecVirtual
	for i := range r {
		r[i] = asm.Y(build.VBROADCASTSS, rates.Offset(4*i))
	}
	memory, uptake, squareMemory, squareUptake, floor, epsilon, step := r[0], r[1], r[2], r[3], r[4], r[5], r[6]
	times := func(a, b operand.Op) reg.VecVirtual { return asm.Y(build.VMULPS, a, b) }
	plus := func(a, b operand.Op) reg.VecVirtual { return asm.Y(build.VADDPS, a, b) }
	eachVector(func() {
		m := plus(floor, plus(times(mean, memory), times(grad, uptake)))
		s := plus(floor, plus(times(square, squareMemory), times(grad, times(grad, squareUptake))))
		build.VMOVUPS(m, mean)
		build.VMOVUPS(s, square)
		move := asm.Y(build.VDIVPS, plus(epsilon, asm.Y(build.VSQRTPS, s)), times(step, m))
		build.VMOVUPS(asm.Y(build.VSUBPS, move, asm.Y(build.VMOVUPS, x)), x)
	}, x, grad, mean, square)
}
