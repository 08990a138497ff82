package main

import (
	"fmt"
	"log"
	"math/bits"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// A dimension of a family has the name of its size, and a value for each of 32 cards.
type dimension struct {
	size string
	of   value
}

type dimensions []dimension

// An emitter appends features to the kernel's result.
type emitter struct {
	next operand.Mem
	// packings holds, for each byte, the shuffle that moves the words of its bits to the front.
	packings operand.Mem
}

func newEmitter() emitter {
	return emitter{asm.Pointer("dst"), asm.Address(asm.Table("packings", 256*8, func(i int) uint16 {
		chosen := uint8(i / 8)
		for range i % 8 {
			chosen &= chosen - 1
		}
		return uint16(bits.TrailingZeros8(chosen))*0x0202 + 0x0100
	}))}
}

// index returns the features of a family. Their words are in the order of an unpacking: the first
// vector has those of cards 0 to 7 and 16 to 23.
func index(family string, dims dimensions) [2]reg.VecVirtual {
	// The last dimensions make up one byte and the others another, which is multiplied by the range of the first.
	var parts [2]value
	part, stride, lowSize := 0, 1, 0
	for i := len(dims) - 1; i >= 0; i-- {
		size, term := source.Int(dims[i].size), dims[i].of
		if part == 0 && stride*size > 127 {
			part, lowSize, stride = 1, stride, 1
		}
		if by := stride; by > 1 {
			term = small(fmt.Sprintf("times%d", by), term, func(n int) int { return n * by })
		}
		if parts[part] != nil {
			term = add(term, parts[part])
		}
		parts[part], stride = term, stride*size
	}
	if part == 0 {
		parts[1], lowSize, stride = k(0), stride, 1
	}
	if lowSize*stride != source.Int(family+"Size") || stride > 256 {
		log.Fatalf("the dimensions of %s are not those of its size", family)
	}
	var words [2]reg.VecVirtual
	low, high := inRegister(parts[0]), inRegister(parts[1])
	for i, unpack := range []any{VPUNPCKLBW, VPUNPCKHBW} {
		sum := y(VPMADDUBSW, asm.Constant(fmt.Sprintf("oneAnd%d", lowSize), 1, uint8(lowSize)), y(unpack, high, low))
		words[i] = y(VPADDW, asm.Constant(family+"At", uint16(source.Int(family+"At"))), sum)
	}
	return words
}

// first appends the features of the cards for which a truth holds, which come first. It writes up to 32 more.
func (e emitter) first(truth value, f [2]reg.VecVirtual) {
	for half, halves := range []int{0x20, 0x31} {
		VMOVDQU(y(VPERM2I128, operand.U8(halves), f[1], f[0]), e.next.Offset(half*asm.Bytes))
	}
	LEAQ(e.next.Idx(asm.R(POPCNTQ, asm.Signs(inRegister(truth))), 2), e.next.Base)
}

// where appends the features of the cards for which a truth holds. It writes up to eight more.
func (e emitter) where(truth value, features ...[2]reg.VecVirtual) {
	chosen := asm.Signs(inRegister(truth))
	for eight := range 4 {
		these := asm.R(MOVBQZX, chosen.As8())
		SHRQ(operand.U8(8), chosen)
		n := asm.R(POPCNTQ, these)
		ADDQ(these, these)
		packing := asm.X(VMOVDQU, e.packings.Idx(these, 8))
		for _, f := range features {
			words := f[eight%2].AsX()
			if eight >= 2 {
				words = asm.X(VEXTRACTI128, operand.U8(1), f[eight%2])
			}
			VMOVDQU(asm.X(VPSHUFB, packing, words), e.next)
			LEAQ(e.next.Idx(n, 2), e.next.Base)
		}
	}
}
