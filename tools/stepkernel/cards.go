package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

const (
	// chunk is the cards that are moved at once.
	chunk = 16
	// longest is more than the cards of any section.
	longest = 128
)

// stacks writes each section in chunks. The last is put at the section's end, where it overlaps the
// one before. A section that is shorter than a chunk spills zeros into what is written next.
func stacks() {
	source.Func("stacksAVX2")
	dst, v := asm.Pointer("dst"), source.Param("v")
	backwards := asm.X(VMOVDQU, asm.Table("backwards", chunk, func(i int) uint8 { return uint8(chunk - 1 - i) }))
	// The chunk at edge-n keeps the first n bytes of another.
	edge := asm.Address(asm.Table("edge", 2*longest, func(i int) uint8 { return uint8(0xff * (1 - i/longest)) }).Offset(longest))
	keep := func(cards vector, n reg.GPVirtual) vector {
		back := asm.R(MOVQ, n)
		NEGQ(back)
		return asm.X(VPAND, edge.Idx(back, 1), cards)
	}
	// topFirst returns the first chunk of n cards that lie bottom first.
	topFirst := func(cards operand.Mem, n reg.GPVirtual) vector {
		return keep(asm.X(VPSHUFB, backwards, asm.X(VMOVDQU, cards.Offset(-chunk).Idx(n, 1))), n)
	}
	less := func(n reg.GPVirtual, by reg.Register) reg.GPVirtual {
		n = asm.R(MOVQ, n)
		SUBQ(by, n)
		return n
	}
	lastChunk := func(length reg.Register) reg.GPVirtual {
		at, zero := asm.R(MOVQ, length), asm.R(MOVQ, operand.U32(0))
		SUBQ(operand.U8(chunk), at)
		CMOVQLT(zero, at)
		return at
	}

	height := asm.Int("height")
	second, pile, heights := lastChunk(height), asm.Address(v.Field("pile")), asm.Address(v.Field("height"))
	asm.Repeat("pile", asm.R(MOVBQZX, v.Field("play.piles")), func() {
		n := asm.R(MOVBQZX, heights)
		VMOVDQU(topFirst(pile, n), dst)
		SUBQ(second, n)
		VMOVDQU(topFirst(pile, n), dst.Idx(second, 1))
		INCQ(heights.Base)
		ADDQ(operand.U8(source.Int("engine.MaxHeight")), pile.Base)
		ADDQ(height, dst.Base)
	})

	talon := asm.Int("talon")
	TESTQ(talon, talon)
	JZ(operand.LabelRef("done"))
	last := lastChunk(talon)
	section := func(name string, read func(at reg.GPVirtual) vector) {
		at := asm.R(MOVQ, operand.U32(0))
		Label(name)
		VMOVDQU(read(at), dst.Idx(at, 1))
		ADDQ(operand.U8(chunk), at)
		CMPQ(at, last)
		JLT(operand.LabelRef(name))
		VMOVDQU(read(last), dst.Idx(last, 1))
		ADDQ(talon, dst.Base)
	}
	waste := asm.R(MOVBQZX, v.Field("wasteLen"))
	section("waste", func(at reg.GPVirtual) vector { return topFirst(v.Field("talon"), less(waste, at)) })
	known, stock := asm.R(MOVBQZX, v.Field("knownLen")), asm.Address(v.Field("talon").Offset(source.Int("engine.MaxCards")))
	SUBQ(known, stock.Base)
	section("stock", func(at reg.GPVirtual) vector { return keep(asm.X(VMOVDQU, stock.Idx(at, 1)), less(known, at)) })
	zero := asm.X(VMOVDQU, asm.Every(0))
	section("unseen", func(reg.GPVirtual) vector { return zero })
	Label("done")
	asm.Return()
}
