package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// eachVector emits body for the parameter n's floats, a vector at a time, and ends the function.
func eachVector(body func(), moving ...operand.Mem) {
	vectors := asm.Int("n")
	build.SHRQ(operand.U8(3), vectors)
	asm.Repeat("vector", vectors, func() {
		body()
		for _, m := range moving {
			build.ADDQ(operand.U8(asm.Bytes), m.Base)
		}
	})
	asm.Return()
}

func add() {
	source.Func("addFMA")
	dst, src := asm.Pointer("dst"), asm.Pointer("src")
	eachVector(func() { build.VMOVUPS(asm.Y(build.VADDPS, src, asm.Y(build.VMOVUPS, dst)), dst) }, dst, src)
}

func gate() {
	const notEqual = 4
	source.Func("gateFMA")
	grad, y, zero := asm.Pointer("grad"), asm.Pointer("y"), asm.Zeros(1)[0]
	eachVector(func() {
		build.VMOVUPS(asm.Y(build.VANDPS, grad, asm.Y(build.VCMPPS, operand.U8(notEqual), y, zero)), grad)
	}, grad, y)
}

func relu() {
	source.Func("reluFMA")
	x, slope := asm.Pointer("x"), asm.Broadcast("slope")
	eachVector(func() { build.VMOVUPS(asm.Y(build.VMAXPS, x, asm.Y(build.VMULPS, x, slope)), x) }, x)
}

func scale() {
	source.Func("scaleFMA")
	x, by := asm.Pointer("x"), asm.Broadcast("by")
	eachVector(func() { build.VMOVUPS(asm.Y(build.VMULPS, x, by), x) }, x)
}

func adam() {
	source.Func("adamFMA")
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

func rmsProp() {
	source.Func("rmsPropFMA")
	x, grad, squares := asm.Pointer("x"), asm.Pointer("grad"), asm.Pointer("squares")
	rate, memory, floor, zero := asm.Broadcast("rate"), asm.Broadcast("memory"), asm.Broadcast("floor"), asm.Zeros(1)[0]
	eachVector(func() {
		g, square := asm.Y(build.VMOVUPS, grad), asm.Y(build.VMOVAPS, floor)
		build.VMOVUPS(zero, grad)
		build.VFMADD231PS(g, g, square)
		build.VFMADD231PS(squares, memory, square)
		build.VMOVUPS(square, squares)
		quotient := asm.Y(build.VDIVPS, asm.Y(build.VSQRTPS, square), g)
		build.VMOVUPS(asm.Into(asm.Y(build.VMOVUPS, x), build.VFNMADD231PS, quotient, rate), x)
	}, x, grad, squares)
}
