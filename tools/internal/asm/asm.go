// Package asm holds the pieces of AVX2 code that the kernels' generators share.
package asm

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The bytes and the floats in a vector.
const (
	Bytes = 32
	Lanes = 8
)

// Func begins a function that keeps none of its pointers.
func Func(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

// Return ends a function.
func Return() {
	build.VZEROUPPER()
	build.RET()
}

// Pointer returns the memory that a parameter points to.
func Pointer(param string) operand.Mem {
	return operand.Mem{Base: build.Load(build.Param(param), build.GP64())}
}

// Broadcast returns a vector of copies of a float parameter.
func Broadcast(param string) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTSS(build.Load(build.Param(param), build.XMM()), v)
	return v
}

// Zeros returns n vectors of zeros.
func Zeros(n int) []reg.VecVirtual {
	v := make([]reg.VecVirtual, n)
	for i := range v {
		v[i] = build.YMM()
		build.VPXOR(v[i], v[i], v[i])
	}
	return v
}

// Load returns vectors that hold so many floats from memory.
func Load(from operand.Mem, floats int) []reg.VecVirtual {
	v := make([]reg.VecVirtual, floats/Lanes)
	for i := range v {
		v[i] = build.YMM()
		build.VMOVUPS(from.Offset(Bytes*i), v[i])
	}
	return v
}

// Store writes vectors to memory.
func Store(v []reg.VecVirtual, to operand.Mem) {
	for i := range v {
		build.VMOVUPS(v[i], to.Offset(Bytes*i))
	}
}

// Repeat emits a loop that counts left down to zero. The name must be unique in the function.
func Repeat(name string, left reg.Register, body func()) {
	build.TESTQ(left, left)
	build.JZ(operand.LabelRef(name + "_done"))
	build.Label(name)
	body()
	build.DECQ(left)
	build.JNZ(operand.LabelRef(name))
	build.Label(name + "_done")
}

// EachRow emits body for each row of the parameter table that the parameter rows lists.
func EachRow(logRowBytes uint8, body func(row operand.Mem, index reg.Register)) {
	table := Pointer("table")
	next := operand.Mem{Base: build.Load(build.Param("rows").Base(), build.GP64())}
	rows := func(n int) func() {
		return func() {
			for i := range n {
				index := R(build.MOVWQZX, next.Offset(2*i))
				body(table.Idx(R(build.IMUL3Q, operand.U32(1<<logRowBytes), index), 1), index)
			}
			build.ADDQ(operand.U8(2*n), next.Base)
		}
	}
	fours := build.Load(build.Param("rows").Len(), build.GP64())
	rest := R(build.MOVQ, fours)
	build.SHRQ(operand.U8(2), fours)
	build.ANDQ(operand.U8(3), rest)
	Repeat("four_rows", fours, rows(4))
	Repeat("row", rest, rows(1))
}
