package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// A talon is the line of the waste's cards that are face up, and then of the known stock's.
type talon struct {
	kernel
	line
	redeal operand.Mem // the truth of whether one is left
}

func (t *talon) inWaste(i reg.Register) value {
	return greater(each(t.scene.Field("waste")), places(i))
}

// lineUp copies the cards of the talon, and others after them. It returns their number.
func (g kernel) lineUp(to operand.Mem) register {
	n, stock := byteAt(g.scene.Field("waste")), asm.Address(g.view.Field("talon").Offset(source.Int("engine.MaxCards")))
	SUBQ(byteAt(g.view.Field("knownLen")), stock.Base)
	for _, part := range [][2]operand.Mem{{g.view.Field("talon"), to}, {stock, to.Idx(n, 1)}} {
		for at := 0; at < longest; at += asm.Bytes {
			VMOVDQU(inRegister(part[0].Offset(at)), part[1].Offset(at))
		}
	}
	ADDQ(byteAt(g.scene.Field("stock")), n)
	return n
}

// readTalon does what takeTalon does, but for the unseen cards.
func (g kernel) readTalon(p *pack) *talon {
	t := &talon{g, newLine(128), keep(greater(each(g.view.Field("redeals")), k(0)))}
	t.fate = plane{g.scene.Field("fates.talon")}
	n, waste := g.lineUp(t.card.Mem), byteAt(g.scene.Field("waste"))
	stockCosts := asm.Table("stockCosts", longest, func(i int) uint8 { return uint8(2 + i/source.Int("drawsToACost")) })
	for at := 0; at < longest; at += asm.Bytes {
		VMOVDQU(inRegister(stockCosts.Offset(at)), t.cost.at(waste).Offset(at))
		VMOVDQU(inRegister(add(variable("stockGrade").Offset(at), named("inStock"))), t.place.at(waste).Offset(at))
	}
	MOVQ(n, t.n)
	t.card.set(n, k(0))

	costs := newScan(addUpTo255, false)
	downFrom(waste, func(i reg.GPVirtual) {
		above := subDownTo0(each(g.scene.Field("waste")), add(places(i), k(1)))
		covered := greater(above, k(0))
		sum := costs.of(and(covered, pick(t.redeal, k(2), g.headCost(t.card.over(i)))), above)
		sum = least(addUpTo255(sum, each(g.scene.Field("wasteCost"))), named("maxWasteCost"))
		again := pick(covered, least(sum, named("maxRedealCost")), sum)
		cost := pick(t.redeal, again, least(sum, add(shiftDown(sum, 3), named("steepWasteCost"))))
		place := pick(t.redeal, add(grade("redealGrade", again), named("inRedeal")), add(wideGrade("wasteGrade", sum), named("inWaste")))
		t.cost.set(i, pick(t.inWaste(i), cost, t.cost.at(i)))
		t.place.set(i, pick(t.inWaste(i), place, t.place.at(i)))
	})
	p.note(t.line, func(reg.Register) (slot, head value) { return k(0), k(0) })
	return t
}

// describe does what the method talon does.
func (t *talon) describe(p *pack) {
	forGood := func(i reg.Register) value { return andNot(t.inWaste(i), t.redeal) }
	t.forEach(func(i reg.GPVirtual) {
		p.stand(t.line, i, nil)
		stays := and(greater(t.card.at(i), k(0)), equal(t.fate.at(i), named("stays")))
		count(stays, t.scene.Field("stranded"))
		t.counted.set(i, and(or(stays, forGood(i)), t.card.at(i)))

		farthest := asm.R(LEAQ, operand.Mem{Base: i, Disp: asm.Bytes})
		CMPQ(farthest, t.n)
		CMOVQGT(t.n, farthest)
		twin := finder(t.twin.at(i), (source.Int("engine.MaxCards")+15)/16)(t.counted.Mem)
		t.block(i, and(greater(twin, k(0)), greater(places(i), t.twin.at(i))), farthest, nil)
	})

	t.forEach(func(i reg.GPVirtual) {
		inWaste, lying := keep(t.inWaste(i)), keep(forGood(i))
		drawn := keep(andNot(greater(t.card.at(i), k(0)), lying))
		ranks, reach := dimension{"ranks", keep(rank(t.card.at(i)))}, dimension{"numReaches", t.reach.at(i)}
		blocks, effort, role := dimension{"grade.Blockings", t.blocks.at(i)}, dimension{"efforts", t.effort.at(i)}, dimension{"grade.Roles", t.role.at(i)}
		urgency := dimension{"urgencies", keep(grade("urgencyGrade", t.distance.at(i)))}
		ifAny(lying, func() {
			t.where(lying,
				index("wasteRank", dimensions{ranks, reach, {"yesOrNo", bit(t.fits(t.card.under(i), t.card.at(i)))}}),
				index("wasteBlocks", dimensions{blocks, effort, role, {"nearnesses", grade("nearGrade", t.reach.at(i))}}),
				index("wasteFate", dimensions{{"numLeavings", t.fate.at(i)}, blocks, urgency}),
			)
		})
		stocked, fate := dimension{"yesOrNo", keep(andNot(k(1), inWaste))}, dimension{"numFates", t.fate.at(i)}
		t.where(drawn,
			index("drawRank", dimensions{stocked, ranks, fate, reach}),
			index("drawBlocks", dimensions{stocked, fate, blocks, effort, role}),
		)
		count(and(equal(fate.of, named("waits")), drawn), t.scene.Field("delayed"))
		upmost := and(greater(k(3), t.cost.at(i)), inWaste)
		ifAny(upmost, func() {
			t.where(upmost, index("wasteTop", dimensions{
				{"yesOrNo", bit(t.redeal)}, {"yesOrNo", shiftDown(t.cost.at(i), 1)}, reach, urgency,
				{"upToTwo", clip(each(t.scene.Field("empties")), "upToTwo")},
			}))
		})
	})
}
