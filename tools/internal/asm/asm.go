// Package asm holds the pieces of AVX2 code that the kernels' generators share.
package asm

import (
	"log"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The bytes and the floats in a vector.
const (
	Bytes = 32
	Lanes = 8
)

// Return ends a function.
func Return() {
	build.VZEROUPPER()
	build.RET()
}

// Int returns a register that holds a parameter.
func Int(param string) reg.Register { return build.Load(build.Param(param), build.GP64()) }

// Pointer returns the memory that a parameter points to.
func Pointer(param string) operand.Mem { return operand.Mem{Base: Int(param)} }

// Elements returns the memory of a parameter that is a slice.
func Elements(param string) operand.Mem {
	return operand.Mem{Base: build.Load(build.Param(param).Base(), build.GP64())}
}

// Len returns a register that holds the length of a parameter that is a slice.
func Len(param string) reg.Register { return build.Load(build.Param(param).Len(), build.GP64()) }

// Argument returns the memory that holds a parameter itself.
func Argument(param string) operand.Mem {
	at, err := build.Param(param).Resolve()
	if err != nil {
		log.Fatal(err)
	}
	return at.Addr
}

// Broadcast returns a vector of copies of a float parameter. To load it first would take an SSE
// instruction, and one of those after an AVX one can cost 100 ns.
func Broadcast(param string) reg.VecVirtual { return Y(build.VBROADCASTSS, Argument(param)) }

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
		v[i] = Y(build.VMOVUPS, from.Offset(Bytes*i))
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
