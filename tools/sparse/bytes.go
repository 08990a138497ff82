package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// A value is 32 bytes, in a register or in memory. A truth is a byte of all ones or of zeros.
type value = operand.Op

var y = asm.Y

func inRegister(v value) reg.VecVirtual {
	if r, ok := v.(reg.VecVirtual); ok {
		return r
	}
	return y(VMOVDQU, v)
}

// frame is where the kernel's stack memory begins. Go aligns a stack to eight bytes only.
var frame operand.Mem

func alignFrame() {
	frame = asm.Address(AllocLocal(asm.Bytes).Offset(asm.Bytes - 1))
	ANDQ(operand.I8(-asm.Bytes), frame.Base)
}

// local returns new memory on the stack, aligned for vectors.
func local(bytes int) operand.Mem {
	return frame.Offset(AllocLocal((bytes+asm.Bytes-1)&-asm.Bytes).Disp - asm.Bytes)
}

// keep moves a value to the stack, since there are only sixteen registers.
func keep(v value) operand.Mem {
	m := local(asm.Bytes)
	VMOVDQU(inRegister(v), m)
	return m
}

func binary(instruction any) func(a, b value) value {
	return func(a, b value) value { return y(instruction, b, inRegister(a)) }
}

var (
	add, addUpTo255 = binary(VPADDB), binary(VPADDUSB)
	sub, subDownTo0 = binary(VPSUBB), binary(VPSUBUSB)
	and, or, xor    = binary(VPAND), binary(VPOR), binary(VPXOR)
	least, most     = binary(VPMINUB), binary(VPMAXUB)
	equal, greater  = binary(VPCMPEQB), binary(VPCMPGTB) // greater is signed
	butNotFirst     = binary(VPANDN)
	byIndex         = binary(VPSHUFB) // a's bytes at b's indices, within each half
)

func andNot(a, b value) value { return butNotFirst(b, a) }
func not(a value) value       { return xor(a, k(0xff)) }
func bit(truth value) value   { return and(truth, k(1)) }

// pick returns yes where truth holds, and else no.
func pick(truth, yes, no value) value { return y(VPBLENDVB, inRegister(truth), yes, inRegister(no)) }

// k returns copies of a number, and named those of a constant of the package.
func k(n int) value           { return asm.Every(uint8(n)) }
func named(name string) value { return k(source.Int(name)) }

// each returns copies of the byte in memory.
func each(m operand.Mem) value { return y(VPBROADCASTB, m) }

// clip is grade.Clip.
func clip(v value, size string) value { return least(v, k(source.Int(size)-1)) }

func shiftDown(v value, n int) value { return and(y(VPSRLW, operand.U8(n), inRegister(v)), k(0xff>>n)) }
func low4(v value) value             { return and(v, k(15)) }
func high4(v value) value            { return shiftDown(v, 4) }

// nibbles packs two values below 16.
func nibbles(high, low value) value { return or(y(VPSLLW, operand.U8(4), inRegister(high)), low) }

// small returns f of a value below 16.
func small(name string, v value, f func(int) int) value {
	return byIndex(asm.Table(name, asm.Bytes, func(i int) uint8 { return uint8(f(i % 16)) }), v)
}

// finder returns a function that looks indices up in tables of so many sixteens.
func finder(index value, sixteens int) func(table operand.Mem) value {
	// Within its own sixteen an index gets the low bits that a shuffle reads, and else the high bit that clears.
	index = inRegister(index)
	indices := make([]value, sixteens)
	return func(table operand.Mem) (found value) {
		for i := range indices {
			if indices[i] == nil {
				indices[i] = addUpTo255(xor(index, k(16*i)), k(0x70))
			}
			if part := byIndex(y(VBROADCASTI128, table.Offset(16*i)), indices[i]); i == 0 {
				found = part
			} else {
				found = or(found, part)
			}
		}
		return found
	}
}

// variable returns the memory of one of the package's variables.
func variable(name string) operand.Mem {
	return operand.NewDataAddr(operand.Symbol{Name: "·" + name}, 0)
}

// grade looks v up in a grade.Table of the package, whose bounds are below 16.
func grade(table string, v value) value {
	return byIndex(y(VBROADCASTI128, variable(table)), least(v, k(15)))
}

// wideGrade is grade for bounds below 64.
func wideGrade(table string, v value) value { return finder(least(v, k(63)), 4)(variable(table)) }

// count adds the number of truths to the integer in memory.
func count(truth value, total operand.Mem) { ADDQ(asm.R(POPCNTQ, asm.Signs(inRegister(truth))), total) }

var labels int

func newLabel() (string, operand.LabelRef) {
	labels++
	name := fmt.Sprintf("l%d", labels)
	return name, operand.LabelRef(name)
}

// ifAny emits body so that it runs only if a truth holds somewhere.
func ifAny(truth value, body func()) {
	name, skip := newLabel()
	r := inRegister(truth)
	VPTEST(r, r)
	JZ(skip)
	body()
	Label(name)
}

// upTo emits body for i = 0, step, and so on up to the integer n, which it includes.
func upTo(n operand.Op, step int, body func(i reg.GPVirtual)) {
	name, again := newLabel()
	i := asm.R(MOVQ, operand.U32(0))
	Label(name)
	body(i)
	ADDQ(operand.U8(step), i)
	CMPQ(i, n)
	JLE(again)
}

// downFrom is upTo backwards, in steps of a vector.
func downFrom(n operand.Op, body func(i reg.GPVirtual)) {
	name, again := newLabel()
	i := asm.R(MOVQ, n)
	ANDQ(operand.I8(-asm.Bytes), i)
	Label(name)
	body(i)
	SUBQ(operand.U8(asm.Bytes), i)
	JGE(again)
}
