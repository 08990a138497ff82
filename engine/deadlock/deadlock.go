// Package deadlock proves positions lost without a search.
//
// It plays an easier game, in which a card that has once been on top stays a free
// parent for ever, for any number of children, and can go home from wherever it
// is. No move in that game does harm, so it is played greedily, and a card that
// is never dug out there is never dug out under the real rules. The King deadlock
// is the common case. docs/solver.md has the argument.
//
// A later release may prove more positions lost. The "screened" deals do not
// change with it.
package deadlock

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/internal/dig"
)

// Dead reports whether v is proved lost, whatever the order of the unseen cards.
// False says nothing. It allocates nothing.
func Dead(v *engine.View) bool {
	p := Position{Waste: v.Waste(), Stock: v.KnownStock(), Redeals: v.RedealsLeft(), Home: HomeOf(v)}
	for i := range v.NumPiles() {
		p.Piles[i] = v.Pile(i)
	}
	for c := range v.UnseenCards().All() {
		for range v.Unseen(c) {
			p.Free.Add(c)
		}
	}
	return p.Dead(v)
}

// Copies is a multiset of cards: element n holds those with more than n copies.
// Its methods Add and Remove put in and take out one copy of a card, and Plus joins two.
type Copies = dig.Copies

// HomeOf returns the cards on the foundations of v.
func HomeOf(v *engine.View) (home Copies) {
	for suit := range engine.Suit(engine.NumSuits) {
		high, low := v.Foundations(suit)
		home[0] |= (2<<high - 2) << (16 * suit)
		if v.Decks() == 2 {
			home[1] |= (2<<low - 2) << (16 * suit)
		}
	}
	return home
}

// Reach returns the cards whose every lower card of the suit is in s.
func Reach(s engine.CardSet) engine.CardSet { return dig.Reach(s) }

// A Position says where the cards lie. Piles and Waste run from the bottom up,
// and Stock from the next card.
type Position struct {
	Piles        [engine.MaxPiles][]engine.Card
	Waste, Stock []engine.Card
	Redeals      int
	Home         Copies
	// Free holds the cards that are taken to be in reach already.
	Free Copies
	// Movable holds the cards that are taken to need no parent.
	Movable engine.CardSet
}

// Dead reports whether p is proved lost under the rules of the given view.
func (p *Position) Dead(rules *engine.View) bool { return (*dig.Position)(p).Dead(rules) }
