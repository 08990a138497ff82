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

func (r *relations) writeGlobal(row *[Width]float32, v *engine.View, t *tableau, waste, stock *stack) {
	// Each set of ranks spills three zeros into the columns that are written next.
	unseen := v.UnseenCards()
	writeRanks(row[ranksInStock:], unseen|stock.topSet|stock.buried)
	writeRanks(row[ranksInWaste:], waste.topSet|waste.buried)
	writeRanks(row[ranksOnTop:], t.topSet)
	writeRanks(row[ranksOfHeads:], t.heads|t.headSet)
	writeRanks(row[ranksOfFree:], t.free|t.topSet)

	lowest, highest := engine.King, 0
	for suit := range engine.Suit(engine.NumSuits) {
		high, low := v.Foundations(suit)
		row[foundationsStart+2*suit], row[foundationsStart+2*suit+1] = rankScale[high%16], rankScale[low%16]
		if v.Cards().Has(engine.NewCard(engine.Ace, suit)) {
			lowest, highest = min(lowest, low), max(highest, high)
		}
	}
	needed, moving, children, wanted := v.Needed(), r.masks.spoilers, r.masks.heads, r.masks.free

	kinds, empties := float32(max(1, unseen.Len())), bits.OnesCount16(v.EmptyPiles())
	out := (*[len(countNames)]float32)(row[countsStart:])
	out[countHome] = float32(v.Home()) / float32(v.NumCards())
	out[countLowestFoundation], out[countHighestFoundation] = rankScale[lowest%16], rankScale[highest%16]
	out[countStock] = float32(v.StockLen()) / engine.MaxCards
	out[countAnyStock], out[countStockKnown] = flag(v.StockLen() > 0), flag(v.StockLen() > v.Hidden())
	out[countWaste], out[countWasteDepth] = float32(len(v.Waste()))/engine.MaxCards, depthScale[uint8(len(v.Waste()))]
	out[countCanRedeal], out[countRedeals] = flag(v.RedealsLeft() > 0), countScale[uint8(v.RedealsLeft())]
	out[countEmptyPiles], out[countOneEmpty], out[countTwoEmpty] = countScale[empties], flag(empties > 0), flag(empties > 1)
	out[countBreaks] = depthScale[t.tally.breaks]
	out[countOrderedPiles], out[countRootedPiles] = depthScale[t.tally.ordered], depthScale[t.tally.rooted]
	out[countPlayableTops], out[countMovable] = scaled(t.topSet&needed), scaled(moving&children)
	out[countStranded] = scaled(r.stranded)
	out[countDrawPlayable] = float32((unseen & needed).Len()) / kinds
	out[countDrawChild] = float32((unseen & children).Len()) / kinds
	out[countDrawKing] = float32((unseen & engine.Kings).Len()) / kinds
	out[countDrawWanted] = float32((unseen & wanted).Len()) / kinds
}

// writeRanks flags the ranks that s holds, from the Ace up, in 16 columns.
func writeRanks(out []float32, s engine.CardSet) {
	present := s.Ranks() >> engine.Ace
	writeBits(out, uint8(present))
	writeBits(out[8:], uint8(present>>8))
}
