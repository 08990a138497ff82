package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/patience/patience/tools/internal/asm"
)

// A tableau is the line of the piles' cards.
type tableau struct {
	kernel
	line
	highest operand.Mem // the greatest height of a pile
	// level counts the cards beneath each. Run is the cards from it to the top of its run, depth is
	// that top's, and headsAbove counts the heads over it.
	pile, level, head, run, depth, headsAbove plane
}

// eachPile emits body for each pile, with its number, the place of its bottom card and its height. It returns the next place.
func (t *tableau) eachPile(body func(pile, at, height reg.GPVirtual)) reg.GPVirtual {
	at, last := asm.R(MOVQ, operand.U32(0)), asm.R(MOVBQZX, t.view.Field("play.piles"))
	DECQ(last)
	upTo(last, 1, func(pile reg.GPVirtual) {
		height := asm.R(MOVBQZX, t.view.Field("height").Idx(pile, 1))
		body(pile, at, height)
		ADDQ(height, at)
	})
	return at
}

// readTableau does what takePile does.
func (g kernel) readTableau(p *pack) *tableau {
	t := &tableau{g, newLine(1), local(8), newPlane(), newPlane(), newPlane(), newPlane(), newPlane(), newPlane()}
	highest, levels, number := asm.R(MOVQ, operand.U32(0)), inRegister(ramp()), asm.Zeros(1)[0]
	steps := add(levels, k(1))
	end := t.eachPile(func(pile, at, height reg.GPVirtual) {
		row := asm.R(IMUL3Q, operand.U32(asm.Bytes), pile)
		t.card.set(at, g.view.Field("pile").Idx(row, 1))
		t.fate.set(at, g.scene.Field("fates.piles").Idx(row, 1))
		t.level.set(at, levels)
		t.pile.set(at, number)
		t.above.set(at, subDownTo0(each(g.view.Field("height").Idx(pile, 1)), steps))
		VPADDB(k(1), number, number)
		CMPQ(height, highest)
		CMOVQGT(height, highest)
	})
	MOVQ(end, t.n)
	MOVQ(highest, t.highest)
	for _, p := range []plane{t.card, t.level, t.above} {
		p.set(end, k(0))
	}

	runMoves := keep(greater(each(g.view.Field("play.runMoves")), k(0)))
	toll := newPlane() // what a card adds to the cost of those beneath
	t.forEach(func(i reg.GPVirtual) {
		head := not(and(g.fits(t.card.at(i), t.card.under(i)), greater(t.level.at(i), k(0))))
		t.head.set(i, head)
		toll.set(i, pick(head, g.headCost(t.card.at(i)), andNot(k(1), runMoves)))
	})
	costs, heads, tops := newScan(add, false), newScan(add, false), newScan(most, false)
	downFrom(t.n, func(i reg.GPVirtual) {
		above, free := inRegister(t.above.at(i)), inRegister(t.head.over(i))
		covered, back := greater(above, k(0)), not(places(i))
		cost, more := costs.of(and(covered, toll.over(i)), above), sub(back, tops.of(and(free, back), nil))
		t.headsAbove.set(i, heads.of(and(covered, bit(free)), above))
		t.run.set(i, add(more, k(1)))
		t.depth.set(i, grade("reachGrade", sub(cost, andNot(more, runMoves))))
		t.cost.set(i, sub(cost, andNot(runMoves, free)))
		t.place.set(i, grade("costGrade", t.cost.at(i)))
	})
	p.note(t.line, func(i reg.Register) (slot, head value) {
		real := greater(t.card.at(i), k(0))
		slot = nibbles(sub(named("spareParent"), t.depth.at(i)), t.pile.at(i))
		return and(and(real, t.head.over(i)), slot), bit(and(real, t.head.at(i)))
	})
	return t
}

// describe does what the method pile does.
func (t *tableau) describe(p *pack) {
	// A pile's number in the high half makes its cards outweigh those of earlier piles.
	urgent, scan := newPlane(), newScan(most, true)
	t.forEach(func(i reg.GPVirtual) {
		p.stand(t.line, i, t.pile.at(i))
		t.counted.set(i, t.card.at(i))
		nearness := andNot(low4(not(t.distance.at(i))), equal(t.role.at(i), named("grade.Farther")))
		urgent.set(i, low4(not(scan.of(nibbles(low4(t.pile.at(i)), nearness), nil))))
		place := places(i)
		t.block(i, andNot(greater(place, t.twin.at(i)), greater(sub(place, t.level.at(i)), t.twin.at(i))), t.highest, t.level.at(i))
	})

	t.forEach(func(i reg.GPVirtual) {
		lying := greater(t.level.at(i), k(0))
		head, child := keep(and(lying, t.head.at(i))), keep(andNot(lying, t.head.at(i)))
		reach, blocks := dimension{"numReaches", t.reach.at(i)}, dimension{"grade.Blockings", t.blocks.at(i)}
		near := dimension{"nearnesses", keep(grade("nearGrade", t.reach.at(i)))}
		underUrgency := dimension{"urgencies", keep(grade("urgencyGrade", t.distance.under(i)))}
		onTop := dimension{"yesOrNo", keep(bit(greater(t.run.at(i), t.above.at(i))))}

		lag := subDownTo0(sub(t.distance.at(i), named("leastLag")), t.distance.under(i))
		t.where(child, index("childLag", dimensions{{"lags", clip(lag, "lags")}, underUrgency, near, blocks}))
		t.where(head,
			index("headRank", dimensions{{"ranks", rank(t.card.at(i))}, reach, {"depths", t.depth.at(i)}}),
			index("headBlocks", dimensions{blocks, reach, {"efforts", t.effort.at(i)}, {"grade.Roles", t.role.at(i)}}),
			index("headUrgent", dimensions{
				{"urgencies", grade("urgencyGrade", urgent.under(i))}, {"distances", t.distance.at(i)}, near,
				{"levels", clip(shiftDown(sub(t.level.at(i), k(1)), 1), "levels")},
			}),
			index("headFate", dimensions{{"numPhases", each(t.scene.Field("phase"))}, {"numLeavings", t.fate.at(i)}, blocks, reach}),
		)
		count(and(equal(t.fate.at(i), named("stays")), head), t.scene.Field("stuck"))
		t.where(and(greater(k(source.Int("depths")-1), t.depth.at(i)), head),
			index("headUnder", dimensions{underUrgency, {"numReaches", t.reach.under(i)}, reach, onTop}))
		t.where(and(greater(add(t.run.at(i), onTop.of), k(1)), head), index("headRun", dimensions{
			{"runLens", grade("runGrade", t.run.at(i))}, {"upToThree", clip(each(t.scene.Field("empties")), "upToThree")}, reach, onTop,
		}))
	})

	// These have a byte for each pile, of its bottom card.
	bottom, reach, heads := newPlane(), newPlane(), newPlane()
	t.eachPile(func(pile, at, _ reg.GPVirtual) {
		for _, pair := range [][2]plane{{t.card, bottom}, {t.reach, reach}, {t.headsAbove, heads}} {
			MOVB(asm.R(MOVBQZX, pair[0].at(at)).As8(), pair[1].at(pile))
		}
	})
	top := and(y(VBROADCASTI128, t.view.Field("top")), greater(k(16), ramp()))
	t.where(greater(top, k(0)),
		index("pileBase", dimensions{
			{"ranks", rank(bottom.Mem)}, {"headCounts", clip(heads.Mem, "headCounts")}, {"nearnesses", grade("nearGrade", reach.Mem)},
		}),
		index("pileTop", dimensions{{"ranks", rank(top)}, {"upToThree", clip(heads.Mem, "upToThree")}, {"upToTwo", finder(top, 4)(p.wanted.Mem)}}),
	)
}
