package macro

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// chains is what a tally must also remember to be exact where single cards build
// on any suit and spaces stay empty.
//
// A rank is open if a card of it is on top of a pile. A loose card is mobile if
// the rank above it is open and it is uncovered or under a mobile card. Reversible
// moves can put the mobile cards in any arrangement, and can move no others. The
// other loose cards are frozen: they lie in a chain on a pile's top fixed card.
//
// A choice that closes a rank freezes cards as the player has arranged them. Which
// piles they freeze on is part of the choice. Which suit lies where is left open
// until a card goes home: each rank keeps the set of seatings still possible.
type chains struct {
	frozen [engine.MaxPiles]uint8 // the length of each pile's chain
	// By rank:
	mobile [engine.King + 2]uint8
	slots  [engine.King + 1]uint16 // the piles whose chain has a card of it
	suits  [engine.King + 1]suitsID
}

// holes returns the number of piles whose top card is of the rank.
func (t *tally) holes(rank int) int8 { return t.spare[rank-1] }

// slot returns the place of a pile among those that have a frozen card of the rank.
func (c *chains) slot(pile, rank int) uint8 {
	return uint8(bits.OnesCount16(c.slots[rank] & (1<<pile - 1)))
}

// stubRank returns the rank of the top card of a pile that is not mobile.
func (g *Tree) stubRank(t *tally, pile int) int {
	return g.root.Pile(pile)[t.fixed[pile]-1].Rank() - int(t.frozen[pile])
}

// A loggedEdit is an edit as [Tree.arrange] needs it.
type loggedEdit struct {
	edit
	rank   int
	before *suitSet
	pile   int // where the player must arrange the card, or -1
}

func (g *Tree) edit(t *tally, rank int, e edit, arrangeOn int) {
	if g.log != nil {
		*g.log = append(*g.log, loggedEdit{e, rank, g.suits.sets[t.suits[rank]], arrangeOn})
	}
	t.suits[rank] = g.suits.apply(t.suits[rank], e)
	if e.kind == arrive || e.kind == thaw {
		t.mobile[rank]++
	} else if e.kind != insist {
		t.mobile[rank]--
	}
}

// lengthen adds a mobile card of the rank to a pile's chain.
func (g *Tree) lengthen(t *tally, pile, rank, arrangeOn int) {
	g.edit(t, rank, edit{kind: freeze, slot: t.slot(pile, rank)}, arrangeOn)
	t.slots[rank] |= 1 << pile
	t.frozen[pile]++
}

// release makes the card of the rank at the end of a pile's chain mobile.
func (g *Tree) release(t *tally, pile, rank int) {
	g.edit(t, rank, edit{kind: thaw, slot: t.slot(pile, rank)}, -1)
	t.slots[rank] &^= 1 << pile
	t.frozen[pile]--
}

// chain makes a chain of the cards that are found lying in sequence on a pile.
func (g *Tree) chain(t *tally, pile int, cards []engine.Card) {
	for _, c := range cards {
		g.edit(t, c.Rank(), edit{kind: arrive, suit: c.Suit()}, -1)
		g.lengthen(t, pile, c.Rank(), -1)
		g.edit(t, c.Rank(), edit{insist, t.slot(pile, c.Rank()), c.Suit()}, -1)
	}
}

// thaw releases every frozen card that has become mobile.
func (g *Tree) thaw(t *tally) {
	for pile := range g.root.NumPiles() {
		for t.frozen[pile] > 0 && t.holes(g.stubRank(t, pile)+1) > 0 {
			g.release(t, pile, g.stubRank(t, pile))
		}
	}
}

// chainChoices appends the choices of cards to dst.
func (g *Tree) chainChoices(dst []Choice, t *tally) []Choice {
	var stubs [engine.King + 2]uint16
	for i := range g.root.NumPiles() {
		if t.fixed[i] > 0 {
			stubs[g.stubRank(t, i)] |= 1 << i
		}
	}
	// add appends s once for each way in which it can freeze cards.
	add := func(s Choice, reopens bool) {
		closed := s.closes()
		if reopens || t.holes(closed) > 1 || s.home && t.mobile[closed-1] == 0 {
			dst = append(dst, s)
			return
		}
		hanging := t.mobile[closed]
		if s.carriers = stubs[closed]; s.from == anyLoose {
			hanging--
		} else if s.from.IsPile() {
			s.carriers &^= 1 << s.from
		}
		dst = t.carry(dst, s, &stubs, closed+1, hanging)
	}

	needed := g.needed(t)
	for i := range g.root.NumPiles() {
		cards := g.fixedCards(t, i)
		if len(cards) == 0 || t.frozen[i] > 0 {
			continue
		}
		c := cards[len(cards)-1]
		if needed.Has(c) {
			add(Choice{from: engine.Place(i), card: c, home: true}, len(cards) > 1 && cards[len(cards)-2].Rank() == c.Rank())
		}
		if t.holes(c.Rank()+1) > 0 {
			add(Choice{from: engine.Place(i), card: c}, false)
		}
	}
	for c := range (needed & t.loose[0]).All() {
		set := g.suits.sets[t.suits[c.Rank()]]
		if set.mobile>>c.Suit()&1 != 0 {
			add(Choice{from: anyLoose, card: c, home: true}, false)
		}
		for piles := t.slots[c.Rank()] & stubs[c.Rank()]; piles != 0; piles &= piles - 1 {
			if i := bits.TrailingZeros16(piles); set.seated[t.slot(i, c.Rank())]>>c.Suit()&1 != 0 {
				add(Choice{from: engine.Place(i), card: c, home: true}, false)
			}
		}
	}
	if t.waste > 0 {
		c := t.talon[t.waste-1]
		if needed.Has(c) {
			dst = append(dst, Choice{from: engine.Waste, card: c, home: true})
		}
		if t.holes(c.Rank()+1) > 0 {
			add(Choice{from: engine.Waste, card: c}, false)
		}
	}
	return dst
}

// closes returns the rank of which a choice uses up a top card.
func (s Choice) closes() int {
	if s.home {
		return s.card.Rank()
	}
	return s.card.Rank() + 1
}

// carry appends s once for each set of piles that can carry the chains that hang
// from cards of the rank. Each such card is a stub's top, or is mobile and so
// hangs from the next rank in turn.
func (c *chains) carry(dst []Choice, s Choice, stubs *[engine.King + 2]uint16, rank int, hanging uint8) []Choice {
	if hanging == 0 {
		return append(dst, s)
	}
	for piles := stubs[rank]; ; piles = (piles - 1) & stubs[rank] {
		if n := uint8(bits.OnesCount16(piles)); n <= hanging && hanging-n <= c.mobile[rank] {
			with := s
			with.carriers |= piles
			dst = c.carry(dst, with, stubs, rank+1, hanging-n)
		}
		if piles == 0 {
			return dst
		}
	}
}

// doChained plays a card's Choice.
func (g *Tree) doChained(t *tally, s Choice) {
	rank, suit, pile := s.card.Rank(), s.card.Suit(), int(s.from)
	if s.from.IsPile() && t.frozen[pile] > 0 {
		g.edit(t, rank, edit{insist, t.slot(pile, rank), suit}, -1)
		g.release(t, pile, rank)
		s.from = anyLoose
	}
	var beneath []engine.Card
	if s.from.IsPile() {
		beneath = g.fixedCards(t, pile)[:t.fixed[pile]-1]
	}
	if s.from == anyLoose {
		g.edit(t, rank, edit{kind: depart, suit: suit}, -1)
	} else if !s.home {
		g.edit(t, rank, edit{kind: arrive, suit: suit}, -1)
	}
	g.doCard(t, s)

	// The chains grow from the highest rank down, as the player must build them.
	var from [engine.King + 1]uint16
	for piles := s.carriers; piles != 0; piles &= piles - 1 {
		from[g.stubRank(t, bits.TrailingZeros16(piles))] |= piles & -piles
	}
	for r, growing := engine.King, uint16(0); s.carriers != 0 && r >= s.closes(); r-- {
		growing |= from[r]
		for piles := growing; piles != 0; piles &= piles - 1 {
			g.lengthen(t, bits.TrailingZeros16(piles), r-1, bits.TrailingZeros16(piles))
		}
	}
	if beneath != nil {
		g.chain(t, pile, beneath[t.fixed[pile]:])
	}
	g.thaw(t)
}
