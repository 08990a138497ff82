package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// A table has a byte for each of the 64 values of a card, and so two suits in each of its two vectors.
type table struct{ operand.Mem }

func newTable() table { return table{local(2 * asm.Bytes)} }

func (t table) half(h int) operand.Mem { return t.Offset(h * asm.Bytes) }
func (t table) set(h int, v value)     { VMOVDQU(inRegister(v), t.half(h)) }

func tableOf(f func(h int) value) table {
	t := newTable()
	for h := range 2 {
		t.set(h, f(h))
	}
	return t
}

// The bytes of a note on a copy of a card, which are all 0 if it is in neither line.
const (
	noteIndex = iota
	noteCost
	// noteSlot is 0 unless it is a free parent. It then has 4 less its depth in the high half, and its pile in the low.
	noteSlot
	noteHead
	noteBytes
)

// A pack holds the cards by suit and rank.
type pack struct {
	kernel
	// notes has four bytes for each card's later copy, and then for each earlier one.
	notes          operand.Mem
	later, earlier [noteBytes]table

	// nearer has the index of the nearer copy. Efforts has the farther's above the nearer's, and reaches
	// the reach outside the pile of the nearest parent, which parentPile has, above that in all piles.
	nearer, efforts, reaches, parentPile table
	wanted                               table // as pileTop has it
	// Of the two copies that a card may have, these say which are unseen and what their roles are.
	unseen, roles, distances [2]table
}

const copyBytes = 64 * noteBytes

func (g kernel) newPack() *pack {
	p := &pack{kernel: g, notes: local(2 * copyBytes)}
	zero := asm.Zeros(1)[0]
	for at := 0; at < 2*copyBytes; at += asm.Bytes {
		VMOVDQU(zero, p.notes.Offset(at))
	}
	return p
}

// note files the cards of a line, given a note's other bytes for each.
func (p *pack) note(l line, slotAndHead func(i reg.Register) (slot, head value)) {
	notes := local(longest * noteBytes)
	l.forEach(func(i reg.GPVirtual) {
		slot, head := slotAndHead(i)
		index, slots := inRegister(add(places(i), k(l.first))), inRegister(slot)
		for j, unpack := range []any{VPUNPCKLBW, VPUNPCKHBW} {
			a, b := y(unpack, l.cost.at(i), index), y(unpack, head, slots)
			for n, four := range []reg.VecVirtual{y(VPUNPCKLWD, b, a), y(VPUNPCKHWD, b, a)} {
				to := notes.Offset(32*j+16*n).Idx(i, noteBytes)
				VMOVDQU(four.AsX(), to)
				VEXTRACTI128(operand.U8(1), four, to.Offset(64))
			}
		}
	})
	const unrolled = 8 // which files some zeros too
	upTo(l.n, unrolled, func(i reg.GPVirtual) {
		for j := range unrolled {
			later, before, note := p.notes.Idx(asm.R(MOVBQZX, l.card.at(i).Offset(j)), noteBytes), GP32(), GP32()
			MOVL(later, before)
			MOVL(notes.Offset(j*noteBytes).Idx(i, noteBytes), note)
			MOVL(before, later.Offset(copyBytes))
			MOVL(note, later)
		}
	})
}

// split turns one copy's notes into a table for each byte.
func split(notes operand.Mem) (tables [noteBytes]table) {
	apart := inRegister(asm.Transposer())
	order := inRegister(asm.Constant[uint32]("order", 0, 4, 1, 5, 2, 6, 3, 7))
	for i := range tables {
		tables[i] = newTable()
	}
	for h := range 2 {
		var v [4]reg.VecVirtual
		for i := range v {
			v[i] = inRegister(byIndex(notes.Offset((4*h+i)*asm.Bytes), apart))
		}
		for i, unpack := range []any{VPUNPCKLDQ, VPUNPCKHDQ} {
			a, b := y(unpack, v[1], v[0]), y(unpack, v[3], v[2])
			tables[2*i].set(h, y(VPERMD, y(VPUNPCKLQDQ, b, a), order))
			tables[2*i+1].set(h, y(VPERMD, y(VPUNPCKHQDQ, b, a), order))
		}
	}
	return tables
}

func cardsOf(h int) value { return add(ramp(), k(h*asm.Bytes)) }

// members returns the truth of whether each of half the cards is in a set.
func members(set operand.Mem, h int) value {
	bits := asm.Bits()
	octets := asm.Octets()
	return equal(and(byIndex(y(VPBROADCASTD, set.Offset(4*h)), octets), bits), bits)
}

// rank does what takeSuit does.
func (p *pack) rank() {
	p.later, p.earlier = split(p.notes), split(p.notes.Offset(copyBytes))
	p.nearer, p.efforts = newTable(), newTable()
	for i := range 2 {
		p.unseen[i], p.roles[i], p.distances[i] = newTable(), newTable(), newTable()
	}
	for h := range 2 {
		cards := cardsOf(h)
		high, low := p.foundations(cards)
		real := members(p.view.Field("play.suits"), h)
		remains, unsent := keep(and(real, greater(low4(cards), low))), keep(and(real, greater(low4(cards), high)))
		toHigh, toLow, two := keep(sub(rank(cards), high)), keep(sub(rank(cards), low)), keep(and(p.doubled(), unsent))

		// The copies in the order of their indices, of which an unseen one's is the last.
		none, single := equal(p.later[noteIndex].half(h), k(0)), equal(p.earlier[noteIndex].half(h), k(0))
		hidden := each(p.scene.Field("unseenCost"))
		first := pick(none, hidden, pick(single, p.later[noteCost].half(h), p.earlier[noteCost].half(h)))
		second := pick(two, pick(single, hidden, p.later[noteCost].half(h)), first)
		swapped := greater(first, second)
		p.nearer.set(h, pick(xor(swapped, single), p.later[noteIndex].half(h), p.earlier[noteIndex].half(h)))

		p.unseen[0].set(h, and(none, remains))
		p.roles[0].set(h, pick(unsent, named("grade.Nearer"), named("grade.Last")))
		p.distances[0].set(h, pick(unsent, toHigh, toLow))
		p.unseen[1].set(h, and(single, two))
		p.roles[1].set(h, pick(swapped, named("grade.Nearer"), named("grade.Farther")))
		p.distances[1].set(h, pick(swapped, toHigh, toLow))

		effort := func(cost, counts value) value {
			sum := y(VPSLLDQ, operand.U8(1), inRegister(and(add(cost, k(1)), counts)))
			for by := 1; by < 16; by *= 2 {
				sum = inRegister(addUpTo255(sum, y(VPSLLDQ, operand.U8(by), sum)))
			}
			return wideGrade("effortGrade", sum)
		}
		p.efforts.set(h, nibbles(effort(most(first, second), remains), effort(least(first, second), unsent)))
	}
}

// relate finds the cards' reaches, and describes the keys and the unseen cards.
func (p *pack) relate() {
	mask := each(p.view.Field("play.keyMask"))
	colours, suits := keep(greater(k(0x20), mask)), keep(greater(k(0x10), mask))
	// pooled joins the values of the cards that share a key.
	pooled := func(join func(a, b value) value, f func(h int) value) table {
		v := [2]value{f(0), f(1)}
		return tableOf(func(h int) value {
			pair := inRegister(join(and(v[1-h], colours), v[h]))
			return join(and(y(VPERMQ, operand.U8(0x4e), pair), suits), pair)
		})
	}
	// Where colours alternate, a card's parents and children are in the other half of a vector.
	flip := shiftDown(each(p.view.Field("play.keyFlip")), 2)
	across := keep(xor(flip, asm.Constant[uint32]("dwords", 0, 1, 2, 3, 4, 5, 6, 7)))
	ofParents := func(v value) value { return y(VPSRLDQ, operand.U8(1), y(VPERMD, v, inRegister(across))) }
	ofChildren := func(v value) value { return y(VPSLLDQ, operand.U8(1), y(VPERMD, v, inRegister(across))) }

	best := func(allowed func(slot value, h int) value) table {
		return pooled(most, func(h int) value {
			return most(allowed(p.later[noteSlot].half(h), h), allowed(p.earlier[noteSlot].half(h), h))
		})
	}
	after := func(t table) table {
		return best(func(slot value, h int) value { return and(greater(t.half(h), slot), slot) })
	}
	first := best(func(slot value, _ int) value { return slot })
	elsewhere := best(func(slot value, h int) value { return andNot(slot, equal(low4(xor(slot, first.half(h))), k(0))) })
	second := after(first)
	third := after(second)
	heads := pooled(add, func(h int) value { return add(p.later[noteHead].half(h), p.earlier[noteHead].half(h)) })
	waiting := pooled(add, func(h int) value {
		inTalon := add(shiftDown(p.later[noteIndex].half(h), 7), shiftDown(p.earlier[noteIndex].half(h), 7))
		return sub(sub(and(inTalon, members(p.view.Field("play.suits"), h)), p.unseen[0].half(h)), p.unseen[1].half(h))
	})

	p.reaches, p.parentPile, p.wanted = newTable(), newTable(), newTable()
	for h := range 2 {
		cards := keep(cardsOf(h))
		lacking := add(bit(equal(ofParents(waiting.half(h)), k(0))), bit(equal(low4(cards), named("ranks"))))
		reach := func(slot value) value {
			return add(sub(named("spareParent"), high4(slot)), and(equal(slot, k(0)), lacking))
		}
		nearest := ofParents(first.half(h))
		p.reaches.set(h, nibbles(reach(ofParents(elsewhere.half(h))), reach(nearest)))
		p.parentPile.set(h, low4(nearest))
		p.wanted.set(h, ofChildren(add(least(heads.half(h), k(1)), least(waiting.half(h), k(1)))))

		keys := members(p.scene.Field("keys"), h)
		ifAny(keys, func() {
			one := func(t table) value { return least(t.half(h), k(1)) }
			parents := ofParents(add(add(one(first), one(second)), one(third)))
			onTop := ofParents(add(shiftDown(first.half(h), 6), shiftDown(second.half(h), 6)))
			p.where(and(keys, greater(add(parents, heads.half(h)), k(0))), index("keySupply", dimensions{
				{"ranks", rank(cards)}, {"upToThree", parents}, {"upToTwo", clip(heads.half(h), "upToTwo")}, {"upToTwo", onTop},
				{"waitings", grade("waitingGrade", waiting.half(h))},
			}))
		})
		ifAny(or(p.unseen[0].half(h), p.unseen[1].half(h)), func() {
			place := add(grade("nearGrade", low4(p.reaches.half(h))), named("inUnseen"))
			for i := range 2 {
				p.where(p.unseen[i].half(h), index("cardPlace", placeFeature(p.roles[i].half(h), p.distances[i].half(h), place)))
			}
		})
	}
}

// stand sets what the pack says of the cards of a line, and lists their place features. Unless pile
// is nil, a card's reach leaves out the pile that it gives.
func (p *pack) stand(l line, i reg.Register, pile value) {
	card := inRegister(l.card.at(i))
	find := finder(card, 4)
	reaches := find(p.reaches.Mem)
	if pile != nil {
		reaches = pick(equal(find(p.parentPile.Mem), pile), high4(reaches), reaches)
	}
	l.reach.set(i, low4(reaches))

	l.twin.set(i, sub(find(p.earlier[noteIndex].Mem), k(l.first)))

	high, low := p.foundations(card)
	unsent := greater(low4(card), high)
	nearer := and(unsent, equal(find(p.nearer.Mem), add(places(i), k(l.first))))
	efforts := find(p.efforts.Mem)
	l.effort.set(i, pick(nearer, low4(efforts), high4(efforts)))
	l.distance.set(i, sub(rank(card), pick(nearer, high, low)))
	l.role.set(i, pick(nearer, named("grade.Nearer"), pick(unsent, named("grade.Farther"), named("grade.Last"))))
	l.weight.set(i, pick(nearer, k(2), pick(unsent, k(1), k(3))))
	p.first(greater(card, k(0)), index("cardPlace", placeFeature(l.role.at(i), l.distance.at(i), l.place.at(i))))
}
