package main

import (
	. "github.com/mmcloughlin/avo/build" //nolint:staticcheck // so that instructions read as in assembly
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
}

func newLine(first int) line {
	l := line{n: local(8), first: first}
	for _, p := range []*plane{
		&l.card, &l.fate, &l.cost, &l.place, &l.role, &l.distance, &l.effort, &l.reach, &l.blocks, &l.above, &l.counted, &l.weight,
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
func places(i reg.Register) value { return add(copies(i), ramp()) }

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

// lookBack emits body for the cards that lie 1, 2 and so on up to farthest places before those at i.
// Unless depth is nil, it says how many of those are in the same stack, and body is told whether these are.
func lookBack(i reg.Register, farthest operand.Op, depth value, body func(at reg.Register, same func(value) value)) {
	at, end := asm.R(MOVQ, i), asm.R(MOVQ, i)
	SUBQ(farthest, end)
	same := func(v value) value { return v }
	var left reg.VecVirtual
	if depth != nil {
		left = y(VMOVDQU, depth)
		same = func(v value) value { return y(VPSIGNB, left, inRegister(v)) }
	}
	name, again := newLabel()
	Label(name)
	DECQ(at)
	body(at, same)
	if depth != nil {
		VPSUBUSB(k(1), left, left)
	}
	CMPQ(at, end)
	JGT(again)
}

// block sets the cards' blocks, as grade.Beneath has them: the greatest weight of a lower card of the suit beneath.
func (l line) block(farthest func(i reg.Register) operand.Op, depth func(i reg.Register) value) {
	l.forEach(func(i reg.GPVirtual) {
		card, twin, blocks := inRegister(l.card.at(i)), asm.Zeros(1)[0], asm.Zeros(1)[0]
		back := farthest(i)
		lookBack(i, back, depth(i), func(at reg.Register, same func(value) value) {
			VPOR(same(equal(card, l.counted.at(at))), twin, twin)
		})
		l.weight.set(i, or(and(twin, k(3)), l.weight.at(i)))
		// The offsets make the signed comparison an unsigned one.
		below, lower := add(card, k(127)), add(low4(card), k(127))
		lookBack(i, back, depth(i), func(at reg.Register, same func(value) value) {
			VPMAXUB(same(and(greater(lower, sub(below, l.counted.at(at))), l.weight.at(at))), blocks, blocks)
		})
		l.blocks.set(i, blocks)
	})
}
