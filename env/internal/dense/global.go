package dense

import (
	"fmt"
	"math/bits"

	"github.com/patience/patience/engine"
)

// The global row begins with five sets of ranks, a column for each rank. Each suit's two
// foundations follow, and then the counts.
const (
	ranksInStock = engine.King * iota
	ranksInWaste
	ranksOnTop
	ranksOfHeads
	ranksOfFree
	foundationsStart

	countsStart = foundationsStart + engine.MaxDecks*engine.NumSuits
)

// The columns from countsStart.
const (
	countHome = iota
	countLowestFoundation
	countHighestFoundation
	countStock
	countAnyStock
	countStockKnown
	countWaste
	countWasteDepth
	countCanRedeal
	countRedeals
	countEmptyPiles
	countOneEmpty
	countTwoEmpty
	countBreaks
	countOrderedPiles
	countRootedPiles
	countPlayableTops
	countMovable
	countStranded
	countDrawPlayable
	countDrawChild
	countDrawKing
	countDrawWanted
)

var countNames = [...]string{
	countHome: "home", countLowestFoundation: "lowest_foundation", countHighestFoundation: "highest_foundation",
	countStock: "stock", countAnyStock: "any_stock", countStockKnown: "stock_known", countWaste: "waste",
	countWasteDepth: "waste_depth", countCanRedeal: "can_redeal", countRedeals: "redeals",
	countEmptyPiles: "empty_piles", countOneEmpty: "one_empty", countTwoEmpty: "two_empty", countBreaks: "breaks",
	countOrderedPiles: "ordered_piles", countRootedPiles: "rooted_piles", countPlayableTops: "playable_tops",
	countMovable: "movable", countStranded: "stranded", countDrawPlayable: "draw_playable",
	countDrawChild: "draw_child", countDrawKing: "draw_king", countDrawWanted: "draw_wanted",
}

// GlobalNames names the columns of the global row.
func GlobalNames() []string {
	names := make([]string, foundationsStart, Width)
	for start, set := range map[int]string{
		ranksInStock: "in_stock", ranksInWaste: "in_waste", ranksOnTop: "on_top", ranksOfHeads: "head", ranksOfFree: "free",
	} {
		for rank := engine.Ace; rank <= engine.King; rank++ {
			names[start+rank-engine.Ace] = fmt.Sprintf("%s.%d", set, rank)
		}
	}
	for suit := range engine.Suit(engine.NumSuits) {
		names = append(names, suit.String()+".high", suit.String()+".low")
	}
	return append(names, countNames[:]...)
}

// A global is the global row before it is turned into floats. Its first 64 columns are bits, and each
// of the rest is a count n, which is divided by its scale's a×n + b, or by 1 if that is 0.
type global struct {
	bits    uint64
	n, a, b [Width - quotientsStart]uint8
}

const (
	quotientsStart = 64
	// These say where in a global's quotients the foundations and the counts begin.
	foundationsAt, countsAt = foundationsStart - quotientsStart, countsStart - quotientsStart
)

// scales has the scale of every column, but for the two that depend on the position.
var scales = func() (g global) {
	set := func(a, b uint8, counts ...int) {
		for _, count := range counts {
			g.a[countsAt+count], g.b[countsAt+count] = a, b
		}
	}
	for i := range engine.MaxDecks * engine.NumSuits {
		g.b[foundationsAt+i] = engine.King
	}
	set(0, engine.King, countLowestFoundation, countHighestFoundation)
	set(0, engine.MaxCards, countStock, countWaste)
	set(1, 0, countAnyStock, countStockKnown, countCanRedeal, countOneEmpty, countTwoEmpty)
	set(1, 2, countRedeals, countEmptyPiles, countPlayableTops, countMovable, countStranded)
	set(1, 8, countWasteDepth, countBreaks, countOrderedPiles, countRootedPiles)
	return g
}()

// readHome reads the foundations.
func (e *Encoder) readHome(v *engine.View) {
	lowest, highest, n := engine.King, 0, &e.global.n
	for suit := range engine.Suit(engine.NumSuits) {
		high, low := v.Foundations(suit)
		n[foundationsAt+2*suit], n[foundationsAt+2*suit+1] = uint8(high), uint8(low)
		e.progress[suit] = &progressColumns[heightsIndex(high, low)]
		if v.Cards().Has(engine.NewCard(engine.Ace, suit)) {
			lowest, highest = min(lowest, low), max(highest, high)
		}
	}
	e.home = v.HomeCopies()[0]
	n[countsAt+countHome], e.global.b[countsAt+countHome] = uint8(v.Home()), uint8(v.NumCards())
	n[countsAt+countLowestFoundation], n[countsAt+countHighestFoundation] = uint8(lowest), uint8(highest)
}

// read fills in all but what [Encoder.readHome] does.
func (g *global) read(v *engine.View, r *relations, t *tableau, waste, stock *stack) {
	unseen := v.UnseenCards()
	ranks := func(s engine.CardSet) uint64 { return uint64(s.Ranks() >> engine.Ace) }
	free := ranks(t.free | t.topSet)
	g.bits = ranks(unseen|stock.topSet|stock.buried)<<ranksInStock | ranks(waste.topSet|waste.buried)<<ranksInWaste |
		ranks(t.topSet)<<ranksOnTop | ranks(t.heads|t.headSet)<<ranksOfHeads | free<<ranksOfFree
	// The last rank of the five sets is one too many for a word, so it is the first quotient.
	g.n[0] = uint8(free >> (quotientsStart - ranksOfFree))

	n, b := (*[len(countNames)]uint8)(g.n[countsAt:]), (*[len(countNames)]uint8)(g.b[countsAt:])
	stockLen, wasteLen, redeals := uint8(v.StockLen()), uint8(len(v.Waste())), uint8(v.RedealsLeft())
	n[countStock], n[countAnyStock], n[countStockKnown] = stockLen, stockLen, stockLen-uint8(v.Hidden())
	n[countWaste], n[countWasteDepth], n[countCanRedeal], n[countRedeals] = wasteLen, wasteLen, redeals, redeals
	empties := uint8(bits.OnesCount16(v.EmptyPiles()))
	n[countEmptyPiles], n[countOneEmpty], n[countTwoEmpty] = empties, empties, empties/2
	n[countBreaks], n[countOrderedPiles], n[countRootedPiles] = t.counts.breaks, t.counts.ordered, t.counts.rooted

	needed, moving, children, wanted := v.Needed(), r.masks.wouldBlock, r.masks.heads, r.masks.free
	size := func(s engine.CardSet) uint8 { return uint8(s.Len()) }
	n[countPlayableTops], n[countMovable], n[countStranded] = size(t.topSet&needed), size(moving&children), size(r.stranded)
	n[countDrawPlayable], n[countDrawChild] = size(unseen&needed), size(unseen&children)
	n[countDrawKing], n[countDrawWanted] = size(unseen&engine.Kings), size(unseen&wanted)
	kinds := size(unseen)
	b[countDrawPlayable], b[countDrawChild], b[countDrawKing], b[countDrawWanted] = kinds, kinds, kinds, kinds
}

// write is the twin of globalAVX2.
func (g *global) write(row *[Width]float32) {
	for at := 0; at < quotientsStart; at += 8 {
		writeBits(row[at:], uint8(g.bits>>at))
	}
	for i, n := range g.n {
		row[quotientsStart+i] = float32(n) / float32(max(1, g.a[i]*n+g.b[i]))
	}
}
