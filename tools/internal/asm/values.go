package asm

import (
	"encoding/binary"
	"fmt"
	"log"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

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

// Octets returns the shuffle that gives each of 32 bytes the octet of a word in which its bit lies.
func Octets() operand.Mem { return Table("octets", Bytes, func(i int) uint8 { return uint8(i / 8) }) }

// Bits returns the mask of that bit within its octet.
func Bits() operand.Mem { return Constant[uint64]("bits", 0x8040201008040201) }

// Transposer returns the shuffle that transposes each half of a vector as four rows of four bytes.
func Transposer() operand.Mem {
	return Table("transposer", Bytes, func(i int) uint8 { return uint8(i%4*4 + i/4%4) })
}
