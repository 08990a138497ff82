package macro

import (
	"encoding/binary"
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/seed"
)

// A Fingerprint stands for a position. It is wide enough that no search that fits in
// memory will meet two positions that share one.
type Fingerprint struct{ A, B uint64 }

// Fingerprint tells apart the positions of the tree that have different choices ahead.
func (tree *Tree) Fingerprint(p *Position) Fingerprint {
	if tree.concrete && !tree.Complete() {
		return FingerprintOf(p.view)
	}
	f := p.Outline()
	if tree.suits == nil {
		return f
	}
	f = f.withCounts(&p.frozen)
	for rank := engine.Ace; rank < engine.King; rank += 2 { // no King is loose
		f = f.with(uint64(p.suits[rank])<<32 | uint64(p.suits[rank+1]))
	}
	return f
}

// digest is a short fingerprint, which unlike the other is the same in every run.
func (tree *Tree) digest(p *Position) uint64 {
	if tree.suits == nil {
		return tree.Fingerprint(p).A
	}
	key := p.Outline().withCounts(&p.frozen).A
	for _, id := range p.suits {
		key = bits.RotateLeft64(key, 5) + tree.suits.at(id).hash
	}
	return key
}

// Outline is a fingerprint that leaves out all about where the loose cards lie.
func (p *Position) Outline() Fingerprint {
	// The loose cards are those that are nowhere else.
	f := Fingerprint{}.withCounts(&p.fixed).with(uint64(p.home[0])).with(uint64(p.home[1]))
	if p.end > 0 {
		f = f.with(uint64(p.waste)<<8 | uint64(p.redeals)).withCards(p.talon[:p.end])
	}
	return f
}

// Obstacles is a fingerprint of just what is hardest to mend: the waste and how far the stock has
// been drawn or, where there are none, how far each pile has been dug.
func (p *Position) Obstacles() Fingerprint {
	if p.end > 0 {
		return Fingerprint{A: uint64(p.end), B: uint64(p.redeals)}.withCards(p.Waste())
	}
	return Fingerprint{}.withCounts(&p.fixed)
}

// FingerprintOf tells real positions apart, but for the order of their piles.
func FingerprintOf(v *engine.View) Fingerprint {
	f := Fingerprint{}.with(uint64(v.RedealsLeft())).withCards(v.Waste()).withCards(v.KnownStock())
	for i := range v.NumPiles() {
		pile := Fingerprint{}.withCards(v.Pile(i))
		f.A, f.B = f.A+pile.A, f.B+pile.B // a sum forgets the order
	}
	return f
}

// with folds in a word. The halves take it differently, each with its own odd constant, so that
// they do not collide together.
func (f Fingerprint) with(word uint64) Fingerprint {
	return Fingerprint{seed.Mix(f.A ^ word + 0x9e3779b97f4a7c15), seed.Mix(f.B + word ^ 0xd1b54a32d192ed03)}
}

// withCounts folds in a count for each pile.
func (f Fingerprint) withCounts(counts *[engine.MaxPiles]uint8) Fingerprint {
	return f.with(binary.LittleEndian.Uint64(counts[:])).with(binary.LittleEndian.Uint64(counts[8:]))
}

// withCards folds in the cards, eight at a time, and where they end.
func (f Fingerprint) withCards(cards []engine.Card) Fingerprint {
	for ; len(cards) >= 8; cards = cards[8:] {
		c := (*[8]engine.Card)(cards)
		f = f.with(binary.LittleEndian.Uint64([]byte{
			byte(c[0]), byte(c[1]), byte(c[2]), byte(c[3]), byte(c[4]), byte(c[5]), byte(c[6]), byte(c[7]),
		}))
	}
	word := uint64(0xff) // no card, so it marks how many are left
	for _, c := range cards {
		word = word<<8 | uint64(c)
	}
	return f.with(word)
}
