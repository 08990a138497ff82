package dense

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
)

// A layer sums up the lowest cards of a stack as buried ones: layer n, the lowest n. See [stack]
// for the words. A pile's buried cards only ever get fewer, so its layers are made once.
type layer struct {
	buried, near engine.CardSet // near holds the topmost three
	blockers     engine.CardSet // the cards that lie over a lower one of their suit
	heads, free  engine.CardSet
	// In a pile, these are the topmost of the heads and of the free cards.
	topHead, topFree engine.Card
	breaks           uint8          // the number of heads
	last             [2]engine.Card // the topmost cards
}

// cover makes l the layer that has c on those of below, but for its heads and free cards.
func (l *layer) cover(below *layer, v *engine.View, c engine.Card) {
	// A card that is face down is in no set.
	l.buried = below.buried | c.Set()&v.Cards()
	l.near = (c.Set() | below.last[0].Set() | below.last[1].Set()) & v.Cards()
	l.blockers = below.blockers | bit.If(below.buried&c.Below() != 0, c.Set())
	l.last[0], l.last[1] = c, below.last[0]
}

// coverInTalon is cover for the waste and the stock, which have no sequences.
func (l *layer) coverInTalon(below *layer, v *engine.View, c engine.Card) {
	l.cover(below, v, c)
	l.heads, l.free, l.breaks = l.buried, l.buried, below.breaks+1
}

// bury makes a pile's layers after the first, and counts their heads and free cards.
func (e *Encoder) bury(layers []layer, v *engine.View, cards []engine.Card) {
	first := 0 // of the present sequence
	for i := range len(layers) - 1 {
		l, below := &layers[i+1], &layers[i]
		l.cover(below, v, cards[i])
		l.heads, l.free, l.topHead, l.topFree, l.breaks = below.heads, below.free, below.topHead, below.topFree, below.breaks
		if !v.Fits(cards[i+1], cards[i]) {
			l.topHead, l.topFree, first = cards[first], cards[i], i+1
			l.heads, l.free, l.breaks = l.heads|l.topHead.Set(), l.free|l.topFree.Set(), l.breaks+1
			e.countBuried(l, 1)
		}
	}
}

// unbury takes the heads and free cards of the layers after the first out of the counts.
func (e *Encoder) unbury(layers []layer) {
	for i := 1; i < len(layers); i++ {
		if layers[i].breaks != layers[i-1].breaks {
			e.countBuried(&layers[i], -1)
		}
	}
}

func (e *Encoder) countBuried(l *layer, n float32) {
	e.counts[e.tables.card(l.topHead).key+demand] += n
	e.counts[e.tables.card(l.topFree).childKey+supply] += n
}
