// Package asm holds the pieces of AVX2 code that the kernels' generators share.
package asm

import (
	"encoding/binary"
	"fmt"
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

// Y emits an instruction whose last operand is a new vector, and returns that. Operands are in the
// assembler's order, so Y(build.VPSUBB, a, b) is b - a.
func Y(instruction any, inputs ...operand.Op) reg.VecVirtual {
	return Into(build.YMM(), instruction, inputs...)
}

// X is [Y] for half a vector.
func X(instruction any, inputs ...operand.Op) reg.VecVirtual {
	return Into(build.XMM(), instruction, inputs...)
}

// R is [Y] for a 64-bit register.
func R(instruction any, inputs ...operand.Op) reg.GPVirtual {
	return Into(build.GP64(), instruction, inputs...)
}

// Into is [Y] for a given last operand.
func Into[T operand.Op](result T, instruction any, in ...operand.Op) T {
	switch emit := instruction.(type) {
	case func(...operand.Op):
		emit(append(in, result)...)
	case func(_, _ operand.Op):
		emit(in[0], result)
	case func(_, _, _ operand.Op):
		emit(in[0], in[1], result)
	case func(_, _, _, _ operand.Op):
		emit(in[0], in[1], in[2], result)
	default:
		log.Fatalf("%T is not an instruction", instruction)
	}
	return result
}

// Signs returns a register that holds the high bit of each of a vector's bytes.
func Signs(v reg.VecVirtual) reg.GPVirtual {
	r := build.GP64()
	build.VPMOVMSKB(v, r.As32())
	return r
}

var tables = map[string]operand.Mem{}

// Table returns read-only memory that holds n values, the ith of which is value(i). Later calls
// with the same name return the same.
func Table[T uint8 | uint16 | uint32 | uint64 | float32](name string, n int, value func(i int) T) operand.Mem {
	if m, ok := tables[name]; ok {
		return m
	}
	var data []byte
	for i := range n {
		data, _ = binary.Append(data, binary.LittleEndian, value(i))
	}
	tables[name] = build.GLOBL(name, build.RODATA|build.NOPTR)
	for at := 0; at < len(data); at += 8 {
		build.DATA(at, operand.U64(binary.LittleEndian.Uint64(data[at:])))
	}
	return tables[name]
}

// Constant returns a read-only vector that repeats the values.
func Constant[T uint8 | uint16 | uint32 | uint64 | float32](name string, values ...T) operand.Mem {
	return Table(name, Bytes/binary.Size(values[0]), func(i int) T { return values[i%len(values)] })
}

// Address returns m as an offset from a register, so that it can be indexed.
func Address(m operand.Mem) operand.Mem { return operand.Mem{Base: R(build.LEAQ, m)} }

// Every returns a read-only vector of copies of a byte.
func Every(b uint8) operand.Mem { return Constant(fmt.Sprintf("every%02x", b), b) }

// Copies returns a vector of copies of a register's low byte.
func Copies(r reg.Register) reg.VecVirtual { return Y(build.VPBROADCASTB, X(build.VMOVQ, r)) }

// Bits returns the mask that gives each of 32 bytes its own bit of an octet.
func Bits() operand.Mem { return Constant[uint64]("bits", 0x8040201008040201) }
