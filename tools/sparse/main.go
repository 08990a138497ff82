// Command sparse generates the AVX2 kernel of package env/internal/sparse, whose analysis says in
// plain Go what is worked out here. The kernel does it for 32 cards at a time: in the order in which
// they lie for what depends on their neighbours, and by suit and rank for the rest.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/patience/patience/tools/internal/asm"
)

var source = asm.Open("env/internal/sparse")

// A kernel holds what the stages share.
type kernel struct {
	emitter
	view, scene asm.Struct
}

func main() {
	ConstraintExpr("amd64")
	foresee()
	cards()
	Generate()
}

func cards() {
	source.Func("cardsAVX2")
	Attributes(0) // its frame is too large to go unchecked
	alignFrame()
	g := kernel{newEmitter(), source.Param("v"), source.Param("s")}

	p := g.newPack()
	tableau, talon := g.readTableau(p), g.readTalon(p)
	p.rank()
	p.relate()
	tableau.describe(p)
	ifAny(talon.card.Mem, func() { talon.describe(p) })

	SUBQ(asm.Pointer("dst").Base, g.next.Base)
	SHRQ(operand.U8(1), g.next.Base)
	Store(g.next.Base, ReturnIndex(0))
	asm.Return()
}

func (g kernel) key(card value) value { return and(card, each(g.view.Field("play.keyMask"))) }

// fits is engine.View.Fits.
func (g kernel) fits(child, parent value) value {
	return equal(g.key(xor(xor(sub(parent, k(1)), each(g.view.Field("play.keyFlip"))), child)), k(0))
}

// bySuit returns each card's byte of a table that has so many for each suit.
func bySuit(table operand.Mem, card value, logBytes int) value {
	return byIndex(y(VPBROADCASTQ, table), shiftDown(and(card, k(0x30)), 4-logBytes))
}

// foundations is engine.View.Foundations.
func (g kernel) foundations(card value) (high, low value) {
	high = bySuit(g.view.Field("foundation"), card, 1)
	return high, pick(g.doubled(), bySuit(g.view.Field("foundation").Offset(1), card, 1), high)
}

func (g kernel) doubled() value { return equal(each(g.view.Field("play.decks")), k(2)) }

func (g kernel) headCost(card value) value {
	return add(and(equal(low4(card), named("ranks")), bySuit(g.scene.Field("kingCosts"), card, 0)), k(2))
}

// rank returns the cards' ranks, less one.
func rank(card value) value { return sub(low4(card), k(1)) }

func placeFeature(role, distance, place value) dimensions {
	return dimensions{{"grade.Roles", role}, {"distances", distance}, {"numPlaces", place}}
}
