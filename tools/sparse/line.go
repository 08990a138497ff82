package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// longest is room for the cards of a line.
const longest = 128

// A plane has a byte for each card of a line, with room to read before the first and to write past the last.
type plane struct{ operand.Mem }

func newPlane() plane { return plane{local(asm.Bytes + 2*longest).Offset(asm.Bytes)} }

func (p plane) at(i reg.Register) operand.Mem { return p.Idx(i, 1) }

// over and under give the bytes of the next card and of the one before.
func (p plane) over(i reg.Register) operand.Mem  { return p.at(i).Offset(1) }
func (p plane) under(i reg.Register) operand.Mem { return p.at(i).Offset(-1) }

func (p plane) set(i reg.Register, v value) { VMOVDQU(inRegister(v), p.at(i)) }

// A line is cards in a row, each stack from its bottom up: the tableau, or the waste and the known stock.
// Zeros follow them. The planes with the names of a standing's fields hold those.
type line struct {
	n     operand.Mem // the number of cards
	first int         // what the first card's index is among those of both lines, which is never 0

	card, fate, cost, place, role, distance, effort, reach, blocks plane
	// above counts the cards over each in its stack. counted has the cards that can lie beneath another,
	// and weight the grade of blocking that each would give.
	above, counted, weight plane
	// twin has the place of the earlier of a card's two copies, as a signed byte that is negative if that is not in the line.
	twin plane
}

func newLine(first int) line {
	l := line{n: local(8), first: first}
	for _, p := range []*plane{
		&l.card, &l.fate, &l.cost, &l.place, &l.role, &l.distance, &l.effort, &l.reach, &l.blocks, &l.above, &l.counted, &l.weight, &l.twin,
	} {
		*p = newPlane()
	}
	VMOVDQU(inRegister(k(0)), l.card.Offset(-asm.Bytes))
	VMOVDQU(inRegister(k(0)), l.counted.Offset(-asm.Bytes))
	return l
}

func (l line) forEach(body func(i reg.GPVirtual)) { upTo(l.n, asm.Bytes, body) }

func ramp() value { return asm.Table("ramp", asm.Bytes, func(i int) uint8 { return uint8(i) }) }

// places returns the cards' places in their line.
func places(i reg.Register) value { return add(asm.Copies(i), ramp()) }

// A scan joins each card's byte with those of all later cards, or of all earlier ones. It is given a
// line's vectors from that end on.
type scan struct {
	join    func(a, b value) value
	earlier bool
	carry   reg.VecVirtual // copies of the last vector's result
}

func newScan(join func(a, b value) value, earlier bool) scan {
	return scan{join, earlier, asm.Zeros(1)[0]}
}

// of scans a vector. Unless within is nil, each card is joined with only so many others.
func (s scan) of(v, within value) value {
	joinIf := func(other, nearer value) {
		if within != nil {
			other = and(greater(within, nearer), other)
		}
		v = s.join(v, other)
	}
	shift, end, across := VPSRLDQ, 0, 0x81
	if s.earlier {
		shift, end, across = VPSLLDQ, 15, 0x08
	}
	for by := 1; by < 16; by *= 2 {
		joinIf(y(shift, operand.U8(by), inRegister(v)), k(by-1))
	}
	ends := inRegister(byIndex(v, k(end)))
	toEnd := asm.Table("toEnd", asm.Bytes, func(i int) uint8 { return uint8(asm.Bytes - 1 - i) })
	joinIf(y(VPERM2I128, operand.U8(across), ends, ends), low4(toEnd))
	joinIf(s.carry, toEnd)
	VPERMQ(operand.U8(0xff*end/15), inRegister(byIndex(v, k(end))), s.carry)
	return v
}

// block sets the blocks of the cards at i, as grade.Beneath has them: the greatest weight of a lower card
// of the suit beneath. Twin says whose other copy is beneath. It looks up to farthest places back, or
// for each card as many as level says, unless that is nil.
func (l line) block(i reg.Register, twin value, farthest operand.Op, level value) {
	l.weight.set(i, or(and(twin, k(3)), l.weight.at(i)))
	// The offsets make the signed comparison an unsigned one.
	below, lower := add(l.card.at(i), k(127)), add(low4(l.card.at(i)), k(127))
	blocks, at, end := asm.Zeros(1)[0], asm.R(MOVQ, i), asm.R(MOVQ, i)
	SUBQ(farthest, end)
	var left reg.VecVirtual
	if level != nil {
		left = y(VMOVDQU, level)
	}
	name, again := newLabel()
	Label(name)
	DECQ(at)
	weight := and(greater(lower, sub(below, l.counted.at(at))), l.weight.at(at))
	if level != nil {
		weight = y(VPSIGNB, left, weight)
		VPSUBUSB(k(1), left, left)
	}
	VPMAXUB(weight, blocks, blocks)
	CMPQ(at, end)
	JGT(again)
	l.blocks.set(i, blocks)
}
